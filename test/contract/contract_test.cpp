#include <gtest/gtest.h>
#include <spoke/image.hpp>
#include <spoke/object.hpp>
#include <spoke/pi.h>

#include <dlfcn.h>
#include <filesystem>
#include <numeric>
#include <thread>

#define OK(call)                                                                                   \
  if (const pi_result error = (call)) FAIL() << #call << ": " << error->message

namespace {

template <typename Function> Function *load(const std::string &relative_path, const char *symbol) {
  const auto path = std::filesystem::read_symlink("/proc/self/exe").parent_path() / relative_path;
  void *library = dlopen(path.c_str(), RTLD_NOW);
  if (!library) throw std::runtime_error(dlerror());
  return reinterpret_cast<Function *>(dlsym(library, symbol));
}

const pi_plugin &plugin_under_test() {
  const char *setting = std::getenv("SYCL_BE");
  std::string name = setting ? setting : "host";
  for (char &letter : name) letter = std::tolower(letter);
  if (name.starts_with("pi_")) name.erase(0, 3);
  return *load<decltype(spoke_pi_plugin)>("../../lib/" SPOKE_PLUGIN_FOLDER "/libpi_" + name + ".so",
                                          "spoke_pi_plugin")();
}

struct contract : testing::Test {
  void SetUp() override {
    const pi_device *devices = nullptr;
    std::uint32_t count = 0;
    OK(pi.devices_get(&devices, &count));
    ASSERT_GT(count, 0U);
    device = devices[0];
    OK(pi.device_get_info(device, &info));
    OK(pi.context_create(&device, 1, 0, &context));
    OK(pi.queue_create(context, device, PI_QUEUE_PROFILING, &queue));
    OK(pi.memory_allocate(context, device, PI_MEMORY_DEVICE, size, 16, &memory));
  }

  void TearDown() override {
    if (!memory) return;
    OK(pi.queue_finish(queue));
    OK(pi.memory_free(context, device, PI_MEMORY_DEVICE, memory));
    OK(pi.queue_release(queue));
    OK(pi.context_release(context));
  }

  template <typename T = unsigned char> std::vector<T> read(pi_queue through) {
    std::vector<T> values(size / sizeof(T));
    const pi_copy copy{
        values.data(), memory, PI_MEMORY_PAGEABLE, PI_MEMORY_DEVICE, size, 1, 1, 0, 0, 0, 0};
    EXPECT_EQ(pi.queue_copy(through, &copy), nullptr);
    EXPECT_EQ(pi.queue_finish(through), nullptr);
    return values;
  }

  void fill(unsigned char value) {
    OK(pi.queue_fill(queue, memory, PI_MEMORY_DEVICE, &value, 1, size));
  }

  static constexpr std::size_t size = 6000;
  const pi_plugin &pi = plugin_under_test();
  pi_device device = nullptr;
  const pi_device_info *info = nullptr;
  pi_context context = nullptr;
  pi_queue queue = nullptr;
  void *memory = nullptr;
};

TEST_F(contract, a_device_describes_itself) {
  EXPECT_EQ(pi.version_major, unsigned{PI_VERSION_MAJOR});
  for (const char *text :
       {info->name, info->vendor, info->version, info->driver_version, info->platform_name})
    EXPECT_STRNE(text, "");
  EXPECT_TRUE(info->architecture && info->extensions && info->platform_extensions);
  EXPECT_TRUE(info->features & PI_FEATURE_USM_DEVICE);
  EXPECT_GE(info->max_work_group_size, info->sub_group_sizes[0]);
  EXPECT_GT(info->sub_group_sizes[0], 0U);
  EXPECT_EQ(std::end(info->hardware.model)[-1], 0);
  EXPECT_EQ(std::end(info->hardware.pci_address)[-1], 0);
}

TEST_F(contract, allocations_are_aligned_and_an_impossible_one_is_out_of_memory) {
  for (const std::size_t alignment : {1, 64, 4096}) {
    void *address = nullptr;
    OK(pi.memory_allocate(context, device, PI_MEMORY_DEVICE, 100, alignment, &address));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(address) % alignment, 0U);
    OK(pi.memory_free(context, device, PI_MEMORY_DEVICE, address));
  }
  void *address = nullptr;
  const pi_result error =
      pi.memory_allocate(context, device, PI_MEMORY_DEVICE, std::size_t{1} << 60, 16, &address);
  ASSERT_NE(error, nullptr);
  EXPECT_EQ(error->status, PI_ERROR_OUT_OF_MEMORY);
  EXPECT_STRNE(error->message, "");
}

TEST_F(contract, a_fill_takes_any_pattern_at_any_address) {
  for (const std::size_t period : {1, 2, 3, 4, 8, 12, 16, 200})
    for (const std::size_t start : {0, 1, 8}) {
      std::vector<unsigned char> pattern(period), expected(size, 0);
      std::iota(pattern.begin(), pattern.end(), 1);
      for (std::size_t i = 0; i < 7 * period; ++i) expected[start + i] = pattern[i % period];
      fill(0);
      OK(pi.queue_fill(queue, static_cast<char *>(memory) + start, PI_MEMORY_DEVICE, pattern.data(),
                       period, 7 * period));
      pattern.assign(period, 0);
      ASSERT_EQ(read(queue), expected) << period << " at " << start;
    }
}

TEST_F(contract, a_copy_follows_its_pitches) {
  std::vector<unsigned char> source(30), expected(size, 0);
  std::iota(source.begin(), source.end(), 1);
  for (std::size_t i = 0; i < source.size(); ++i)
    expected[i / 15 * 100 + i / 5 % 3 * 20 + i % 5] = source[i];
  fill(0);
  const pi_copy copy{
      memory, source.data(), PI_MEMORY_DEVICE, PI_MEMORY_PAGEABLE, 5, 3, 2, 20, 100, 5, 15};
  OK(pi.queue_copy(queue, &copy));
  EXPECT_EQ(read(queue), expected);
}

TEST_F(contract, an_event_orders_another_queue_and_may_be_released_while_pending) {
  pi_queue other = nullptr;
  pi_event filled = nullptr;
  OK(pi.queue_create(context, device, 0, &other));
  for (int value = 0; value <= 50; ++value) fill(value);
  OK(pi.event_record(queue, 0, &filled));
  OK(pi.queue_wait_event(other, filled));
  OK(pi.event_release(filled));
  EXPECT_EQ(read(other), std::vector<unsigned char>(size, 50));
  OK(pi.queue_release(other));
}

TEST_F(contract, work_starts_with_no_further_call_and_is_timed_on_the_hosts_clock) {
  const auto now = [] { return std::chrono::steady_clock::now().time_since_epoch().count(); };
  const double before = now();
  pi_event done = nullptr;
  fill(1);
  OK(pi.event_record(queue, PI_EVENT_TIMED, &done));
  for (std::uint32_t is_complete = 0; !is_complete; std::this_thread::yield())
    OK(pi.event_query(done, &is_complete));
  std::uint64_t time = 0;
  OK(pi.event_get_time(done, &time));
  constexpr double second = 1e9;
  EXPECT_GT(time, before - second);
  EXPECT_LT(time, now() + second);
  OK(pi.event_release(done));
}

TEST_F(contract, an_image_of_another_backend_has_rank_zero) {
  const pi_image image{"no such format", "", "", 0, nullptr};
  std::uint32_t rank = 1;
  OK(pi.image_rank(device, &image, &rank));
  EXPECT_EQ(rank, 0U);
}

TEST_F(contract, a_kernel_runs_each_item_once_on_its_own_copy_of_the_arguments) {
  const spoke_object &object =
      *load<spoke_object *()>("libcontract_kernels.so", "contract_object")();
  std::string_view bytes(static_cast<const char *>(object.container), object.container_bytes);
  const spoke::image::container contents = spoke::image::decode(bytes);
  unsigned launches = 0;
  fill(0);
  for (const spoke::image::device_image &each : contents.images) {
    const pi_image image{each.format.c_str(), each.target.c_str(), each.code.c_str(),
                         each.code.size(), object.host_code};
    std::uint32_t rank = 0;
    if (pi.image_rank(device, &image, &rank) || rank == 0) continue;
    const spoke::image::kernel_facts &facts = each.entries.at(0).facts;
    const std::uint32_t pointer_offset = 0;
    const pi_kernel_desc description{facts.symbol.c_str(),
                                     "add_ids",
                                     PI_KERNEL_RANGE,
                                     2,
                                     facts.argument_bytes,
                                     8,
                                     &pointer_offset,
                                     1,
                                     0,
                                     0,
                                     0,
                                     each.entries.at(0).variants.c_str(),
                                     nullptr};
    pi_module module = nullptr;
    pi_kernel kernel = nullptr;
    OK(pi.module_create(context, device, &image, &module));
    OK(pi.kernel_create(module, &description, &kernel));
    if (std::uint64_t groups = 0; pi.kernel_get_concurrent_groups) {
      OK(pi.kernel_get_concurrent_groups(kernel, 1, 0, &groups));
      EXPECT_GT(groups, 0U);
      OK(pi.kernel_get_concurrent_groups(kernel, 1, info->local_memory_bytes + 1, &groups));
      EXPECT_EQ(groups, 0U);
    }
    void *arguments = memory;
    const pi_launch launch{{{97, 13, 1}, {}, {}}, static_cast<void *>(&arguments), 0, 0};
    OK(pi.queue_launch(queue, kernel, &launch));
    arguments = nullptr;
    OK(pi.queue_finish(queue));
    OK(pi.kernel_release(kernel));
    OK(pi.module_release(module));
    ++launches;
  }
  ASSERT_GT(launches, 0U);
  const std::vector<unsigned> values = read<unsigned>(queue);
  for (std::size_t i = 0; i < values.size(); ++i)
    ASSERT_EQ(values[i], i < 97 * 13 ? i % 97 * launches : 0) << i;
}

} // namespace
