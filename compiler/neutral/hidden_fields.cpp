#include "neutral/hidden_fields.hpp"

using namespace llvm;

namespace spoke::compiler {

std::uint32_t place_hidden_field(image::kernel_facts &facts, image::hidden_field::kind what,
                                 std::uint32_t variable, std::uint32_t bytes,
                                 std::uint32_t alignment) {
  for (const image::hidden_field &existing : facts.hidden_fields)
    if (existing.what == what && existing.variable == variable) return existing.offset;
  const bool is_word = what != image::hidden_field::kind::specialization_constant;
  const std::uint32_t field_alignment = is_word ? 8 : alignment;
  const std::uint32_t offset = alignTo(facts.argument_bytes, field_alignment);
  facts.argument_bytes = offset + (is_word ? 8 : bytes);
  facts.argument_alignment = std::max(facts.argument_alignment, field_alignment);
  facts.hidden_fields.push_back({what, offset, bytes, variable, alignment});
  return offset;
}

void describe_arguments(Function &kernel, const image::kernel_facts &facts) {
  kernel.addDereferenceableParamAttr(0, facts.argument_bytes);
  kernel.addParamAttr(
      0, Attribute::getWithAlignment(kernel.getContext(), Align(facts.argument_alignment)));
}

} // namespace spoke::compiler
