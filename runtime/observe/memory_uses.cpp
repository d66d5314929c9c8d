#include <runtime/observe/memory_uses.hpp>

#include <runtime/execute/segment.hpp>

#include <cstring>

namespace sycl::detail {
namespace {

void add_launch(const operation::launch &launch, std::vector<memory_use> &uses) {
  const spoke::image::kernel_facts &facts = launch.kernel->facts;
  for (const spoke::image::field &field : facts.fields) {
    if (field.what != spoke::image::field::kind::pointer || !(field.reads || field.writes))
      continue;
    const std::byte *address = nullptr;
    std::memcpy(static_cast<void *>(&address), &launch.arguments[field.offset], sizeof address);
    if (address)
      uses.push_back({address, field.item_bytes * launch.geometry.global[0], field.writes, true,
                      !facts.reaches_other_memory});
  }
}

void add_copy(const pi_copy &part, std::vector<memory_use> &uses) {
  const auto add = [&](const void *address, bool is_dense, bool writes) {
    uses.push_back({static_cast<const std::byte *>(address),
                    is_dense ? part.bytes * part.rows * part.slices : 0, writes, false, true});
  };
  add(part.from, part.from_row_pitch == part.bytes, false);
  add(part.to, part.to_row_pitch == part.bytes, true);
}

} // namespace

std::vector<memory_use> memory_uses_of(const operation::any &work) {
  std::vector<memory_use> uses;
  std::visit(overloaded{[&](const operation::launch &launch) { add_launch(launch, uses); },
                        [&](const operation::copy &copy) {
                          for (const pi_copy &part : copy.parts) add_copy(part, uses);
                        },
                        [&](const operation::fill &fill) {
                          for (const std::span<std::byte> part : fill.parts)
                            uses.push_back({part.data(), part.size(), true, false, true});
                        },
                        [&](const operation::replayed &graph) {
                          for (const segment::member &each : graph.part->members())
                            std::ranges::copy(memory_uses_of(each.work), std::back_inserter(uses));
                        },
                        [](const auto &) {}},
             work);
  return uses;
}

} // namespace sycl::detail
