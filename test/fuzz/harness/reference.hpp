// Runs the kernels' plain C++ forms, and compares results.
#pragma once

#include "registry.hpp"
#include "schedule.hpp"

#include <map>
#include <string>
#include <vector>

namespace fuzz {

struct reference {
  serial_function *submit;
  requirements needs;
  std::vector<launch> launches;
};

std::map<std::string, reference> &references();

const inputs &the_inputs();

/// Overwrites `out` with what the launch gives in plain C++.
void run_reference(const reference &kernel, launch shape, serial::schedule order, outputs &out);

/// Names the first element that differs, as in "words[3] is 1, not 2". Empty if none does.
std::string first_difference(const outputs &got, const outputs &wanted);

} // namespace fuzz
