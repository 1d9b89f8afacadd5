// Helpers that the vendor's Matmul headers leave in the open, and that shipped kernels use.
#pragma once

#include "ascsim/cube/results.h"

#define L0AUF_SIZE 65536
#define L0BUF_SIZE 65536

namespace AscendC {

template <class T>
constexpr T CeilT(T value, T divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T>
constexpr T Ceil(T value, T divisor) {
  return CeilT(value, divisor);
}
template <class T>
constexpr T CeilNoLog(T value, T divisor) {
  return divisor == 0 ? 0 : CeilT(value, divisor);
}
template <class T>
constexpr T CeilAlignT(T value, T unit) {
  return CeilT(value, unit) * unit;
}
template <class T>
constexpr T CeilAlign(T value, T unit) {
  return CeilAlignT(value, unit);
}
template <class T>
constexpr T Align(T value, T unit) {
  return CeilNoLog(value, unit) * unit;
}
template <class T>
constexpr T AlignDown(T value, T unit) {
  return unit == 0 ? 0 : value / unit * unit;
}
// As on the device, these two cut wider arguments to 16 bits.
constexpr uint16_t CeilDiv(uint16_t value, uint16_t divisor) { return CeilT<int32_t>(value, divisor); }
constexpr uint16_t CeilAlign(uint16_t value, uint16_t unit) { return CeilDiv(value, unit) * unit; }

template <class T, class... Others>
constexpr T MaxValue(T first, Others... others) {
  ((first = static_cast<T>(others) > first ? others : first), ...);
  return first;
}
template <class T, class... Others>
constexpr T MinValue(T first, Others... others) {
  ((first = static_cast<T>(others) < first ? others : first), ...);
  return first;
}

using trueType = std::true_type;
using falseType = std::false_type;
template <class...>
using voidT = void;
template <class T, class U>
inline constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <class T, class... Others>
inline constexpr bool IsTypeOneOfV = (std::is_same_v<T, Others> || ...);
template <class T>
inline constexpr bool IsGlobalTensorV = false;
template <class T>
inline constexpr bool IsGlobalTensorV<GlobalTensor<T>> = true;

template <class T>
constexpr int32_t GetBitSize() {
  return ascsim::kElementBits<T>;
}
// The elements in 32 bytes. The first counts a pair of 4-bit elements as one.
template <class T>
constexpr int32_t GetC0Size() {
  return sizeof(T) == 4 ? 8 : sizeof(T) == 1 ? 32 : 16;
}
template <class T>
constexpr int32_t AuxGetC0Size() {
  return GetBitSize<T>() == 4 ? 64 : GetC0Size<T>();
}
template <class T>
constexpr int32_t AuxGetFactor() {
  return sizeof(T) == 4 ? 2 : 1;
}

#define ASCSIM_TYPE_TEST(Name, ...)      \
  template <class T>                     \
  constexpr bool Name() {                \
    return IsTypeOneOfV<T, __VA_ARGS__>; \
  }
ASCSIM_TYPE_TEST(IsSupportB32, int32_t, float)
ASCSIM_TYPE_TEST(IsSupportB8, int8_t, hifloat8_t, fp8_e4m3fn_t, fp8_e5m2_t)
ASCSIM_TYPE_TEST(IsSupportB4, int4b_t, fp4x2_e1m2_t, fp4x2_e2m1_t)
ASCSIM_TYPE_TEST(IsSupportMxFp8, fp8_e4m3fn_t, fp8_e5m2_t)
ASCSIM_TYPE_TEST(IsSupportMxFp4, fp4x2_e1m2_t, fp4x2_e2m1_t)
#undef ASCSIM_TYPE_TEST

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

enum class McgShfMode { SINGLE_DST_MODE, DUAL_DST_SPLIT_M, DUAL_DST_SPLIT_N, RESERVED };

namespace Impl {

inline constexpr int32_t L1_SIZE = 512 << 10;
inline constexpr int32_t L0_SIZE = 64 << 10;
inline constexpr int32_t QUEUE_DEPTH = 1;
inline constexpr int32_t DB_FACTOR = 2;
inline constexpr int32_t B4_C0SIZE = 64, B8_C0SIZE = 32, B16_C0SIZE = 16, B32_C0SIZE = 8;
inline constexpr uint8_t UNIT_FLAG_CHECK = 2, UNIT_FLAG_SET = 3;
inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB{CO2Layout::ROW_MAJOR, true};
inline constexpr FixpipeConfig CFG_NZ_UB{CO2Layout::NZ, true};

}  // namespace Impl
}  // namespace AscendC
