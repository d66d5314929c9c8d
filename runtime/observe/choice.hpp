// The observers that the environment asks for.
#pragma once

#include <runtime/execute/observer.hpp>

namespace sycl::detail {

/// Called before a queue or an allocation is made. Throws errc::runtime if a setting is wrong.
void start_observers();

/// Whether one wants the times of all commands.
bool observers_want_times();

std::unique_ptr<observer> make_checker();
std::unique_ptr<observer> make_wait_checker();
/// With no path, it prints a table.
std::unique_ptr<observer> make_profile(const std::string &path);
std::unique_ptr<observer> make_timeline(const std::string &path);
std::unique_ptr<observer> make_drawing(const std::string &path);

} // namespace sycl::detail
