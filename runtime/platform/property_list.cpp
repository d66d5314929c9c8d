#include <runtime/support/errors.hpp>
#include <sycl/property_list.hpp>

#include <string_view>

namespace sycl {
namespace {

/// The class's name, from a detail::property_signature.
std::string_view name_in(std::string_view signature) noexcept {
  signature.remove_prefix(signature.rfind("= ") + 2);
  return signature.substr(0, signature.rfind(']'));
}

} // namespace

struct property_list::node {
  std::string name;
  std::shared_ptr<const void> value;
  std::shared_ptr<const node> next;
};

void property_list::add(const char *signature, std::shared_ptr<const void> value) {
  first_ = std::make_shared<node>(std::string(name_in(signature)), std::move(value), first_);
}

const property_list::node *property_list::find(const char *signature) const noexcept {
  const std::string_view name = name_in(signature);
  const node *each = first_.get();
  while (each && each->name != name) each = each->next.get();
  return each;
}

bool property_list::contains(const char *signature) const noexcept {
  return find(signature) != nullptr;
}

const void *property_list::value_of(const char *signature) const {
  const node *found = find(signature);
  if (!found)
    detail::throw_error(errc::invalid, "the object was not made with the property " +
                                           std::string(name_in(signature)));
  return found->value.get();
}

} // namespace sycl
