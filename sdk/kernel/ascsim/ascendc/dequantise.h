// CastDequant, and the factors that it takes.
#pragma once

#include "ascsim/abi/dequantise.h"
#include "ascsim/ascendc/cast.h"
#include "ascsim/type_sets.h"

namespace AscendC {

inline constexpr int32_t VDEQ_TENSOR_SIZE = ascsim::abi::kDequantisationLanes;

struct VdeqInfo {
  VdeqInfo() = default;
  VdeqInfo(const float scales[], const int16_t offsets[], const bool are_signed[]) {
    for (int32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
      vdeqScale[i] = scales[i];
      vdeqOffset[i] = offsets[i];
      vdeqSignMode[i] = are_signed[i];
    }
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

ASCSIM_API void SetDeqScale(float scale, int16_t offset, bool is_signed) {
  ascsim::abi::set_dequantisation_factors(ascsim::abi::dequantisation_factors(scale, offset, is_signed));
}

// The scalar unit fills the table, and nothing here orders that before V reads it.
template <class T>
ASCSIM_API void SetDeqScale(const LocalTensor<T>& table, const VdeqInfo& info) {
  static_assert(sizeof(PrimT<T>) == sizeof(uint64_t), "the table has a 64-bit word for each lane");
  for (int32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
    const uint64_t word =
        ascsim::abi::dequantisation_factors(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]);
    ascsim::abi::store_local("SetDeqScale", table[i].ref(), &word, sizeof word);
  }
  ascsim::abi::set_dequantisation_table(table.ref());
}

}  // namespace AscendC

namespace ascsim::operands {

template <class T, class U>
ASCSIM_INLINE void cast_dequant(const abi::LaneSpec& lanes, const AscendC::LocalTensor<T>& dst,
                                const AscendC::LocalTensor<U>& src, const AscendC::UnaryRepeatParams& strides,
                                bool from_table, bool to_second_half) {
  ASCSIM_RULE_IF_EXTENDED(
      (is_in<T>(kInts8) && is_in<U>({ElementType::Int16})) || (is_in<T>(kOnlyHalf) && is_in<U>({ElementType::Int32})),
      "CastDequant turns int16_t into 8 bits, or int32_t into half")
  const abi::VectorOperand to = vector(dst, strides.dstBlkStride, strides.dstRepStride);
  const abi::VectorOperand from = vector(src, strides.srcBlkStride, strides.srcRepStride);
  if constexpr (std::is_same_v<T, half> && std::is_same_v<U, int32_t>) {
    abi::cast(lanes, to, from, static_cast<uint8_t>(AscendC::RoundMode::CAST_RINT));
  } else {
    abi::cast_dequant(lanes, to, from, from_table, to_second_half);
  }
}

}  // namespace ascsim::operands

namespace AscendC {

#define ASCSIM_CAST_DEQUANT_API(Name)                                                                                 \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                            \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {                        \
    ascsim::operands::cast_dequant(ascsim::abi::LaneSpec::count(static_cast<int32_t>(count)), dst, src, {}, isVecDeq, \
                                   halfBlock);                                                                        \
  }                                                                                                                   \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>                     \
  ASCSIM_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, ascsim::operands::Mask mask,             \
                       uint8_t repeats, const UnaryRepeatParams& strides) {                                           \
    ascsim::operands::cast_dequant(mask.lanes<isSetMask, T, U>(repeats), dst, src, strides, isVecDeq, halfBlock);     \
  }
ASCSIM_CAST_DEQUANT_API(CastDequant)
ASCSIM_CAST_DEQUANT_API(CastDeq)
#undef ASCSIM_CAST_DEQUANT_API

}  // namespace AscendC
