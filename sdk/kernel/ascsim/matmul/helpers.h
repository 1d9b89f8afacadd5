// Helpers that the vendor's Matmul headers leave in the open, and that shipped kernels use.
#pragma once

#include "ascsim/cube/results.h"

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
constexpr T CeilAlign(T value, T unit) {
  return CeilT(value, unit) * unit;
}
template <class T>
constexpr T Align(T value, T unit) {
  return CeilAlign(value, unit);
}
template <class T>
constexpr T AlignDown(T value, T unit) {
  return value / unit * unit;
}

constexpr bool PhyPosIsGM(TPosition position) { return GetPhyType(position) == Hardware::GM; }
constexpr bool PhyPosIsUB(TPosition position) { return GetPhyType(position) == Hardware::UB; }
constexpr bool PhyPosIsL1(TPosition position) { return GetPhyType(position) == Hardware::L1; }
constexpr bool PhyPosIsL0C(TPosition position) { return GetPhyType(position) == Hardware::L0C; }

namespace Impl {

inline constexpr int32_t L1_SIZE = 512 << 10;
inline constexpr int32_t QUEUE_DEPTH = 1;
inline constexpr FixpipeConfig CFG_ROW_MAJOR_UB{CO2Layout::ROW_MAJOR, true};
inline constexpr FixpipeConfig CFG_NZ_UB{CO2Layout::NZ, true};

}  // namespace Impl
}  // namespace AscendC
