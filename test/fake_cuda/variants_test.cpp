// Which of a kernel's functions a launch gets.
#include "fixture.hpp"

#include "cuda/tuner.hpp"

#include <array>
#include <thread>

namespace {

using namespace fake_cuda;
using namespace std::chrono_literals;
using spoke::cuda::tuner;

struct variants : fixture {
  using arguments = std::array<std::uintptr_t, 2>;

  pi_kernel with(const char *words) { return kernel(words, sizeof(arguments)); }

  /// One whose first launch was so long ago that it may be timed.
  pi_kernel old_one_with(const char *words) {
    const pi_kernel made = with(words);
    std::this_thread::sleep_for(tuner::time_before_contests);
    launch(made);
    std::this_thread::sleep_for(tuner::time_before_trials);
    return made;
  }

  /// The function's name.
  std::string launch(pi_kernel what, const arguments &values = {}) {
    const pi_launch described{geometry, values.data(), 0, 0, 0, nullptr};
    OK(pi.queue_launch(queue, what, &described));
    return seen().launches.back().function;
  }

  std::size_t count_among(std::size_t launches, pi_kernel what, const std::string &function) {
    std::size_t count = 0;
    while (launches-- > 0) count += launch(what) == function;
    return count;
  }

  void set_durations(std::chrono::microseconds plain, std::chrono::microseconds coarse) {
    seen().duration_of = [=](const std::string &name) { return name == "k" ? plain : coarse; };
  }

  std::uintptr_t address_of(std::size_t bytes) {
    return reinterpret_cast<std::uintptr_t>(allocate(PI_MEMORY_DEVICE, bytes));
  }

  ~variants() override {
    seen().duration_of = nullptr;
    seen().is_capturing = false;
    seen().next_address = 0;
    seen().one_warp_function.clear();
  }

  pi_geometry geometry{{1 << 20, 1, 1}, {256, 1, 1}, {}};
};

TEST_F(variants, that_are_narrow_need_small_numbers_and_no_offset) {
  const pi_kernel narrow = with("narrow narrow@8 usual");
  EXPECT_EQ(launch(narrow, {UINT64_MAX, INT32_MAX}), "k_usual");
  EXPECT_EQ(launch(narrow, {0, 1U << 31}), "k");
  EXPECT_EQ(launch(narrow, {0, UINT64_MAX}), "k");
  geometry.offset[1] = 1;
  EXPECT_EQ(launch(narrow), "k");
  geometry = {{1U << 31, 1, 1}, {256, 1, 1}, {}};
  EXPECT_EQ(launch(narrow), "k");
}

TEST_F(variants, for_distinct_pointers_need_the_starts_of_different_allocations) {
  const pi_kernel writing = with("written@0 read@8");
  const std::uintptr_t one = address_of(1024), other = address_of(1024);
  EXPECT_EQ(launch(writing, {one, other}), "k_distinct");
  EXPECT_EQ(launch(writing, {one, 0}), "k_distinct");
  EXPECT_EQ(launch(writing, {one, one}), "k");
  EXPECT_EQ(launch(writing, {one, one + 512}), "k");
  EXPECT_EQ(launch(writing, {one, other + 512}), "k");
  // Taken for a stride, these bytes are odd.
  EXPECT_EQ(launch(with("rows@0 usual written@8"), {1, one}), "k_distinct");
  EXPECT_EQ(launch(with("rows@0 usual"), {1, one}), "k");
}

TEST_F(variants, for_distinct_pointers_do_not_take_an_end_for_the_next_start) {
  const pi_kernel writing = with("written@0 read@8");
  seen().next_address = unbacked;
  const std::uintptr_t first = address_of(1 << 21), second = address_of(1 << 21);
  ASSERT_EQ(second, first + (1 << 21));
  EXPECT_EQ(launch(writing, {first, second}), "k");
  EXPECT_EQ(launch(writing, {second, first}), "k");
  for (const std::size_t bytes : {1 << 12, 1 << 26})
    EXPECT_EQ(launch(writing, {address_of(bytes), address_of(bytes)}), "k_distinct");
}

TEST_F(variants, that_are_folded_need_work_groups_of_four_times_whole_warps) {
  const pi_kernel folded = with("folded@1");
  geometry = {{4096, 4096, 1}, {16, 16, 1}, {}};
  EXPECT_EQ(launch(folded), "k_folded");
  EXPECT_EQ(seen().launches.back().config.block[1], 4U);
  EXPECT_EQ(seen().launches.back().config.grid[1], 256U);
  for (const pi_geometry &other : {pi_geometry{{4096, 4096, 1}, {8, 8, 1}, {}},
                                   {{4096, 4096, 1}, {128, 2, 1}, {}},
                                   {{4096, 4096, 2}, {16, 16, 2}, {}}}) {
    geometry = other;
    EXPECT_EQ(launch(folded), "k");
  }
}

// The fake GPU has 4 multiprocessors, and room for 8,192 threads.
TEST_F(variants, that_are_deep_take_launches_that_leave_most_of_the_gpu_idle) {
  const pi_kernel looping = with("narrow deep");
  geometry = {{2048, 1, 1}, {256, 1, 1}, {}};
  EXPECT_EQ(launch(looping), "k_deep");
  geometry.global[0] += 256;
  EXPECT_EQ(launch(looping), "k");
}

TEST_F(variants, that_ignore_their_groups_get_blocks_that_fill_the_gpu) {
  using shape = std::array<unsigned, 4>; // a block's sides, and then the grid's
  const auto shape_for = [&](const char *words, const pi_geometry &asked) {
    geometry = asked;
    launch(with(words));
    const auto &config = seen().launches.back().config;
    return shape{config.block[0], config.block[1], config.grid[0], config.grid[1]};
  };
  EXPECT_EQ(shape_for("", {{512, 1, 1}, {256, 1, 1}, {}}), (shape{256, 1, 2, 1}));
  EXPECT_EQ(shape_for("ungrouped", {{512, 1, 1}, {256, 1, 1}, {}}), (shape{64, 1, 8, 1}));
  EXPECT_EQ(shape_for("ungrouped", {{128, 1, 1}, {128, 1, 1}, {}}), (shape{32, 1, 4, 1}));
  EXPECT_EQ(shape_for("ungrouped", {{32, 32, 1}, {16, 16, 1}, {}}), (shape{16, 4, 2, 8}));
  EXPECT_EQ(shape_for("ungrouped", {{96, 1, 1}, {96, 1, 1}, {}}), (shape{96, 1, 1, 1}));
  EXPECT_EQ(shape_for("ungrouped", {{8192, 1, 1}, {256, 1, 1}, {}}), (shape{256, 1, 32, 1}));
  EXPECT_EQ(shape_for("ungrouped", {{1 << 16, 1, 1}, {1, 1, 1}, {}}), (shape{64, 1, 1024, 1}));
  EXPECT_EQ(shape_for("ungrouped", {{4098, 1, 1}, {1, 1, 1}, {}}), (shape{2, 1, 2049, 1}));
}

TEST_F(variants, are_loaded_when_a_launch_first_takes_them) {
  using names = std::vector<std::string>;
  seen().loaded_functions.clear();
  const pi_kernel many = with("narrow usual deep x4");
  EXPECT_EQ(seen().loaded_functions, names{"k"});
  EXPECT_EQ(launch(many), "k_x4");
  EXPECT_EQ(launch(many), "k_x4");
  EXPECT_EQ(seen().loaded_functions, (names{"k", "k_x4"}));
  geometry.global[0] = 256;
  EXPECT_EQ(launch(many), "k_deep");
  EXPECT_EQ(seen().loaded_functions, (names{"k", "k_x4", "k_deep"}));
}

TEST_F(variants, that_have_no_room_for_the_block_are_neither_taken_nor_tried) {
  seen().one_warp_function = "k_x4";
  EXPECT_EQ(count_among(100, old_one_with("x4"), "k"), 100U);
  seen().one_warp_function = "k_usual";
  EXPECT_EQ(count_among(100, old_one_with("usual x4"), "k_x4"), 100U);
}

TEST_F(variants, are_not_tried_in_a_short_program_and_a_slow_one_only_once) {
  const pi_kernel coarse = old_one_with("x4");
  set_durations(2s, 1s);
  EXPECT_EQ(count_among(tuner::launches_before_trials - 1, coarse, "k"), 0U);
  EXPECT_EQ(count_among(100, coarse, "k"), 1U);
}

TEST_F(variants, are_not_tried_on_a_kernel_that_takes_no_time) {
  const pi_kernel coarse = old_one_with("x4");
  set_durations(-10s, -10s); // outweighs the real time that passes
  EXPECT_EQ(count_among(100, coarse, "k"), 0U);
}

TEST_F(variants, that_win_each_round_take_over_for_that_shape_of_launch) {
  const pi_kernel coarse = old_one_with("x4");
  set_durations(1s, 2s);
  EXPECT_EQ(count_among(tuner::launches_before_trials - 1 + 3 * tuner::rounds, coarse, "k"),
            tuner::rounds);
  EXPECT_EQ(count_among(100, coarse, "k"), 100U);
  geometry.global[0] *= 2;
  EXPECT_EQ(launch(coarse), "k_x4");
}

TEST_F(variants, are_judged_without_waiting_and_not_tried_during_a_capture) {
  const pi_kernel coarse = old_one_with("x4");
  set_durations(1s, 2s);
  seen().is_capturing = true;
  EXPECT_EQ(count_among(100, coarse, "k"), 0U);
  seen().is_capturing = false;
  seen().busy.start();
  EXPECT_EQ(count_among(100, coarse, "k"), 1U);
  EXPECT_TRUE(seen().busy.is_running());
  seen().busy.end();
  EXPECT_GT(count_among(100, coarse, "k"), 90U);
}

} // namespace
