// The Python object that tensor::to_python gives.
#pragma once

#include <spoke/dlpack/tensor.hpp>

namespace spoke::dlpack {

class exporter {
public:
  static PyObject *make(const tensor &source) {
    static PyMethodDef methods[] = {
        {"__dlpack__", reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(give_capsule)),
         METH_VARARGS | METH_KEYWORDS, nullptr},
        {"__dlpack_device__", give_device, METH_NOARGS, nullptr},
        {}};
    static PyType_Slot slots[] = {
        {Py_tp_dealloc, reinterpret_cast<void *>(destroy)}, {Py_tp_methods, methods}, {}};
    static PyType_Spec description{"spoke.tensor", sizeof(exporter), 0,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    static auto *const type =
        reinterpret_cast<PyTypeObject *>(detail::own(PyType_FromSpec(&description)).release());
    detail::object made = detail::own(PyType_GenericAlloc(type, 0));
    of(made.get()).source_ = new tensor(source);
    return made.release();
  }

private:
  static exporter &of(PyObject *self) { return *reinterpret_cast<exporter *>(self); }

  static void destroy(PyObject *self) {
    PyTypeObject *const type = Py_TYPE(self);
    delete of(self).source_;
    PyObject_Free(self);
    Py_DECREF(type);
  }

  static PyObject *give_device(PyObject *self, PyObject *) {
    return Py_BuildValue("(ii)", of(self).source_->where_.type, of(self).source_->where_.id);
  }

  static PyObject *give_capsule(PyObject *self, PyObject *arguments, PyObject *keywords) try {
    static const char *names[] = {"stream", "max_version", "dl_device", "copy", nullptr};
    PyObject *stream = Py_None, *version = Py_None, *device = Py_None, *copy = Py_None;
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "|OOOO", const_cast<char **>(names),
                                     &stream, &version, &device, &copy))
      return nullptr;
    if (copy == Py_True) detail::refuse("a tensor is only shared; copy the array that you get");
    const tensor &source = *of(self).source_;
    const abi::device where = device == Py_None ? source.where_ : detail::device_at(device);
    if (where.type == abi::cpu ? !source.is_for_host_
                               : where.type != source.where_.type || where.id != source.where_.id)
      detail::refuse("the tensor's memory is not on that device");
    int major = 0, minor = 0;
    if (version != Py_None && !PyArg_ParseTuple(version, "ii", &major, &minor)) return nullptr;
    if (major == 0 && source.is_read_only_)
      detail::refuse("the tensor is read-only, which a DLPack before 1.0 cannot say");

    make_follow(source, where, stream);
    return major ? wrap<abi::versioned_tensor>(source, where)
                 : wrap<abi::managed_tensor>(source, where);
  } catch (const python_error &) {
    return nullptr;
  } catch (const std::exception &error) {
    PyErr_SetString(PyExc_BufferError, error.what());
    return nullptr;
  }

  /// Orders the consumer's work after the queue's.
  static void make_follow(const tensor &source, abi::device where, PyObject *stream) {
    sycl::queue queue = source.queue_;
    source.lease_->is_shared = true;
    // With no stream, the consumer of managed memory may be the host.
    if (where.type != abi::cuda && (where.type != abi::cuda_managed || stream == Py_None))
      return detail::without_lock([&] { queue.wait(); });
    constexpr long long unordered = -1, legacy_default = 1;
    const long long number = stream == Py_None ? legacy_default : PyLong_AsLongLong(stream);
    if (PyErr_Occurred()) throw python_error();
    if (number == unordered) return;
    detail::without_lock([&] {
      sycl::queue consumer = sycl::make_queue<sycl::backend::cuda>(
          reinterpret_cast<CUstream>(number), queue.get_context());
      // A default stream is that of whichever GPU is current.
      if (consumer.get_device() != queue.get_device()) return queue.wait();
      const sycl::event done = queue.ext_oneapi_submit_barrier();
      // This returns once the wait is in the consumer's stream.
      sycl::get_native<sycl::backend::cuda>(consumer.ext_oneapi_submit_barrier({done}));
    });
  }

  template <typename Managed> static PyObject *wrap(const tensor &source, abi::device where) {
    struct parcel {
      tensor kept;
      Managed managed{};
    };
    auto made = std::make_unique<parcel>(parcel{source});
    tensor &kept = made->kept;
    Managed &managed = made->managed;
    managed.contents = {kept.data_,
                        where,
                        static_cast<std::int32_t>(kept.shape_.size()),
                        kept.type_,
                        kept.shape_.data(),
                        kept.strides_.data(),
                        0};
    managed.context = made.get();
    managed.deleter = [](Managed *own) { delete static_cast<parcel *>(own->context); };
    if constexpr (std::is_same_v<Managed, abi::versioned_tensor>) {
      managed.major = 1;
      managed.flags = kept.is_read_only_ ? Managed::read_only : 0;
    }
    detail::object capsule = detail::own(PyCapsule_New(&managed, Managed::name, [](PyObject *own) {
      if (!PyCapsule_IsValid(own, Managed::name)) return;
      auto *const unused = static_cast<Managed *>(PyCapsule_GetPointer(own, Managed::name));
      unused->deleter(unused);
    }));
    std::ignore = made.release();
    return capsule.release();
  }

  [[maybe_unused]] PyObject header_;
  tensor *source_;
};

inline PyObject *tensor::to_python() const { return exporter::make(*this); }

} // namespace spoke::dlpack
