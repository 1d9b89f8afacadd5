// The 950's instructions on registers. A row gives one its name as a built-in, and its name in the C API.
#pragma once

#include "ascsim/built_ins/register_forms.h"

#define ASCSIM_REGISTER_UNARIES(X) \
  X(vabs, asc_abs, Abs)            \
  X(vexp, asc_exp, Exp)            \
  X(vln, asc_ln, Ln)               \
  X(vneg, asc_neg, Neg)            \
  X(vnot, asc_not, Not)            \
  X(vrelu, asc_relu, Relu)         \
  X(vsqrt, asc_sqrt, Sqrt)

#define ASCSIM_REGISTER_BINARIES(X) \
  X(vabsdif, asc_abs_sub, AbsSub)   \
  X(vadd, asc_add, Add)             \
  X(vand, asc_and, And)             \
  X(vdiv, asc_div, Div)             \
  X(vmadd, asc_madd, MulDstAdd)     \
  X(vmax, asc_max, Max)             \
  X(vmin, asc_min, Min)             \
  X(vmul, asc_mul, Mul)             \
  X(vor, asc_or, Or)                \
  X(vprelu, asc_prelu, Prelu)       \
  X(vsel, asc_select, Select)       \
  X(vsub, asc_sub, Sub)             \
  X(vxor, asc_xor, Xor)

#define ASCSIM_REGISTER_SCALARS(X)                         \
  X(vadds, asc_add_scalar, Adds, typename T::ActualT)      \
  X(vaxpy, asc_axpy, Axpy, typename T::ActualT)            \
  X(vlrelu, asc_leakyrelu, LeakyRelu, typename T::ActualT) \
  X(vmaxs, asc_max_scalar, Maxs, typename T::ActualT)      \
  X(vmins, asc_min_scalar, Mins, typename T::ActualT)      \
  X(vmuls, asc_mul_scalar, Muls, typename T::ActualT)      \
  X(vshls, asc_shiftleft_scalar, ShiftLefts, int16_t)      \
  X(vshrs, asc_shiftright_scalar, ShiftRights, int16_t)

#define ASCSIM_REGISTER_REDUCTIONS(X)                         \
  X(vcadd, asc_reduce_sum, ReduceSum)                         \
  X(vcmax, asc_reduce_max, ReduceMax)                         \
  X(vcmin, asc_reduce_min, ReduceMin)                         \
  X(vcgadd, asc_reduce_sum_datablock, ReduceSumWithDataBlock) \
  X(vcgmax, asc_reduce_max_datablock, ReduceMaxWithDataBlock) \
  X(vcgmin, asc_reduce_min_datablock, ReduceMinWithDataBlock) \
  X(vcpadd, asc_pair_reduce_sum, PairReduceElem)

#define ASCSIM_REGISTER_COMPARISONS(X) X(eq, EQ) X(ne, NE) X(lt, LT) X(le, LE) X(gt, GT) X(ge, GE)

#define ASCSIM_MASK const vector_bool& mask

#define ASCSIM_UNARY(name, c_name, Name)                                       \
  ASCSIM_REGISTER_FORM(name, (T & dst, const T& src, ASCSIM_MASK, Merge = {}), \
                       Reg::Name<DefaultType, Merge::value>(dst, same(src), same(mask)))
ASCSIM_REGISTER_UNARIES(ASCSIM_UNARY)
ASCSIM_UNARY(pnot, , Not)
#undef ASCSIM_UNARY

#define ASCSIM_BINARY(name, c_name, Name)                                                      \
  ASCSIM_REGISTER_FORM(name, (T & dst, const T& src0, const T& src1, ASCSIM_MASK, Merge = {}), \
                       Reg::Name<DefaultType, Merge::value>(dst, same(src0), same(src1), same(mask)))
ASCSIM_REGISTER_BINARIES(ASCSIM_BINARY)
ASCSIM_BINARY(vmula, , MulAddDst)
ASCSIM_BINARY(pand, , And)
ASCSIM_BINARY(por, , Or)
ASCSIM_BINARY(psel, , Select)
ASCSIM_BINARY(pxor, , Xor)
#undef ASCSIM_BINARY

#define ASCSIM_WITH_SCALAR(name, c_name, Name, Scalar)                                       \
  ASCSIM_REGISTER_FORM(name, (T & dst, const T& src, Scalar value, ASCSIM_MASK, Merge = {}), \
                       Reg::Name<DefaultType, Scalar, Merge::value>(dst, same(src), value, same(mask)))
ASCSIM_REGISTER_SCALARS(ASCSIM_WITH_SCALAR)
#undef ASCSIM_WITH_SCALAR

#define ASCSIM_REDUCTION(name, c_name, Name)                                                             \
  ASCSIM_REGISTER_FORM(name, (T & dst, const U& src, ASCSIM_MASK, ascsim::register_forms::Zeroing = {}), \
                       Reg::Name(dst, src, mask))
ASCSIM_REGISTER_REDUCTIONS(ASCSIM_REDUCTION)
#undef ASCSIM_REDUCTION

#define ASCSIM_COMPARISON(is, MODE)                                                                           \
  ASCSIM_REGISTER_FORM(vcmp_##is, (vector_bool & dst, const T& src0, const T& src1, ASCSIM_MASK),             \
                       Reg::Compare<DefaultType, CMPMODE::MODE>(dst, same(src0), same(src1), same(mask)))     \
  ASCSIM_REGISTER_FORM(vcmps_##is, (vector_bool & dst, const T& src, typename T::ActualT value, ASCSIM_MASK), \
                       Reg::Compares<DefaultType, CMPMODE::MODE>(dst, same(src), value, same(mask)))
ASCSIM_REGISTER_COMPARISONS(ASCSIM_COMPARISON)
#undef ASCSIM_COMPARISON

#define ASCSIM_SHIFT(name, Name)                                                                   \
  ASCSIM_REGISTER_FORM(name, (T & dst, const T& src, const U& distances, ASCSIM_MASK, Merge = {}), \
                       Reg::Name<DefaultType, DefaultType, Merge::value>(dst, same(src), same(distances), same(mask)))
ASCSIM_SHIFT(vshl, ShiftLeft)
ASCSIM_SHIFT(vshr, ShiftRight)
#undef ASCSIM_SHIFT

#define ASCSIM_CARRIES(name, Name)                                                                                     \
  ASCSIM_REGISTER_FORM(name, (vector_bool & carry, T & dst, const T& src0, const T& src1, ASCSIM_MASK),                \
                       Reg::Name(carry, dst, same(src0), same(src1), same(mask)))                                      \
  ASCSIM_REGISTER_FORM(                                                                                                \
      name##s, (vector_bool & carry, T & dst, const T& src0, const T& src1, const vector_bool& carry_in, ASCSIM_MASK), \
      Reg::Name##C(carry, dst, same(src0), same(src1), same(carry_in), same(mask)))
ASCSIM_CARRIES(vaddc, Add)
ASCSIM_CARRIES(vsubc, Sub)
#undef ASCSIM_CARRIES

ASCSIM_REGISTER_FORM(vmull, (T & low, T& high, const T& src0, const T& src1, ASCSIM_MASK),
                     Reg::Mull(low, high, same(src0), same(src1), same(mask)))
ASCSIM_REGISTER_FORM(vexpdif, (T & dst, const U& src0, const U& src1, ASCSIM_MASK, Mode),
                     Reg::ExpSub<DefaultType, DefaultType, Mode::value>(dst, same(src0), same(src1), same(mask)))
ASCSIM_REGISTER_FORM(vmulscvt, (T & dst, const U& src, float value, ASCSIM_MASK, Mode),
                     Reg::MulsCast<DefaultType, DefaultType, float, Mode::value>(dst, same(src), value, same(mask)))
ASCSIM_REGISTER_FORM(vtrc, (T & dst, const T& src, Mode, ASCSIM_MASK, Merge = {}),
                     Reg::Truncate<DefaultType, Mode::value, Merge::value>(dst, same(src), same(mask)))

#define ASCSIM_CONVERSION(name)                                                     \
  ASCSIM_ON_DEMAND(name)                                                            \
  template <class To, class From, class... Modes>                                   \
  ASCSIM_API void name(To& dst, const From& src, ASCSIM_MASK, Modes... /*modes*/) { \
    const ascsim::forms::NamedCall named(#name);                                    \
    AscendC::Reg::CastTrait trait;                                                  \
    (ascsim::register_forms::choose(trait, Modes::value), ...);                     \
    ascsim::register_forms::convert(dst, src, mask, trait);                         \
  }
ASCSIM_CONVERSION(vcvt)
ASCSIM_CONVERSION(vcvt_f162s4)
ASCSIM_CONVERSION(vcvt_s162s4)
ASCSIM_CONVERSION(vcvt_s42bf16)
ASCSIM_CONVERSION(vcvt_s42f16)
ASCSIM_CONVERSION(vcvt_s42s16)
#undef ASCSIM_CONVERSION

ASCSIM_REGISTER_FORM(vbr, (T & dst, typename T::ActualT value), Reg::Duplicate(dst, value))
ASCSIM_REGISTER_FORM(vdup, (T & dst, typename T::ActualT value, ASCSIM_MASK, Merge = {}),
                     Reg::Duplicate<DefaultType, Merge::value>(dst, value, same(mask)))
ASCSIM_REGISTER_FORM(vdup, (T & dst, const T& src, ASCSIM_MASK, Mode, Merge),
                     Reg::Duplicate<DefaultType, Mode::value, Merge::value>(dst, same(src), same(mask)))
ASCSIM_REGISTER_FORM(vci, (T & dst, typename T::ActualT least), Reg::Arange(dst, least))
ASCSIM_REGISTER_FORM(vci, (T & dst, typename T::ActualT least, Mode), Reg::Arange<DefaultType, Mode::value>(dst, least))
ASCSIM_REGISTER_FORM(vmov, (T & dst, const T& src), Reg::Move(dst, same(src)))
ASCSIM_REGISTER_FORM(vmov, (T & dst, const T& src, ASCSIM_MASK, Mode),
                     Reg::Move<DefaultType, Mode::value>(dst, same(src), mask))
ASCSIM_REGISTER_FORM(pmov, (vector_bool & dst, const vector_bool& src), Reg::Move(dst, same(src)))
ASCSIM_REGISTER_FORM(pmov, (vector_bool & dst, const vector_bool& src, ASCSIM_MASK),
                     Reg::Move(dst, same(src), same(mask)))
ASCSIM_REGISTER_FORM(movp_b16, (), return Reg::MoveMask<uint16_t>())
ASCSIM_REGISTER_FORM(movp_b32, (), return Reg::MoveMask<uint32_t>())
ASCSIM_REGISTER_FORM(movvp, (vector_bool & dst, const T& src, int16_t stretch), using ascsim::registers::of;
                     ascsim::registers::compute("", ascsim::abi::RegOp::BitsToMask,
                                                {false, 0,
                                                 static_cast<uint8_t>(stretch % (8 * sizeof(typename T::ActualT)))},
                                                of(dst), nullptr, of(src)))

#define ASCSIM_WEAVE(name, Name, Lane)                                           \
  ASCSIM_REGISTER_FORM(name, (T & dst0, T & dst1, const T& src0, const T& src1), \
                       Reg::Name<Lane>(dst0, dst1, same(src0), same(src1)))
ASCSIM_WEAVE(vintlv, Interleave, DefaultType)
ASCSIM_WEAVE(pintlv_b8, Interleave, uint8_t)
ASCSIM_WEAVE(pintlv_b16, Interleave, uint16_t)
ASCSIM_WEAVE(pintlv_b32, Interleave, uint32_t)
ASCSIM_WEAVE(vdintlv, DeInterleave, DefaultType)
ASCSIM_WEAVE(pdintlv_b8, DeInterleave, uint8_t)
ASCSIM_WEAVE(pdintlv_b16, DeInterleave, uint16_t)
ASCSIM_WEAVE(pdintlv_b32, DeInterleave, uint32_t)
#undef ASCSIM_WEAVE

#define ASCSIM_RESIZE(stem, Name)                                                                    \
  ASCSIM_REGISTER_FORM(v##stem, (T & dst, const U& src, Mode, ascsim::register_forms::Zeroing = {}), \
                       Reg::Name<DefaultType, DefaultType, Mode::value>(dst, same(src)))             \
  ASCSIM_REGISTER_FORM(p##stem, (vector_bool & dst, const vector_bool& src, Mode),                   \
                       Reg::Name<Mode::value>(dst, same(src)))
ASCSIM_RESIZE(pack, Pack)
ASCSIM_RESIZE(unpack, UnPack)
#undef ASCSIM_RESIZE

ASCSIM_REGISTER_FORM(vselr, (T & dst, const T& src, const U& indices), Reg::Gather(dst, same(src), same(indices)))
ASCSIM_REGISTER_FORM(vsqz, (T & dst, const T& src, ASCSIM_MASK, Mode),
                     Reg::Squeeze<DefaultType, Mode::value>(dst, same(src), same(mask)))
ASCSIM_REGISTER_FORM(vusqz, (T & dst, ASCSIM_MASK), Reg::Unsqueeze(dst, same(mask)))
ASCSIM_REGISTER_FORM(sprclr, (Mode), Reg::ClearSpr<Mode::value>())
ASCSIM_FORM(get_ar, (), return ascsim::abi::get_squeeze_count())

#define ASCSIM_HISTOGRAM(name, TYPE)                                                                      \
  ASCSIM_REGISTER_FORM(name, (T & counts, const U& bytes, ASCSIM_MASK, Mode),                             \
                       Reg::Histograms<DefaultType, DefaultType, Mode::value, Reg::HistogramsType::TYPE>( \
                           counts, same(bytes), same(mask)))
ASCSIM_HISTOGRAM(chistv2, ACCUMULATE)
ASCSIM_HISTOGRAM(dhistv2, FREQUENCY)
#undef ASCSIM_HISTOGRAM
