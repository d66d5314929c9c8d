#include "stream_format.hpp"

#include <sycl/detail/stream_manipulator.hpp>

#include <locale>

namespace spoke::print {

stream_formatter::stream_formatter(std::string &output) : output_(output) {
  scratch_.imbue(std::locale::classic());
}

void stream_formatter::write(const record &from, std::span<const field_value> operands) {
  statement &current = statements_[{from.channel, from.work_item}];
  for (const field_value &operand : operands) {
    switch (operand.type) {
    case field_type::manipulator: apply(current, operand); break;
    case field_type::precision: current.precision = static_cast<int>(operand.as_signed()); break;
    case field_type::width:
      current.width = static_cast<int>(operand.as_signed());
      current.width_is_new = true;
      break;
    default: add_value(current, operand);
    }
  }
}

void stream_formatter::flush_all() {
  for (auto &[writer, current] : statements_) flush(current);
}

void stream_formatter::apply(statement &current, const field_value &manipulator) {
  using std::ios;
  const auto set = [&current](ios::fmtflags mask, ios::fmtflags flags) {
    current.flags = (current.flags & ~mask) | flags;
  };
  const auto clear = [&current](ios::fmtflags mask) { current.flags &= ~mask; };
  using enum sycl::stream_manipulator;
  switch (static_cast<sycl::stream_manipulator>(manipulator.bits)) {
  case endl: current.text += '\n'; [[fallthrough]];
  case flush: return this->flush(current);
  case dec: return set(ios::basefield, ios::dec);
  case hex: return set(ios::basefield, ios::hex);
  case oct: return set(ios::basefield, ios::oct);
  case noshowbase: return clear(ios::showbase);
  case showbase: return set(ios::showbase, ios::showbase);
  case noshowpos: return clear(ios::showpos);
  case showpos: return set(ios::showpos, ios::showpos);
  case fixed: return set(ios::floatfield, ios::fixed);
  case scientific: return set(ios::floatfield, ios::scientific);
  case hexfloat: return set(ios::floatfield, ios::floatfield);
  case defaultfloat: return clear(ios::floatfield);
  }
}

void stream_formatter::add_value(statement &current, const field_value &value) {
  const bool is_text = value.type == field_type::text || value.type == field_type::character;
  const bool is_padded = std::exchange(current.width_is_new, false) || !is_text;
  scratch_.str({});
  scratch_.flags(current.flags);
  scratch_.precision(current.precision);
  scratch_.width(is_padded ? current.width : 0);

  switch (value.type) {
  case field_type::text: scratch_ << value.text; break;
  case field_type::character: scratch_ << static_cast<char>(value.bits); break;
  case field_type::boolean: scratch_ << (value.bits != 0); break;
  case field_type::floating: scratch_ << value.as_double(); break;
  case field_type::pointer: scratch_ << value.as_pointer(); break;
  default:
    if (value.type == field_type::signed_integer && (current.flags & std::ios::dec))
      scratch_ << value.as_signed();
    else
      scratch_ << value.as_unsigned(value.value_bytes);
  }
  current.text += scratch_.view();
}

// SYCL limits every setting but these two to "the current statement", which a flush ends.
void stream_formatter::flush(statement &current) {
  output_ += current.text;
  const std::ios::fmtflags lasting = current.flags & (std::ios::showbase | std::ios::showpos);
  current = {};
  current.flags |= lasting;
}

} // namespace spoke::print
