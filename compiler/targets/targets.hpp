// The table of targets, and the boundary between them and the shared front half of the compiler.
//
// A target gets each kernel in a module of its own:
//
// - The kernel is an external `void symbol(ptr arguments)` with the C calling convention, which
//   runs one work-item. It only reads the argument block. All other definitions are internal.
// - Every pointer is in address space 0 and has 64 bits. Every global variable is constant.
// - There is no recursion, indirect call or exception handling.
// - Only CUDA gets what support/ptx.hpp describes, and only that may use other address spaces.
// - The only declarations are LLVM's intrinsics, the target's rows of support/intrinsics.def and
//   those of spoke/math.def. Math that needs a library is never an LLVM intrinsic or `frem`.
// - The kernel itself calls the intrinsics, since the functions that called them have been inlined.
// - It has been inlined and simplified, and short loops of a fixed length are gone.
#pragma once

#include "support/intrinsics.hpp"
#include "support/pass.hpp"
#include "support/remarks.hpp"

namespace spoke::compiler {

/// Takes each image as soon as it is finished, so that a crash loses only the later ones.
using image_sink = llvm::function_ref<void(const image::device_image &)>;

/// What a target made of one kernel.
struct kernel_code {
  std::uint32_t kernel = 0; ///< index into image::container::kernels
  image::kernel_facts facts;
  std::vector<image::device_image> images = {};
  std::string error = {}; ///< when not empty, why it lacks some images or all
  std::vector<remark> remarks = {};

  /// Tells the runtime why an image does not have the kernel.
  image::entry as_missing() const { return {kernel, "", error, facts}; }
};

/// What a target adds to the object file.
struct target_code {
  std::vector<image::device_image> images;
  /// For the file's module-level assembly, with the symbol of spoke_object::host_code in it.
  std::string assembly = {}, table_symbol = {};
};

struct target {
  target_set id;
  llvm::StringRef name;                    ///< in -fsycl-targets and in messages
  llvm::ArrayRef<llvm::StringRef> aliases; ///< DPC++'s names for it; a final * stands for any text
  llvm::StringRef macro;                   ///< defined in the parse that its code comes from
  llvm::StringRef library;                 ///< the device library that defines its intrinsics
  llvm::ArrayRef<pass> (*passes)();

  /// The optional feature that the kernel requires and none of the target's devices has, if any.
  llvm::StringRef (*lacks)(const image::kernel_facts &);
  /// One job. It runs in a worker, and so may crash.
  llvm::Error (*lower)(unit &kernel, image_sink add);
  /// Puts the jobs' results together, in the compiler's own process.
  llvm::Expected<target_code> (*join)(llvm::ArrayRef<kernel_code>, const lowering_options &);
};

llvm::ArrayRef<target> all_targets();

/// Null if there is none of that name.
const target *find_target(llvm::StringRef name);

/// Drops the hints that the target does not take, and fails at anything else that it lacks.
llvm::Error drop_foreign_intrinsics(llvm::Module &module, const target &row);

/// The kinds of device for which the targets write code. CUDA's come first, and ascend.
std::vector<device_kind> kinds_of(llvm::ArrayRef<const target *> targets,
                                  llvm::StringRef cuda_archs);

/// Sorts such a list into sets. `place` gives a kind the number of an earlier set, of the next one,
/// or none. An architecture that is not listed counts as the nearest one below it.
std::vector<device_set>
sort_devices(llvm::ArrayRef<device_kind> kinds,
             llvm::function_ref<std::optional<std::size_t>(device_kind)> place);

// The functions of each row.
#define SPOKE_DECLARE_TARGET(name)                                                                 \
  namespace name {                                                                                 \
  llvm::ArrayRef<pass> passes();                                                                   \
  llvm::StringRef lacks(const image::kernel_facts &facts);                                         \
  llvm::Error lower(unit &kernel, image_sink add);                                                 \
  llvm::Expected<target_code> join(llvm::ArrayRef<kernel_code> kernels,                            \
                                   const lowering_options &options);                               \
  }
SPOKE_DECLARE_TARGET(cuda)
SPOKE_DECLARE_TARGET(opencl)
SPOKE_DECLARE_TARGET(host)
#undef SPOKE_DECLARE_TARGET

} // namespace spoke::compiler
