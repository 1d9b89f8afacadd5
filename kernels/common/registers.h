// What the ports' register functions share. They compute in float32, whatever the element type.
#pragma once

#include "threads.h"

namespace port {

using FloatReg = Reg::RegTensor<float>;
using IntReg = Reg::RegTensor<int32_t>;
using Reg::MaskReg;

inline constexpr uint32_t kLanes = kRegisterBytes / sizeof(float);
inline constexpr float kMinusInfinity = -__builtin_inff();

inline constexpr Reg::CastTrait kWiden{Reg::RegLayout::ZERO, Reg::SatMode::UNKNOWN, Reg::MaskMergeMode::ZEROING,
                                       RoundMode::UNKNOWN};
inline constexpr Reg::CastTrait kNarrow{Reg::RegLayout::ZERO, Reg::SatMode::NO_SAT, Reg::MaskMergeMode::ZEROING,
                                        RoundMode::CAST_RINT};

// By default a cast to 16 bits turns infinity into the largest number and NaN into 0, whatever its trait says.
// While this object lives, it does not.
class KeepInfinities {
 public:
  __aicore__ KeepInfinities() : before_(GetCtrlSpr<kBit, kBit>()) { SetCtrlSpr<kBit, kBit>(1); }
  __aicore__ ~KeepInfinities() { SetCtrlSpr<kBit, kBit>(before_); }

 private:
  static constexpr int8_t kBit = 48;
  int64_t before_;
};

__simd_callee__ inline uint16_t registers_for(uint32_t count) { return (count + kLanes - 1) / kLanes; }

// A load has no mask: it reads kLanes elements, so the buffer must reach that far.
template <class T>
__simd_callee__ inline void load_floats(FloatReg& to, __ubuf__ T* from, MaskReg& active) {
  if constexpr (kIsFloat<T>) {
    Reg::LoadAlign(to, from);
  } else {
    Reg::RegTensor<T> narrow;
    Reg::LoadAlign<T, Reg::LoadDist::DIST_UNPACK_B16>(narrow, from);
    Reg::Cast<float, T, kWiden>(to, narrow, active);
  }
}

// One 32-bit value into every lane.
template <class T>
__simd_callee__ inline void load_one(Reg::RegTensor<T>& to, __ubuf__ T* from) {
  Reg::LoadAlign<T, Reg::LoadDist::DIST_BRC_B32>(to, from);
}

// Lane 0, rounded if T is narrower.
template <class T, class Wide>
__simd_callee__ inline void store_one(__ubuf__ T* to, Reg::RegTensor<Wide>& from) {
  MaskReg first = Reg::CreateMask<Wide, Reg::MaskPattern::VL1>();
  if constexpr (IsSameType<T, Wide>::value) {
    Reg::StoreAlign<T, Reg::StoreDist::DIST_FIRST_ELEMENT_B32>(to, from, first);
  } else {
    Reg::RegTensor<T> narrow;
    Reg::Cast<T, Wide, kNarrow>(narrow, from, first);
    Reg::StoreAlign<T, Reg::StoreDist::DIST_FIRST_ELEMENT_B16>(to, narrow, first);
  }
}

}  // namespace port
