// The options that spoke++ takes and clang does not. Parsing and --help both come from these rows.
// An alias, or an option that has no effect, needs nothing but its row; own_options.cpp acts on the
// others.
include "llvm/Option/OptParser.td"

def spoke_group : OptionGroup<"spoke">, HelpText<"SPOKE'S OPTIONS">;
def ignored_group : OptionGroup<"ignored">, HelpText<"ACCEPTED, AND WITHOUT EFFECT">;

class Ignored<string reason> { OptionGroup Group = ignored_group; string HelpText = reason; }

let Group = spoke_group in {

def targets : Joined<["-"], "fsycl-targets=">, MetaVarName<"LIST">,
  HelpText<"Any of cuda, opencl and host. The default is all of them">;
def cuda_arch : Joined<["--"], "cuda-arch=">, MetaVarName<"LIST">,
  HelpText<"NVIDIA architectures, such as 80,90a; or all, native or none">;
def : Joined<["--"], "cuda-gpu-arch=">, Alias<cuda_arch>, MetaVarName<"LIST">;
def : Joined<["--"], "offload-arch=">, Alias<cuda_arch>, MetaVarName<"LIST">;
def target_backend : Separate<["-"], "Xsycl-target-backend">, MetaVarName<"OPTION">,
  HelpText<"Stands before an option that names architectures, as in DPC++">;
def named_target_backend : JoinedAndSeparate<["-"], "Xsycl-target-backend=">,
  MetaVarName<"TARGET OPTION">, HelpText<"The same, with the target's name">;
def print_cuda_archs : Flag<["--"], "print-cuda-archs">,
  HelpText<"Prints the architectures that would be built, and ends">;
def cuda_path : Joined<["--"], "cuda-path=">, MetaVarName<"FOLDER">,
  HelpText<"The CUDA toolkit whose libdevice and ptxas to use, or none">;
def save_device_code : Joined<["--"], "save-device-code=">, MetaVarName<"FOLDER">,
  HelpText<"Writes the device code that is embedded">;
def launch : Option<["--"], "launch", KIND_REMAINING_ARGS>,
  HelpText<"Stands in front of another compiler's command, as add_sycl_to_target has it">;
def help : Flag<["--", "-"], "help">, HelpText<"Prints these options, and then clang's">;
def version : Flag<["--"], "version">, HelpText<"Prints Spoke's version, and then clang's">;

}

def : Flag<["-"], "fsycl">, Ignored<"Every C++ source is a SYCL source">;
def : Flag<["-"], "fsycl-unnamed-lambda">, Ignored<"Kernels never need names">;
def : Flag<["-"], "fsycl-rdc">, Ignored<"SYCL_EXTERNAL always works">;
def code_split : Joined<["-"], "fsycl-device-code-split=">, MetaVarName<"HOW">,
  Ignored<"A kernel that a device cannot run never hinders another">;
def : Flag<["-"], "fsycl-device-code-split">, Alias<code_split>, AliasArgs<["auto"]>,
  Group<ignored_group>;
