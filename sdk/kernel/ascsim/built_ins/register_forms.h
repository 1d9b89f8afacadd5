// The modes of the built-ins on registers, and their loads, stores and conversions, reduced to calls of `Reg`.
#pragma once

#include "ascsim/built_ins/forms.h"
#include "ascsim/reg/intrinsics.h"
#include "ascsim/reg/transfers.h"

// `parameters` may use the types T, U and V, and the modes Mode and Merge. The body calls `Reg` by its plain names.
#define ASCSIM_REGISTER_FORM(name, parameters, ...)                            \
  ASCSIM_ON_DEMAND(name)                                                       \
  template <class T = void, class U = void, class V = void, class Mode = void, \
            class Merge = ascsim::register_forms::Zeroing>                     \
  ASCSIM_API auto name parameters {                                            \
    using namespace ::ascsim::register_forms;                                  \
    const ::ascsim::forms::NamedCall named(#name);                             \
    __VA_ARGS__;                                                               \
  }

ASCSIM_ON_DEMAND(register_forms)
namespace ascsim::register_forms {
namespace Reg = AscendC::Reg;
using AscendC::CMPMODE, AscendC::RoundMode;
using DefaultType = registers::BuiltIn;
using Reg::HighLowPart, Reg::LoadDist, Reg::MaskDist, Reg::MaskReg, Reg::PostLiteral, Reg::StoreDist;

// A mode is a type, as it must be known when the kernel is compiled.
template <auto mode>
struct Constant {
  static constexpr auto value = mode;
};
using Zeroing = Constant<Reg::MaskMergeMode::ZEROING>;

// The built-ins take their sources by value. A copy would be another register to the race checker.
template <class T>
ASCSIM_INLINE T& same(const T& source) {
  return const_cast<T&>(source);
}

template <class T>
ASCSIM_INLINE T* pointer(T* in_ub) {
  return reinterpret_cast<T*>(forms::in_ub(in_ub).address);
}

// Of distributions that come in a row for elements of 8, 16 and 32 bits, from `narrowest` on.
template <class T, class Dist>
constexpr Dist for_width(Dist first, size_t narrowest = 1) {
  const size_t steps = sizeof(T) / narrowest;
  return static_cast<Dist>(static_cast<int>(first) + (steps >= 4 ? 2 : steps == 2 ? 1 : 0));
}

// An offset is an AddrReg, or a number of elements. For masks it is a number of bytes.
template <class Holder, class T, class Offset>
ASCSIM_INLINE T* offset_by(T* start, Offset offset) {
  if constexpr (std::is_same_v<Offset, Reg::AddrReg>) {
    return registers::past(start, offset);
  } else {
    return registers::past(start,
                           static_cast<int32_t>(offset) * (std::is_same_v<Holder, MaskReg> ? 1 : int64_t{sizeof(T)}));
  }
}

template <auto dist, class T, class Offset, class Holder, class... Second>
ASCSIM_INLINE void load(T* from, Offset offset, Holder& dst, Second&... second) {
  T* const at = offset_by<Holder>(pointer(from), offset);
  if constexpr (std::is_same_v<Holder, MaskReg>) {
    Reg::LoadAlign<T, static_cast<MaskDist>(dist)>(dst, at);
  } else {
    Reg::LoadAlign<T, dist>(dst, second..., at);
  }
}

template <auto dist, class T, class Offset, class Holder, class... Rest>
ASCSIM_INLINE void store(T* to, Offset offset, const Holder& src, const Rest&... rest) {
  T* const at = offset_by<Holder>(pointer(to), offset);
  if constexpr (std::is_same_v<Holder, MaskReg>) {
    Reg::StoreAlign<T, static_cast<MaskDist>(dist)>(at, same(src));
  } else {
    Reg::StoreAlign<T, dist>(at, same(src), same(rest)...);
  }
}

// Moves a pointer on, and returns where it was.
template <class Holder, class T>
ASCSIM_INLINE T* advance(T*& at, int32_t offset) {
  T* const before = at;
  at = offset_by<Holder>(before, offset);
  return before;
}

// Elements of 8 bits arrive in lanes of 16, whatever type the register has.
template <class Holder, class T, class Indices>
ASCSIM_INLINE void gather(Holder& dst, T* table, const Indices& indices, const MaskReg& mask) {
  if constexpr (sizeof(T) == 2 && sizeof(typename Indices::ActualT) == 4) {
    abi::unsupported("a gather of 16-bit elements by 32-bit indices");
  } else if constexpr (sizeof(T) == 1) {
    Reg::Gather(reinterpret_cast<Reg::RegTensor<uint16_t>&>(dst), reinterpret_cast<uint8_t*>(pointer(table)),
                same(indices), same(mask));
  } else {
    Reg::Gather(dst, pointer(table), same(indices), same(mask));
  }
}

ASCSIM_INLINE MaskReg all_lanes() { return Reg::CreateMask<uint8_t>(); }

template <class To, class From>
ASCSIM_INLINE void convert(To& dst, const From& src, const MaskReg& mask, Reg::CastTrait trait) {
  registers::compute("", abi::RegOp::Cast, registers::options_of(trait), registers::of(dst), mask.reg,
                     registers::of(src));
}

// The modes of a conversion come in different orders, and only those that its types need.
ASCSIM_INLINE constexpr void choose(Reg::CastTrait& trait, Reg::RegLayout part) { trait.layoutMode = part; }
ASCSIM_INLINE constexpr void choose(Reg::CastTrait& trait, Reg::SatMode mode) { trait.satMode = mode; }
ASCSIM_INLINE constexpr void choose(Reg::CastTrait& trait, Reg::MaskMergeMode mode) { trait.mrgMode = mode; }
ASCSIM_INLINE constexpr void choose(Reg::CastTrait& trait, RoundMode mode) { trait.roundMode = mode; }

}  // namespace ascsim::register_forms

#define ASCSIM_MODE(name, ...) \
  ASCSIM_ON_DEMAND(name)       \
  inline constexpr ascsim::register_forms::Constant<AscendC::__VA_ARGS__> name;
ASCSIM_MODE(MODE_UNKNOWN, Reg::MaskMergeMode::ZEROING)
ASCSIM_MODE(MODE_ZEROING, Reg::MaskMergeMode::ZEROING)
ASCSIM_MODE(MODE_MERGING, Reg::MaskMergeMode::MERGING)
ASCSIM_MODE(MODE_NO_STORED, Reg::GatherMaskMode::NO_STORE_REG)
ASCSIM_MODE(MODE_STORED, Reg::GatherMaskMode::STORE_REG)
ASCSIM_MODE(ROUND_R, RoundMode::CAST_RINT)
ASCSIM_MODE(ROUND_A, RoundMode::CAST_ROUND)
ASCSIM_MODE(ROUND_F, RoundMode::CAST_FLOOR)
ASCSIM_MODE(ROUND_C, RoundMode::CAST_CEIL)
ASCSIM_MODE(ROUND_Z, RoundMode::CAST_TRUNC)
ASCSIM_MODE(ROUND_O, RoundMode::CAST_ODD)
ASCSIM_MODE(ROUND_H, RoundMode::CAST_HYBRID)
ASCSIM_MODE(RS_DISABLE, Reg::SatMode::NO_SAT)
ASCSIM_MODE(RS_ENABLE, Reg::SatMode::SAT)
ASCSIM_MODE(PART_EVEN, Reg::RegLayout::ZERO)
ASCSIM_MODE(PART_ODD, Reg::RegLayout::ONE)
ASCSIM_MODE(PART_P0, Reg::RegLayout::ZERO)
ASCSIM_MODE(PART_P1, Reg::RegLayout::ONE)
ASCSIM_MODE(PART_P2, Reg::RegLayout::TWO)
ASCSIM_MODE(PART_P3, Reg::RegLayout::THREE)
ASCSIM_MODE(LOWER, Reg::HighLowPart::LOWEST)
ASCSIM_MODE(HIGHER, Reg::HighLowPart::HIGHEST)
ASCSIM_MODE(POS_LOWEST, Reg::HighLowPart::LOWEST)
ASCSIM_MODE(POS_HIGHEST, Reg::HighLowPart::HIGHEST)
ASCSIM_MODE(INC_ORDER, Reg::IndexOrder::INCREASE_ORDER)
ASCSIM_MODE(DEC_ORDER, Reg::IndexOrder::DECREASE_ORDER)
ASCSIM_MODE(Bin_N0, Reg::HistogramsBinType::BIN0)
ASCSIM_MODE(Bin_N1, Reg::HistogramsBinType::BIN1)
ASCSIM_MODE(SPR_AR, SpecialPurposeReg::AR)
ASCSIM_MODE(NORM, Reg::LoadDist::DIST_NORM)
ASCSIM_MODE(BRC_B8, Reg::LoadDist::DIST_BRC_B8)
ASCSIM_MODE(BRC_B16, Reg::LoadDist::DIST_BRC_B16)
ASCSIM_MODE(BRC_B32, Reg::LoadDist::DIST_BRC_B32)
ASCSIM_MODE(US_B8, Reg::LoadDist::DIST_US_B8)
ASCSIM_MODE(US_B16, Reg::LoadDist::DIST_US_B16)
ASCSIM_MODE(DS_B8, Reg::LoadDist::DIST_DS_B8)
ASCSIM_MODE(DS_B16, Reg::LoadDist::DIST_DS_B16)
ASCSIM_MODE(DINTLV_B8, Reg::LoadDist::DIST_DINTLV_B8)
ASCSIM_MODE(DINTLV_B16, Reg::LoadDist::DIST_DINTLV_B16)
ASCSIM_MODE(DINTLV_B32, Reg::LoadDist::DIST_DINTLV_B32)
ASCSIM_MODE(UNPK_B8, Reg::LoadDist::DIST_UNPACK_B8)
ASCSIM_MODE(UNPK_B16, Reg::LoadDist::DIST_UNPACK_B16)
ASCSIM_MODE(UNPK_B32, Reg::LoadDist::DIST_UNPACK_B32)
ASCSIM_MODE(UNPK4_B8, Reg::LoadDist::DIST_UNPACK4_B8)
ASCSIM_MODE(BLK, Reg::LoadDist::DIST_BLK)
ASCSIM_MODE(E2B_B16, Reg::LoadDist::DIST_E2B_B16)
ASCSIM_MODE(E2B_B32, Reg::LoadDist::DIST_E2B_B32)
ASCSIM_MODE(NORM_B8, Reg::StoreDist::DIST_NORM_B8)
ASCSIM_MODE(NORM_B16, Reg::StoreDist::DIST_NORM_B16)
ASCSIM_MODE(NORM_B32, Reg::StoreDist::DIST_NORM_B32)
ASCSIM_MODE(ONEPT_B8, Reg::StoreDist::DIST_FIRST_ELEMENT_B8)
ASCSIM_MODE(ONEPT_B16, Reg::StoreDist::DIST_FIRST_ELEMENT_B16)
ASCSIM_MODE(ONEPT_B32, Reg::StoreDist::DIST_FIRST_ELEMENT_B32)
ASCSIM_MODE(PK_B16, Reg::StoreDist::DIST_PACK_B16)
ASCSIM_MODE(PK_B32, Reg::StoreDist::DIST_PACK_B32)
ASCSIM_MODE(PK_B64, Reg::StoreDist::DIST_PACK_B64)
ASCSIM_MODE(PK4_B32, Reg::StoreDist::DIST_PACK4_B32)
ASCSIM_MODE(INTLV_B8, Reg::StoreDist::DIST_INTLV_B8)
ASCSIM_MODE(INTLV_B16, Reg::StoreDist::DIST_INTLV_B16)
ASCSIM_MODE(INTLV_B32, Reg::StoreDist::DIST_INTLV_B32)
ASCSIM_MODE(US, Reg::MaskDist::DIST_US)
ASCSIM_MODE(DS, Reg::MaskDist::DIST_DS)
ASCSIM_MODE(PK, Reg::MaskDist::DIST_PACK)
#undef ASCSIM_MODE
