// Images against the formulas of the specifications, which this file computes in doubles.
#include "support/checks.hpp"

#include <cmath>
#include <cstring>
#include <map>

namespace {

using namespace test;
using sycl::access_mode, sycl::addressing_mode, sycl::filtering_mode, sycl::image_format;
using order = sycl::image_channel_order;
using type = sycl::image_channel_type;
using normalization = sycl::coordinate_normalization_mode;
using color = std::array<double, 4>;

struct an_image : testing::Test {
  void SetUp() override { SKIP_WITHOUT(queue, image); }

  /// `read(accessor, i)` for each i below `count`, in a kernel.
  template <typename Color, typename Access, typename Read>
  std::vector<Color> gather(std::size_t count, Access access, Read read) {
    sycl::buffer<Color> into(count);
    queue.submit([&](sycl::handler &h) {
      const sycl::accessor out(into, h, sycl::write_only, sycl::no_init);
      h.parallel_for(count, [=, in = access(h)](std::size_t i) { out[i] = read(in, int(i)); });
    });
    queue.wait_and_throw();
    const sycl::host_accessor got(into);
    return {got.begin(), got.end()};
  }

  sycl::queue queue;
};

/// One channel in memory.
struct field {
  char name; ///< of "rgba", or 'i' or 'l'
  int first_bit, bits;
};

std::vector<field> fields_of(order channels, type kind) {
  if (kind == type::unorm_short_565) return {{'r', 11, 5}, {'g', 5, 6}, {'b', 0, 5}};
  if (kind == type::unorm_short_555) return {{'r', 10, 5}, {'g', 5, 5}, {'b', 0, 5}};
  if (kind == type::unorm_int_101010) return {{'r', 20, 10}, {'g', 10, 10}, {'b', 0, 10}};
  const std::map<order, std::string> names{
      {order::a, "a"},       {order::r, "r"},         {order::rx, "r"},
      {order::rg, "rg"},     {order::rgx, "rg"},      {order::ra, "ra"},
      {order::rgba, "rgba"}, {order::argb, "argb"},   {order::bgra, "bgra"},
      {order::abgr, "abgr"}, {order::intensity, "i"}, {order::luminance, "l"}};
  const auto is = [&](std::initializer_list<type> kinds) {
    return std::ranges::count(kinds, kind) != 0;
  };
  const int bits = is({type::snorm_int8, type::unorm_int8, type::signed_int8, type::unsigned_int8})
                       ? 8
                   : is({type::signed_int32, type::unsigned_int32, type::fp32}) ? 32
                                                                                : 16;
  std::vector<field> fields;
  for (const char name : names.at(channels))
    fields.push_back({name, int(fields.size()) * bits, bits});
  return fields;
}

/// What a channel holds once `value` is written to it: its bits, and their meaning.
std::pair<std::uint32_t, double> stored(double value, type kind, int bits) {
  const double most = std::exp2(bits) - 1, half = std::floor(most / 2);
  const auto whole = [&](double scale, double low, double high) {
    const double number = std::clamp(std::rint(float(value * scale)) + 0.0, low, high);
    return std::pair(std::uint32_t(std::int64_t(number) & std::int64_t(most)), number / scale);
  };
  if (kind == type::fp32) return {sycl::bit_cast<std::uint32_t>(float(value)), float(value)};
  if (kind == type::fp16)
    return {sycl::bit_cast<std::uint16_t>(sycl::half(float(value))),
            float(sycl::half(float(value)))};
  if (kind >= type::unsigned_int8) return whole(1, 0, most);
  if (kind >= type::signed_int8) return whole(1, -half - 1, half);
  if (kind >= type::unorm_int8) return whole(most, 0, most);
  const auto [raw, meaning] = whole(half, -half - 1, half);
  return {raw, std::max(meaning, -1.0)};
}

struct formats : an_image {
  /// Writes `values` into an image with padded rows, looks at its bytes, and reads it again.
  template <typename Color>
  void round_trip(order channels, type kind,
                  const std::vector<typename Color::value_type> &values) {
    SCOPED_TRACE("order " + std::to_string(int(channels)) + ", type " + std::to_string(int(kind)));
    constexpr int width = 5, height = 3, pitch = 96;
    const std::vector<field> fields = fields_of(channels, kind);
    const int bytes = std::bit_ceil(unsigned(fields.size() * fields.back().bits + 7) / 8);
    const auto given = tabulate(width * height, [&](std::size_t i) {
      const auto at = [&](std::size_t k) { return values[(4 * i + k) % values.size()]; };
      return Color(at(0), at(1), at(2), at(3));
    });
    std::vector<unsigned char> memory(pitch * height, 0xab);
    std::vector<Color> got;
    {
      sycl::image<2> image(memory.data(), channels, kind, {width, height}, sycl::range<1>(pitch));
      sycl::buffer source(given);
      queue.submit([&](sycl::handler &h) {
        const sycl::accessor in(source, h, sycl::read_only);
        h.parallel_for(given.size(),
                       [=, out = image.get_access<Color, access_mode::write>(h)](std::size_t i) {
                         out.write(sycl::int2(i % width, i / width), in[i]);
                       });
      });
      got = gather<Color>(
          given.size(),
          [&](sycl::handler &h) { return image.get_access<Color, access_mode::read>(h); },
          [](const auto &in, int i) { return in.read(sycl::int2(i % width, i / width)); });
    }
    for (std::size_t i = 0; i < given.size(); ++i) {
      color expected{0, 0, 0, 1};
      unsigned __int128 expected_bits = 0, found_bits = 0;
      for (const auto [name, first_bit, bits] : fields) {
        const std::size_t channel =
            name == 'i' || name == 'l' ? 0 : std::string_view("rgba").find(name);
        const auto [raw, meaning] = stored(given[i][channel], kind, bits);
        expected_bits |= static_cast<unsigned __int128>(raw) << first_bit;
        std::fill_n(&expected[channel], name == 'i' ? 4 : name == 'l' ? 3 : 1, meaning);
      }
      std::memcpy(&found_bits, &memory[i / width * pitch + i % width * bytes], bytes);
      ASSERT_TRUE(found_bits == expected_bits) << "texel " << i;
      for (const int channel : {0, 1, 2, 3})
        ASSERT_FLOAT_EQ(got[i][channel], expected[channel]) << "texel " << i;
    }
    EXPECT_EQ(memory[pitch - 1], 0xab);
  }
};

TEST_F(formats, hold_what_kernels_write_and_give_it_back) {
  const std::vector<float> reals{0,     1,     -1,   0.5F,  0.2F,   -0.7F,  3,
                                 1e-6F, 65519, 1e6F, -2.5F, 0.999F, 6.1e-5F};
  for (const order channels :
       {order::a, order::r, order::rx, order::rg, order::rgx, order::ra, order::rgba, order::argb,
        order::bgra, order::abgr, order::intensity, order::luminance}) {
    for (const type kind : {type::snorm_int8, type::snorm_int16, type::unorm_int8,
                            type::unorm_int16, type::fp16, type::fp32})
      round_trip<sycl::float4>(channels, kind, reals);
    for (const type kind : {type::signed_int8, type::signed_int16, type::signed_int32})
      round_trip<sycl::int4>(channels, kind,
                             {0, -1, 127, -128, 200, -40000, 1 << 30, INT32_MIN, 7});
    for (const type kind : {type::unsigned_int8, type::unsigned_int16, type::unsigned_int32})
      round_trip<sycl::uint4>(channels, kind, {0, 1, 255, 256, 70000, 1U << 31, 9});
  }
  for (const order channels : {order::rgb, order::rgbx})
    for (const type kind : {type::unorm_short_565, type::unorm_short_555, type::unorm_int_101010})
      round_trip<sycl::float4>(channels, kind, reals);
}

/// An image of multiples of 1/255, and what OpenCL's formulas make of it.
template <int Dimensions> struct model {
  static constexpr std::array<int, 3> size{4, Dimensions > 1 ? 8 : 1, Dimensions > 2 ? 2 : 1};
  static constexpr int texels = size[0] * size[1] * size[2], samples = 200;

  static sycl::range<Dimensions> extent() {
    sycl::range<Dimensions> sizes;
    for (int d = 0; d < Dimensions; ++d) sizes[d] = size[d];
    return sizes;
  }
  static int number(int texel, int channel) { return (texel * 4 + channel) * 37 % 256; }

  /// No coordinate lies between two texels, and all shares are sixteenths, which any device holds.
  static auto place(int i, const sycl::image_sampler &sampler) {
    const auto along = [&](int d) {
      const bool stays_inside = sampler.addressing == addressing_mode::none;
      const int span = stays_inside ? 8 * (size[d] - 1) : 40 * size[d];
      const float at = float((i * (7 + 6 * d) + d) % span * 2 + 1) / 16 +
                       (stays_inside ? 0.5F : -2.0F * size[d]);
      return sampler.coordinate == normalization::normalized ? at / size[d] : at;
    };
    if constexpr (Dimensions == 1)
      return along(0);
    else if constexpr (Dimensions == 2)
      return sycl::float2(along(0), along(1));
    else
      return sycl::float4(along(0), along(1), along(2), 0);
  }

  static color sample(int i, const sycl::image_sampler &sampler) {
    const bool is_linear = sampler.filtering == filtering_mode::linear;
    const sycl::vec<float, Dimensions == 3 ? 4 : Dimensions> at(place(i, sampler));
    color sum{};
    for (int corner = 0; corner < (is_linear ? 1 << Dimensions : 1); ++corner) {
      double weight = 1;
      int texel = 0;
      for (int d = Dimensions; d-- > 0;) {
        const double u = at[d] * (sampler.coordinate == normalization::normalized ? size[d] : 1) -
                         (is_linear ? 0.5 : 0);
        int index = int(std::floor(u)) + (corner >> d & 1);
        if (is_linear) weight *= 1 - std::abs(u - index);
        if (sampler.addressing <= addressing_mode::repeat)
          index = (index + 100 * size[d]) % (2 * size[d]);
        if (sampler.addressing == addressing_mode::repeat) index %= size[d];
        if (sampler.addressing == addressing_mode::mirrored_repeat)
          index = std::min(index, 2 * size[d] - 1 - index);
        if (sampler.addressing == addressing_mode::clamp_to_edge)
          index = std::clamp(index, 0, size[d] - 1);
        if (index < 0 || index >= size[d]) weight = 0;
        texel = texel * size[d] + index;
      }
      for (const int channel : {0, 1, 2, 3}) sum[channel] += weight * number(texel, channel) / 255;
    }
    return sum;
  }

  /// `convert` makes a channel of a number.
  template <typename Convert> static auto contents(Convert convert, bool is_blue_first = false) {
    return tabulate(4 * texels, [&](int i) {
      return convert(number(i / 4, is_blue_first && i % 2 == 0 ? (i + 2) % 4 : i % 4));
    });
  }
};

std::vector<sycl::image_sampler> all_samplers() {
  std::vector<sycl::image_sampler> samplers;
  for (const auto addressing :
       {addressing_mode::mirrored_repeat, addressing_mode::repeat, addressing_mode::clamp_to_edge,
        addressing_mode::clamp, addressing_mode::none})
    for (const auto coordinate : {normalization::normalized, normalization::unnormalized})
      for (const auto filtering : {filtering_mode::nearest, filtering_mode::linear})
        if (addressing > addressing_mode::repeat || coordinate == normalization::normalized)
          samplers.push_back({addressing, coordinate, filtering});
  return samplers;
}

template <typename Count> struct sampling : an_image {
  static constexpr int dimensions = Count();
  using image = model<dimensions>;

  /// `scale` is the value that stands for 1.
  template <typename Color>
  static void compare(const std::vector<Color> &got, const sycl::image_sampler &sampler,
                      double tolerance, double scale = 1) {
    for (int i = 0; i < image::samples; ++i)
      for (const int channel : {0, 1, 2, 3})
        ASSERT_NEAR(got[i][channel], scale * image::sample(i, sampler)[channel], tolerance)
            << "sample " << i << ", addressing " << int(sampler.addressing) << ", coordinate "
            << int(sampler.coordinate) << ", filtering " << int(sampler.filtering);
  }

  template <typename Color, typename Channel>
  void check(image_format format, const std::vector<Channel> &contents, double tolerance,
             double scale = 1) {
    SCOPED_TRACE("format " + std::to_string(int(format)));
    for (const sycl::image_sampler &sampler : all_samplers()) {
      const bool is_linear = sampler.filtering == filtering_mode::linear;
      if (is_linear && std::is_integral_v<typename Color::value_type>) continue;
      sycl::sampled_image<dimensions> source(contents.data(), format, sampler, image::extent());
      const auto read = [=](const auto &in, int i) { return in.read(image::place(i, sampler)); };
      // A GPU filters in fixed point, with eight bits for each weight.
      compare(gather<Color>(
                  image::samples,
                  [&](sycl::handler &h) { return source.template get_access<Color>(h); }, read),
              sampler, tolerance + (is_linear ? dimensions / 256.0 : 0), scale);
      const auto on_host = source.template get_host_access<Color>();
      compare(tabulate(image::samples, [&](int i) { return read(on_host, i); }), sampler, tolerance,
              scale);
    }
  }
};
using counts = testing::Types<std::integral_constant<int, 1>, std::integral_constant<int, 2>,
                              std::integral_constant<int, 3>>;
TYPED_TEST_SUITE(sampling, counts);

TYPED_TEST(sampling, follows_the_formulas_for_real_formats) {
  using image = typename TestFixture::image;
  const auto byte = [](int n) { return std::uint8_t(n); };
  this->template check<sycl::float4>(image_format::r8g8b8a8_unorm, image::contents(byte), 1e-6);
  this->template check<sycl::float4>(image_format::b8g8r8a8_unorm, image::contents(byte, true),
                                     1e-6);
  this->template check<sycl::float4>(image_format::r16g16b16a16_unorm,
                                     image::contents([](int n) { return std::uint16_t(n * 257); }),
                                     1e-6);
  this->template check<sycl::float4>(image_format::r16b16g16a16_sfloat,
                                     image::contents([](int n) { return sycl::half(n / 255.0F); }),
                                     5e-4);
  this->template check<sycl::float4>(image_format::r32g32b32a32_sfloat,
                                     image::contents([](int n) { return n / 255.0F; }), 1e-6);
}

TYPED_TEST(sampling, follows_the_formulas_for_integers) {
  using image = typename TestFixture::image;
  this->template check<sycl::uint4>(image_format::r8g8b8a8_uint,
                                    image::contents([](int n) { return std::uint8_t(n); }), 0.01,
                                    255);
  this->template check<sycl::uint4>(image_format::r16g16b16a16_uint,
                                    image::contents([](int n) { return std::uint16_t(n * 257); }),
                                    0.01, 65535);
  this->template check<sycl::uint4>(image_format::r32b32g32a32_uint,
                                    image::contents([](int n) { return n * 0x1010101U; }), 0.01,
                                    0xffffffff);
  this->template check<sycl::int4>(image_format::r16g16b16a16_sint,
                                   image::contents([](int n) { return std::int16_t(-n); }), 0.01,
                                   -255);
  this->template check<sycl::int4>(image_format::r32b32g32a32_sint,
                                   image::contents([](int n) { return -n * 1000; }), 0.01, -255000);
}

TYPED_TEST(sampling, takes_any_of_the_old_samplers_to_one_image) {
  using image = typename TestFixture::image;
  const auto contents = image::contents([](int n) { return std::uint8_t(n); });
  sycl::image<TestFixture::dimensions> source(contents.data(), order::rgba, type::unorm_int8,
                                              image::extent());
  for (const sycl::image_sampler &modes : all_samplers()) {
    const sycl::sampler sampler(modes.coordinate, modes.addressing, modes.filtering);
    this->compare(
        this->template gather<sycl::float4>(
            image::samples,
            [&](sycl::handler &h) {
              return source.template get_access<sycl::float4, access_mode::read>(h);
            },
            [=](const auto &in, int i) { return in.read(image::place(i, modes), sampler); }),
        modes, 1e-6);
  }
}

TEST_F(an_image, of_signed_bytes_keeps_their_signs_and_gives_halves) {
  const std::int8_t bytes[] = {-128, -1, 0, 127};
  const sycl::image_sampler nearest{addressing_mode::none, normalization::unnormalized,
                                    filtering_mode::nearest};
  sycl::sampled_image<1> source(bytes, image_format::r8g8b8a8_sint, nearest, 1);
  const auto first = [](const auto &in, int) { return in.read(0.5F); };
  const sycl::int4 got = gather<sycl::int4>(
      1, [&](sycl::handler &h) { return source.get_access<sycl::int4>(h); }, first)[0];
  EXPECT_TRUE(sycl::all(got == sycl::int4(-128, -1, 0, 127)));
  SKIP_WITHOUT(queue, fp16);
  sycl::sampled_image<1> reals(bytes, image_format::r8g8b8a8_unorm, nearest, 1);
  EXPECT_EQ(gather<sycl::half4>(
                1, [&](sycl::handler &h) { return reals.get_access<sycl::half4>(h); }, first)[0]
                .y(),
            1);
}

TEST_F(an_image, orders_kernels_and_host_tasks_and_moves_between_contexts) {
  constexpr int side = 6, rounds = 8;
  std::vector<sycl::int4> texels(side * side * side, sycl::int4(1));
  {
    sycl::unsampled_image<3> from(texels.data(), image_format::r32b32g32a32_sint,
                                  {side, side, side});
    sycl::unsampled_image<3> to(image_format::r32b32g32a32_sint, {side, side, side});
    sycl::queue queues[] = {queue, queue,
                            sycl::queue(sycl::context(queue.get_device()), queue.get_device())};
    for (int round = 0; round < rounds; ++round, std::swap(from, to)) {
      queues[round % 3].submit([&](sycl::handler &h) {
        const sycl::unsampled_image_accessor<const sycl::int4, 3, access_mode::read> in =
            from.get_access<sycl::int4, access_mode::read>(h);
        const auto out = to.get_access<sycl::int4, access_mode::write>(h, sycl::no_init);
        h.parallel_for(sycl::range(side, side, side), [=](sycl::id<3> at) {
          out.write(sycl::int4(at[0], at[1], at[2], 0),
                    in.read(sycl::int4(at[2], at[0], at[1], 0)) + sycl::int4(1, at[0], 0, 0));
        });
      });
      if (round == 4)
        queue.submit([&](sycl::handler &h) {
          h.host_task(
              [out = to.get_access<sycl::int4, access_mode::write, sycl::image_target::host_task>(
                   h)] { out.write(sycl::int4(0), sycl::int4(100)); });
        });
    }
  }
  EXPECT_EQ(texels[0].x(), 103);
  EXPECT_EQ(texels[1].x(), 1 + rounds);
  EXPECT_EQ(texels.back().y(), 1 + rounds * (side - 1));
}

TEST_F(an_image, may_be_chosen_while_the_kernel_runs) {
  const float numbers[] = {10, 20, 30};
  std::vector<sycl::image<1>> images;
  for (const float &each : numbers) images.emplace_back(&each, order::r, type::fp32, 1);
  const auto got = gather<sycl::float4>(
      5,
      [&](sycl::handler &h) {
        const auto of = [&](int index) {
          return images[index].get_access<sycl::float4, access_mode::read>(h);
        };
        return std::array{of(0), of(1), of(2)};
      },
      [](const auto &in, int i) { return in[i % 3].read(0); });
  for (int i = 0; i < 5; ++i) EXPECT_EQ(got[i].x(), numbers[i % 3]);
}

TEST_F(an_image, is_an_array_of_layers_with_a_border_around_each) {
  const float numbers[2][2] = {{1, 3}, {10, 30}};
  sycl::image<2> image(numbers, order::r, type::fp32, {2, 2});
  const sycl::sampler sampler(normalization::unnormalized, addressing_mode::clamp,
                              filtering_mode::linear);
  const auto got = gather<sycl::float4>(
      4,
      [&](sycl::handler &h) {
        const sycl::accessor<sycl::float4, 1, access_mode::read, sycl::target::image_array> layers(
            image, h);
        EXPECT_EQ(layers.get_range(), sycl::range(2, 2));
        return layers;
      },
      [=](const auto &in, int i) { return in[i / 2].read(float(i % 2 + 1), sampler); });
  EXPECT_EQ(tabulate(4, [&](int i) { return got[i].x(); }), (std::vector<float>{2, 1.5, 20, 15}));
  EXPECT_EQ(got[1].w(), 1);
  EXPECT_EQ((image.get_access<sycl::float4, access_mode::read>().read(sycl::int2(1, 1)).x()), 30);
  EXPECT_NE(sampler, sycl::sampler(normalization::unnormalized, addressing_mode::clamp,
                                   filtering_mode::linear));
}

TEST_F(an_image, ignores_what_lies_outside_it) {
  std::uint32_t texels[] = {1, 2, 3};
  {
    sycl::unsampled_image<1> image(texels + 1, image_format::r8g8b8a8_uint, 1);
    queue.submit([&](sycl::handler &h) {
      h.parallel_for(3, [out = image.get_access<sycl::uint4, access_mode::write>(h)](
                            std::size_t i) { out.write(int(i) - 1, {7, 0, 0, 0}); });
    });
    const auto got = gather<sycl::uint4>(
        3, [&](sycl::handler &h) { return image.get_access<sycl::uint4, access_mode::read>(h); },
        [](const auto &in, int i) { return in.read(i - 1); });
    EXPECT_EQ(tabulate(3, [&](int i) { return got[i].x(); }), (std::vector<unsigned>{0, 7, 0}));
  }
  EXPECT_EQ(std::vector(texels, texels + 3), (std::vector<unsigned>{1, 7, 3}));
}

TEST_F(an_image, that_cannot_work_is_refused) {
  const auto invalid = sycl::errc::invalid;
  EXPECT_EQ(error_of([] { sycl::image<1>(order::rgb, type::fp32, 4); }), invalid);
  EXPECT_EQ(error_of([] { sycl::image<1>(order::rgba, type::unorm_short_565, 4); }), invalid);
  EXPECT_EQ(error_of([] { sycl::unsampled_image<1>(image_format(99), 4); }), invalid);
  EXPECT_EQ(error_of([] { sycl::unsampled_image<1>(image_format::r8g8b8a8_uint, -1); }), invalid);
  EXPECT_EQ(error_of([] {
              sycl::unsampled_image<2>(image_format::r8g8b8a8_uint, {4, 4}, sycl::range<1>(15));
            }),
            invalid);
  const std::uint32_t texel = 0;
  sycl::sampled_image<1> integers(&texel, image_format::r8g8b8a8_uint, all_samplers()[0], 1);
  EXPECT_EQ(error_of([&] {
              queue.submit([&](sycl::handler &h) { integers.get_access<sycl::float4>(h); });
            }),
            invalid);
  if (queue.get_backend() == sycl::backend::host) return;
  sycl::image<1> wide(order::r, type::unorm_int8,
                      queue.get_device().get_info<sycl::info::device::image2d_max_width>() + 1);
  EXPECT_EQ(error_of([&] {
              queue.submit(
                  [&](sycl::handler &h) { wide.get_access<sycl::float4, access_mode::write>(h); });
            }),
            invalid);
}

} // namespace
