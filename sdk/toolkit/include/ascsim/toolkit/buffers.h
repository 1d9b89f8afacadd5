// The values of attributes, and the buffer that tiling fills.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <type_traits>
#include <vector>

#include "ascsim/toolkit/tensors.h"

namespace gert {

// Its elements follow it in memory.
class ContinuousVector {
 public:
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity, size_t& bytes) {
    bytes = sizeof(ContinuousVector) + capacity * sizeof(T);
    std::unique_ptr<uint8_t[]> memory(new uint8_t[bytes]());
    (new (memory.get()) ContinuousVector)->Init(capacity);
    return memory;
  }
  template <class T>
  static std::unique_ptr<uint8_t[]> Create(size_t capacity) {
    size_t bytes = 0;
    return Create<T>(capacity, bytes);
  }

  void Init(size_t capacity) {
    capacity_ = capacity;
    size_ = 0;
  }
  size_t GetCapacity() const { return capacity_; }
  size_t GetSize() const { return size_; }
  ge::graphStatus SetSize(size_t size) {
    if (size > capacity_) return ge::GRAPH_PARAM_OUT_OF_RANGE;
    size_ = size;
    return ge::GRAPH_SUCCESS;
  }
  const void* GetData() const { return this + 1; }
  void* MutableData() { return this + 1; }

 private:
  size_t capacity_ = 0;
  size_t size_ = 0;
};

template <class T>
class TypedContinuousVector : public ContinuousVector {
 public:
  const T* GetData() const { return static_cast<const T*>(ContinuousVector::GetData()); }
  T* MutableData() { return static_cast<T*>(ContinuousVector::MutableData()); }
};

class ContinuousVectorVector {
 public:
  ContinuousVectorVector(const ContinuousVector* const* lists, size_t size) : lists_(lists), size_(size) {}

  size_t GetSize() const { return size_; }
  const ContinuousVector* Get(size_t index) const { return index < size_ ? lists_[index] : nullptr; }

 private:
  const ContinuousVector* const* lists_;
  size_t size_;
};

// As the vendor's, it does not check that an attribute has the type asked for. Null past the last.
class RuntimeAttrs {
 public:
  RuntimeAttrs(const void* const* values, size_t count) : values_(values), count_(count) {}

  size_t GetAttrNum() const { return count_; }
  template <class T>
  const T* GetAttrPointer(size_t index) const {
    if constexpr (std::is_same_v<std::remove_cv_t<T>, double>) return as_double(index);
    return index < count_ ? static_cast<const T*>(values_[index]) : nullptr;
  }

  const bool* GetBool(size_t index) const { return GetAttrPointer<bool>(index); }
  const int64_t* GetInt(size_t index) const { return GetAttrPointer<int64_t>(index); }
  const float* GetFloat(size_t index) const { return GetAttrPointer<float>(index); }
  const char* GetStr(size_t index) const { return GetAttrPointer<char>(index); }
  const Tensor* GetTensor(size_t index) const { return GetAttrPointer<Tensor>(index); }
  auto GetListInt(size_t index) const { return GetAttrPointer<TypedContinuousVector<int64_t>>(index); }
  auto GetListFloat(size_t index) const { return GetAttrPointer<TypedContinuousVector<float>>(index); }
  auto GetListListInt(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }
  auto GetListListFloat(size_t index) const { return GetAttrPointer<ContinuousVectorVector>(index); }

 private:
  const double* as_double(size_t index) const;

  const void* const* values_;
  size_t count_;
};

class TilingData {
 public:
  // The buffer follows the object in memory.
  static std::unique_ptr<uint8_t[]> CreateCap(size_t capacity);
  void Init(size_t capacity, void* data) {
    capacity_ = capacity;
    size_ = 0;
    data_ = static_cast<uint8_t*>(data);
  }

  size_t GetCapacity() const { return capacity_; }
  size_t GetDataSize() const { return size_; }
  void SetDataSize(size_t size) { size_ = size; }
  const void* GetData() const { return data_; }
  void* GetData() { return data_; }

  // The start of the new part, or null if that does not fit.
  void* Expand(size_t bytes);

  template <class T>
  ge::graphStatus Append(const T* values, size_t count) {
    void* const end = Expand(count * sizeof(T));
    if (end == nullptr) return ge::GRAPH_FAILED;
    std::memcpy(end, values, count * sizeof(T));
    return ge::GRAPH_SUCCESS;
  }
  template <class T>
  ge::graphStatus Append(const T& value) {
    return Append(&value, 1);
  }

 private:
  size_t capacity_ = 0;
  size_t size_ = 0;
  uint8_t* data_ = nullptr;
};

template <class T>
TilingData& operator<<(TilingData& data, const T& value) {
  data.Append(value);
  return data;
}

}  // namespace gert
