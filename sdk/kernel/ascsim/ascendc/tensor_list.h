// An argument that is a list of tensors. In 64-bit words it holds: the byte offset of its pointer table; one
// descriptor for each tensor, a word of rank (low half) and index or count (high half) and then the shape; the table.
#pragma once

#include "ascsim/ascendc/tensor.h"

namespace AscendC {

template <class T>
class TensorDesc {
 public:
  void SetShapeAddr(uint64_t* shape) { shape_ = shape; }
  uint64_t GetDim() const { return rank_; }
  uint64_t GetIndex() const { return index_; }
  T* GetDataPtr() const { return data_; }

  uint64_t GetShape(uint32_t dimension) const {
    if (dimension >= rank_) ascsim::abi::assertion_failed("GetShape", "dimension < GetDim()");
    return shape_[dimension];
  }

  // The vendor's gives the size in bytes, not in elements.
  GlobalTensor<T> GetDataObj() const {
    uint32_t bytes = sizeof(T);
    for (uint32_t i = 0; i < rank_; ++i) bytes *= shape_[i];
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(data_, bytes);
    return tensor;
  }

 private:
  friend class ListTensorDesc;

  uint32_t rank_ = 0;
  uint32_t index_ = 0;
  uint64_t* shape_ = nullptr;
  T* data_ = nullptr;
};

class ListTensorDesc {
 public:
  ListTensorDesc() = default;
  ListTensorDesc(void* list, uint32_t bytes = UINT32_MAX, uint32_t count = UINT32_MAX) { Init(list, bytes, count); }

  // The vendor uses the two sizes only for debug asserts.
  void Init(void* list, uint32_t /*bytes*/ = UINT32_MAX, uint32_t /*count*/ = UINT32_MAX) {
    words_.SetGlobalBuffer(static_cast<uint64_t*>(list));
    table_ = words_.GetValue(0) / sizeof(uint64_t);
    const uint64_t first = words_.GetValue(1);
    rank_ = static_cast<uint32_t>(first);
    count_ = first >> 32;
    if (count_ == 0) count_ = (words_.GetValue(table_ - descriptor_words()) >> 32) + 1;
  }

  uint32_t GetSize() const { return count_; }

  template <class T>
  T* GetDataPtr(uint32_t index) const {
    if (index >= count_) ascsim::abi::assertion_failed("GetDataPtr", "index < GetSize()");
    return reinterpret_cast<T*>(words_.GetValue(table_ + index));
  }

  template <class T>
  void GetDesc(TensorDesc<T>& desc, uint32_t index) const {
    desc.data_ = GetDataPtr<T>(index);
    desc.index_ = index;
    desc.rank_ = rank_;
    if (rank_ > 0 && desc.shape_ == nullptr) ascsim::abi::assertion_failed("GetDesc", "SetShapeAddr was called");
    for (uint32_t i = 0; i < rank_; ++i) desc.shape_[i] = words_.GetValue(2 + index * descriptor_words() + i);
  }

 private:
  // With no shape, a marker word stands in for it.
  uint64_t descriptor_words() const { return rank_ == 0 ? 2 : 1 + uint64_t{rank_}; }

  GlobalTensor<uint64_t> words_;
  uint64_t table_ = 0;
  uint32_t rank_ = 0;
  uint32_t count_ = 0;
};

}  // namespace AscendC
