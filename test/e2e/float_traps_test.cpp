// A program that enables floating-point traps before its first SYCL call gets none from a driver,
// its compiler or a kernel.
#include "support/checks.hpp"

#include <cfenv>
#include <filesystem>

namespace {

constexpr int traps = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;

/// Drivers compile only what is not in a cache.
struct empty_caches : testing::Environment {
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder.data()), nullptr);
    for (const char *name : {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "CUDA_CACHE_PATH"})
      setenv(name, folder.c_str(), 1);
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::string folder = std::filesystem::temp_directory_path() / "spoke-traps-XXXXXX";
};
const auto *const caches = testing::AddGlobalTestEnvironment(new empty_caches);

struct with_traps : testing::Test {
  with_traps() { feenableexcept(traps); }
  ~with_traps() override { fedisableexcept(traps); }
};

TEST_F(with_traps, a_kernel_gives_infinities_and_nans) {
  sycl::queue queue;
  for (const std::size_t count : {3, 70, 50000}) {
    test::device_array<float> values(
        queue, test::tabulate(count, [](std::size_t i) { return float(i % 3) - 1; }));
    queue.parallel_for(count, [at = values.data](sycl::id<1> i) {
      at[i] = 1 / sycl::sqrt(at[i]) + sycl::exp(100 * (1 - at[i]));
    });
    const std::vector<float> results = values.read();
    EXPECT_EQ(fegetexcept(), traps);
    EXPECT_TRUE(std::isnan(results[0]));
    EXPECT_TRUE(std::isinf(results[1]));
    EXPECT_NEAR(results[2], 2, 1e-5);
  }
}

} // namespace
