// Runs work-items one at a time on the calling thread. Those of a work-group are fibers.
#pragma once

#include "launch.hpp"

namespace serial {

/// A kernel without races gives the same results in both directions.
struct schedule {
  u32 sub_group_width;
  bool backwards;
};

/// Refers to a function object that takes a linear id.
class callback {
public:
  template <typename Function>
  callback(const Function &function)
      : object_(&function),
        call_([](const void *object, u32 id) { (*static_cast<const Function *>(object))(id); }) {}
  void operator()(u32 id) const { call_(object_, id); }

private:
  const void *object_;
  void (*call_)(const void *, u32);
};

/// The members of a work-group or sub-group, by their linear ids in the work-group.
struct team {
  u32 first, size;
  bool is_sub_group;
};

void run_each(schedule order, u32 count, callback body);

/// Runs one work-group. Aborts if only some members of a team reach a meeting.
void run_together(schedule order, u32 count, callback body);

/// Waits for the whole team, and returns what its members offered. That stays valid until the
/// caller's next meeting.
const u64 *meet(team members, u64 offer);

} // namespace serial
