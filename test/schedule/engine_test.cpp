// The dependency engine alone. Each test tells it a few events, and reads its answers.
#include <runtime/schedule/node.hpp>

#include <gtest/gtest.h>

#include <map>

namespace {

using namespace sycl::detail::schedule;
using enum edge_kind;

const int gpu_domain = 0, other_domain = 0;
const traits on_host{}, kernel{&gpu_domain, true}, asserting{&gpu_domain, true, true},
    foreign{&other_domain, true}, blocking_copy{&gpu_domain, false};

/// Nodes are letters. Every event gives the engine's answers, in the order in which they are due.
struct the_engine : testing::Test {
  using edges = std::vector<std::pair<char, edge_kind>>;

  struct lettered final : node {
    explicit lettered(char own) : name(own) {}
    char name;
  };

  node &at(char name) {
    return *nodes.try_emplace(name, node_ref(new lettered(name))).first->second;
  }

  template <typename Event> std::string answers_to(Event event) {
    agenda todo;
    event(todo);
    std::string text;
    for (; !todo.empty(); todo.pop_back()) {
      constexpr const char *verbs[] = {"start ", "skip ", "watch ", "wake "};
      text += (text.empty() ? "" : ", ") + std::string(verbs[int(todo.back().what)]) +
              static_cast<lettered &>(*todo.back().subject).name;
    }
    return text;
  }

  std::string submit(char name, traits work, const edges &after = {}) {
    at(name).describe(work);
    for (const auto &[other, kind] : after) at(name).depend_on(at(other), kind);
    return answers_to([&](agenda &todo) { at(name).submit(todo); });
  }
  std::string issued(char name) {
    at(name).drop_dependencies();
    return answers_to([&](agenda &todo) { at(name).issued(queue, queue.append(), todo); });
  }
  std::string completed(char name) {
    return answers_to([&](agenda &todo) { at(name).completed(todo); });
  }
  std::string failed(char name) {
    return answers_to([&](agenda &todo) { at(name).failed(todo); });
  }
  void running(char name, traits work) {
    submit(name, work);
    if (work.domain) issued(name);
  }

  progress queue;
  std::map<char, node_ref> nodes;
};

TEST_F(the_engine, starts_what_follows_nothing) { EXPECT_EQ(submit('a', kernel), "start a"); }

TEST_F(the_engine, lets_a_native_queue_wait_for_its_own_domain) {
  running('a', kernel);
  EXPECT_EQ(submit('b', kernel, {{'a', data}}), "start b");
}

TEST_F(the_engine, resumes_a_kernel_when_the_one_before_is_issued) {
  submit('a', kernel);
  EXPECT_EQ(submit('b', kernel, {{'a', named}}), "");
  EXPECT_EQ(issued('a'), "start b");
}

TEST_F(the_engine, watches_a_kernel_once_for_all_that_no_native_queue_can_hold) {
  running('a', kernel);
  EXPECT_EQ(submit('b', on_host, {{'a', order}}), "watch a");
  EXPECT_EQ(submit('c', foreign, {{'a', order}}), "");
  EXPECT_EQ(submit('d', blocking_copy, {{'a', order}}), "");
  EXPECT_EQ(submit('e', kernel, {{'a', completion}}), "");
  EXPECT_EQ(completed('a'), "start b, start c, start d, start e");
  EXPECT_EQ(completed('a'), "");
}

TEST_F(the_engine, hurries_a_copy_only_past_what_a_native_queue_can_hold) {
  const auto hurry = [&](char copy, char blocker) {
    bool has_passed = false;
    const std::string answers =
        answers_to([&](agenda &todo) { has_passed = at(copy).hurry_past(at(blocker), todo); });
    return has_passed ? answers : "refused";
  };
  running('a', asserting);
  submit('b', blocking_copy, {{'a', order}});
  submit('c', blocking_copy, {{'a', named}});
  submit('d', blocking_copy, {{'b', order}});
  EXPECT_EQ(hurry('d', 'b'), "refused");
  EXPECT_EQ(hurry('c', 'a'), "refused");
  EXPECT_EQ(hurry('b', 'a'), "start b");
  EXPECT_EQ(hurry('b', 'a'), "refused");
  EXPECT_EQ(completed('a'), "start c");
}

TEST_F(the_engine, needs_no_watch_of_a_place_that_its_queue_has_passed) {
  running('a', asserting);
  queue.end_through(1);
  EXPECT_EQ(submit('b', on_host, {{'a', data}}), "start b");
}

TEST_F(the_engine, asks_about_a_place_that_is_in_doubt) {
  running('a', kernel);
  queue.doubt(1, 1);
  queue.end_through(1);
  EXPECT_EQ(submit('b', kernel, {{'a', data}}), "watch a");
  EXPECT_EQ(failed('a'), "skip b");
}

TEST_F(the_engine, waits_for_both_sides_of_a_diamond) {
  running('a', on_host);
  submit('b', on_host, {{'a', order}});
  submit('c', on_host, {{'a', order}});
  submit('d', on_host, {{'b', order}, {'c', order}});
  EXPECT_EQ(completed('a'), "start b, start c");
  EXPECT_EQ(completed('c'), "");
  EXPECT_EQ(completed('b'), "start d");
}

TEST_F(the_engine, holds_back_only_those_that_need_the_success_of_a_kernel_that_can_fail) {
  running('a', asserting);
  EXPECT_EQ(submit('b', kernel, {{'a', order}}), "start b");
  EXPECT_EQ(submit('c', kernel, {{'a', data}}), "watch a");
  EXPECT_EQ(submit('d', kernel, {{'a', named}}), "");
  EXPECT_EQ(submit('e', on_host, {{'a', order}}), "");
  EXPECT_EQ(failed('a'), "skip c, skip d, start e");
}

TEST_F(the_engine, skips_a_command_only_when_all_that_it_follows_is_complete) {
  running('a', kernel);
  running('b', on_host);
  EXPECT_EQ(submit('c', kernel, {{'a', order}, {'b', data}}), "");
  EXPECT_EQ(failed('b'), "watch a");
  EXPECT_EQ(completed('a'), "skip c");
}

TEST_F(the_engine, keeps_the_stronger_of_two_edges_to_one_command) {
  running('a', on_host);
  submit('b', on_host, {{'a', data}, {'a', order}});
  EXPECT_EQ(failed('a'), "skip b");
}

TEST_F(the_engine, starts_a_postponed_command_again) {
  submit('a', kernel);
  submit('b', kernel);
  EXPECT_EQ(answers_to([&](agenda &todo) { at('b').postpone(at('a'), order, todo); }), "");
  EXPECT_EQ(at('b').blocker(), &at('a'));
  EXPECT_EQ(issued('a'), "start b");
}

TEST_F(the_engine, ends_a_refused_command_after_what_it_followed) {
  running('a', kernel);
  submit('b', kernel, {{'a', order}});
  EXPECT_EQ(answers_to([&](agenda &todo) { at('b').abandon({}, todo); }), "watch a");
  EXPECT_EQ(completed('a'), "skip b");
}

TEST_F(the_engine, parks_on_a_draft_such_as_a_live_host_accessor) {
  EXPECT_EQ(submit('b', kernel, {{'a', order}}), "");
  EXPECT_EQ(submit('a', on_host), "start a");
  EXPECT_EQ(completed('a'), "start b");
}

TEST_F(the_engine, wakes_a_sleeper_before_anything_else) {
  running('a', on_host);
  submit('b', on_host, {{'a', order}});
  EXPECT_TRUE(at('a').request_wake());
  EXPECT_EQ(completed('a'), "wake a, start b");
  EXPECT_FALSE(at('a').request_wake());
}

TEST_F(the_engine, remembers_only_the_named_dependencies_of_an_issued_command) {
  running('a', kernel);
  running('b', kernel);
  submit('c', kernel, {{'a', data}, {'b', named}});
  issued('c');
  EXPECT_EQ(at('c').pending_dependencies(), std::vector<node_ref>{&at('b')});
}

} // namespace
