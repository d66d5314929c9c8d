// The options that spoke++ takes and clang does not. Parsing and --help both come from these rows.
// An alias, and an option that is ignored or refused, need nothing but their row; own_options.cpp
// acts on the others.
include "llvm/Option/OptParser.td"

def spoke_group : OptionGroup<"spoke">, HelpText<"SPOKE'S OPTIONS">;
def dpcpp_group : OptionGroup<"dpcpp">, HelpText<"OPTIONS OF DPC++">;
def ignored_group : OptionGroup<"ignored">, HelpText<"ACCEPTED, AND WITHOUT EFFECT">;
def refused_group : OptionGroup<"refused">, HelpText<"REFUSED">;

class Ignored<string reason> { OptionGroup Group = ignored_group; string HelpText = reason; }
class Refused<string reason> { OptionGroup Group = refused_group; string HelpText = reason; }

let Group = spoke_group in {

def targets : Joined<["-"], "fsycl-targets=">, MetaVarName<"LIST">,
  HelpText<"Any of cuda, opencl and host. The default is all of them">;
def cuda_arch : Joined<["--"], "cuda-arch=">, MetaVarName<"LIST">,
  HelpText<"NVIDIA architectures, such as 80,90a; or all, native or none">;
def : Joined<["--"], "cuda-gpu-arch=">, Alias<cuda_arch>, MetaVarName<"LIST">;
def : Joined<["--"], "offload-arch=">, Alias<cuda_arch>, MetaVarName<"LIST">;
def print_cuda_archs : Flag<["--"], "print-cuda-archs">,
  HelpText<"Prints the architectures that would be built, and ends">;
def cuda_path : Joined<["--"], "cuda-path=">, MetaVarName<"FOLDER">,
  HelpText<"The CUDA toolkit whose libdevice and ptxas to use, or none">;
def save_device_code : Joined<["--"], "save-device-code=">, MetaVarName<"FOLDER">,
  HelpText<"Writes the device code that is embedded">;
def sanitize : CommaJoined<["-"], "fsanitize=">, MetaVarName<"LIST">,
  HelpText<"With spoke among them, the host device checks kernels for races and bad accesses">;
def no_sanitize : CommaJoined<["-"], "fno-sanitize=">, MetaVarName<"LIST">,
  HelpText<"With spoke or all among them, it does not">;
def launch : Option<["--"], "launch", KIND_REMAINING_ARGS>,
  HelpText<"Stands in front of another compiler's command, as add_sycl_to_target has it">;
def help : Flag<["--", "-"], "help">, HelpText<"Prints these options, and then clang's">;
def version : Flag<["--"], "version">, HelpText<"Prints Spoke's version, and then clang's">;

}

let Group = dpcpp_group in {

def target_backend : Separate<["-"], "Xsycl-target-backend">, MetaVarName<"OPTIONS">,
  HelpText<"Those that name NVIDIA architectures count; the others only tune a device's compiler">;
def named_target_backend : JoinedAndSeparate<["-"], "Xsycl-target-backend=">,
  MetaVarName<"TARGET OPTIONS">, HelpText<"The same, with the target's name">;
def : JoinedOrSeparate<["-"], "Xs">, Alias<target_backend>, MetaVarName<"OPTIONS">;
def target_frontend : Separate<["-"], "Xsycl-target-frontend">, MetaVarName<"OPTIONS">,
  HelpText<"An error if they would change what the source means, since all targets share that">;
def named_target_frontend : JoinedAndSeparate<["-"], "Xsycl-target-frontend=">,
  MetaVarName<"TARGET OPTIONS">, HelpText<"The same, with the target's name">;
def : Separate<["-"], "Xarch_device">, Alias<target_frontend>, MetaVarName<"OPTION">;
def host_options : Joined<["-"], "fsycl-host-compiler-options=">, MetaVarName<"OPTIONS">,
  HelpText<"More options for clang">;
def sub_group_size : Joined<["-"], "fsycl-default-sub-group-size=">, MetaVarName<"SIZE">,
  HelpText<"The size that nd_range kernels require, unless they name one">;
def : Separate<["-"], "fsycl-default-sub-group-size">, Alias<sub_group_size>, MetaVarName<"SIZE">;
def flush_subnormals : Flag<["-"], "fgpu-flush-denormals-to-zero">,
  HelpText<"Subnormal floats are zero on CUDA">;
def : Flag<["-"], "fcuda-flush-denormals-to-zero">, Alias<flush_subnormals>;
def keep_subnormals : Flag<["-"], "fno-gpu-flush-denormals-to-zero">, HelpText<"The default">;
def : Flag<["-"], "fno-cuda-flush-denormals-to-zero">, Alias<keep_subnormals>;
def precise_sqrt : Flag<["-"], "foffload-fp32-prec-sqrt">,
  HelpText<"The default; an error beside -ffast-math">;
def : Flag<["-"], "fsycl-fp32-prec-sqrt">, Alias<precise_sqrt>;
def precise_division : Flag<["-"], "foffload-fp32-prec-div">, HelpText<"Likewise">;
def fp_model : Joined<["-"], "fp-model=">, MetaVarName<"MODEL">,
  HelpText<"precise (the default), source, consistent, strict or fast">;
def : Separate<["-"], "fp-model">, Alias<fp_model>, MetaVarName<"MODEL">;
def openmp : Flag<["-"], "qopenmp">, HelpText<"-fopenmp">;
def : Flag<["-"], "fiopenmp">, Alias<openmp>;
def openmp_simd : Flag<["-"], "qopenmp-simd">, HelpText<"-fopenmp-simd">;
def this_processor : Flag<["-"], "xHost">, HelpText<"-march=native">;
def math_library : Joined<["-"], "qmkl=">, MetaVarName<"THREADING">,
  HelpText<"Links oneMath, from $MKLROOT or from the usual folders">;
def : Flag<["-"], "qmkl">, Alias<math_library>, AliasArgs<["parallel"]>;

}

def : Flag<["-"], "fsycl">, Ignored<"Every C++ source is a SYCL source">;
def : Joined<["-"], "sycl-std=">, MetaVarName<"YEAR">, Ignored<"SYCL 2020 and 1.2.1 always work">;
def : Joined<["-"], "fsycl-host-compiler=">, MetaVarName<"PATH">,
  Ignored<"clang compiles the host's code too">;
def code_split : Joined<["-"], "fsycl-device-code-split=">, MetaVarName<"HOW">,
  Ignored<"A kernel that a device cannot run never hinders another">;
def : Flag<["-"], "fsycl-device-code-split">, Alias<code_split>, AliasArgs<["auto"]>,
  Group<ignored_group>;

foreach name = ["fsycl-unnamed-lambda", "fno-sycl-unnamed-lambda", "fsycl-rdc", "fno-sycl-rdc",
                "fsycl-link-huge-device-code", "flink-huge-device-code", "fno-sycl-libspirv",
                "fsycl-allow-func-ptr", "fpreview-breaking-changes", "fsycl-embed-ir",
                "fsycl-extended-atomics"] in
  def : Flag<["-"], name>, Ignored<"Spoke needs no such setting">;
foreach name = ["fsycl-device-lib=", "fno-sycl-device-lib=", "fsycl-libspirv-path=",
                "fsycl-device-obj=", "fsycl-max-parallel-link-jobs="] in
  def : Joined<["-"], name>, MetaVarName<"VALUE">, Ignored<"Spoke needs no such setting">;

foreach name = ["sycl-id-queries-fit-in-int", "sycl-dead-args-optimization",
                "sycl-early-optimizations", "sycl-instrument-device-code", "cuda-short-ptr"] in {
  def : Flag<["-"], "f" # name>, Ignored<"It only tunes DPC++">;
  def : Flag<["-"], "fno-" # name>, Ignored<"It only tunes DPC++">;
}
foreach name = ["fno-offload-fp32-prec-div", "fno-offload-fp32-prec-sqrt", "ftarget-compile-fast",
                "fsycl-optimize-non-user-code", "fsycl-disable-range-rounding",
                "offload-compress"] in
  def : Flag<["-", "--"], name>, Ignored<"It only tunes DPC++">;
foreach name = ["fsycl-range-rounding=", "fgpu-inline-threshold=", "ftarget-register-alloc-mode="] in
  def : Joined<["-"], name>, MetaVarName<"VALUE">, Ignored<"It only tunes DPC++">;
foreach name = ["Xcuda-ptxas", "Xsycl-target-linker"] in
  def : Separate<["-"], name>, MetaVarName<"OPTION">, Ignored<"It only tunes DPC++">;
def : JoinedAndSeparate<["-"], "Xsycl-target-linker=">, MetaVarName<"TARGET OPTION">,
  Ignored<"It only tunes DPC++">;

foreach name = ["Wsycl-", "Wno-sycl-", "Wno-error=sycl-"] in
  def : Joined<["-"], name>, MetaVarName<"NAME">, Ignored<"Spoke has no such warning">;
foreach name = ["Wno-incorrect-sub-group-size", "Rno-debug-disables-optimization"] in
  def : Flag<["-"], name>, Ignored<"Spoke has no such warning">;

def : Flag<["-"], "fsycl-device-only">,
  Refused<"Device code is always part of an object file; --save-device-code=FOLDER also writes it out">;
def : Joined<["-"], "fsycl-link">, MetaVarName<"[=HOW]">,
  Refused<"Object files hold finished device code, so link them directly">;
def : Joined<["-"], "fsycl-pstl-offload">, MetaVarName<"[=DEVICE]">,
  Refused<"Standard algorithms stay on the host; call oneDPL's with a device policy">;
