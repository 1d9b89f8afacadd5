// The objects behind the handles of aclnn: tensors, scalars, arrays and lists.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <type_traits>
#include <vector>

#include "ascsim/opdev/types.h"

namespace ascsim::aclnn {

// What the views of one tensor share.
struct Storage {
  void* address = nullptr;
  int64_t offset = 0;               // in elements
  std::vector<std::byte> values{};  // of a tensor that the host holds
  bool is_on_host = false;
  bool is_intermediate = false;       // it has an address only while its executor runs
  int64_t bytes = 0;                  // that the steps use of an intermediate
  std::shared_ptr<Storage> within{};  // the output that an intermediate has become
  int64_t bytes_before = 0;           // in that output
};

template <class T>
long double number_of(const T& value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    return static_cast<long double>(value);
  } else {
    return static_cast<float>(value);
  }
}

template <class T>
class Array {
 public:
  Array(const T* values, uint64_t count) : values_(std::make_unique<T[]>(count)), count_(count) {
    std::copy_n(values, count, values_.get());
  }

  T& operator[](uint64_t index) { return values_[index]; }
  const T& operator[](uint64_t index) const { return values_[index]; }
  uint64_t Size() const { return count_; }
  const T* GetData() const { return values_.get(); }

  ge::AscendString ToString() const {
    std::string text;
    for (uint64_t i = 0; i < count_; ++i) {
      if constexpr (std::is_pointer_v<T>) {
        text.append(i == 0 ? "" : ", ").append(values_[i] != nullptr ? values_[i]->ToString().GetString() : "null");
      } else {
        text.append(i == 0 ? "" : ", ").append(std::to_string(values_[i]));
      }
    }
    return ('[' + text + ']').c_str();
  }

 private:
  std::unique_ptr<T[]> values_;
  uint64_t count_;
};

// The members of a const list are const too.
template <class T>
struct List : Array<T*> {
  List(const T* const* members, uint64_t count) : Array<T*>(const_cast<T**>(members), count) {}

  T*& operator[](uint64_t index) { return Array<T*>::operator[](index); }
  const T* operator[](uint64_t index) const { return GetData()[index]; }
  const T* const* GetData() const { return Array<T*>::GetData(); }
};

}  // namespace ascsim::aclnn

// A copy is another view of the same storage. The vendor's setters of const tensors make those fields mutable.
struct aclTensor {
  const op::Shape& GetViewShape() const { return shape; }
  const op::Shape& GetStorageShape() const { return stored_shape; }
  const op::Shape& GetOriginalShape() const { return original_shape; }
  const op::Strides& GetViewStrides() const { return strides; }
  int64_t GetViewOffset() const { return offset; }
  op::Format GetViewFormat() const { return format; }
  op::Format GetStorageFormat() const { return stored_format; }
  op::Format GetOriginalFormat() const { return original_format; }
  op::DataType GetDataType() const { return dtype; }
  int64_t Size() const { return stored_shape.GetShapeSize(); }
  int64_t Numel() const { return shape.GetShapeSize(); }
  bool IsEmpty() const { return Numel() == 0; }

  // The view becomes dense.
  void SetViewShape(const op::Shape& to) { op::ToContiguousStrides(shape = to, strides); }
  void SetStorageShape(const op::Shape& to) const { stored_shape = to; }
  void SetOriginalShape(const op::Shape& to) const { original_shape = to; }
  void SetViewStrides(const op::Strides& to) { strides = to; }
  void SetViewOffset(int64_t to) const { offset = to; }
  void SetViewFormat(op::Format to) { format = to; }
  void SetStorageFormat(op::Format to) { stored_format = to; }
  void SetOriginalFormat(op::Format to) { original_format = to; }
  void SetDataType(op::DataType to) { dtype = to; }

  // Of the view's first element.
  void* GetData() const;
  void* GetStorageAddr() const;
  const ascsim::aclnn::Storage* GetStorage() const { return storage.get(); }
  int64_t GetStorageOffset() const { return storage->offset; }
  op::TensorPlacement GetPlacement() const { return storage->is_on_host ? gert::kOnHost : gert::kOnDeviceHbm; }
  bool IsFromWorkspace() const;
  void SetStorageAddr(void* to) const { storage->address = to; }
  void SetStorageOffset(int64_t to) const { storage->offset = to; }
  void SetFromWorkspace(bool is_intermediate) const { storage->is_intermediate = is_intermediate; }

  // Of a tensor that the host holds.
  template <class T>
  void SetData(int64_t index, T value, op::DataType type) {
    set_element(index, ascsim::aclnn::number_of(value), type);
  }
  template <class T>
  void SetData(const T* values, uint64_t count, op::DataType type) {
    for (uint64_t i = 0; i < count; ++i) set_element(i, ascsim::aclnn::number_of(values[i]), type);
  }
  void set_element(int64_t index, long double value, op::DataType type) const;

  ge::AscendString ToString() const;

  std::shared_ptr<ascsim::aclnn::Storage> storage = std::make_shared<ascsim::aclnn::Storage>();
  op::DataType dtype = ge::DT_UNDEFINED;
  op::Shape shape{};
  op::Strides strides{};
  mutable int64_t offset = 0;
  mutable op::Shape stored_shape{};
  mutable op::Shape original_shape{};
  op::Format format = ge::FORMAT_ND;
  op::Format stored_format = ge::FORMAT_ND;
  op::Format original_format = ge::FORMAT_ND;
  bool shows_strides = false;  // to tiling
};

struct aclScalar {
  aclScalar(const void* value, op::DataType type);

  const void* GetData() const { return bytes_.data(); }
  uint64_t Size() const { return op::TypeSize(dtype_); }
  op::DataType GetDataType() const { return dtype_; }

  // The real part, exactly.
  long double number() const;
  float ToFloat() const { return static_cast<float>(number()); }
  double ToDouble() const { return static_cast<double>(number()); }
  bool ToBool() const { return number() != 0; }
  int8_t ToInt8() const { return static_cast<int8_t>(ToUint64()); }
  int16_t ToInt16() const { return static_cast<int16_t>(ToUint64()); }
  int32_t ToInt32() const { return static_cast<int32_t>(ToUint64()); }
  int64_t ToInt64() const { return static_cast<int64_t>(ToUint64()); }
  uint8_t ToUint8() const { return static_cast<uint8_t>(ToUint64()); }
  uint16_t ToUint16() const { return static_cast<uint16_t>(ToUint64()); }
  uint32_t ToUint32() const { return static_cast<uint32_t>(ToUint64()); }
  uint64_t ToUint64() const;
  op::fp16_t ToFp16() const { return ToDouble(); }
  op::bfloat16 ToBf16() const { return ToFloat(); }
  op::complex64 ToComplex64() const { return op::complex64(ToComplex128()); }
  op::complex128 ToComplex128() const;

  // Whether a finite value lies outside the range of T.
  template <class T>
  bool CheckOverflows() const {
    if constexpr (std::is_same_v<T, op::fp16_t>) return exceeds(ge::DT_FLOAT16);
    if constexpr (std::is_same_v<T, op::bfloat16>) return exceeds(ge::DT_BF16);
    if constexpr (std::is_same_v<T, op::complex64>) return exceeds(ge::DT_FLOAT);
    if constexpr (std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
      if (!std::isfinite(number())) return std::is_integral_v<T>;
      return number() < std::numeric_limits<T>::lowest() || number() > std::numeric_limits<T>::max();
    }
    return false;
  }

  ge::AscendString ToString() const;

 private:
  bool exceeds(op::DataType type) const;

  op::DataType dtype_;
  alignas(double) std::array<std::byte, sizeof(op::complex128)> bytes_{};
};

struct aclIntArray : ascsim::aclnn::Array<int64_t> {
  using Array::Array;
};
struct aclFloatArray : ascsim::aclnn::Array<float> {
  using Array::Array;
};
struct aclBoolArray : ascsim::aclnn::Array<bool> {
  using Array::Array;
};
struct aclTensorList : ascsim::aclnn::List<aclTensor> {
  using List::List;
};
struct aclScalarList : ascsim::aclnn::List<aclScalar> {
  using List::List;
};

template <class T, class = decltype(&T::ToString)>
ge::AscendString ToString(const T* value) {
  return value != nullptr ? value->ToString() : "null";
}

namespace op {

bool IsContiguous(const aclTensor* tensor);
// Whether the view is a dense tensor with its axes in another order, the same for all.
bool CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors);
inline bool CanPickViewAsContiguous(const aclTensor* tensor) { return CanPickViewAsContiguous({tensor}); }

}  // namespace op
