#pragma once

#include <cstdint>
#include <optional>

#include "sim/core/block_state.h"

namespace ascsim {

// The registers that change the results of vector arithmetic. Instructions capture them at issue (O20).
struct VectorModes : BlockState {
  static constexpr int kKeepsInfinities = 48;
  static constexpr int kKeepsFp8Nan = 50;
  static constexpr int kSaturatesIntegers = 53;
  static constexpr int kCastsWrap = 59;
  static constexpr int kModesApply = 60;  // 950: otherwise each instruction chooses for itself
  static constexpr uint64_t kResetValue = uint64_t{1} << kModesApply;

  // The launch decides on bit 48, and by default lets infinities and NaN through.
  uint64_t control = kResetValue | uint64_t{1} << kKeepsInfinities;
  std::optional<float> dequantisation_scale;

  bool bit(int index) const { return (control >> index & 1) != 0; }
  bool float_arithmetic_saturates() const { return bit(kModesApply) && !bit(kKeepsInfinities); }
  // Left to choose, the tensor API's Cast saturates.
  bool casts_to_floats_saturate() const { return !bit(kModesApply) || !bit(kKeepsInfinities); }
  bool casts_to_integers_saturate() const { return !bit(kModesApply) || !bit(kCastsWrap); }

  // What InitSocState does on 950.
  void reset() {
    control = kResetValue | (control & uint64_t{1} << kKeepsInfinities);
    dequantisation_scale = 1;
  }
};

// For a call whose result depends on the control register.
const VectorModes& use_control_register(const ApiCall& call);
// The scale of SetDeqScale; 1, after a report, if it has not been set.
float use_dequantisation_scale(const ApiCall& call);

}  // namespace ascsim
