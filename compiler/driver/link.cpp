// What the first link writes looks finished, though some of its kernels may be missing. So the
// linker writes a draft in a folder beside the program, and renaming that is the last step.
#include "driver/link.hpp"

#include "driver/children.hpp"
#include "support/link_records.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <cstdio>

using namespace llvm;

namespace spoke::compiler {
namespace {

/// Compiles the kernels that `link` has left without code, and links again with them.
Expected<int> finish(job link, StringRef self, const scratch_folder &temporary) {
  Expected<std::vector<link_record>> records = read_link_records(link.linked_file);
  if (!records) return records.takeError();
  StringSet<> done{""};
  command objects;
  for (link_record &record : *records) {
    if (!done.insert(record.object_symbol).second) continue;
    objects.push_back(temporary.path() + "/kernels" + std::to_string(objects.size()) + ".o");
    record.options.insert(record.options.end(),
                          {"-fplugin-arg-spoke-linked-file=" + link.linked_file,
                           "-fplugin-arg-spoke-linked-object=" + record.object_symbol, "-fPIC",
                           "-c", "-xc++", "/dev/null", "-o", objects.back()});
    Expected<job> compile = plan_job(record.options, self);
    if (!compile) return compile.takeError();
    if (Expected<int> status = run_child(compile->work, temporary); !status || *status != 0)
      return status;
  }
  if (objects.empty()) return 0;

  // The first link has given any warnings.
  link.work.insert(link.work.end(), {"-w", "-xnone"});
  append_range(link.work, objects);
  link.work.insert(link.work.end(), {"-lmvec", "-lm"});
  return run_child(link.work, temporary);
}

/// Not so for /dev/null, or for a file that is also an input, which the linker must refuse.
bool may_be_replaced(const job &link) {
  if (link.linked_file == "-") return false;
  if (!sys::fs::exists(link.linked_file)) return true;
  for (std::size_t index = 1; index < link.work.size(); ++index)
    if (link.work[index - 1] != "-o" && sys::fs::equivalent(link.work[index], link.linked_file))
      return false;
  return sys::fs::is_regular_file(link.linked_file);
}

/// Moves the draft to `program`, after any files that the linker has put beside it.
Error publish(StringRef draft, StringRef program) {
  std::error_code error;
  for (sys::fs::directory_iterator file(sys::path::parent_path(draft), error), end;
       !error && file != end; file.increment(error)) {
    if (file->path() == draft) continue;
    SmallString<128> path = sys::path::parent_path(program);
    sys::path::append(path, sys::path::filename(file->path()));
    if (const std::error_code refused = sys::fs::rename(file->path(), path))
      return createFileError(path, refused);
  }
  // There is no draft if the command only asked for the linker's version, or the like.
  if (!error && sys::fs::exists(draft)) error = sys::fs::rename(draft, program);
  return error ? createFileError(program, error) : Error::success();
}

Expected<int> link_in_place(const job &link, StringRef self, const scratch_folder &temporary) {
  if (Expected<int> status = run_child(link.work, temporary); !status || *status != 0)
    return status;
  Expected<int> status = finish(link, self, temporary);
  if (!status || *status != 0) std::remove(link.linked_file.c_str());
  return status;
}

Expected<int> link_by_draft(const job &link, StringRef self, const scratch_folder &temporary) {
  SmallString<128> start = sys::path::parent_path(link.linked_file);
  sys::path::append(start, ".spoke");
  const scratch_folder folder(start);
  // The linker says best why it cannot write there.
  if (folder.error()) return link_in_place(link, self, temporary);

  // Only the linker gets the draft's path, since the compiler names other files after its -o.
  job draft{link.work, (folder.path() + "/" + sys::path::filename(link.linked_file)).str()};
  draft.work.insert(draft.work.end(), {"-Xlinker", "-o", "-Xlinker", draft.linked_file});
  Expected<int> status = link_in_place(draft, self, temporary);
  if (!status || *status != 0) {
    // As any linker does, so that nobody runs the old program for the new one. Another kind of
    // file may be a source that a mistyped -o names.
    if (sys::fs::can_execute(link.linked_file)) std::remove(link.linked_file.c_str());
    return status;
  }
  if (Error error = publish(draft.linked_file, link.linked_file)) return error;
  return 0;
}

} // namespace

Expected<int> link_program(const job &link, StringRef self) {
  return supervise([&](const scratch_folder &temporary) {
    return (may_be_replaced(link) ? link_by_draft : link_in_place)(link, self, temporary);
  });
}

} // namespace spoke::compiler
