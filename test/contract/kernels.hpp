// The arguments of the contract tests' kernels.
#pragma once

namespace contract_kernels {

/// Over two dimensions: adds its column to each element.
struct add_ids {
  unsigned *values;
  void operator()() const;
};

/// *to = *left * factor + *right
struct combine {
  unsigned *to;
  const unsigned *left, *right;
  unsigned factor;
  void operator()() const;
};

/// Item n copies the n-th value, of more than a kernel's parameters can hold.
struct spell_out {
  static constexpr unsigned count = 1400;
  unsigned *to;
  unsigned values[count];
  void operator()() const;
};

/// Adds 1 to *counter, and runs until that is at least `goal`. It gives up after some seconds, and
/// sets *has_met to say which.
struct meet {
  unsigned *counter, *has_met;
  unsigned goal, rounds;
  void operator()() const;
};

} // namespace contract_kernels
