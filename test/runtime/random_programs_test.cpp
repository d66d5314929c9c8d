// Random programs equal their serial result. SPOKE_TEST_PROGRAMS sets how many are run.
#include "mock_kernel.hpp"

#include <random>

namespace {

using namespace test;

constexpr std::size_t rows = 8, columns = 16;

/// A buffer or sub-buffer, beside its serial model.
struct view {
  grid buffer;
  unsigned *model;

  unsigned &expected(const box &part, std::size_t index) const {
    return model[(part.offset[0] + index / part.extent[1]) * columns + part.offset[1] +
                 index % part.extent[1]];
  }
};

class random_program {
public:
  random_program(unsigned seed, std::vector<sycl::queue> &queues) : dice_(seed), queues_(queues) {}

  /// Whether the results are right.
  bool run() {
    std::vector<unsigned> actual =
        tabulate(2 * rows * columns, [&](std::size_t) { return unsigned(dice_()); });
    std::vector<unsigned> model = actual;
    for (const std::size_t first : {std::size_t{0}, rows * columns}) {
      grid whole(&actual[first], {rows, columns});
      views_.push_back({whole, &model[first]});
      for (const std::size_t half : {std::size_t{0}, rows / 2})
        views_.push_back(
            {grid(whole, {half, 0}, {rows / 2, columns}), &model[first + half * columns]});
    }
    for (std::size_t steps = 1 + pick(24); steps > 0; --steps) step();
    views_.clear();
    sycl::event::wait_and_throw(events_);
    for (const auto &[copied, expected] : copied_out_) is_right_ &= *copied == expected;
    return is_right_ && actual == model;
  }

private:
  std::size_t pick(std::size_t count) { return dice_() % count; }

  box pick_box(const view &within) {
    box part{within.buffer.get_range()};
    for (const int d : {0, 1})
      if (pick(2)) {
        part.offset[d] = pick(part.extent[d]);
        part.extent[d] = 1 + pick(part.extent[d] - part.offset[d]);
      }
    return part;
  }

  static std::vector<unsigned> expected_in(const view &source, const box &part) {
    return tabulate(part.extent.size(), [&](std::size_t i) { return source.expected(part, i); });
  }

  void step() {
    // The source is of the other buffer, so that a command does not race with itself.
    const std::size_t side = pick(2);
    view &target = views_[side * 3 + pick(3)], &source = views_[(1 - side) * 3 + pick(3)];
    const box written = pick_box(target), read = pick_box(source);
    const std::size_t kind = pick(9);
    if (kind == 0) return use_host_accessor(target, written);
    sycl::queue &queue = queues_[pick(queues_.size())];
    events_.push_back(queue.submit([&](sycl::handler &h) {
      if (!events_.empty() && pick(4) == 0) h.depends_on(events_[pick(events_.size())]);
      if (kind <= 4)
        add_mixing(h, kind == 1 || queue.get_device().is_cpu(), source, read, target, written);
      else
        add_transfer(h, kind, source, read, target, written);
    }));
    if (pick(16) == 0) events_[pick(events_.size())].wait();
    if (pick(32) == 0) queue.ext_oneapi_submit_barrier();
  }

  void use_host_accessor(view &target, const box &part) {
    const sycl::host_accessor values(target.buffer, part.extent, part.offset);
    std::size_t index = 0;
    for (unsigned &value : values) {
      unsigned &expected = target.expected(part, index++);
      is_right_ &= value == expected;
      value = expected = mix(expected, 7);
    }
  }

  void add_mixing(sycl::handler &h, bool on_host, view &source, const box &read, view &target,
                  const box &written) {
    const bool overwrites = pick(3) == 0;
    const std::vector<unsigned> inputs = expected_in(source, read);
    for (std::size_t i = 0; i < written.extent.size(); ++i) {
      unsigned &expected = target.expected(written, i);
      expected = mix(overwrites ? 0 : expected, std::accumulate(inputs.begin(), inputs.end(), 0U));
    }
    if (!on_host)
      return add_mixing_kernel(h, source.buffer, read, target.buffer, written, overwrites);
    const sycl::accessor in(source.buffer, h, read.extent, read.offset, sycl::read_only_host_task);
    const sycl::accessor out(target.buffer, h, written.extent, written.offset,
                             sycl::read_write_host_task);
    h.host_task([=] {
      for (unsigned &value : out)
        value = mix(overwrites ? 0 : value, std::accumulate(in.begin(), in.end(), 0U));
    });
  }

  void add_transfer(sycl::handler &h, std::size_t kind, view &source, const box &read, view &target,
                    const box &written) {
    const auto in = [&] {
      return sycl::accessor(source.buffer, h, read.extent, read.offset, sycl::read_only);
    };
    const auto out = [&] {
      return sycl::accessor(target.buffer, h, written.extent, written.offset, sycl::write_only);
    };
    std::vector<unsigned> values;
    if (kind == 5) {
      values.assign(written.extent.size(), dice_());
      h.fill(out(), values[0]);
    } else if (kind == 6) {
      values = tabulate(written.extent.size(), [&](std::size_t) { return unsigned(dice_()); });
      const auto kept = std::make_shared<std::vector<unsigned>>(values);
      h.copy(std::shared_ptr<unsigned>(kept, kept->data()), out());
    } else if (kind == 7 && read.extent.size() <= written.extent.size()) {
      values = expected_in(source, read);
      h.copy(in(), out());
    } else {
      copied_out_.emplace_back(std::make_unique<std::vector<unsigned>>(read.extent.size()),
                               expected_in(source, read));
      h.copy(in(), copied_out_.back().first->data());
    }
    for (std::size_t i = 0; i < values.size(); ++i) target.expected(written, i) = values[i];
  }

  std::mt19937 dice_;
  std::vector<sycl::queue> &queues_;
  std::vector<view> views_;
  std::vector<sycl::event> events_;
  std::vector<std::pair<std::unique_ptr<std::vector<unsigned>>, std::vector<unsigned>>> copied_out_;
  bool is_right_ = true;
};

std::vector<sycl::queue> make_queues() {
  std::vector<sycl::queue> queues;
  for (const sycl::device &device : mock_devices()) {
    queues.emplace_back(device);
    queues.emplace_back(device, sycl::property::queue::in_order());
  }
  queues.emplace_back(sycl::context(mock_devices()[0]), mock_devices()[0]);
  queues.emplace_back(host_device());
  return queues;
}

TEST(random_programs, equal_their_serial_result) {
  const char *setting = std::getenv("SPOKE_TEST_PROGRAMS");
  const unsigned count = setting ? std::stoul(setting) : 1000;
  std::vector<sycl::queue> queues = make_queues();
  for (unsigned seed = 0; seed < count; ++seed)
    ASSERT_TRUE(random_program(seed, queues).run()) << "seed " << seed;
}

TEST(random_programs, equal_their_serial_result_when_sixteen_threads_share_the_queues) {
  std::vector<sycl::queue> queues = make_queues();
  std::vector<std::jthread> threads;
  threads.reserve(16);
  for (unsigned thread = 0; thread < 16; ++thread)
    threads.emplace_back([&, thread] {
      for (unsigned seed = thread * 40; seed < thread * 40 + 40; ++seed)
        EXPECT_TRUE(random_program(seed, queues).run()) << "seed " << seed;
    });
}

} // namespace
