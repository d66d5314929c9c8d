// The workload of images.hpp, in standard SYCL.
#include "../images.hpp"
#include "array.hpp"

int main(int count, char **arguments) {
  using namespace bench;
  const resampling_problem problem(scale_from(count, arguments));
  sycl::queue q{sycl::property::queue::in_order()};
  if (!q.get_device().has(sycl::aspect::image)) return 77;
  sycl::sampled_image<2> source(problem.texels.data(), sycl::image_format::r8g8b8a8_unorm,
                                {sycl::addressing_mode::clamp_to_edge,
                                 sycl::coordinate_normalization_mode::normalized,
                                 sycl::filtering_mode::linear},
                                {problem.side, problem.side});
  const std::size_t side = problem.new_side;
  const array<float> result(q, side * side);
  const auto resample = [&](sycl::handler &h) {
    h.parallel_for(sycl::range(side, side), [in = source.get_access<sycl::float4>(h),
                                             out = result.data, side,
                                             step = 1.0F / side](sycl::id<2> at) {
      const int x = at[1], y = at[0];
      const sycl::float4 color = in.read(sycl::float2((x + 0.5F) * step, (y + 0.5F) * step));
      out[y * side + x] = 0.3F * color.x() + 0.6F * color.y() + 0.1F * color.z();
    });
  };
  const double seconds = seconds_of([&] {
    for (int i = 0; i < resampling_problem::launches; ++i) q.submit(resample);
    q.wait_and_throw();
  });
  problem.report(seconds / resampling_problem::launches, result.read());
}
