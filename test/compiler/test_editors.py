"""clang-tidy and clangd read SYCL sources through compile_commands.json."""

import unittest

from workspace import BUILD, COMPILER, LLVM, Workspace, need_program

SOURCE = """#include <sycl/sycl.hpp>
int main() {
  int *unset = 0;
  sycl::queue().parallel_for(
      sycl::nd_range<1>(8, 8),
      [=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(8)]] { *unset = 1; });
}
"""
PROGRAM = "add_executable(app main.cpp)\ntarget_compile_options(app PRIVATE -Werror)\n"


class Editors(Workspace):
    def check_route(self, project, *options):
        self.write("main.cpp", SOURCE)
        self.configure(project, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON", *options)
        for tool in ("clang-tidy", "clangd"):
            need_program(LLVM / tool)
        text = self.succeed(LLVM / "clang-tidy", "-p", "build", "-checks=-*,modernize-use-nullptr",
                            "main.cpp")
        self.assertRegex(text, "main.cpp:3:.* use nullptr")
        self.assertIn("All checks completed, 0 errors",
                      self.succeed(LLVM / "clangd", "--check=main.cpp", "--check-lines=3"))

    def test_with_spoke_as_the_projects_compiler(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", "own place")
        self.check_route(PROGRAM, f"-DCMAKE_CXX_COMPILER={self.folder}/own place/bin/spoke++")

    def test_with_the_build_folders_compiler_and_dpcpps_flag(self):
        self.check_route(PROGRAM, f"-DCMAKE_CXX_COMPILER={COMPILER}", "-DCMAKE_CXX_FLAGS=-fsycl")

    def test_with_add_sycl_to_target(self):
        self.check_route(PROGRAM + "find_package(Spoke REQUIRED)\n"
                         "add_sycl_to_target(TARGET app OPTIONS --cuda-arch=80)\n")


if __name__ == "__main__":
    unittest.main()
