// Shares USM with NumPy, PyTorch, CuPy and whatever else speaks DLPack, with no copy.
//
// It needs only Python.h, so it serves any binding library. The caller holds Python's lock.
#pragma once

#include <spoke/dlpack/exporter.hpp>
#include <spoke/dlpack/tensor.hpp>
