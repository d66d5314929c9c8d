"""What a device cannot do is a compile error, at the user's own line."""

import unittest

from workspace import COMPILER, HEADERS, Workspace

DECLARATIONS = HEADERS + """#include <sycl/device_copyable.hpp>
#include <cstdio>
#include <memory>
int counter; int elsewhere(int);
struct shape { virtual int area() const; };
struct owner { int size; owner(const owner &); };
struct vouched { int size; vouched(const vouched &other) : size(other.size) {} };
template <> struct sycl::is_device_copyable<vouched> : std::true_type {};
inline int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
struct user { int member; void run(sycl::queue q, int *p, shape *s, long double *wide, int &local,
                                   std::shared_ptr<int> shared, owner owned, vouched fine); };
void user::run(sycl::queue q, int *p, shape *s, long double *wide, int &local,
               std::shared_ptr<int> shared, owner owned, vouched fine) {
"""

CAPTURES = {
    "[&] { local = 1; }": "capture 'local' by reference",
    "[=] { *p = member; }": "capture 'this'",
    "[=] { *p = *shared; }": "neither trivially copyable",
    "[=] { *p = owned.size; }": "capture 'owner'",
    "[=] { *p = fine.size; }": None,
}

CODE = {
    "[=] { ++counter; }": "'counter', a global",
    "[=] { *p = elsewhere(1); }": r"'elsewhere\(int\)', which this source file does not define",
    "[=] { if (*p) throw 1; }": "throw an exception",
    "[=] { *p = s->area(); }": "virtual function",
    "[=] { *p = fibonacci(*p); }": "recursively",
    "[=] { *reinterpret_cast<int **>(p) = new int; }": "allocate or free",
    "[=] { *wide *= 3; }": "long double",
    '[=] { std::printf("%d", *p); }': "experimental::printf",
    '[=] { asm("nop"); }': "inline assembly",
    "[=] { *p = std::array<int, 3>{}.at(*p); }": None,
}


class Diagnostics(Workspace):
    def expect(self, cases):
        launches = "".join(f"q.single_task({kernel});\n" for kernel in cases)
        self.write("main.cpp", f"{DECLARATIONS}{launches}}}\n")
        output = self.refuse(COMPILER, "-c", "main.cpp")
        for line, (kernel, message) in enumerate(cases.items(), DECLARATIONS.count("\n") + 1):
            with self.subTest(kernel):
                if message == "recursively":
                    self.assertRegex(output, f"error: .*{message}")
                elif message:
                    self.assertRegex(output, f"main.cpp:{line}:\\d+: error: .*{message}")
                else:
                    self.assertNotIn(f"main.cpp:{line}:", output)

    def test_captures_that_cannot_be_copied_are_refused(self):
        self.expect(CAPTURES)

    def test_code_that_no_device_runs_is_refused(self):
        self.expect(CODE)

    def test_an_error_comes_once_with_the_chain_of_calls(self):
        self.write("main.cpp", HEADERS + """
            [[gnu::noinline]] int deepest(int x) { if (x) throw x; return x; }
            int middle(int x) { return deepest(x) + 1; }
            void run(sycl::queue q, int *p) { q.single_task([=] { *p = middle(*p); }); }""")
        output = self.refuse(COMPILER, "-c", "main.cpp")
        self.assertEqual(output.count("error:"), 1)
        self.assertRegex(output, r"(?s)main.cpp:4:.*throw.*main.cpp:5:\d+: note: 'deepest' is "
                                 r"called from here.*main.cpp:6:\d+: note: 'middle' is called")

    def test_the_two_parses_never_disagree_silently(self):
        self.write("main.cpp", HEADERS + """
            #ifdef __SYCL_DEVICE_ONLY__
            using real = float;
            #define ON_DEVICE(x) x
            #else
            using real = double;
            #define ON_DEVICE(x)
            #endif
            void run(sycl::queue q, int *p, int extra) {
              real scale = extra;
              q.single_task([=] { *p = 1 ON_DEVICE(+ extra); });
              q.single_task([=] { *p = scale; });
            }""")
        output = self.refuse(COMPILER, "-c", "main.cpp")
        self.assertIn("'extra' only when __SYCL_DEVICE_ONLY__", output)
        self.assertIn("'double' on the host, but 'float'", output)


if __name__ == "__main__":
    unittest.main()
