// Constants that the vendor's implementation leaves in the open, and that shipped kernels use as if they were theirs.
// Many more kernels define these names themselves, so `ascsim cc` brings one in only where it is missed.
#pragma once

#include <cstdint>

#include "ascsim/features.h"
#include "ascsim/high_level/tiling_structs.h"

#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
#include "ascsim/reg/types.h"
#endif

namespace ascsim_borrowed {

inline constexpr uint32_t TWO = 2;
inline constexpr uint32_t THREE = 3;
inline constexpr uint32_t FOUR = 4;
inline constexpr uint32_t FIVE = 5;
inline constexpr uint32_t SIX = 6;
inline constexpr uint32_t SEVEN = 7;
inline constexpr uint32_t EIGHT = 8;
inline constexpr uint32_t NINE = 9;
inline constexpr uint32_t TWELVE = 12;
inline constexpr uint32_t SIXTEEN = 16;
inline constexpr uint32_t THIRTY_TWO = 32;
inline constexpr uint32_t FORTYEIGHT = 48;
inline constexpr int32_t DOUBLE_FACTOR = 2;
inline constexpr uint32_t INT4_TWO = 2;
inline constexpr uint32_t INT4_BIT_NUM = 4;
inline constexpr int32_t B32_BIT_SIZE = 32;
inline constexpr uint16_t TWO_BLK_SIZE = 64;
inline constexpr int32_t CUBE_MAX_SIZE = 256;
inline constexpr uint32_t TMP_UB_SIZE = 8 << 10;
inline constexpr uint32_t MAX_REPEAT_FLOAT_SIZE = 255 * 64;
inline constexpr uint32_t MAX_REPEAT_HALF_SIZE = 255 * 128;
inline constexpr int32_t MAX_BLOCK_COUNT = 4095;
inline constexpr int32_t MAX_BLOCK_LEN = 65535;
inline constexpr uint16_t UINT12_MAX = 4095;
inline constexpr uint16_t UINT15_MAX = 32767;
using BatchNormTiling = AscendC::tiling::BatchNormTiling;
using GroupNormTiling = AscendC::tiling::GroupNormTiling;
using DeepNormTiling = AscendC::tiling::DeepNormTiling;

#if ASCSIM_HAS_VECTOR_REGISTERS(ASCSIM_ARCH)
#define ASCSIM_CAST_TRAIT(name, saturation, rounding)                                                                \
  inline constexpr AscendC::Reg::CastTrait name = {AscendC::Reg::RegLayout::ZERO, AscendC::Reg::SatMode::saturation, \
                                                   AscendC::Reg::MaskMergeMode::ZEROING, AscendC::RoundMode::rounding}
ASCSIM_CAST_TRAIT(layoutZSatSMrgZ, SAT, UNKNOWN);
ASCSIM_CAST_TRAIT(layoutZSatSMrgZRndA, SAT, CAST_ROUND);
ASCSIM_CAST_TRAIT(layoutZSatSMrgZRndH, SAT, CAST_HYBRID);
ASCSIM_CAST_TRAIT(layoutZSatSMrgZRndR, SAT, CAST_RINT);
ASCSIM_CAST_TRAIT(layoutZMrgZRndR, UNKNOWN, CAST_RINT);
ASCSIM_CAST_TRAIT(layoutZMrgZRndA, UNKNOWN, CAST_ROUND);
ASCSIM_CAST_TRAIT(layoutZMrgZRndC, UNKNOWN, CAST_CEIL);
ASCSIM_CAST_TRAIT(layoutZMrgZRndF, UNKNOWN, CAST_FLOOR);
ASCSIM_CAST_TRAIT(layoutZMrgZRndZ, UNKNOWN, CAST_TRUNC);
ASCSIM_CAST_TRAIT(LayoutZMrgZRndRSatS, SAT, CAST_RINT);
ASCSIM_CAST_TRAIT(LayoutZMrgZRndASatS, SAT, CAST_ROUND);
ASCSIM_CAST_TRAIT(LayoutZMrgZRndASatNS, NO_SAT, CAST_ROUND);
#undef ASCSIM_CAST_TRAIT
#endif

}  // namespace ascsim_borrowed
