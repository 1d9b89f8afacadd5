// Shapes, formats and tensors, as tiling and shape inference see them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "ascsim/toolkit/graph_engine.h"

namespace ascsim::toolkit {

// A number for each axis. Host code does read past the last axis. The vendor's class holds zeros there, unless it is a
// copy: then it holds whatever its memory held before.
class Axes {
 public:
  static constexpr size_t kMaxDimNum = 25;

  size_t GetDimNum() const { return count_; }
  void SetDimNum(size_t count) { count_ = count; }
  const int64_t& operator[](size_t axis) const { return values_[axis]; }
  int64_t& operator[](size_t axis) { return values_[axis]; }

 protected:
  Axes() = default;
  explicit Axes(std::initializer_list<int64_t> values) {
    if (values.size() > kMaxDimNum) return;
    for (const int64_t value : values) append(value);
  }
  Axes(const Axes& other);
  Axes& operator=(const Axes& other) = default;

  int64_t get(size_t axis) const;
  // As the vendor's, it raises the count only to `axis`, so a new last axis needs SetDimNum too.
  void set(size_t axis, int64_t value) {
    if (axis >= kMaxDimNum) return;
    values_[axis] = value;
    if (count_ < axis) count_ = axis;
  }
  void append(int64_t value) {
    if (count_ < kMaxDimNum) values_[count_++] = value;
  }
  bool equals(const Axes& other) const;

 private:
  size_t count_ = 0;
  int64_t values_[kMaxDimNum]{};
  bool is_copy_ = false;
};

}  // namespace ascsim::toolkit

namespace gert {

struct Shape : ascsim::toolkit::Axes {
  static constexpr int64_t kInvalidDimValue = INT64_MIN;

  Shape() {}  // NOLINT(modernize-use-equals-default): lets `const Shape shape;` compile
  Shape(const std::initializer_list<int64_t>& sizes) : Axes(sizes) {}

  // 1 for a scalar, and kInvalidDimValue on overflow.
  int64_t GetShapeSize() const;
  bool IsScalar() const { return GetDimNum() == 0; }
  void SetScalar() { SetDimNum(0); }
  int64_t GetDim(size_t axis) const { return get(axis); }
  void SetDim(size_t axis, int64_t size) { set(axis, size); }
  Shape& AppendDim(int64_t size) {
    append(size);
    return *this;
  }

  bool operator==(const Shape& other) const { return equals(other); }
  bool operator!=(const Shape& other) const { return !equals(other); }
};

struct Stride : ascsim::toolkit::Axes {
  static constexpr int64_t kInvalidStrideValue = INT64_MIN;

  Stride() = default;
  Stride(const std::initializer_list<int64_t>& strides) : Axes(strides) {}

  int64_t GetStride(size_t axis) const { return get(axis); }
  void SetStride(size_t axis, int64_t stride) { set(axis, stride); }
  Stride& AppendStride(int64_t stride) {
    append(stride);
    return *this;
  }

  bool operator==(const Stride& other) const { return equals(other); }
  bool operator!=(const Stride& other) const { return !equals(other); }
};

struct StorageShape {
  StorageShape() = default;
  StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
      : origin_(origin), storage_(storage) {}

  const Shape& GetShape() const { return origin_; }
  const Shape& GetOriginShape() const { return origin_; }
  const Shape& GetStorageShape() const { return storage_; }
  Shape& MutableShape() { return origin_; }
  Shape& MutableOriginShape() { return origin_; }
  Shape& MutableStorageShape() { return storage_; }

  bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageShape& other) const { return !(*this == other); }

 private:
  Shape origin_;
  Shape storage_;
};

// The axes that a change of format adds. A case states both shapes outright, so there are none.
class ExpandDimsType {
 public:
  uint64_t GetFullSize() const { return 0; }
  bool IsExpandIndex(uint64_t /*axis*/) const { return false; }
};

struct StorageFormat {
  StorageFormat() = default;
  StorageFormat(ge::Format origin, ge::Format storage, const ExpandDimsType& /*added_axes*/)
      : origin_(origin), storage_(storage) {}

  ge::Format GetOriginFormat() const { return origin_; }
  ge::Format GetStorageFormat() const { return storage_; }
  ExpandDimsType GetExpandDimsType() const { return {}; }
  void SetOriginFormat(ge::Format format) { origin_ = format; }
  void SetStorageFormat(ge::Format format) { storage_ = format; }

  bool operator==(const StorageFormat& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
  bool operator!=(const StorageFormat& other) const { return !(*this == other); }

 private:
  ge::Format origin_ = ge::FORMAT_ND;
  ge::Format storage_ = ge::FORMAT_ND;
};

class CompileTimeTensorDesc {
 public:
  ge::DataType GetDataType() const { return type_; }
  const StorageFormat& GetFormat() const { return format_; }
  StorageFormat& MutableFormat() { return format_; }
  ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
  ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
  ExpandDimsType GetExpandDimsType() const { return {}; }
  // An absent tensor has no description.
  bool IsExist() const { return true; }

  void SetDataType(ge::DataType type) { type_ = type; }
  void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
  void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }

 private:
  ge::DataType type_ = ge::DT_UNDEFINED;
  StorageFormat format_;
};

using TensorAddress = void*;
enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

class TensorPlacementUtils {
 public:
  static bool IsOnHost(TensorPlacement where) { return where == kOnHost || where == kFollowing; }
  static bool IsOnDevice(TensorPlacement where) { return where == kOnDeviceHbm || where == kOnDeviceP2p; }
};

class Tensor : public CompileTimeTensorDesc {
 public:
  Tensor() = default;
  Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType type)
      : Tensor(shape, format, kTensorPlacementEnd, type, nullptr) {}
  Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement where, ge::DataType type, void* data);

  const StorageShape& GetShape() const { return shape_; }
  StorageShape& GetShape() { return shape_; }
  const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
  const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
  Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
  Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
  int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
  size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
  TensorPlacement GetPlacement() const { return where_; }

  // Null unless the operator declares that the host reads this input.
  const void* GetAddr() const;
  void* GetAddr() { return const_cast<void*>(static_cast<const Tensor*>(this)->GetAddr()); }
  template <class T>
  const T* GetData() const {
    return static_cast<const T*>(GetAddr());
  }
  template <class T>
  T* GetData() {
    return static_cast<T*>(GetAddr());
  }

 private:
  StorageShape shape_;
  TensorPlacement where_ = kTensorPlacementEnd;
  void* data_ = nullptr;
};

template <class T>
class Range {
 public:
  Range() = default;
  Range(T* least, T* most) : least_(least), most_(most) {}
  explicit Range(T* only) : Range(only, only) {}

  const T* GetMin() const { return least_; }
  const T* GetMax() const { return most_; }
  T* GetMin() { return least_; }
  T* GetMax() { return most_; }
  void SetMin(T* least) { least_ = least; }
  void SetMax(T* most) { most_ = most; }

 private:
  T* least_ = nullptr;
  T* most_ = nullptr;
};

using TensorRange = Range<Tensor>;

}  // namespace gert
