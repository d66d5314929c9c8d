// A Python module whose kernels work on the arrays of NumPy, PyTorch and CuPy, where those lie.
#include <spoke/dlpack.hpp>

#include <pybind11/pybind11.h>

#include <unordered_map>

namespace py = pybind11;
using spoke::dlpack::tensor;

namespace {

/// One in-order queue for each device.
sycl::queue &queue_for(py::handle array) {
  static std::unordered_map<sycl::device, sycl::queue> queues;
  const sycl::device device = spoke::dlpack::device_of(array.ptr());
  return queues.try_emplace(device, device, sycl::property::queue::in_order()).first->second;
}

py::object to_python(const tensor &result) {
  return py::reinterpret_steal<py::object>(result.to_python());
}

/// y += a * x, in y's own memory.
py::object add_scaled(float a, py::handle x_array, py::handle y_array) {
  sycl::queue &queue = queue_for(y_array);
  const tensor x = tensor::from_python(x_array.ptr(), queue);
  const tensor y = tensor::from_python(y_array.ptr(), queue);
  if (x.shape() != y.shape()) throw py::value_error("x and y differ in shape");
  const float *from = x.compact_data<const float>();
  float *to = y.compact_data<float>();
  queue.parallel_for(y.size(), [=](std::size_t i) { to[i] += a * from[i]; });
  return to_python(y);
}

/// A new array. The matrix may have any strides, as a slice or a transpose has.
py::object row_sums(py::handle array) {
  sycl::queue &queue = queue_for(array);
  const tensor matrix = tensor::from_python(array.ptr(), queue);
  if (matrix.shape().size() != 2) throw py::value_error("a matrix has two dimensions");
  const tensor sums = tensor::allocate<float>(queue, {matrix.shape()[0]});
  const std::int64_t columns = matrix.shape()[1], down = matrix.strides()[0],
                     across = matrix.strides()[1];
  const float *from = matrix.data<const float>();
  float *to = sums.data<float>();
  queue.parallel_for(sums.size(), [=](std::int64_t row) {
    float sum = 0;
    for (std::int64_t column = 0; column < columns; ++column)
      sum += from[row * down + column * across];
    to[row] = sum;
  });
  return to_python(sums);
}

} // namespace

PYBIND11_MODULE(kernels, module) {
  py::register_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(thrown);
    } catch (const spoke::dlpack::python_error &) {
      return; // Python's own exception is still set
    }
  });
  module.def("add_scaled", add_scaled);
  module.def("row_sums", row_sums);
}
