# Left unoptimised, so that no pass turns a function into a call of itself. -fmath-errno keeps calls
# of libm as calls, which the library itself answers.
spoke_add_device_library(common common.cpp -std=c++20 -O2 -Xclang -disable-llvm-passes
  -D__SPOKE__ -fmath-errno -ffp-contract=off -fno-exceptions -fno-rtti
  -fno-stack-protector -U_FORTIFY_SOURCE)
