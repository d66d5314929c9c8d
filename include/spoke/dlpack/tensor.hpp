// An array that SYCL and Python share.
#pragma once

#include <spoke/dlpack/python.hpp>

namespace spoke::dlpack {

/// The device on which kernels can use the array's memory.
inline sycl::device device_of(PyObject *array) {
  const abi::device where = detail::device_holding(array);
  const bool is_on_gpu = where.type == abi::cuda || where.type == abi::cuda_managed;
  if (is_on_gpu || where.type == abi::cpu || where.type == abi::cuda_host)
    for (const sycl::device &each : sycl::device::get_devices())
      if (is_on_gpu ? each.get_backend() == sycl::backend::cuda &&
                          sycl::get_native<sycl::backend::cuda>(each) == where.id
                    : each.get_backend() == sycl::backend::host)
        return each;
  detail::refuse("no SYCL device has the memory of DLPack's device (" + std::to_string(where.type) +
                 ", " + std::to_string(where.id) + "); see SYCL_BE and spoke-info");
}

/// An array, and the in-order queue whose commands work on it. Copies share the memory, which is
/// let go when the last has ended, Python has no use for it, and that queue's work until then is
/// done.
class tensor {
public:
  using extents = std::vector<std::int64_t>;

  /// The memory of an object that has `__dlpack__`. The queue's later commands follow the work that
  /// the object's library has enqueued on its current stream.
  static tensor from_python(PyObject *array, const sycl::queue &queue) {
    tensor made(queue);
    const abi::device where = detail::device_holding(array);
    made.check_reach(where);
    const detail::object capsule = ask_for_capsule(array, made.stream_for(where).get());
    if (PyCapsule_IsValid(capsule.get(), abi::versioned_tensor::name))
      made.take<abi::versioned_tensor>(capsule.get());
    else
      made.take<abi::managed_tensor>(capsule.get());
    return made;
  }

  /// New USM, compact and in row-major order. Its elements are not set.
  template <typename T>
  static tensor allocate(const sycl::queue &queue, extents shape,
                         sycl::usm::alloc kind = sycl::usm::alloc::device) {
    std::size_t bytes = sizeof(T);
    for (const std::int64_t size : shape)
      if (size < 0 || __builtin_mul_overflow(bytes, size, &bytes))
        detail::refuse("a tensor's size is negative, or too large");
    constexpr std::size_t alignment = 256; // as DLPack promises
    const auto attempt = [&] {
      return sycl::aligned_alloc(alignment, std::max<std::size_t>(bytes, 1), queue, kind);
    };
    void *data = attempt();
    if (!data) detail::releaser::instance().wait(), data = attempt();
    if (!data)
      throw sycl::exception(sycl::errc::memory_allocation,
                            "there is no room for a tensor of " + std::to_string(bytes) + " bytes");
    const std::shared_ptr<void> owner(
        data, [context = queue.get_context()](void *own) { sycl::free(own, context); });
    return over(queue, static_cast<T *>(data), std::move(shape), owner);
  }

  /// USM of your own, which `owner` keeps alive. With a const `T` it is read-only, and with no
  /// `strides` it is compact and in row-major order.
  template <typename T>
  static tensor over(const sycl::queue &queue, T *data, extents shape,
                     std::shared_ptr<const void> owner, extents strides = {}) {
    tensor made(queue);
    const sycl::usm::alloc kind = sycl::get_pointer_type(data, queue.get_context());
    const bool is_for_host = kind != sycl::usm::alloc::device && kind != sycl::usm::alloc::unknown;
    if (detail::is_on_cuda(queue) &&
        (kind == sycl::usm::alloc::device || kind == sycl::usm::alloc::shared))
      made.where_ = {abi::cuda, sycl::get_native<sycl::backend::cuda>(queue.get_device())};
    else if (!is_for_host && queue.get_backend() != sycl::backend::host)
      detail::refuse("DLPack has no device for this memory; use host or shared USM");
    made.is_for_host_ = is_for_host || made.where_.type == abi::cpu;
    made.data_ = const_cast<std::remove_const_t<T> *>(data);
    made.type_ = abi::type_of<std::remove_const_t<T>>();
    made.is_read_only_ = std::is_const_v<T>;
    made.set_layout(std::move(shape), std::move(strides));
    made.keep([owner = std::make_shared<std::shared_ptr<const void>>(std::move(owner))] {
      owner->reset();
    });
    return made;
  }

  /// A new reference to an object that `numpy.from_dlpack` and its like take. Their work follows
  /// all that the queue has been given by then.
  PyObject *to_python() const;

  /// Throws unless the elements are of that type, and `T` is const if they are read-only.
  template <typename T> T *data() const {
    if (!holds<T>())
      detail::refuse("the array holds " + name_of(type_) + ", and not " +
                     name_of(abi::type_of<std::remove_const_t<T>>()));
    if (is_read_only_ && !std::is_const_v<T>) detail::refuse("the array is read-only");
    if (reinterpret_cast<std::uintptr_t>(data_) % alignof(T))
      detail::refuse("the array is not aligned for its elements");
    return static_cast<T *>(data_);
  }
  /// The same, but it also throws unless `data()[i]` is the ith element in row-major order.
  template <typename T> T *compact_data() const {
    if (!is_compact()) detail::refuse("the array is not compact and in row-major order");
    return data<T>();
  }

  template <typename T> bool holds() const noexcept {
    return type_ == abi::type_of<std::remove_const_t<T>>();
  }
  const extents &shape() const noexcept { return shape_; }
  /// In elements. They may be 0 or negative.
  const extents &strides() const noexcept { return strides_; }
  std::size_t size() const noexcept {
    std::size_t count = 1;
    for (const std::int64_t each : shape_) count *= each;
    return count;
  }
  bool is_compact() const noexcept {
    std::int64_t expected = 1;
    for (std::size_t axis = shape_.size(); axis-- > 0; expected *= shape_[axis])
      if (shape_[axis] != 1 && strides_[axis] != expected) return size() == 0;
    return true;
  }
  bool is_read_only() const noexcept { return is_read_only_; }
  sycl::queue queue() const { return queue_; }

private:
  friend class exporter;

  struct lease {
    sycl::queue user;
    std::function<void()> release;
    std::atomic<bool> is_shared = false;
    lease(sycl::queue user, std::function<void()> release)
        : user(std::move(user)), release(std::move(release)) {}
    ~lease() { detail::releaser::instance().later(user, is_shared, std::move(release)); }
  };

  explicit tensor(const sycl::queue &queue) : queue_(queue) {
    if (!queue.is_in_order()) detail::refuse("a tensor needs an in-order queue");
    detail::releaser::instance().end_with_python();
  }

  static std::string name_of(abi::data_type type) {
    return (type.code < std::size(abi::type_names) ? abi::type_names[type.code]
                                                   : "another type of ") +
           std::to_string(type.bits * type.lanes);
  }

  void keep(std::function<void()> release) {
    lease_ = std::make_shared<lease>(queue_, std::move(release));
  }

  void set_layout(extents shape, extents strides) {
    if (strides.empty()) {
      strides.assign(shape.size(), 1);
      for (std::size_t axis = shape.size(); axis-- > 1;)
        strides[axis - 1] = strides[axis] * shape[axis];
    }
    if (strides.size() != shape.size()) detail::refuse("a tensor needs a stride for each axis");
    shape_ = std::move(shape), strides_ = std::move(strides);
  }

  void check_reach(abi::device where) const {
    const sycl::device device = queue_.get_device();
    const bool is_reached = where.type == abi::cuda || where.type == abi::cuda_managed
                                ? detail::is_on_cuda(queue_) &&
                                      sycl::get_native<sycl::backend::cuda>(device) == where.id
                                : (where.type == abi::cuda_host && detail::is_on_cuda(queue_)) ||
                                      ((where.type == abi::cpu || where.type == abi::cuda_host) &&
                                       device.has(sycl::aspect::usm_system_allocations));
    if (!is_reached)
      detail::refuse(device.get_info<sycl::info::device::name>() + " cannot reach the array's " +
                     "memory; make a queue for device_of(array)");
  }

  detail::object stream_for(abi::device where) const {
    if (where.type != abi::cuda && where.type != abi::cuda_managed)
      return detail::own(Py_BuildValue(""));
    CUstream stream = nullptr;
    detail::without_lock([&] { stream = sycl::get_native<sycl::backend::cuda>(queue_); });
    // DLPack calls CUDA's null stream 1.
    return detail::own(stream ? PyLong_FromVoidPtr(stream) : PyLong_FromLong(1));
  }

  static detail::object ask_for_capsule(PyObject *array, PyObject *stream) {
    const detail::object method = detail::own(PyObject_GetAttrString(array, "__dlpack__"));
    const auto call = [&](PyObject *keywords) {
      return PyObject_Call(method.get(), detail::own(PyTuple_New(0)).get(),
                           detail::own(keywords).get());
    };
    PyObject *capsule = call(Py_BuildValue("{sOs(ii)}", "stream", stream, "max_version", 1, 0));
    if (!capsule && PyErr_ExceptionMatches(PyExc_TypeError)) { // it is of before 1.0
      PyErr_Clear();
      capsule = call(Py_BuildValue("{sO}", "stream", stream));
    }
    return detail::own(capsule);
  }

  template <typename Managed> void take(PyObject *capsule) {
    auto *const managed = static_cast<Managed *>(PyCapsule_GetPointer(capsule, Managed::name));
    if (!managed) throw python_error();
    if constexpr (std::is_same_v<Managed, abi::versioned_tensor>) {
      if (managed->major != 1) detail::refuse("the array is of a later DLPack than 1");
      is_read_only_ = managed->flags & Managed::read_only;
    }
    PyCapsule_SetName(capsule, Managed::used_name);
    keep([managed] {
      const PyGILState_STATE state = PyGILState_Ensure();
      if (managed->deleter) managed->deleter(managed);
      PyGILState_Release(state);
    });
    const abi::tensor &given = managed->contents;
    data_ = static_cast<std::byte *>(given.data) + given.byte_offset;
    where_ = given.where;
    is_for_host_ = where_.type != abi::cuda;
    type_ = given.type;
    set_layout({given.shape, given.shape + given.dimensions},
               {given.strides, given.strides ? given.strides + given.dimensions : nullptr});
  }

  sycl::queue queue_;
  std::shared_ptr<lease> lease_;
  void *data_ = nullptr;
  abi::device where_{abi::cpu, 0};
  abi::data_type type_{};
  extents shape_, strides_;
  bool is_read_only_ = false, is_for_host_ = true;
};

} // namespace spoke::dlpack
