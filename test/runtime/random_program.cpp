#include "random_program.hpp"

namespace test {
namespace {

namespace graphs = sycl::ext::oneapi::experimental;
constexpr std::size_t rows = buffer_model::rows, columns = buffer_model::columns;

/// Past this many, a queue would run out of native queues, and unrelated commands would share one.
constexpr std::size_t most_held = 5;

void wait_at(const mock::kernel_gate *gate) {
  if (gate) gate->wait(false);
}

template <typename In, typename Out> void mix_into(const Out &out, const In &in, bool overwrites) {
  const unsigned sum = std::accumulate(in.begin(), in.end(), 0U);
  for (unsigned &value : out) value = mix(overwrites ? 0 : value, sum);
}

} // namespace

queue_set::queue_set() {
  const sycl::async_handler handler =
      [count = errors, own = sycl::queue(mock_devices()[2]),
       log = sycl::buffer<unsigned>(1)](const sycl::exception_list &list) mutable {
        *count += list.size();
        own.submit([&](sycl::handler &h) { h.fill(sycl::accessor(log, h), 1U); }).wait_and_throw();
      };
  for (const sycl::device &device : mock_devices()) {
    all.emplace_back(device, handler);
    all.emplace_back(device, handler, sycl::property::queue::in_order());
  }
  all.emplace_back(sycl::context(mock_devices()[0]), mock_devices()[0], handler);
  all.emplace_back(host_device(), handler);
}

random_program::random_program(unsigned seed, queue_set &queues, options chosen)
    : dice_(seed), queues_(queues), options_(std::move(chosen)), queue_models_(queues.all.size()),
      gates_(1) {}

void random_program::expect(bool holds, const char *rule) {
  if (!holds && fault_.empty()) fault_ = rule;
}

region random_program::pick_region(std::size_t buffer) {
  const std::size_t view = pick(3);
  grid &chosen = buffers_[buffer * 3 + view];
  box part{chosen.get_range()};
  for (const int d : {0, 1})
    if (pick(2)) {
      part.offset[d] = pick(part.extent[d]);
      part.extent[d] = 1 + pick(part.extent[d] - part.offset[d]);
    }
  return {&chosen, &models_[buffer], view == 2, view == 0 ? 2U : 1U, part};
}

random_program::planned random_program::pick_work(const sycl::queue &queue) {
  using enum work;
  constexpr work kinds[] = {kernel, kernel,  kernel,       host_task, native_command,
                            fill,   copy_in, copy_between, copy_out};
  // The source is of the other buffer, so that a command does not race with itself.
  const std::size_t side = pick(2);
  planned next{kinds[pick(std::size(kinds))], pick_region(1 - side), pick_region(side),
               pick(3) == 0, static_cast<unsigned>(dice_())};
  if (queue.get_device().is_cpu() && (next.kind == kernel || next.kind == native_command))
    next.kind = host_task;
  if (next.kind == copy_between && next.source.size() > next.target.size()) next.kind = fill;
  next.more.can_fail = pick(3) == 0;
  return next;
}

random_program::submitted *random_program::pick_event() {
  submitted *chosen = commands_.empty() ? nullptr : &commands_[pick(commands_.size())];
  return chosen && chosen->event ? chosen : nullptr;
}

void random_program::add_to_group(sycl::handler &h, const planned &next) {
  const region &source = next.source, &target = next.target;
  const auto begin = [more = next.more, aside = next.aside] {
    if (more.runs) ++*more.runs;
    aside();
    wait_at(more.gate);
  };
  switch (next.kind) {
  case work::kernel:
    return add_mixing_kernel(h, *source.buffer, source.part, *target.buffer, target.part,
                             next.overwrites, next.more);
  case work::host_task:
    return h.host_task([begin, overwrites = next.overwrites,
                        in = source.accessor(h, sycl::read_only_host_task),
                        out = target.accessor(h, sycl::read_write_host_task)] {
      begin();
      mix_into(out, in, overwrites);
    });
  case work::native_command:
    return h.ext_codeplay_enqueue_native_command(
        [begin, value = next.value, part = target.part,
         out = target.accessor(h, sycl::read_write)](const sycl::interop_handle &handle) {
          begin();
          auto *cells = static_cast<unsigned *>(handle.get_native_mem<sycl::backend::cuda>(out));
          spoke_mock_enqueue(handle.get_native_queue<sycl::backend::cuda>(), [=] {
            unsigned &first = cells[part.offset[0] * columns + part.offset[1]];
            first = mix(first, value);
          });
        });
  case work::fill: return h.fill(target.accessor(h, sycl::write_only), next.value);
  case work::copy_in: {
    const auto kept = std::make_shared<std::vector<unsigned>>(target.size());
    std::iota(kept->begin(), kept->end(), next.value);
    return h.copy(std::shared_ptr<unsigned>(kept, kept->data()),
                  target.accessor(h, sycl::write_only));
  }
  case work::copy_between:
    return h.copy(source.accessor(h, sycl::read_only), target.accessor(h, sycl::write_only));
  case work::copy_out: return h.copy(source.accessor(h, sycl::read_only), next.copied_to);
  }
}

outlook random_program::outlook_of(const planned &next) {
  using enum work;
  outlook found;
  if (next.kind != fill && next.kind != copy_in && next.kind != native_command)
    found.join(next.source.outlook_of(true, false));
  const bool reads_target = next.kind == host_task || next.kind == native_command ||
                            (next.kind == kernel && !next.overwrites);
  if (next.kind != copy_out) found.join(next.target.outlook_of(reads_target, true));
  return found;
}

void random_program::apply(const planned &next, const outlook &results) {
  using enum work;
  std::vector<unsigned> values = next.target.values();
  if (next.kind == kernel || next.kind == host_task)
    mix_into(std::span(values), next.source.values(), next.overwrites);
  if (next.kind == native_command) values = {mix(values[0], next.value)};
  if (next.kind == fill) std::ranges::fill(values, next.value);
  if (next.kind == copy_in) std::iota(values.begin(), values.end(), next.value);
  if (next.kind == copy_between) values = next.source.values();
  if (next.kind != fill && next.kind != copy_in && next.kind != native_command)
    next.source.note_read(results);
  if (next.kind != copy_out) next.target.note_write(results, values);
}

void random_program::note_submission(std::size_t queue, const outlook &own) {
  held_count_ += own.is_held;
  may_have_errors_ |= own.end != fate::runs;
  queue_models_[queue].has_held |= own.is_held;
  queue_models_[queue].holds_all |= own.is_held && queues_.all[queue].is_in_order();
}

/// The function may stop at its gate within submit, so another thread calls that.
void random_program::submit_behind_native_gate(
    sycl::queue &queue, const std::function<void(sycl::handler &)> &group,
    const std::shared_ptr<std::atomic<bool>> &has_begun) {
  held_threads_.emplace_back([&queue, group, has_begun] {
    queue.submit(group);
    *has_begun = true;
    has_begun->notify_all();
  });
  has_begun->wait(false);
}

void random_program::submit_command(std::size_t index) {
  sycl::queue &queue = queues_.all[index];
  planned next = pick_work(queue);
  const submitted *named = pick(4) == 0 ? pick_event() : nullptr, *asked = pick_event();
  submitted &own = commands_.emplace_back();

  outlook ahead = outlook_of(next);
  if (named) ahead.join(named->results);
  ahead.is_held |= queue_models_[index].holds_all;
  own.own = ahead.end;
  own.counts_runs = next.kind <= work::native_command;
  next.more.runs = &own.runs;
  next.more.fails = next.kind == work::kernel && pick(40) == 0;
  if (next.more.fails) ahead.end = fate::is_stopped;
  if (own.counts_runs && !options_.shares_queues && pick(8) == 0) {
    next.more.gate = &gates_.back();
    ahead.is_held = true;
  }
  const auto has_begun = std::make_shared<std::atomic<bool>>();
  const bool waits = asked && !asked->results.is_held && pick(2) == 0;
  next.aside = [has_begun, waits, event = asked ? *asked->event : sycl::event()] {
    status_of(event);
    if (waits) event.wait();
    *has_begun = true;
    has_begun->notify_all();
  };
  if (next.kind == work::copy_out) {
    own.expected_copy = next.source.values();
    own.copied.resize(next.source.size());
    next.copied_to = own.copied.data();
  }

  const auto group = [next, after = named ? *named->event : sycl::event()](sycl::handler &h) {
    h.depends_on(after);
    add_to_group(h, next);
  };
  if (next.kind == work::native_command && next.more.gate)
    submit_behind_native_gate(queue, group, has_begun);
  else if (sycl::event event = queue.submit(group); pick(4) != 0)
    own.event = std::move(event);
  own.results = ahead;
  certain_errors_ += ahead.end == fate::is_stopped;
  apply(next, ahead);
  note_submission(index, ahead);
}

void random_program::run_graph(std::size_t index) {
  sycl::queue &queue = queues_.all[index];
  // Other threads' commands must not be recorded.
  sycl::queue recorder(queue.get_context(), queue.get_device());
  graphs::command_graph graph(recorder, graphs::property::graph::assume_buffer_outlives_graph());
  std::vector<planned> nodes;
  graph.begin_recording(recorder);
  for (std::size_t count = pick(5); count > 0; --count) {
    planned &next = nodes.emplace_back(pick_work(queue));
    if (next.kind == work::copy_out) next.kind = work::fill;
    recorder.submit([&](sycl::handler &h) { add_to_group(h, next); });
  }
  graph.end_recording();
  const auto executable = graph.finalize();

  // Nodes that share a segment stand or fall together.
  outlook run{fate::runs, queue_models_[index].holds_all};
  for (std::size_t runs = 1 + pick(2); runs > 0; --runs) {
    for (const planned &each : nodes) run.join(outlook_of(each));
    run.end = std::min(run.end, fate::may_be_stopped);
    submitted &own = commands_.emplace_back();
    own.event = queue.ext_oneapi_graph(executable);
    own.results = run;
    for (const planned &each : nodes) {
      outlook node = outlook_of(each);
      node.join(run);
      apply(each, node);
    }
    note_submission(index, run);
    held_count_ += run.is_held ? nodes.size() : 0;
  }
}

/// The mock ends the test if a kernel's memory is gone when it runs.
void random_program::use_and_free_usm(std::size_t index) {
  sycl::queue &queue = queues_.all[index];
  if (queue.get_device().is_cpu()) return;
  const submitted *named = pick_event();
  outlook ahead{fate::runs, queue_models_[index].holds_all};
  if (named) ahead.join(named->results);
  auto *memory = sycl::malloc_device<unsigned>(1, queue);
  queue.submit([&](sycl::handler &h) {
    if (named) h.depends_on(*named->event);
    add_usm_kernel(h, memory, 1);
  });
  sycl::free(memory, queue.get_context());
  note_submission(index, ahead);
}

void random_program::use_host_accessor(const region &target, bool writes) {
  if (target.outlook_of(true, writes).is_held) open_gates();
  const outlook ahead = target.outlook_of(true, writes);
  std::vector<unsigned> values = target.values();
  const sycl::errc error = error_of([&] {
    if (writes) {
      const sycl::host_accessor cells(*target.buffer, target.part.extent, target.part.offset);
      expect(std::ranges::equal(cells, values), "a host accessor has the right values");
      for (unsigned &each : cells) each = mix(each, 7);
    } else {
      const sycl::host_accessor cells(*target.buffer, target.part.extent, target.part.offset,
                                      sycl::read_only);
      expect(std::ranges::equal(cells, values), "a host accessor has the right values");
    }
  });
  const bool has_thrown = error != sycl::errc::success;
  expect(ahead.end == fate::may_be_stopped || has_thrown == (ahead.end == fate::is_stopped),
         "a host accessor throws if, and only if, its bytes' writer failed");
  for (unsigned &each : values) each = mix(each, 7);
  if (writes) target.note_write({has_thrown ? fate::is_stopped : fate::runs}, values);
}

void random_program::submit_barrier(std::size_t index) {
  queues_.all[index].ext_oneapi_submit_barrier();
  queue_models_[index].holds_all |= queue_models_[index].has_held;
  held_count_ += queue_models_[index].has_held;
}

void random_program::ask_or_wait(std::size_t index) {
  submitted *asked = pick_event();
  if (!asked || pick(4) == 0) {
    if (queue_models_[index].has_held) open_gates();
    return pick(2) ? queues_.all[index].wait() : queues_.all[index].wait_and_throw();
  }
  const bool is_complete = status_of(*asked->event) == sycl::info::event_command_status::complete;
  expect(!is_complete || !asked->counts_runs || asked->own != fate::runs || asked->runs == 1,
         "a command that is complete has run");
  asked->event->get_wait_list();
  if (pick(2) == 0) return;
  if (asked->results.is_held) open_gates();
  asked->event->wait();
}

void random_program::open_gates() {
  gates_.back() = true;
  gates_.back().notify_all();
  gates_.emplace_back();
  held_threads_.clear();
  held_count_ = 0;
  for (buffer_model &each : models_) each.halves = {};
  for (queue_model &each : queue_models_) each = {};
  for (submitted &each : commands_) each.results.is_held = false;
}

void random_program::step() {
  options_.at_each_step();
  if (held_count_ >= most_held) open_gates();
  const std::size_t queue = pick(queues_.all.size()), kind = pick(32);
  if (kind < 20) return submit_command(queue);
  if (kind < 24) return ask_or_wait(queue);
  if (kind < 27) return use_host_accessor(pick_region(pick(2)), pick(2) == 0);
  if (kind < 29) return use_and_free_usm(queue);
  if (kind < 31) return submit_barrier(queue);
  run_graph(queue);
}

void random_program::check_ends() {
  for (const submitted &each : commands_) {
    if (each.counts_runs && each.own != fate::may_be_stopped)
      expect(each.runs == (each.own == fate::runs),
             "a command runs unless what it needs has failed");
    if (each.own == fate::runs)
      expect(each.copied == each.expected_copy, "a copy to the host has the right values");
    if (each.own == fate::is_stopped)
      expect(std::ranges::count(each.copied, 0U) == std::ssize(each.copied),
             "a copy of a failed command's results does not happen");
  }
}

std::string random_program::run() {
  const std::size_t errors_before = *queues_.errors;
  std::array<std::array<unsigned, rows * columns>, 2> memories;
  buffers_.reserve(6);
  for (const std::size_t side : {0, 1}) {
    for (std::size_t index = 0; index < rows * columns; ++index)
      memories[side][index] = models_[side].cells[index].value = dice_();
    grid &whole = buffers_.emplace_back(memories[side].data(), sycl::range(rows, columns));
    for (const std::size_t half : {std::size_t{0}, rows / 2})
      buffers_.emplace_back(whole, sycl::id<2>(half, 0), sycl::range(rows / 2, columns));
  }
  for (std::size_t steps = 1 + pick(24); steps > 0; --steps) step();
  open_gates();
  buffers_.clear();
  for (sycl::queue &each : queues_.all) each.wait_and_throw();

  check_ends();
  for (const std::size_t side : {0, 1})
    expect(models_[side].is_suspect || std::ranges::equal(memories[side], models_[side].cells, {},
                                                          {}, &buffer_model::cell::value),
           "a buffer writes back the right values");
  const std::size_t errors = *queues_.errors - errors_before;
  expect(options_.shares_queues || (errors >= certain_errors_ && (may_have_errors_ || errors == 0)),
         "the handler gets an error for each command that failed or was stopped, and no other");
  return fault_;
}

} // namespace test
