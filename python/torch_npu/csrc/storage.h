// The storage of an NPU tensor. Extensions keep copies of these two types and cast to them, so their layout is fixed.
#pragma once

#include <ATen/core/TensorBase.h>
#include <c10/core/StorageImpl.h>
#include <c10/util/SmallVector.h>
#include <c10/util/typeid.h>

#include <cstdint>

#include "acl/acl.h"

namespace torch_npu {

struct NPUStorageDesc {
  struct use_byte_size_t {};

  c10::SmallVector<int64_t, 5> base_sizes_;
  c10::SmallVector<int64_t, 5> base_strides_;
  c10::SmallVector<int64_t, 5> storage_sizes_;
  int64_t base_offset_ = 0;
  use_byte_size_t base_dtype_ = {};
  aclFormat origin_format_ = ACL_FORMAT_ND;
  aclFormat npu_format_ = ACL_FORMAT_ND;
  caffe2::TypeMeta data_type_ = caffe2::TypeMeta::Make<uint8_t>();
};

struct NPUStorageImpl : c10::StorageImpl {
  using StorageImpl::StorageImpl;

  NPUStorageDesc get_npu_desc() const { return npu_desc_; }

  NPUStorageDesc npu_desc_;
};

struct NPUBridge {
  static NPUStorageImpl* GetNpuStorageImpl(c10::StorageImpl* storage) {
    auto* own = dynamic_cast<NPUStorageImpl*>(storage);
    TORCH_CHECK(own != nullptr, "the tensor's memory was not allocated on an NPU");
    return own;
  }
  static NPUStorageImpl* GetNpuStorageImpl(const at::TensorBase& tensor) {
    return GetNpuStorageImpl(tensor.storage().unsafeGetStorageImpl());
  }
  static NPUStorageDesc& GetNpuStorageImplDesc(const at::TensorBase& tensor) {
    return GetNpuStorageImpl(tensor)->npu_desc_;
  }
};

// A tensor over device memory that is already there.
at::TensorBase tensor_over(c10::DataPtr data, c10::IntArrayRef sizes, c10::IntArrayRef strides, int64_t offset,
                           caffe2::TypeMeta dtype);

}  // namespace torch_npu
