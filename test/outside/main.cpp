// The project's own compiler builds this file.
#include <cstdio>
#include <dlfcn.h>

extern "C" int in_executable(), in_static(), in_shared();

int main() {
#ifdef __clang__
  const char *compiler = "clang";
#else
  const char *compiler = "g++";
#endif
  void *module = dlopen(MODULE, RTLD_NOW);
  if (!module) return std::puts(dlerror()), 1;
  const auto in_module = reinterpret_cast<int (*)()>(dlsym(module, "in_module"));
  std::printf("%s %d %d %d %d\n", compiler, in_executable(), in_static(), in_shared(), in_module());
  return dlclose(module);
}
