// Makes tensors on the device, and registers it with PyTorch. Every other operator is in _operators.py.
#include <ATen/CPUGeneratorImpl.h>
#include <ATen/EmptyTensor.h>
#include <ATen/core/Tensor.h>
#include <ATen/detail/PrivateUse1HooksInterface.h>
#include <torch/library.h>

#include <cstdint>
#include <optional>
#include <utility>

#include "allocators.h"
#include "device.h"
#include "storage.h"

namespace torch_npu {
namespace {

c10::intrusive_ptr<c10::StorageImpl> make_storage(c10::StorageImpl::use_byte_size_t in_bytes, c10::SymInt bytes,
                                                  c10::DataPtr data, c10::Allocator* allocator, bool is_resizable) {
  if (!data && allocator != nullptr) data = allocator->allocate(bytes.expect_int());
  return c10::make_intrusive<NPUStorageImpl>(in_bytes, std::move(bytes), std::move(data), allocator, is_resizable);
}

at::TensorBase make_tensor(c10::DataPtr data, c10::Allocator* allocator, c10::IntArrayRef sizes,
                           c10::IntArrayRef strides, int64_t offset, caffe2::TypeMeta dtype) {
  at::detail::check_size_nonnegative(sizes);
  const auto bytes = static_cast<int64_t>(at::detail::computeStorageNbytes(sizes, strides, dtype.itemsize(), offset));
  at::TensorBase tensor = at::detail::make_tensor_base<c10::TensorImpl>(
      c10::Storage(make_storage({}, bytes, std::move(data), allocator, allocator != nullptr)),
      c10::DispatchKeySet(c10::DispatchKey::PrivateUse1), dtype);
  tensor.unsafeGetTensorImpl()->set_sizes_and_strides(sizes, strides, offset);
  NPUStorageDesc& layout = NPUBridge::GetNpuStorageImplDesc(tensor);
  layout.storage_sizes_ = layout.base_sizes_ = sizes;
  layout.base_strides_ = strides;
  layout.data_type_ = dtype;
  return tensor;
}

at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides, std::optional<c10::ScalarType> dtype,
                         std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                         std::optional<bool> is_pinned) {
  TORCH_CHECK(c10::layout_or_default(layout) == c10::Layout::Strided, "a tensor on an NPU must be strided");
  TORCH_CHECK(!is_pinned.value_or(false), "only a tensor on the CPU can be pinned");
  const c10_npu::OptionalNPUGuard guard(device);
  return make_tensor({}, c10_npu::NPUCachingAllocator::get(), sizes, strides, 0,
                     c10::scalarTypeToTypeMeta(c10::dtype_or_default(dtype)));
}

at::Tensor empty(c10::IntArrayRef sizes, std::optional<c10::ScalarType> dtype, std::optional<c10::Layout> layout,
                 std::optional<c10::Device> device, std::optional<bool> is_pinned,
                 std::optional<c10::MemoryFormat> format) {
  const at::TensorBase shape = at::detail::empty_meta(sizes, c10::ScalarType::Byte, format);
  return empty_strided(sizes, shape.strides(), dtype, layout, device, is_pinned);
}

class NpuHooks final : public at::PrivateUse1HooksInterface {
 public:
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasPrimaryContext(c10::DeviceIndex /*device*/) const override { return true; }
  c10::DeviceIndex deviceCount() const override { return c10_npu::device_count(); }
  c10::DeviceIndex getCurrentDevice() const override { return c10_npu::current_device(); }
  void setCurrentDevice(c10::DeviceIndex device) const override { c10_npu::set_device(device); }
  at::Device getDeviceFromPtr(void* /*data*/) const override { return c10_npu::npu_device(getCurrentDevice()); }

  // Random numbers are drawn on the CPU.
  at::Generator getNewGenerator(c10::DeviceIndex /*device*/) const override { return at::detail::createCPUGenerator(); }

  c10::Allocator* getPinnedMemoryAllocator() const override { return pinned_allocator(); }
  bool isPinnedPtr(const void* data) const override {
    aclrtPtrAttributes attributes{};
    return data != nullptr && aclrtPointerGetAttributes(data, &attributes) == ACL_SUCCESS &&
           attributes.location.type == ACL_MEM_LOCATION_TYPE_HOST;
  }

  void resizePrivateUse1Bytes(const c10::Storage& storage, size_t bytes) const override {
    resize_storage(storage, bytes);
  }
};

}  // namespace

TORCH_LIBRARY_IMPL(aten, PrivateUse1, library) {
  c10::SetAllocator(c10::DeviceType::PrivateUse1, c10_npu::NPUCachingAllocator::get());
  c10::SetStorageImplCreate(c10::DeviceType::PrivateUse1, make_storage);
  at::RegisterPrivateUse1HooksInterface(new NpuHooks);
  library.impl("empty.memory_format", empty);
  library.impl("empty_strided", empty_strided);
}

at::TensorBase tensor_over(c10::DataPtr data, c10::IntArrayRef sizes, c10::IntArrayRef strides, int64_t offset,
                           caffe2::TypeMeta dtype) {
  return make_tensor(std::move(data), nullptr, sizes, strides, offset, dtype);
}

// For the Python side.
extern "C" {

// Gives the rank of the shape that a FRACTAL_NZ storage stands for, and that shape; 0 for any other storage.
size_t ascsim_torch_nz_shape(const c10::StorageImpl* storage, const int64_t** shape, size_t* element_bytes) {
  const auto* own = dynamic_cast<const NPUStorageImpl*>(storage);
  if (own == nullptr || own->npu_desc_.npu_format_ != ACL_FORMAT_FRACTAL_NZ) return 0;
  *shape = own->npu_desc_.base_sizes_.data();
  *element_bytes = own->npu_desc_.data_type_.itemsize();
  return own->npu_desc_.base_sizes_.size();
}

// The storage was made with its physical shape, and the tensor has the one that it stands for.
void ascsim_torch_mark_nz(const c10::TensorImpl* tensor) {
  NPUStorageDesc& layout = NPUBridge::GetNpuStorageImpl(tensor->storage().unsafeGetStorageImpl())->npu_desc_;
  layout.npu_format_ = ACL_FORMAT_FRACTAL_NZ;
  layout.base_sizes_ = tensor->sizes();
  layout.base_strides_ = tensor->strides();
}

}  // extern "C"
}  // namespace torch_npu
