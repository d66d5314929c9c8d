// A reduction variable, and the partial results that work-items gather for it.
#pragma once

#include <sycl/detail/argument_slots.hpp>
#include <sycl/detail/collectives.hpp>
#include <sycl/detail/handler_core.hpp>
#include <sycl/reducer.hpp>

#include <cstddef>
#include <type_traits>

namespace sycl::detail {

struct no_identity {};
template <typename T, typename Operation> struct implied_identity {
  constexpr T get() const { return known_identity<Operation, T>::value; }
};
template <typename T> struct given_identity {
  T value;
  T get() const { return value; }
};

/// A partial result of an operation with no identity, which may hold nothing yet.
template <typename T> struct optional_partial {
  alignas(T) unsigned char bytes[sizeof(T)];
  bool filled;

  static optional_partial of(const T &value) {
    optional_partial partial{{}, true};
    __builtin_memcpy(partial.bytes, __builtin_addressof(value), sizeof(T));
    return partial;
  }
  T value() const { return __builtin_bit_cast(T, bytes); }
};

template <typename Variable> class private_accumulator;

/// What sycl::reduction returns. `Target` is a pointer or an accessor, to `Extent` elements.
template <typename T, int Dimensions, std::size_t Extent, typename Target, typename Operation,
          typename Identity>
struct reduction_variable {
  using value_type = T;
  using accumulator = private_accumulator<reduction_variable>;
  using reducer_type = reducer<T, Operation, Dimensions, accumulator>;
  static constexpr std::size_t extent = Extent;
  static constexpr bool has_identity = !std::is_same_v<Identity, no_identity>;
  using partial = std::conditional_t<has_identity, T, optional_partial<T>>;

  Target target;
  Operation operation;
  Identity identity;
  bool overwrites; ///< initialize_to_identity

  partial nothing() const {
    if constexpr (has_identity)
      return identity.get();
    else
      return {};
  }

  static partial as_partial(const T &value) {
    if constexpr (has_identity)
      return value;
    else
      return partial::of(value);
  }

  partial operator()(const partial &x, const partial &y) const {
    Operation combine = operation; // users' call operators are not always const
    if constexpr (has_identity)
      return combine(x, y);
    else if (x.filled && y.filled)
      return partial::of(combine(x.value(), y.value()));
    else
      return x.filled ? x : y;
  }

  /// The variable of one launch. An array of run-time size adds to the scratch memory here.
  const reduction_variable &with_room(scratch_slot &, std::size_t /*groups*/) const {
    return *this;
  }

  /// This lies within `body`.
  void mark([[maybe_unused]] handler &commands, [[maybe_unused]] const void *body) const {
    if constexpr (std::is_pointer_v<Target>)
      mark_result(commands, reinterpret_cast<std::uintptr_t>(&target) -
                                reinterpret_cast<std::uintptr_t>(body));
  }

  T &at(std::size_t element) const {
    if constexpr (std::is_pointer_v<Target>)
      return target[element];
    else
      return target.begin()[element];
  }

  /// Gives an element of the user's variable its final value.
  void finish(std::size_t element, const partial &total) const {
    T &result = at(element);
    if constexpr (has_identity)
      result = overwrites ? total : (*this)(result, total);
    else
      result = (*this)(as_partial(result), total).value();
  }
};

/// A work-item's own partial result for each element of a variable.
template <typename Variable> class private_accumulator {
public:
  using partial = typename Variable::partial;
  using value_type = typename Variable::value_type;
  static constexpr bool has_identity = Variable::has_identity;
  static constexpr bool may_be_scalar = false;
  static constexpr std::size_t extent = Variable::extent;
  /// What a work-group leaves in scratch memory.
  static constexpr std::size_t group_bytes = extent * sizeof(partial);

  template <typename Group>
  private_accumulator(const Variable &variable, Group, void * /*scratch*/) : variable_(variable) {
    clear();
  }

  static constexpr std::size_t length(int /*dimensions*/) { return extent; }

  value_type identity() const { return variable_.identity.get(); }

  void combine(std::size_t element, const value_type &value) {
    absorb(element, Variable::as_partial(value));
  }

  /// Leaves the work-group's result in each of its work-items.
  template <typename Group> void reduce_over(Group g) {
    for_each_element(
        [&](std::size_t i) { values_[i] = collectives::reduce(g, values_[i], variable_); });
  }

  void store(void *place) const {
    for_each_element([&](std::size_t i) { static_cast<partial *>(place)[i] = values_[i]; });
  }
  void absorb_stored(const void *place) {
    for_each_element([&](std::size_t i) { absorb(i, static_cast<const partial *>(place)[i]); });
  }
  void clear() {
    for_each_element([&](std::size_t i) { values_[i] = variable_.nothing(); });
  }
  /// The work-group that has all results calls this.
  template <typename Group> void finish(Group g) const {
    if (g.leader()) for_each_element([&](std::size_t i) { variable_.finish(i, values_[i]); });
  }

private:
  /// A scalar is never indexed by a variable, so it is in a register from the start.
  template <typename Action> static void for_each_element(const Action &action) {
    if constexpr (extent == 1)
      action(0);
    else
      for (std::size_t i = 0; i < extent; ++i) action(i);
  }

  void absorb(std::size_t element, const partial &other) {
    values_[element] = variable_(values_[element], other);
  }

  const Variable &variable_;
  union { // the elements need no default constructor
    partial values_[extent ? extent : 1];
  };
};

} // namespace sycl::detail
