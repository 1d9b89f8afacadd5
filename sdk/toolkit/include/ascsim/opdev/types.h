// Element types, formats and shapes, as a hand-written aclnn layer sees them.
#pragma once

#include <algorithm>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <vector>

#include "aclnn/aclnn_base.h"
#include "ascsim/host_floats.h"
#include "ascsim/toolkit/tensors.h"

#define ACLNN_SUCCESS 0
#define ACLNN_ERR_PARAM_NULLPTR 161001
#define ACLNN_ERR_PARAM_INVALID 161002
#define ACLNN_ERR_RUNTIME_ERROR 361001
#define ACLNN_ERR_INNER 561000
#define ACLNN_ERR_INNER_INFERSHAPE_ERROR 561001
#define ACLNN_ERR_INNER_TILING_ERROR 561002
#define ACLNN_ERR_INNER_FIND_KERNEL_ERROR 561003
#define ACLNN_ERR_INNER_CREATE_EXECUTOR 561101
#define ACLNN_ERR_INNER_NOT_TRANS_EXECUTOR 561102
#define ACLNN_ERR_INNER_NULLPTR 561103
#define ACLNN_ERR_INNER_STATIC_WORKSPACE_INVALID 561118

namespace op {

using DataType = ge::DataType;
using Format = ge::Format;
using Shape = gert::Shape;
using StorageShape = gert::StorageShape;
using TensorPlacement = gert::TensorPlacement;
using complex64 = std::complex<float>;
using complex128 = std::complex<double>;

template <class T, size_t = 8>
struct FVector : std::vector<T> {
  using std::vector<T>::vector;
};

// Callers take its data(), which std::vector<bool> lacks.
template <size_t kInPlace>
struct FVector<bool, kInPlace> : std::vector<uint8_t> {
  using std::vector<uint8_t>::vector;
  const bool* data() const { return reinterpret_cast<const bool*>(std::vector<uint8_t>::data()); }
};

inline constexpr uint64_t MAX_DIM_NUM = Shape::kMaxDimNum;
using Strides = FVector<int64_t, MAX_DIM_NUM>;
using ShapeVector = Strides;

inline bool CheckType(DataType type, const std::initializer_list<DataType>& allowed) {
  return std::find(allowed.begin(), allowed.end(), type) != allowed.end();
}
bool IsComplexType(DataType type);
bool IsFloatingType(DataType type);
bool IsIntegralType(DataType type, bool counts_bool = false);
inline bool IsRealNumberType(DataType type) { return IsFloatingType(type) || IsIntegralType(type); }
inline bool IsNumberType(DataType type) { return IsRealNumberType(type) || IsComplexType(type); }
// These two follow PyTorch.
bool CanCast(DataType from, DataType to);
DataType PromoteType(DataType a, DataType b);
inline size_t TypeSize(DataType type) { return ge::GetSizeByDataType(type); }
inline int64_t CalcShapeBytes(int64_t elements, DataType type, bool /*rounds_up*/ = false) {
  return ge::GetSizeInBytes(elements, type);
}
constexpr DataType ToOpDataType(aclDataType type) {
  return type == ACL_DT_UNDEFINED ? ge::DT_UNDEFINED : static_cast<DataType>(type);
}
constexpr aclDataType ToAclDataType(DataType type) {
  return type == ge::DT_UNDEFINED ? ACL_DT_UNDEFINED : static_cast<aclDataType>(type);
}

// One whose stored shape is not that of its view, such as FRACTAL_NZ.
bool IsPrivateFormat(Format format);
using ge::GetPrimaryFormat;
using ge::GetSubFormat;
using ge::HasSubFormat;
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(ge::GetPrimaryFormat(format)); }
inline Format GetFormatFromSub(int32_t primary, int32_t sub) {
  return static_cast<Format>(ge::GetFormatFromSub(primary, sub));
}
constexpr Format ToOpFormat(aclFormat format) {
  return format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_MAX : static_cast<Format>(format);
}
constexpr aclFormat ToAclFormat(Format format) {
  return format == ge::FORMAT_MAX ? ACL_FORMAT_UNDEFINED : static_cast<aclFormat>(format);
}
inline Format ToFormat(const std::string& name) { return ge::TypeUtils::SerialStringToFormat(name); }

void ToShape(const int64_t* extents, uint64_t rank, Shape& shape);
inline void ToShape(const ShapeVector& extents, Shape& shape) { ToShape(extents.data(), extents.size(), shape); }
ShapeVector ToShapeVector(const Shape& shape);
void ToContiguousStrides(const Shape& shape, Strides& strides);
bool BroadcastInferShape(const Shape& a, const Shape& b, Shape& result);
bool CheckBroadcastShape(const Shape& a, const Shape& b);

ge::AscendString ToString(DataType type);
ge::AscendString ToString(const std::initializer_list<DataType>& types);
ge::AscendString ToString(Format format);
ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);

}  // namespace op

namespace ascsim::aclnn {
namespace op = ::op;  // and not ascsim::op
}

inline ge::AscendString ToString(aclDataType type) { return op::ToString(op::ToOpDataType(type)); }
