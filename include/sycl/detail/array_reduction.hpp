// A reduction of an array whose size is known only at run time, as the old extension has it.
//
// Such arrays nearly always have one element, so the first is reduced privately, like any scalar.
// Each work-group updates the others atomically, in a row of scratch memory that is its own.
#pragma once

#include <sycl/reduction.hpp>

namespace sycl::detail {

/// A partial result that a work-group's items update at once.
template <typename Partial, bool IsWord = sizeof(Partial) == 4 || sizeof(Partial) == 8>
class shared_partial {
public:
  void set(const Partial &value) { bits_ = __builtin_bit_cast(word, value); }
  Partial get() const { return __builtin_bit_cast(Partial, bits_); }

  template <typename Operation> void absorb(const Partial &other, const Operation &combine) {
    constexpr memory_order order = memory_order::relaxed;
    constexpr memory_scope scope = memory_scope::work_group;
    for (word old = atomics::load(&bits_, order, scope);;) {
      const Partial next = combine(__builtin_bit_cast(Partial, old), other);
      if (atomics::compare_exchange(&bits_, old, __builtin_bit_cast(word, next), order, order,
                                    scope))
        return;
    }
  }

private:
  using word = std::conditional_t<sizeof(Partial) == 4, std::uint32_t, std::uint64_t>;
  word bits_;
};

template <typename Partial> class shared_partial<Partial, false> {
public:
  void set(const Partial &value) { value_ = value, is_locked_ = 0; }
  Partial get() const { return value_; }

  /// Items that run in step cannot leave a loop one by one, so each unlocks within it. The
  /// flag is volatile, or the optimiser would move that behind the loop.
  template <typename Operation> void absorb(const Partial &other, const Operation &combine) {
    constexpr memory_scope scope = memory_scope::work_group;
    for (volatile bool is_done = false; !is_done;)
      if (!atomics::exchange(&is_locked_, 1U, memory_order::acquire, scope)) {
        value_ = combine(value_, other);
        atomics::store(&is_locked_, 0U, memory_order::release, scope);
        is_done = true;
      }
  }

private:
  Partial value_;
  std::uint32_t is_locked_;
};

template <typename Variable> class array_accumulator;

/// `Target` is a pointer or an accessor.
template <typename T, int Dimensions, typename Target, typename Operation, typename Identity>
struct array_variable {
  using scalar_variable = reduction_variable<T, 0, 1, Target, Operation, Identity>;
  using accumulator = array_accumulator<array_variable>;
  using reducer_type = reducer<T, Operation, Dimensions, accumulator>;
  using cell = shared_partial<typename scalar_variable::partial>;

  scalar_variable first;
  range<Dimensions> extents;
  std::size_t rows_offset = 0;

  std::size_t row_length() const { return extents.size() == 0 ? 0 : extents.size() - 1; }

  void mark(handler &commands, const void *body) const { first.mark(commands, body); }

  array_variable with_room(scratch_slot &scratch, std::size_t groups) const {
    const std::size_t offset = scratch.bytes;
    scratch.bytes += alignof(cell) + groups * row_length() * sizeof(cell);
    return {first, extents, offset};
  }
};

template <typename Variable>
class array_accumulator : public private_accumulator<typename Variable::scalar_variable> {
  using first_element = private_accumulator<typename Variable::scalar_variable>;
  using cell = typename Variable::cell;

public:
  static constexpr bool may_be_scalar = true;

  template <typename Group>
  array_accumulator(const Variable &variable, Group g, void *scratch)
      : first_element(variable.first, g, scratch), variable_(variable) {
    std::byte *start = static_cast<std::byte *>(scratch) + variable.rows_offset;
    start += -reinterpret_cast<std::uintptr_t>(start) % alignof(cell);
    rows_ = reinterpret_cast<cell *>(start);
    own_row_ = rows_ + g.get_group_linear_id() * variable.row_length();
    share_out(g, [&](std::size_t i) { own_row_[i].set(variable.first.nothing()); });
    __spoke_work_group_barrier();
  }

  /// The extent of the first of so many last dimensions.
  std::size_t length(int dimensions) const {
    return variable_.extents[variable_.extents.dimensions - dimensions];
  }

  void combine(std::size_t element, const typename first_element::value_type &value) {
    if (element == 0)
      first_element::combine(0, value);
    else
      own_row_[element - 1].absorb(variable_.first.as_partial(value), variable_.first);
  }

  template <typename Group> void reduce_over(Group g) {
    __spoke_work_group_barrier();
    first_element::reduce_over(g);
  }

  template <typename Group> void finish(Group g) const {
    if (variable_.extents.size() != 0) first_element::finish(g);
    share_out(g, [&](std::size_t i) {
      auto total = rows_[i].get();
      for (std::size_t row = 1; row < g.get_group_linear_range(); ++row)
        total = variable_.first(total, rows_[row * variable_.row_length() + i].get());
      variable_.first.finish(i + 1, total);
    });
  }

private:
  template <typename Group, typename Action> void share_out(Group g, const Action &action) const {
    for (std::size_t i = g.get_local_linear_id(); i < variable_.row_length();
         i += g.get_local_linear_range())
      action(i);
  }

  const Variable &variable_;
  cell *rows_, *own_row_;
};

template <typename T, int Dimensions, typename Target, typename Operation, typename Identity>
array_variable<T, Dimensions, Target, Operation, Identity>
make_array_reduction(const Target &target, const range<Dimensions> &extents,
                     const Operation &combiner, const Identity &identity,
                     const property_list &properties = {}) {
  return {detail::make_reduction<T, 0, 1>(target, combiner, identity, properties), extents};
}

} // namespace sycl::detail
