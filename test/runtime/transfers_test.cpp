// Only the bytes that are needed move.
#include "mock_kernel.hpp"

namespace {

using namespace test;

struct transfers : testing::Test {
  static constexpr std::size_t side = 64, whole = side * side * sizeof(unsigned);
  static inline const box all{{side, side}}, nothing{{0, 0}};

  std::size_t bytes_moved_by(const box &read, const box &written, bool overwrites = false) {
    const std::size_t before = mock_control().copied_bytes;
    queue
        .submit([&](sycl::handler &h) {
          add_mixing_kernel(h, source, read, target, written, overwrites);
        })
        .wait();
    return mock_control().copied_bytes - before;
  }

  sycl::queue queue{mock_devices()[0]};
  std::vector<unsigned> in = std::vector<unsigned>(side * side, 1), out = in;
  grid source{in.data(), all.extent}, target{out.data(), all.extent};
};

TEST_F(transfers, happen_once) {
  EXPECT_EQ(bytes_moved_by(all, all), 2 * whole);
  EXPECT_EQ(bytes_moved_by(all, all), 0U);
}

TEST_F(transfers, leave_out_what_no_init_discards) {
  EXPECT_EQ(bytes_moved_by(nothing, all, true), 0U);
}

TEST_F(transfers, cover_only_the_rows_or_columns_of_a_ranged_accessor) {
  EXPECT_EQ(bytes_moved_by({{2, side}, {5, 0}}, nothing), 2 * side * sizeof(unsigned));
  EXPECT_EQ(bytes_moved_by(nothing, {{side, 3}, {0, 9}}), 3 * side * sizeof(unsigned));
}

TEST_F(transfers, take_all_the_initial_data_of_a_small_buffer_at_once) {
  source = grid(in.data(), {8, 8});
  EXPECT_EQ(bytes_moved_by({{1, 8}, {5, 0}}, nothing), 64 * sizeof(unsigned));
  EXPECT_EQ(bytes_moved_by({{2, 8}, {0, 0}}, nothing), 0U);
}

TEST_F(transfers, bring_back_only_what_was_written) {
  bytes_moved_by(all, {{1, side}, {3, 0}});
  const std::size_t before = mock_control().copied_bytes;
  EXPECT_EQ(sycl::host_accessor(target)[3][0], mix(1, side * side));
  EXPECT_EQ(sycl::host_accessor(source)[0][0], 1U);
  EXPECT_EQ(mock_control().copied_bytes - before, side * sizeof(unsigned));
}

TEST_F(transfers, do_not_happen_for_a_buffer_that_has_no_value_yet) {
  source = grid(all.extent);
  EXPECT_EQ(bytes_moved_by(all, nothing), 0U);
}

TEST_F(transfers, need_no_native_event_when_the_program_drops_its_own) {
  sycl::queue in_order(mock_devices()[0], sycl::property::queue::in_order());
  device_array<unsigned> value(in_order, 1);
  const std::size_t before = mock_control().recorded_events;
  unsigned expected = 0;
  for (unsigned i = 0; i < 100; expected = mix(expected, i++)) mix_usm(in_order, value.data, i);
  in_order.wait();
  EXPECT_EQ(mock_control().recorded_events, before);
  EXPECT_EQ(value.read()[0], expected);
}

TEST_F(transfers, of_separate_ranges_do_not_let_their_commands_pass_each_other) {
  gate held;
  queue.submit([&, closed = held.close(queue)](sycl::handler &h) {
    h.depends_on(closed);
    add_mixing_kernel(h, source, nothing, target, {{1, 1}});
  });
  const sycl::event reader = queue.submit(
      [&](sycl::handler &h) { add_mixing_kernel(h, target, {{1, 1}, {9, 9}}, source, nothing); });
  EXPECT_EQ(reader.get_info<sycl::info::event::command_execution_status>(),
            sycl::info::event_command_status::submitted);
  held.open();
}

} // namespace
