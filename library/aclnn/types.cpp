// The helpers of opdev for element types, formats, shapes and the chip.
#include "library/aclnn/types.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "ascsim/opdev/platform.h"
#include "base/input_error.h"

// Unlike tiling, a layer that reads past the last axis of a copy finds what the original held there.
ascsim::toolkit::Axes::Axes(const Axes& other) = default;
int64_t ascsim::toolkit::Axes::get(size_t axis) const { return axis < kMaxDimNum ? values_[axis] : INT64_MIN; }

namespace ascsim::aclnn {
namespace {

const tool::NamedDType* find_dtype_with_id(op::DataType type) {
  for (const tool::NamedDType& dtype : tool::all_dtypes()) {
    if (dtype.id == static_cast<uint64_t>(type)) return &dtype;
  }
  return nullptr;
}

op::DataType real_part_of(op::DataType type) {
  if (type == ge::DT_COMPLEX32) return ge::DT_FLOAT16;
  return type == ge::DT_COMPLEX64 ? ge::DT_FLOAT : type == ge::DT_COMPLEX128 ? ge::DT_DOUBLE : type;
}

op::DataType promote_reals(op::DataType a, op::DataType b) {
  // Each takes in those before it, but for the two pairs below.
  constexpr std::array kOrder{ge::DT_BOOL,  ge::DT_UINT8,   ge::DT_INT8, ge::DT_INT16, ge::DT_INT32,
                              ge::DT_INT64, ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE};
  const auto* first = std::find(kOrder.begin(), kOrder.end(), a);
  const auto* second = std::find(kOrder.begin(), kOrder.end(), b);
  if (first > second) std::swap(first, second);
  if (second == kOrder.end()) return ge::DT_UNDEFINED;
  if (*first == ge::DT_UINT8 && *second == ge::DT_INT8) return ge::DT_INT16;
  return *first == ge::DT_FLOAT16 && *second == ge::DT_BF16 ? ge::DT_FLOAT : *second;
}

}  // namespace

const tool::NamedDType& dtype_of(op::DataType type) {
  if (const tool::NamedDType* dtype = find_dtype_with_id(type)) return *dtype;
  throw UnsupportedSource(fmt::format("ascsim does not model tensors of {}", op::ToString(type).GetString()));
}

uint64_t converted(tool::Number value, tool::DType to) {
  if (to == tool::DType::Bool) return value != 0 ? 1 : 0;
  if (tool::is_floating(to)) return tool::encode(to, value);
  const uint64_t whole = tool::encode(value < 0 ? tool::DType::Int64 : tool::DType::Uint64, value);
  return whole & (UINT64_MAX >> (64 - abi::bits_of(to)));
}

tool::Shape extents_of(const op::Shape& shape) { return op::ToShapeVector(shape); }

op::Shape shape_of(std::span<const int64_t> extents) {
  op::Shape shape;
  op::ToShape(extents.data(), extents.size(), shape);
  return shape;
}

}  // namespace ascsim::aclnn

namespace op {

bool IsComplexType(DataType type) { return ascsim::aclnn::real_part_of(type) != type; }

bool IsFloatingType(DataType type) {
  return CheckType(type, {ge::DT_FLOAT16, ge::DT_BF16, ge::DT_FLOAT, ge::DT_DOUBLE}) ||
         (type >= ge::DT_HIFLOAT8 && type <= ge::DT_FLOAT4_E1M2);
}

bool IsIntegralType(DataType type, bool counts_bool) {
  return (counts_bool && type == ge::DT_BOOL) ||
         CheckType(type, {ge::DT_INT8, ge::DT_INT16, ge::DT_INT32, ge::DT_INT64, ge::DT_UINT8, ge::DT_UINT16,
                          ge::DT_UINT32, ge::DT_UINT64});
}

bool CanCast(DataType from, DataType to) {
  if (to == ge::DT_BOOL) return from == ge::DT_BOOL;
  return IsComplexType(from) ? IsComplexType(to) : !(IsFloatingType(from) && IsIntegralType(to));
}

DataType PromoteType(DataType a, DataType b) {
  using ascsim::aclnn::real_part_of;
  if (a == b) return a;
  const DataType real = ascsim::aclnn::promote_reals(real_part_of(a), real_part_of(b));
  if (real == ge::DT_UNDEFINED || (!IsComplexType(a) && !IsComplexType(b))) return real;
  return real == ge::DT_DOUBLE ? ge::DT_COMPLEX128 : real == ge::DT_FLOAT16 ? ge::DT_COMPLEX32 : ge::DT_COMPLEX64;
}

bool IsPrivateFormat(Format format) {
  constexpr std::array kPrivate{ge::FORMAT_NC1HWC0,   ge::FORMAT_NC1HWC0_C04,  ge::FORMAT_NDC1HWC0,
                                ge::FORMAT_FRACTAL_Z, ge::FORMAT_FRACTAL_Z_3D, ge::FORMAT_FRACTAL_NZ};
  return std::count(kPrivate.begin(), kPrivate.end(), format) > 0 ||
         (format >= ge::FORMAT_FRACTAL_NZ_C0_16 && format <= ge::FORMAT_FRACTAL_NZ_C0_8);
}

void ToShape(const int64_t* extents, uint64_t rank, Shape& shape) {
  shape = {};
  for (uint64_t axis = 0; axis < rank; ++axis) shape.AppendDim(extents[axis]);
}

ShapeVector ToShapeVector(const Shape& shape) {
  return ShapeVector(&shape[0], &shape[0] + std::min(shape.GetDimNum(), Shape::kMaxDimNum));
}

void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides.assign(shape.GetDimNum(), 1);
  for (size_t axis = strides.size(); axis-- > 1;) ge::MulOverflow(strides[axis], shape[axis], strides[axis - 1]);
}

bool BroadcastInferShape(const Shape& a, const Shape& b, Shape& result) {
  if (a.GetDimNum() < b.GetDimNum()) return BroadcastInferShape(b, a, result);
  Shape wide = a;
  for (size_t axis = 0; axis < b.GetDimNum(); ++axis) {
    int64_t& extent = wide[a.GetDimNum() - b.GetDimNum() + axis];
    if (extent == 1) extent = b[axis];
    if (b[axis] != 1 && b[axis] != extent) return false;
  }
  result = wide;
  return true;
}

bool CheckBroadcastShape(const Shape& a, const Shape& b) {
  Shape result;
  return BroadcastInferShape(a, b, result);
}

ge::AscendString ToString(DataType type) { return ge::TypeUtils::DataTypeToAscendString(type); }
ge::AscendString ToString(Format format) { return ge::GetFormatName(format); }
ge::AscendString ToString(const Shape& shape) { return ToString(ToShapeVector(shape)); }

ge::AscendString ToString(const Strides& strides) {
  return fmt::format("[{}]", fmt::join(strides.begin(), strides.end(), ", ")).c_str();
}

ge::AscendString ToString(const std::initializer_list<DataType>& types) {
  std::vector<std::string> names;
  for (const DataType type : types) names.emplace_back(ToString(type).GetString());
  return fmt::format("[{}]", fmt::join(names, ", ")).c_str();
}

SocVersion PlatformInfo::GetSocVersion() const {
  if (GetCurNpuArch() == NpuArch::DAV_3510) return SocVersion::ASCEND950;
  const bool is_a3 = std::string_view(ascsim::abi::platform_part().name).starts_with("Ascend910_93");
  return is_a3 ? SocVersion::ASCEND910_93 : SocVersion::ASCEND910B;
}

fe::PlatFormInfos* PlatformInfo::GetPlatformInfos() const {
  static fe::PlatFormInfos infos;
  return &infos;
}

const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info;
  return info;
}

ge::AscendString ToString(SocVersion version) {
  if (version == SocVersion::ASCEND950) return "Ascend950";
  if (version == SocVersion::ASCEND910_93) return "Ascend910_93";
  return version == SocVersion::ASCEND910B ? "Ascend910B" : "another chip";
}

}  // namespace op

int32_t rtGetSocSpec(const char* section, const char* key, char* value, uint32_t capacity) {
  std::string text;
  if (!fe::PlatFormInfos().GetPlatformRes(section, key, text) || text.size() >= capacity) {
    return ACL_ERROR_RT_PARAM_INVALID;
  }
  std::copy_n(text.c_str(), text.size() + 1, value);
  return ACL_SUCCESS;
}
