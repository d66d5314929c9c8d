// Kernels whose text depends on the target.
#include "support/checks.hpp"

namespace {

using namespace test;

bool is_cuda(const sycl::queue &queue) {
  return queue.get_backend() == sycl::backend::ext_oneapi_cuda;
}

template <typename Function> auto in_each_of_32(sycl::queue &queue, Function function) {
  device_array<decltype(function(0))> out(queue, 32);
  queue.parallel_for(sycl::nd_range<1>(32, 32), [=, to = out.data](sycl::nd_item<1> item) {
    to[item.get_local_id(0)] = function(int(item.get_local_id(0)));
  });
  return out.read();
}

TEST(a_kernel, sees_the_macros_of_one_family) {
  sycl::queue queue;
  const int seen = in_each_of_32(queue, [](int) {
    int sum = 0;
#ifdef __SYCL_DEVICE_ONLY__
#ifdef __NVPTX__
    sum += 1;
#endif
#ifdef __SPIR__
    sum += 2;
#endif
#endif
    return sum;
  })[0];
  EXPECT_EQ(seen, is_cuda(queue) ? 1 : 2);
}

TEST(a_kernel, runs_the_text_for_its_gpu) {
  sycl::queue queue;
  const bool is_recent = in_each_of_32(queue, [](int) -> int {
#if defined(__SYCL_CUDA_ARCH__) && __SYCL_CUDA_ARCH__ >= 800
    return __nvvm_redux_sync_add(1, ~0U) == 32;
#else
    return 0;
#endif
  })[0];
  namespace syclex = sycl::ext::oneapi::experimental;
  const auto own = queue.get_device().get_info<syclex::info::device::architecture>();
  EXPECT_EQ(is_recent, is_cuda(queue) && own >= syclex::architecture::nvidia_gpu_sm_80);
}

TEST(inline_ptx, takes_each_class_of_register) {
  sycl::queue queue;
  const auto results = in_each_of_32(queue, [](int id) {
    float real = float(id);
    double wide = id;
    auto narrow = static_cast<short>(id);
    long address = id;
    int is_odd = id % 2;
#ifdef __NVPTX__
    asm("add.f32 %0, %1, %2;" : "=f"(real) : "f"(real), "f"(0.5F));
    asm("neg.f64 %0, %0;" : "+d"(wide));
    asm("shl.b16 %0, %0, %1;" : "+h"(narrow) : "n"(2));
    asm volatile("mul.wide.s32 %0, %1, 3;" : "=l"(address) : "r"(id));
    asm volatile("{ .reg .pred p; .reg .b32 t; mov.u32 t, %%laneid; and.b32 t, t, 1;"
                 "setp.ne.b32 p, t, 0; selp.b32 %0, 1, 0, p; }"
                 : "=r"(is_odd));
#else
    real += 0.5F, wide = -wide, narrow <<= 2, address *= 3;
#endif
    return real + wide + narrow + double(address) + is_odd;
  });
  EXPECT_EQ(results, tabulate(32, [](int id) { return 0.5 + 7 * id + id % 2; }));
}

TEST(inline_ptx, may_store_in_a_range_kernel) {
  sycl::queue queue;
  constexpr int count = 1 << 20;
  device_array<int> out(queue, count);
  queue.parallel_for(count, [to = out.data](int id) {
#ifdef __NVPTX__
    asm volatile("st.u32 [%0], %1;" ::"l"(to + id), "r"(id) : "memory");
#else
    to[id] = id;
#endif
  });
  EXPECT_EQ(out.read(), tabulate(count, [](int id) { return id; }));
}

TEST(the_built_ins_of_nvvm, work_under_its_macro) {
  sycl::queue queue;
  const auto results = in_each_of_32(queue, [](int id) -> int {
#ifdef __NVPTX__
    __syncthreads();
    return __nvvm_shfl_sync_bfly_i32(~0U, __nvvm_read_ptx_sreg_laneid(), 1, 31) +
           __builtin_popcount(__nvvm_vote_ballot_sync(~0U, id < 5)) +
           int(__nvvm_fmax_f(float(id), 9));
#else
    return (id ^ 1) + 5 + std::max(id, 9);
#endif
  });
  EXPECT_EQ(results, tabulate(32, [](int id) { return (id ^ 1) + 5 + std::max(id, 9); }));
}

} // namespace
