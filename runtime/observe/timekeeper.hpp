// Follows commands to their end, and reads their times, for the timeline and the profile.
#pragma once

#include <runtime/execute/observer.hpp>
#include <runtime/observe/description.hpp>

#include <map>

namespace sycl::detail {

struct timed_command {
  command_ref source;
  description work;
  std::uint64_t start = 0, end = 0; ///< in nanoseconds of the host's clock
  bool has_failed = false;
  bool is_timed = false; ///< otherwise it starts and ends at its submission
};

class timekeeper : public observer {
public:
  void starting(const command_ref &next) final;
  void submitted() final;
  void awaited_command(std::uint64_t id) final { collect(scope::oldest, id); }
  void awaited_queue(std::uint64_t) final { collect(scope::all); }
  void awaited_buffer(observation::buffer_use) final { collect(scope::all); }
  void drained() final { collect(scope::all_issued); }

protected:
  /// With `polls`, it also learns of commands that end while the program asks about none.
  explicit timekeeper(bool polls) : polls_(polls) {}

  // These are called under the lock.

  virtual void record(const timed_command &ended) = 0;
  /// What has been recorded should now outlast the process.
  virtual void save() {}

  ranked_mutex<lock_rank::observer> mutex_;

private:
  enum class scope : unsigned char { oldest_unsaved, oldest, all, all_issued };

  void collect(scope wanted, std::uint64_t also = 0);
  void poll();

  const bool polls_;
  bool is_polling_ = false, is_saved_ = true;
  std::map<std::uint64_t, timed_command> pending_; ///< by id
};

} // namespace sycl::detail
