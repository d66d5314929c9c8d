#include <runtime/graph/recorded_command.hpp>

namespace sycl::detail {
namespace {

/// Runs a callable that the graph keeps.
struct borrowed_function final : host_function {
  explicit borrowed_function(recorded_ref from) : owner(std::move(from)) {}
  void run(const interop_handle &handle) override {
    std::get<operation::host_call>(owner->work).function->run(handle);
  }

  recorded_ref owner;
};

} // namespace

operation::any copy_of_work(const recorded_ref &source) {
  return std::visit(overloaded{[&](const operation::host_call &call) -> operation::any {
                                 return operation::host_call{
                                     call.kind, std::make_unique<borrowed_function>(source),
                                     call.memories, call.origin};
                               },
                               [](const auto &other) -> operation::any { return other; }},
                    source->work);
}

} // namespace sycl::detail
