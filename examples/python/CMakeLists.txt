# cmake -S . -B build -DCMAKE_PREFIX_PATH=$HOME/spoke && cmake --build build
cmake_minimum_required(VERSION 3.21)
project(kernels CXX)

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 REQUIRED)
find_package(Spoke REQUIRED)

pybind11_add_module(kernels kernels.cpp)
add_sycl_to_target(TARGET kernels)
