// Cast, and the control register that says what happens on overflow.
#pragma once

#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

constexpr bool is_control_field(int first, int last) {
  if (!kIsExtended) return first == 48 && last == 48;
  if (first >= 6 && last <= 10) return first <= last;
  return first == last && (first == 45 || first == 48 || first == 50 || first == 53 || first == 59 || first == 60);
}

}  // namespace ascsim::types

namespace AscendC {

template <class T, class U>
ASCSIM_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count) {
  ascsim::abi::cast(ascsim::abi::LaneSpec::count(static_cast<int32_t>(count)), ascsim::operands::vector(dst),
                    ascsim::operands::vector(src), static_cast<uint8_t>(mode));
}
template <class T, class U, bool isSetMask = true>
ASCSIM_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, ascsim::operands::Mask mask,
                     uint8_t repeats, const UnaryRepeatParams& strides) {
  ascsim::abi::cast(
      mask.lanes<isSetMask, T, U>(repeats), ascsim::operands::vector(dst, strides.dstBlkStride, strides.dstRepStride),
      ascsim::operands::vector(src, strides.srcBlkStride, strides.srcRepStride), static_cast<uint8_t>(mode));
}

// Rounds to a whole number of the same type.
template <class T, RoundMode mode>
ASCSIM_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  ASCSIM_RULE(mode >= RoundMode::CAST_RINT && mode <= RoundMode::CAST_TRUNC,
              "Truncate takes CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND or CAST_TRUNC")
  ASCSIM_TAKES("Truncate", T, if_extended(kAllFloats))
  ascsim::abi::truncate(ascsim::abi::LaneSpec::count(static_cast<int32_t>(count)), ascsim::operands::vector(dst),
                        ascsim::operands::vector(src), static_cast<uint8_t>(mode));
}

// Scales every Cast from int32_t to half.
ASCSIM_API void SetDeqScale(half scale) { ascsim::abi::set_dequantisation_scale(scale); }

template <int8_t first, int8_t last>
ASCSIM_API void SetCtrlSpr(int64_t value) {
  ASCSIM_RULE(is_control_field(first, last), "this chip has no such field of the control register")
  ascsim::abi::set_control_bits(first, last, value);
}
template <int8_t first, int8_t last>
ASCSIM_API int64_t GetCtrlSpr() {
  ASCSIM_RULE(kIsExtended ? 0 <= first && first <= last && last < 64 : is_control_field(first, last),
              "this chip has no such field of the control register")
  return ascsim::abi::get_control_bits(first, last);
}
template <int8_t first, int8_t last>
ASCSIM_API void ResetCtrlSpr() {
  ASCSIM_RULE(is_control_field(first, last), "this chip has no such field of the control register")
  ascsim::abi::reset_control_bits(first, last);
}

enum class SaturationMode : uint8_t { FLOAT, CAST };

template <SaturationMode mode>
ASCSIM_API void SetSaturationFlag(bool on) {
  ascsim::abi::set_saturation(mode == SaturationMode::FLOAT, on);
}
template <SaturationMode mode>
ASCSIM_API bool GetSaturationFlag() {
  return ascsim::abi::get_saturation(mode == SaturationMode::FLOAT);
}

enum class OverrideStrategy : uint8_t { USE_API, USE_GLOBAL };

template <OverrideStrategy strategy>
ASCSIM_API void SetSaturationStrategy() {
  ascsim::abi::set_control_bits(60, 60, static_cast<int64_t>(strategy));
}
ASCSIM_API OverrideStrategy GetSaturationStrategy() {
  return static_cast<OverrideStrategy>(ascsim::abi::get_control_bits(60, 60));
}

}  // namespace AscendC
