// The optional parts of pi.h for images and sub-devices.
#include "contract/fixture.hpp"

#include <numeric>

namespace {

struct texels : test::plugin_fixture {};

TEST_F(texels, keep_their_bytes_and_leave_the_hosts_padding_alone) {
  if (!(info->features & PI_FEATURE_IMAGES) || info->features & PI_FEATURE_HOST_MEMORY)
    GTEST_SKIP() << "the device has no pi_texels";
  for (const std::uint32_t dimensions : {2, 3})
    for (const auto &[bytes, channels] : {std::pair(1U, PI_CHANNELS_BITS),
                                          {2, PI_CHANNELS_BITS},
                                          {4, PI_CHANNELS_BITS},
                                          {8, PI_CHANNELS_BITS},
                                          {16, PI_CHANNELS_BITS},
                                          {4, PI_CHANNELS_UNORM},
                                          {8, PI_CHANNELS_FLOAT},
                                          {16, PI_CHANNELS_SIGNED},
                                          {8, PI_CHANNELS_UNSIGNED}}) {
      constexpr std::size_t width = 3, height = 2, pitch = 64;
      const std::size_t depth = dimensions - 1, slice = pitch * (height + depth - 1);
      const pi_texels_desc desc{dimensions, bytes,    {width, height, depth}, pitch,
                                slice,      channels, PI_ADDRESS_REPEAT,      true,
                                false};
      pi_texels made = nullptr;
      std::uint64_t handle = 0;
      OK(pi.texels_create(context, device, &desc, &made, &handle));
      std::vector<unsigned char> given(slice * depth), got(given.size()), expected(given.size());
      std::iota(given.begin(), given.end(), 1);
      for (std::size_t at = 0; at < given.size(); ++at)
        if (at % pitch < width * bytes && at % slice < height * pitch) expected[at] = given[at];
      for (const pi_copy &copy :
           {test::flat_copy(made, PI_MEMORY_TEXELS, given.data(), PI_MEMORY_PAGEABLE, given.size()),
            test::flat_copy(got.data(), PI_MEMORY_PAGEABLE, made, PI_MEMORY_TEXELS, got.size())})
        OK(pi.queue_copy(queue, &copy));
      OK(pi.queue_finish(queue));
      OK(pi.texels_release(made));
      EXPECT_EQ(got, expected) << dimensions << " dimensions, " << bytes << " bytes";
    }
}

struct partitions : test::plugin_fixture {};

TEST_F(partitions, work_in_the_context_of_their_parent) {
  EXPECT_EQ(info->partitions.parent, nullptr);
  if (!(info->partitions.kinds >> PI_PARTITION_BY_COUNTS & 1))
    GTEST_SKIP() << "the device cannot be divided by counts";
  const std::uint32_t counts[] = {1, info->compute_units - 1};
  std::vector<pi_device> parts(info->partitions.most_parts);
  std::uint32_t count = 0;
  OK(pi.device_partition(device, PI_PARTITION_BY_COUNTS, counts, 2, parts.data(), &count));
  ASSERT_EQ(count, 2U);
  for (const int index : {0, 1}) {
    const pi_device_info *facts = nullptr;
    OK(pi.device_get_info(parts[index], &facts));
    EXPECT_EQ(facts->compute_units, counts[index]);
    EXPECT_EQ(facts->partitions.parent, device);
    EXPECT_EQ(facts->partitions.made_by, PI_PARTITION_BY_COUNTS);
    pi_queue own = nullptr;
    OK(pi.queue_create(context, parts[index], 0, &own));
    fill(index + 1);
    OK(pi.queue_finish(queue));
    EXPECT_EQ(read(own), std::vector<unsigned char>(size, index + 1));
    OK(pi.queue_release(own));
  }
}

} // namespace
