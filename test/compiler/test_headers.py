"""The ways into the API: <sycl/sycl.hpp> as DPC++'s programs use it, and the split headers."""

import re
import unittest

from workspace import BUILD, COMPILER, HOST, Workspace

INCLUDE = BUILD / "include"

# What sycl_khr_split_headers lists for each header: complete types, and other names of sycl::.
SPLIT = {
    "accessor": ("accessor<int> host_accessor<int> local_accessor<int> property::no_init target "
                 "access::placeholder access_mode access::access_mode",
                 "no_init read_only write_only_host_task"),
    "atomic": ("atomic_ref<int,memory_order::relaxed,memory_scope::device> atomic<int>",
               "atomic_fence atomic_store atomic_fetch_and"),
    "backend": ("backend backend_traits<backend::opencl> backend_traits<backend::cuda>",
                "backend_input_t backend_return_t get_native make_queue make_buffer"),
    "bit": ("", "bit_cast"),
    "buffer": ("buffer<int> buffer_allocator<int> property::buffer::use_mutex", ""),
    "builtins_common": ("", "clamp mix smoothstep"),
    "builtins_geometric": ("", "cross dot fast_normalize"),
    "builtins_integer": ("", "abs clz mad24 clamp max min upsample"),
    "builtins_math": ("", "sin remquo native::exp half_precision::sqrt"),
    "builtins_relational": ("", "isequal any select"),
    "byte": ("byte", ""),
    "context": ("context info::context::devices", ""),
    "device": ("device aspect info::device::name info::device_type info::fp_config",
               "default_selector_v gpu_selector_v aspect_selector"),
    "event": ("event info::event::command_execution_status info::event_command_status "
              "info::event_profiling::command_end", ""),
    "exception": ("async_handler exception exception_list errc", "make_error_code sycl_category"),
    "functional": ("plus<> bit_xor<> logical_or<> minimum<>", ""),
    "group_algorithms": ("", "group_broadcast joint_any_of reduce_over_group shift_group_left "
                             "joint_inclusive_scan"),
    "groups": ("group<2> sub_group device_event", "group_barrier"),
    "half": ("half", ""),
    "handler": ("handler", ""),
    "hierarchical_parallelism": ("h_item<1> private_memory<int>", ""),
    "image": ("unsampled_image<2> sampled_image<2> image_allocator image_sampler image_target "
              "property::image::use_host_ptr addressing_mode",
              "no_init sampled_image_accessor host_unsampled_image_accessor"),
    "index_space": ("id<1> item<1> nd_item<1> range<1> nd_range<1>", ""),
    "interop_handle": ("interop_handle", ""),
    "kernel_bundle": ("kernel_id kernel kernel_bundle<bundle_state::input> specialization_id<int> "
                      "device_image<bundle_state::object> info::kernel::num_args "
                      "info::kernel_device_specific::work_group_size",
                      "get_kernel_bundle build join is_compatible get_kernel_ids"),
    "kernel_handler": ("kernel_handler", ""),
    "marray": ("marray<half,5> mfloat4", ""),
    "math": ("", "sin native::exp clz mix dot isnan"),
    "multi_ptr": ("global_ptr<int> raw_private_ptr<int> access::decorated", "multi_ptr"),
    "platform": ("platform info::platform::name", ""),
    "property_list": ("property_list", ""),
    "queue": ("queue info::queue::device property::queue::in_order", ""),
    "reduction": ("property::reduction::initialize_to_identity plus<>", "reduction reducer"),
    "span": ("span<int>", "dynamic_extent"),
    "stream": ("stream stream_manipulator", "endl setprecision setw operator<<"),
    "type_traits": ("is_property<int> is_property_of<int,int> is_group<int> remove_decoration<int> "
                    "is_device_copyable<int> any_device_has<aspect::cpu> "
                    "has_known_identity<plus<>,int>", "known_identity_v all_devices_have_v"),
    "usm": ("usm_allocator<int,usm::alloc::host>", "malloc malloc_device get_pointer_type"),
    "vec": ("vec<int,3> half8 elem rounding_mode", ""),
    "version": ("", ""),
}


def split(*names):
    return "".join(f"#include <sycl/khr/split_headers/{name}.hpp>\n" for name in names)


class Headers(Workspace):
    def macros(self, text):
        self.write("macros.cpp", text)
        return set(re.findall(r"^#define (?:__)?(?:LIB)?SYCL_\w* .*",
                              self.compile("-E", "-dM", "macros.cpp"), re.MULTILINE))

    def test_each_split_header_stands_alone(self):
        self.assertEqual({path.stem for path in INCLUDE.glob("sycl/khr/split_headers/*")},
                         set(SPLIT))
        for header, (types, names) in SPLIT.items():
            self.write(f"{header}.cpp", "\n".join([
                split(header), "static_assert(SYCL_KHR_SPLIT_HEADERS == 1);",
                "#if defined(_GLIBCXX_IOSTREAM) || defined(_GLIBCXX_CHRONO)",
                '#error "this header is not lean"', "#endif", "namespace sycl {",
                *(f"static_assert(sizeof({each}) > 0);" for each in types.split()), "}",
                *(f"namespace use {{ using sycl::{each}; }}" for each in names.split())]))
        self.compile("-fsyntax-only", *(f"{header}.cpp" for header in SPLIT))

    def test_the_split_version_header_has_every_macro(self):
        self.assertEqual(self.macros(split("version")), self.macros("#include <sycl/sycl.hpp>"),
                         "<sycl/feature_test.hpp> must repeat each feature macro")

    def test_split_headers_make_a_program(self):
        self.write("main.cpp", split("index_space", "queue", "reduction", "usm") + """
            int main() {
              sycl::queue queue;
              int *sum = sycl::malloc_shared<int>(1, queue);
              *sum = 0;
              queue.parallel_for(sycl::range(10), sycl::reduction(sum, sycl::plus<>()),
                                 [](sycl::id<1> i, auto &total) { total += int(i); }).wait();
              return *sum != 45;
            }""")
        self.compile(HOST, "main.cpp", "-o", "main")
        self.succeed("./main")

    def test_the_main_header_serves_programs_for_dpcpp_under_either_compiler(self):
        self.write("main.cpp", """#define ldg(address) (*(address))
            #include <sycl/sycl.hpp>
            static_assert(__SYCL_SINGLE_SOURCE__ && __SYCL_UNNAMED_LAMBDA__ &&
                          __SYCL_COMPILER_VERSION > 20250000 && __LIBSYCL_MAJOR_VERSION >= 8);
            #ifdef __INTEL_LLVM_COMPILER
            #error "this would make libraries use ESIMD"
            #endif

            void use_standard_headers(int *row) {
              std::recursive_mutex mutex;
              const std::unique_lock lock(mutex);
              std::iota(row, row + 2, INT_MIN);
              std::sort(row, row + 2);
              std::memset(row, 0, sizeof *row);
              assert(*row < FLT_MAX);
              std::ostringstream() << std::chrono::seconds(1).count();
              std::cout << std::atoi("1") << std::printf("1");
            }

            namespace library {
            template <typename To, typename From> To bit_cast(const From &from) {
              return sycl::bit_cast<To>(from);
            }
            short bits(sycl::half value) { return bit_cast<short>(value); }
            }

            #define SYCL_EXT_ONEAPI_COMPLEX
            #include <sycl/ext/oneapi/experimental/complex/complex.hpp>
            using number = sycl::ext::oneapi::experimental::complex<sycl::half>;
            std::complex<float> use_complex(number z) { return sqrt(z * z + 1); }""")
        options = ["-std=c++17", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", f"-I{INCLUDE}"]
        for compiler in COMPILER, "g++":
            self.succeed(compiler, *options, "main.cpp")


if __name__ == "__main__":
    unittest.main()
