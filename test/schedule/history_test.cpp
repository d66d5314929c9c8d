// A buffer's histories, against a model that has an entry for each byte.
#include <runtime/memory/access_order.hpp>
#include <runtime/memory/value_history.hpp>

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <set>

namespace {

using namespace sycl::detail;

struct command {
  int id = 0;
  explicit operator bool() const { return id != 0; }
  bool operator==(const command &) const = default;
};

int settled_through = 0;
bool is_settled(const command &each) { return each.id <= settled_through; }
bool is_known_to_fail(const command &) { return false; }
void drop_implied(std::vector<command> &) {}

std::set<std::size_t> bytes_of(const byte_region &region) {
  std::set<std::size_t> found;
  for (std::size_t row = 0; row < region.rows * region.slices; ++row)
    for (std::size_t byte = 0; byte < region.row_bytes; ++byte)
      found.insert(region.row_start(row) + byte);
  return found;
}

std::set<std::size_t> bytes_of(const value_history<command> &history, const box_list &boxes) {
  std::set<std::size_t> found;
  for (const box &each : boxes) found.merge(bytes_of(history.region_of(each)));
  return found;
}

/// A box of one of several shapes, as reinterpreted buffers and sub-buffers give.
byte_region random_region(std::mt19937 &dice) {
  constexpr std::array<std::size_t, 4> shapes[] = {
      {0, 4, 6, 10}, {0, 1, 24, 10}, {60, 1, 12, 10}, {0, 1, 1, 240}, {7, 2, 9, 11}};
  const auto [base, slices, rows, columns] = shapes[dice() % std::size(shapes)];
  std::size_t offset[3], extent[3] = {slices, rows, columns};
  for (const int axis : {0, 1, 2}) {
    offset[axis] = dice() % 3 ? dice() % extent[axis] : 0;
    if (offset[axis] || dice() % 2) extent[axis] = 1 + dice() % (extent[axis] - offset[axis]);
  }
  return {base + (offset[0] * rows + offset[1]) * columns + offset[2],
          extent[2],
          extent[1],
          extent[0],
          columns,
          rows * columns};
}

TEST(a_value_history, knows_for_each_byte_who_has_it_and_who_brings_it) {
  constexpr std::size_t bytes = 240, absent = -1;
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 dice(seed);
    value_history<command> history(bytes);
    std::vector producer(3, std::vector<std::size_t>(bytes, absent));
    settled_through = 0;
    for (int id = 1; id < 150; ++id) {
      if (dice() % 20 == 0) settled_through = id - 1;
      const byte_region region = random_region(dice);
      const unsigned target = dice() % 3;
      history.expect(region);
      const footprint tracked = history.footprint_of(region);
      const std::set<std::size_t> touched = bytes_of(history, tracked.boxes);
      ASSERT_TRUE(std::ranges::includes(touched, bytes_of(region)));
      ASSERT_EQ(tracked.is_exact, touched == bytes_of(region));

      std::set<std::size_t> lacking, brought;
      for (const std::size_t byte : touched)
        if (producer[target][byte] == absent &&
            std::ranges::any_of(producer, [&](const auto &each) { return each[byte] != absent; }))
          lacking.insert(byte);
      for (const auto &part : history.missing(
               tracked, memory_id{target}, [](memory_id each) { return each == memory_id{0}; })) {
        for (const std::size_t byte : bytes_of(history, part.boxes)) {
          ASSERT_NE(producer[unsigned(part.source)][byte], absent);
          ASSERT_TRUE(part.source == memory_id{0} || producer[0][byte] == absent);
          brought.insert(byte);
          producer[target][byte] = id;
        }
        history.record_copy(footprint{part.boxes}, memory_id{target}, {id});
      }
      ASSERT_EQ(brought, lacking);

      std::set<int> expected, found;
      for (const std::size_t byte : touched)
        if (const int own = producer[target][byte]; own > settled_through) expected.insert(own);
      history.producers(tracked, memory_id{target}, [&](command each) {
        if (!is_settled(each)) found.insert(each.id);
      });
      ASSERT_EQ(found, expected);

      if (dice() % 2) continue;
      history.record_write(tracked, memory_id{target}, {id});
      for (const std::size_t byte : touched)
        for (unsigned memory = 0; memory < 3; ++memory)
          producer[memory][byte] = memory == target ? id : absent;
    }
  }
}

TEST(a_value_history, has_an_entry_for_each_column_and_joins_them_once_they_are_written) {
  constexpr std::size_t side = 1000;
  value_history<command> history(side * side);
  const auto entries = [&] {
    std::size_t count = 0;
    history.all_producers({&everything, 1}, [&](command) { ++count; });
    return count;
  };
  const auto write_column = [&](std::size_t column, int id) {
    const byte_region region{column, 1, side, 1, side, side * side};
    history.expect(region);
    history.record_write(history.footprint_of(region), memory_id{1}, {id});
  };
  settled_through = 0;
  for (std::size_t column = 0; column < side; ++column) write_column(column, column + 1);
  EXPECT_EQ(entries(), side);
  const auto parts = history.missing(history.footprint_of({0, side * side}), memory_id{0},
                                     [](memory_id) { return false; });
  ASSERT_EQ(parts.size(), 1U);
  ASSERT_EQ(parts[0].boxes.size(), 1U);
  EXPECT_TRUE(history.region_of(parts[0].boxes[0]).is_flat());

  settled_through = side;
  for (std::size_t round = 0; round <= side; ++round) write_column(0, side + 1);
  EXPECT_EQ(entries(), 1U);
}

TEST(an_access_order, gives_a_reader_the_last_writer_and_a_writer_all_since) {
  constexpr std::size_t bytes = 16;
  std::mt19937 dice(1);
  access_order<command> order(bytes);
  std::vector<std::vector<int>> users(bytes, {0}); // the writer comes first
  settled_through = 0;
  for (int id = 1; id < 3000; ++id) {
    if (dice() % 50 == 0) settled_through = id - 1;
    const std::size_t first = dice() % bytes, end = first + 1 + dice() % (bytes - first);
    const bool writes = dice() % 4 == 0;
    std::set<int> expected, found;
    for (std::size_t byte = first; byte < end; ++byte) {
      expected.insert(users[byte].begin(), writes ? users[byte].end() : users[byte].begin() + 1);
      if (writes) users[byte].clear();
      users[byte].push_back(id);
    }
    order.conflicts({first, end}, writes, [&](command each) { found.insert(each.id); });
    for (std::set<int> *each : {&expected, &found})
      each->erase(each->begin(), each->upper_bound(settled_through));
    ASSERT_EQ(found, expected) << "command " << id;
    order.record({first, end}, writes, {id});
  }
}

} // namespace
