# rattler-build build --recipe packaging/conda --channel conda-forge

package:
  name: spoke
  version: 0.2.0

source:
  path: ../..

build:
  script:
    - >-
      cmake -S . -B conda-build -G Ninja -DSPOKE_BUILD_TESTS=OFF -DSYCL_BUILD_PI_OPENCL=ON
      -DCMAKE_INSTALL_PREFIX="$PREFIX" -DCMAKE_PREFIX_PATH="$PREFIX"
      -DCMAKE_IGNORE_PREFIX_PATH="/usr/local;/usr;/"
    - cmake --build conda-build --parallel "$CPU_COUNT"
    - cmake --install conda-build --strip

requirements:
  build:
    - cmake >=3.25
    - ninja
  # The clang that builds Spoke is the one that spoke++ drives.
  host:
    - clangxx 22.1.*
    - clangdev 22.1.*
    - llvmdev 22.1.*
    - sysroot_linux-64 2.28.*
    - lld 22.1.*
    - libboost-devel
    - nlohmann_json
    - xxhash
    - zlib
    - ocl-icd
    - opencl-headers
  run:
    # Spoke's plugin fits only the clang that it was built against.
    - ${{ pin_compatible("clangxx", upper_bound="x.x.x") }}
    - lld 22.1.*
    - sysroot_linux-64 >=2.28
    - libstdcxx
    - ocl-icd
    # libdevice, the math library of CUDA kernels
    - cuda-nvvm-tools
  ignore_run_exports:
    from_package:
      - libboost-devel
      - xxhash
      - zlib

tests:
  - files:
      source:
        - examples/three_backends.cpp
    script:
      - spoke-info --doctor
      - spoke++ -O2 -Werror examples/three_backends.cpp -o three_backends
      - ./three_backends

about:
  summary: Single-source SYCL 2020 for NVIDIA GPUs, OpenCL devices and the CPU
