// What tensors need of Python: its objects, its lock, and the time before it shuts down.
#pragma once

#include <Python.h>

#include <spoke/dlpack/abi.hpp>
#include <sycl/sycl.hpp>

#include <dlfcn.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace spoke::dlpack {

/// Python has raised an exception, which is still set.
struct python_error : std::exception {
  const char *what() const noexcept override { return "Python has raised an exception"; }
};

namespace detail {

struct drop_reference {
  void operator()(PyObject *held) const noexcept { Py_DECREF(held); }
};
using object = std::unique_ptr<PyObject, drop_reference>;

inline object own(PyObject *result) {
  if (!result) throw python_error();
  return object(result);
}

[[noreturn]] inline void refuse(const std::string &why) {
  throw sycl::exception(sycl::errc::invalid, why);
}

/// A queue's host tasks may need Python's lock.
template <typename Function> void without_lock(Function function) {
  const std::unique_ptr<PyThreadState, void (*)(PyThreadState *)> state(PyEval_SaveThread(),
                                                                        PyEval_RestoreThread);
  function();
}

inline bool is_on_cuda(const sycl::queue &queue) {
  return queue.get_backend() == sycl::backend::cuda;
}

inline abi::device device_at(PyObject *pair) {
  abi::device read{};
  if (!PyArg_ParseTuple(own(PySequence_Tuple(pair)).get(), "ii", &read.type, &read.id))
    throw python_error();
  return read;
}

inline abi::device device_holding(PyObject *array) {
  return device_at(own(PyObject_CallMethod(array, "__dlpack_device__", nullptr)).get());
}

/// Memory that is let go may still be in use. Host tasks give it back, on queues that hold up no
/// other work.
class releaser {
public:
  static releaser &instance() {
    static releaser &only = *new releaser;
    return only;
  }

  /// From any thread. With `is_shared`, it also waits for the streams of other libraries, which may
  /// be gone by now and so cannot be asked one by one.
  template <typename Function>
  void later(sycl::queue &user, bool is_shared, Function release) noexcept try {
    if (has_ended_) return;
    const sycl::event used = user.ext_oneapi_submit_barrier();
    queue_beside(user).submit([&](sycl::handler &h) {
      h.depends_on(used);
      if (!is_shared || !is_on_cuda(user)) return h.host_task(release);
      h.host_task([release](const sycl::interop_handle &) {
        static void *const driver = dlopen("libcuda.so.1", RTLD_NOW);
        reinterpret_cast<int (*)()>(dlsym(driver, "cuCtxSynchronize"))();
        release();
      });
    });
  } catch (const std::exception &) {
    has_ended_ = true; // as in a forked child, which may not use SYCL
  }

  void wait() {
    std::unique_lock lock(mutex_);
    std::vector<sycl::queue> all = queues_;
    lock.unlock();
    without_lock([&] {
      for (sycl::queue &each : all) each.wait();
    });
  }

  /// No task may ask for Python's lock once that has begun to shut down.
  void end_with_python() {
    if (std::exchange(is_registered_, true)) return;
    static PyMethodDef end{"end",
                           [](PyObject *, PyObject *) -> PyObject * {
                             instance().has_ended_ = true;
                             instance().wait();
                             Py_RETURN_NONE;
                           },
                           METH_NOARGS, nullptr};
    own(PyObject_CallMethod(own(PyImport_ImportModule("atexit")).get(), "register", "O",
                            own(PyCFunction_New(&end, nullptr)).get()));
  }

private:
  sycl::queue queue_beside(const sycl::queue &user) {
    const std::lock_guard lock(mutex_);
    for (const sycl::queue &each : queues_)
      if (each.get_context() == user.get_context() && each.get_device() == user.get_device())
        return each;
    return queues_.emplace_back(user.get_context(), user.get_device());
  }

  std::mutex mutex_;
  std::vector<sycl::queue> queues_;
  std::atomic<bool> has_ended_ = false;
  bool is_registered_ = false;
};

} // namespace detail

} // namespace spoke::dlpack
