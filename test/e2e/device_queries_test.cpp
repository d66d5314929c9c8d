// What extensions let a program ask of a device, on the host and in kernels.
#include "support/checks.hpp"

#include <sycl/ext/codeplay/experimental/max_registers_query.hpp>
#include <sycl/ext/intel/device_info.hpp>
#include <sycl/ext/oneapi/experimental/device_architecture.hpp>
#include <sycl/ext/oneapi/experimental/max_work_groups.hpp>

#include <atomic>
#include <sstream>

static_assert(SYCL_EXT_INTEL_DEVICE_INFO == 8);
static_assert(SYCL_EXT_ONEAPI_DEVICE_ARCHITECTURE == 1);
static_assert(SYCL_EXT_ONEAPI_MAX_WORK_GROUP_QUERY == 1);
static_assert(SYCL_EXT_CODEPLAY_MAX_REGISTERS_PER_WORK_GROUP_QUERY == 1);

namespace {

namespace syclex = sycl::ext::oneapi::experimental;
namespace intel = sycl::ext::intel::info::device;
using sycl::aspect;
using syclex::arch_category;
using syclex::architecture;

constexpr std::uint32_t nvidia = 0x10de;

bool is_nvidias(const sycl::device &device) {
  return device.get_info<sycl::info::device::vendor_id>() == nvidia;
}

TEST(a_backend, prints_the_name_that_it_has_in_dpcpp) {
  std::ostringstream names;
  for (const sycl::backend which :
       {sycl::backend::host, sycl::backend::opencl, sycl::backend::cuda,
        sycl::backend::ext_oneapi_level_zero, sycl::backend::ext_oneapi_hip})
    names << which << ' ';
  EXPECT_EQ(names.str(), "host opencl ext_oneapi_cuda ext_oneapi_level_zero ext_oneapi_hip ");
}

std::string name_of(aspect which) {
  switch (which) {
#define __SYCL_ASPECT(name, value)                                                                 \
  case static_cast<aspect>(value): return #name;
#include <sycl/info/aspects.def>
#include <sycl/info/aspects_deprecated.def>
#undef __SYCL_ASPECT
  }
  return {};
}

TEST(the_aspects, can_be_made_into_a_table_and_keep_their_values) {
  EXPECT_EQ(name_of(aspect::fp64), "fp64");
  EXPECT_EQ(name_of(aspect::ext_intel_matrix), "ext_intel_matrix");
  EXPECT_EQ(static_cast<int>(aspect::fp64), 7);
  EXPECT_EQ(static_cast<int>(aspect::ext_oneapi_graph), 21);
}

TEST(a_device, has_parts_of_sub_groups_and_nothing_that_spoke_lacks) {
  const sycl::device device;
  for (const aspect which :
       {aspect::ext_oneapi_ballot_group, aspect::ext_oneapi_fixed_size_group,
        aspect::ext_oneapi_tangle_group, aspect::ext_oneapi_opportunistic_group,
        aspect::ext_oneapi_fragment, aspect::ext_oneapi_chunk, aspect::ext_oneapi_tangle})
    EXPECT_TRUE(device.has(which)) << name_of(which);
#define __SYCL_ASPECT(name, value)                                                                 \
  EXPECT_TRUE(sycl::any_device_has_v<aspect::name> || !device.has(aspect::name)) << #name;
#include <sycl/info/aspects.def>
#undef __SYCL_ASPECT
  static_assert(!sycl::any_device_has_v<aspect::ext_intel_matrix>);
  EXPECT_EQ(device.get_info<sycl::info::device::reference_count>(), 1U);
}

template <typename Descriptor, typename Answer> void expect_answer_only_with(aspect needed) {
  static_assert(std::is_same_v<typename Descriptor::return_type, Answer>);
  const sycl::device device;
  if (device.has(needed))
    EXPECT_TRUE(device.get_info<Descriptor>() != Answer()) << name_of(needed);
  else
    EXPECT_EQ(test::error_of([&] { device.get_info<Descriptor>(); }),
              sycl::errc::feature_not_supported)
        << name_of(needed);
}

TEST(each_of_intels_queries, answers_if_the_device_has_its_aspect_and_throws_if_not) {
#define EXPECT_QUERY(name, needed, ...)                                                            \
  expect_answer_only_with<intel::name, __VA_ARGS__>(aspect::ext_intel_##needed)
  EXPECT_QUERY(device_id, device_id, std::uint32_t);
  EXPECT_QUERY(uuid, device_info_uuid, std::array<unsigned char, 16>);
  EXPECT_QUERY(pci_address, pci_address, std::string);
  EXPECT_QUERY(gpu_eu_simd_width, gpu_eu_simd_width, std::uint32_t);
  EXPECT_QUERY(gpu_eu_count, gpu_eu_count, std::uint32_t);
  EXPECT_QUERY(gpu_slices, gpu_slices, std::uint32_t);
  EXPECT_QUERY(gpu_subslices_per_slice, gpu_subslices_per_slice, std::uint32_t);
  EXPECT_QUERY(gpu_eu_count_per_subslice, gpu_eu_count_per_subslice, std::uint32_t);
  EXPECT_QUERY(gpu_hw_threads_per_eu, gpu_hw_threads_per_eu, std::uint32_t);
  EXPECT_QUERY(max_mem_bandwidth, max_mem_bandwidth, std::uint64_t);
  EXPECT_QUERY(free_memory, free_memory, std::uint64_t);
  EXPECT_QUERY(memory_clock_rate, memory_clock_rate, std::uint32_t);
  EXPECT_QUERY(memory_bus_width, memory_bus_width, std::uint32_t);
  EXPECT_QUERY(current_clock_throttle_reasons, current_clock_throttle_reasons,
               std::vector<sycl::ext::intel::throttle_reason>);
  EXPECT_QUERY(fan_speed, fan_speed, std::int32_t);
  EXPECT_QUERY(min_power_limit, power_limits, std::int32_t);
  EXPECT_QUERY(max_power_limit, power_limits, std::int32_t);
  EXPECT_QUERY(luid, device_info_luid, std::array<unsigned char, 8>);
  EXPECT_QUERY(node_mask, device_info_node_mask, std::uint32_t);
#undef EXPECT_QUERY
  static_assert(std::is_same_v<sycl::info::device::ext_intel_device_info_uuid, intel::uuid>);
}

TEST(a_cuda_device, tells_what_it_is_and_where) {
  const sycl::device device;
  if (device.get_backend() != sycl::backend::cuda) GTEST_SKIP() << "the backend is not CUDA";
  EXPECT_NE(device.get_info<intel::device_id>(), nvidia);
  EXPECT_TRUE(device.has(aspect::ext_intel_device_info_uuid));
  EXPECT_TRUE(device.get_info<intel::pci_address>().ends_with(".0"));
  EXPECT_EQ(device.get_info<intel::memory_bus_width>() % 32, 0U);
  EXPECT_EQ(device.get_info<sycl::info::device::sub_group_sizes>(),
            (std::vector<std::size_t>{8, 16, 32}));
}

TEST(the_number_of_registers, is_known_of_nvidias_gpus_alone) {
  using registers = sycl::ext::codeplay::experimental::info::device::max_registers_per_work_group;
  const sycl::device device;
  if (is_nvidias(device))
    EXPECT_GE(device.get_info<registers>(), 32768U);
  else
    EXPECT_EQ(test::error_of([&] { device.get_info<registers>(); }),
              sycl::errc::feature_not_supported);
}

TEST(the_most_work_groups, fit_an_int) {
  namespace info = syclex::info::device;
  const sycl::device device;
  constexpr std::size_t most = INT32_MAX;
  EXPECT_EQ(device.get_info<info::max_work_groups<1>>(), sycl::id<1>(most));
  EXPECT_EQ(device.get_info<sycl::info::device::ext_oneapi_max_work_groups_2d>(),
            sycl::id<2>(most, most));
  EXPECT_EQ(device.get_info<info::max_work_groups<3>>(), sycl::id<3>(most, most, most));
  EXPECT_EQ(device.get_info<info::max_global_work_groups>(), most);
}

static_assert(architecture::intel_gpu_12_60_7 == architecture::intel_gpu_pvc);
static_assert(architecture::intel_gpu_dg2_g10 == architecture::intel_gpu_acm_g10);
static_assert(architecture::intel_gpu_adl_n < architecture::intel_gpu_dg1);
static_assert(architecture::nvidia_gpu_sm_90 < architecture::nvidia_gpu_sm_90a &&
              architecture::nvidia_gpu_sm_90a < architecture::nvidia_gpu_sm_100);
static_assert(architecture::amd_gpu_gfx909 < architecture::amd_gpu_gfx90a &&
              architecture::amd_gpu_gfx942 < architecture::amd_gpu_gfx1010);

TEST(a_device, knows_its_architecture) {
  const sycl::device device;
  const architecture own = device.get_info<syclex::info::device::architecture>();
  EXPECT_TRUE(device.ext_oneapi_architecture_is(own));
  EXPECT_FALSE(device.ext_oneapi_architecture_is(architecture::intel_cpu_spr));
  EXPECT_EQ(device.ext_oneapi_architecture_is(arch_category::nvidia_gpu), is_nvidias(device));
#ifdef __x86_64__
  EXPECT_EQ(own == architecture::x86_64, device.is_cpu());
#endif
}

TEST(a_kernel, takes_the_first_branch_that_suits_its_architecture) {
  using enum architecture;
  sycl::queue queue;
  test::device_array<int> taken(queue, 9);
  queue.single_task([out = taken.data] {
    const auto count = [out](int index) { return [=] { ++out[index]; }; };
    syclex::if_architecture_is<unknown, x86_64>(count(0));
    syclex::if_architecture_is<arch_category::amd_gpu, arch_category::nvidia_gpu>(count(1));
    syclex::if_architecture_is_lt<nvidia_gpu_sm_90>(count(2));
    syclex::if_architecture_is_le<nvidia_gpu_sm_90>(count(3));
    syclex::if_architecture_is_gt<x86_64>(count(4));
    syclex::if_architecture_is_ge<x86_64>(count(5));
    syclex::if_architecture_is_between<nvidia_gpu_sm_70, nvidia_gpu_sm_90>(count(6));
    syclex::if_architecture_is<intel_cpu_spr>(count(7))
        .else_if_architecture_is_lt<x86_64>(count(7))
        .else_if_architecture_is_gt<amd_gpu_gfx1201>(count(7))
        .otherwise(count(8));
    syclex::if_architecture_is<arch_category::intel_gpu, arch_category::amd_gpu>(count(8))
        .else_if_architecture_is<unknown, x86_64>(count(8))
        .else_if_architecture_is_ge<nvidia_gpu_sm_50>(count(8))
        .else_if_architecture_is<arch_category::nvidia_gpu>(count(7))
        .else_if_architecture_is_le<x86_64>(count(7))
        .else_if_architecture_is_between<nvidia_gpu_sm_50, nvidia_gpu_sm_90>(count(7))
        .otherwise(count(7));
  });
  const sycl::device device = queue.get_device();
  const architecture own = device.get_info<syclex::info::device::architecture>();
  const bool is_nvidia = device.ext_oneapi_architecture_is(arch_category::nvidia_gpu);
  EXPECT_EQ(taken.read(),
            (std::vector<int>{
                own == unknown || own == x86_64,
                is_nvidia || device.ext_oneapi_architecture_is(arch_category::amd_gpu),
                is_nvidia && own < nvidia_gpu_sm_90, is_nvidia && own <= nvidia_gpu_sm_90, 0,
                own == x86_64, own >= nvidia_gpu_sm_70 && own <= nvidia_gpu_sm_90, 0, 2}));
}

/// An out-of-order queue spreads these commands over several native queues.
template <sycl::backend Backend> void expect_commands_own_native_queue(sycl::queue queue) {
  std::atomic<int> agreements = 0;
  const auto compare = [&](sycl::interop_handle handle) {
    agreements += sycl::get_native<Backend>(queue) == handle.get_native_queue<Backend>();
  };
  for (int round = 0; round < 4; ++round) {
    queue.submit([&](sycl::handler &group) { group.ext_codeplay_enqueue_native_command(compare); });
    queue.submit([&](sycl::handler &group) { group.host_task(compare); });
  }
  queue.wait_and_throw();
  EXPECT_EQ(agreements, 8);
}

TEST(get_native_of_a_queue, is_the_commands_own_within_a_native_command_or_host_task) {
  for (const sycl::queue &queue : {sycl::queue(), sycl::queue(sycl::property::queue::in_order())})
    if (queue.get_backend() == sycl::backend::cuda)
      expect_commands_own_native_queue<sycl::backend::cuda>(queue);
    else if (queue.get_backend() == sycl::backend::opencl)
      expect_commands_own_native_queue<sycl::backend::opencl>(queue);
    else
      GTEST_SKIP() << "the backend has no native queues";
}

TEST(a_contexts_deleters, are_called_once_at_its_end) {
  int calls = 0;
  {
    const sycl::context context{sycl::device()};
    for (int i = 0; i < 2; ++i)
      sycl::detail::pi::contextSetExtendedDeleter(
          context, [](void *count) { ++*static_cast<int *>(count); }, &calls);
    EXPECT_EQ(calls, 0);
  }
  EXPECT_EQ(calls, 2);
}

} // namespace
