// The device compiler's own names for registers, masks and barriers.
#pragma once

#include "ascsim/reg/across_lanes.h"
#include "ascsim/reg/function.h"

using vector_bool = AscendC::Reg::MaskReg;
using vector_align = AscendC::Reg::UnalignReg;
using vector_address = AscendC::Reg::AddrReg;
using vector_s8 = AscendC::Reg::RegTensor<int8_t>;
using vector_u8 = AscendC::Reg::RegTensor<uint8_t>;
using vector_s16 = AscendC::Reg::RegTensor<int16_t>;
using vector_u16 = AscendC::Reg::RegTensor<uint16_t>;
using vector_s32 = AscendC::Reg::RegTensor<int32_t>;
using vector_u32 = AscendC::Reg::RegTensor<uint32_t>;
using vector_s64 = AscendC::Reg::RegTensor<int64_t>;
using vector_u64 = AscendC::Reg::RegTensor<uint64_t>;
using vector_f16 = AscendC::Reg::RegTensor<half>;
using vector_bf16 = AscendC::Reg::RegTensor<bfloat16_t>;
using vector_f32 = AscendC::Reg::RegTensor<float>;
using vector_hif8 = AscendC::Reg::RegTensor<hifloat8_t>;
using vector_f8e4m3 = AscendC::Reg::RegTensor<fp8_e4m3fn_t>;
using vector_f8e5m2 = AscendC::Reg::RegTensor<fp8_e5m2_t>;
using vector_f8e8m0 = AscendC::Reg::RegTensor<fp8_e8m0_t>;
using vector_f4e2m1x2 = AscendC::Reg::RegTensor<fp4x2_e2m1_t>;
using vector_f4e1m2x2 = AscendC::Reg::RegTensor<fp4x2_e1m2_t>;
using vector_s4x2 = AscendC::Reg::RegTensor<int4x2_t>;

namespace AscendC::Reg {

// The compiler's type for a register of these elements.
template <class Element>
struct TypeGet {
  using T = RegTensor<Element>;
};
template <RoundMode mode>
constexpr RoundMode GetRound() {
  return mode;
}

}  // namespace AscendC::Reg

namespace ascsim::registers {

// Modes are types, as they must be known when the kernel is compiled.
struct PostUpdate {};
template <AscendC::Reg::MaskPattern>
struct Pattern {};
template <AscendC::Reg::MemType, AscendC::Reg::MemType>
struct Barrier {};

}  // namespace ascsim::registers

inline constexpr ascsim::registers::PostUpdate POST_UPDATE;

#define ASCSIM_PATTERN(name) inline constexpr ascsim::registers::Pattern<AscendC::Reg::MaskPattern::name> PAT_##name
ASCSIM_PATTERN(ALL);
ASCSIM_PATTERN(VL1);
ASCSIM_PATTERN(VL2);
ASCSIM_PATTERN(VL3);
ASCSIM_PATTERN(VL4);
ASCSIM_PATTERN(VL8);
ASCSIM_PATTERN(VL16);
ASCSIM_PATTERN(VL32);
ASCSIM_PATTERN(VL64);
ASCSIM_PATTERN(VL128);
ASCSIM_PATTERN(M3);
ASCSIM_PATTERN(M4);
ASCSIM_PATTERN(H);
ASCSIM_PATTERN(Q);
ASCSIM_PATTERN(ALLF);
#undef ASCSIM_PATTERN

#define ASCSIM_BARRIER(name, earlier, later) \
  inline constexpr ascsim::registers::Barrier<AscendC::Reg::MemType::earlier, AscendC::Reg::MemType::later> name
ASCSIM_BARRIER(VST_VLD, VEC_STORE, VEC_LOAD);
ASCSIM_BARRIER(VLD_VST, VEC_LOAD, VEC_STORE);
ASCSIM_BARRIER(VST_VST, VEC_STORE, VEC_STORE);
ASCSIM_BARRIER(VV_ALL, VEC_ALL, VEC_ALL);
ASCSIM_BARRIER(VST_LD, VEC_STORE, SCALAR_LOAD);
ASCSIM_BARRIER(VST_ST, VEC_STORE, SCALAR_STORE);
ASCSIM_BARRIER(VLD_ST, VEC_LOAD, SCALAR_STORE);
ASCSIM_BARRIER(VS_ALL, VEC_ALL, SCALAR_ALL);
ASCSIM_BARRIER(ST_VLD, SCALAR_STORE, VEC_LOAD);
ASCSIM_BARRIER(ST_VST, SCALAR_STORE, VEC_STORE);
ASCSIM_BARRIER(LD_VST, SCALAR_LOAD, VEC_STORE);
ASCSIM_BARRIER(SV_ALL, SCALAR_ALL, VEC_ALL);
#undef ASCSIM_BARRIER

template <AscendC::Reg::MemType earlier, AscendC::Reg::MemType later>
ASCSIM_INLINE void mem_bar(ascsim::registers::Barrier<earlier, later> /*kind*/) {
  AscendC::Reg::LocalMemBar<earlier, later>();
}

#define ASCSIM_MASK_INTRINSICS(bits)                                                          \
  template <class T = uint##bits##_t>                                                         \
  ASCSIM_INLINE vector_bool plt_b##bits(uint32_t& remaining, ascsim::registers::PostUpdate) { \
    return AscendC::Reg::UpdateMask<T>(remaining);                                            \
  }                                                                                           \
  template <AscendC::Reg::MaskPattern pattern>                                                \
  ASCSIM_INLINE vector_bool pset_b##bits(ascsim::registers::Pattern<pattern>) {               \
    return AscendC::Reg::CreateMask<uint##bits##_t, pattern>();                               \
  }
ASCSIM_MASK_INTRINSICS(8)
ASCSIM_MASK_INTRINSICS(16)
ASCSIM_MASK_INTRINSICS(32)
#undef ASCSIM_MASK_INTRINSICS
