// Threads of which one runs at a time, chosen by seeded dice wherever the engine lets them switch.
#pragma once

#include <ucontext.h>

#include <functional>
#include <list>
#include <memory>
#include <random>
#include <utility>

namespace test {

class fibers {
public:
  /// A switch happens at about one chance in `rarity`. Rare ones let a thread run far past another.
  fibers(unsigned seed, unsigned rarity) : dice_(seed), rarity_(rarity) {}

  static inline fibers *running = nullptr;

  void spawn(std::function<void()> body) {
    fiber &made = all_.emplace_back(fiber{std::move(body)});
    getcontext(&made.context);
    made.context.uc_stack = {made.stack.get(), 0, stack_bytes};
    made.context.uc_link = &scheduler_;
    makecontext(&made.context, enter, 0);
  }

  void may_switch() {
    if (current_ && dice_() % rarity_ == 0) suspend();
  }

  /// `holds` runs outside any fiber.
  void wait_until(std::function<bool()> holds) {
    current_->awaited = std::move(holds);
    suspend();
  }

  /// False if some are left that wait for ever.
  bool run() {
    running = this;
    for (;;) {
      std::vector<fiber *> ready;
      for (fiber &each : all_)
        if (!each.awaited || each.awaited()) ready.push_back(&each);
      if (ready.empty()) break;
      current_ = ready[dice_() % ready.size()];
      current_->awaited = nullptr;
      swapcontext(&scheduler_, &current_->context);
      current_ = nullptr;
      all_.remove_if([](const fiber &each) { return each.has_ended; });
    }
    running = nullptr;
    return all_.empty();
  }

private:
  static constexpr std::size_t stack_bytes = 64 << 10;

  struct fiber {
    std::function<void()> body;
    std::function<bool()> awaited = nullptr;
    bool has_ended = false;
    std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(stack_bytes);
    ucontext_t context = {};
  };

  static void enter() {
    fiber &own = *running->current_;
    std::exchange(own.body, nullptr)();
    own.has_ended = true;
  }

  void suspend() { swapcontext(&current_->context, &scheduler_); }

  std::mt19937 dice_;
  const unsigned rarity_;
  std::list<fiber> all_;
  fiber *current_ = nullptr;
  ucontext_t scheduler_{};
};

} // namespace test
