// The workload of images.hpp, with a CUDA texture.
#include "../images.hpp"
#include "array.cuh"

using namespace bench;

namespace {

__global__ void resample(cudaTextureObject_t in, float *out, std::size_t side, float step) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= side || y >= side) return;
  const float4 color = tex2D<float4>(in, (x + 0.5F) * step, (y + 0.5F) * step);
  out[y * side + x] = 0.3F * color.x + 0.6F * color.y + 0.1F * color.z;
}

} // namespace

int main(int count, char **arguments) {
  const resampling_problem problem(scale_from(count, arguments));
  cudaResourceDesc texels{};
  texels.resType = cudaResourceTypeArray;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<uchar4>();
  const std::size_t row_bytes = 4 * problem.side, side = problem.new_side;
  check(cudaMallocArray(&texels.res.array.array, &format, problem.side, problem.side));
  check(cudaMemcpy2DToArray(texels.res.array.array, 0, 0, problem.texels.data(), row_bytes,
                            row_bytes, problem.side, cudaMemcpyHostToDevice));
  cudaTextureDesc sampler{};
  sampler.addressMode[0] = sampler.addressMode[1] = cudaAddressModeClamp;
  sampler.filterMode = cudaFilterModeLinear;
  sampler.readMode = cudaReadModeNormalizedFloat;
  sampler.normalizedCoords = 1;
  cudaTextureObject_t source = 0;
  check(cudaCreateTextureObject(&source, &texels, &sampler, nullptr));

  const array<float> result(side * side);
  const dim3 grid(blocks_for(side, 32), blocks_for(side, 8));
  const double seconds = seconds_for_each(resampling_problem::launches, [&] {
    resample<<<grid, dim3(32, 8)>>>(source, result.data, side, 1.0F / side);
  });
  problem.report(seconds, result.read());
}
