// Arithmetic on complex numbers in registers, made of the same instructions on their parts as on the device.
#pragma once

#include "ascsim/ascendc/complex.h"
#include "ascsim/built_ins/forms.h"
#include "ascsim/reg/across_lanes.h"
#include "ascsim/reg/transfers.h"

#define ASCSIM_FOR_COMPLEX    \
  ASCSIM_ON_DEMAND(Complex)   \
  ASCSIM_ON_DEMAND(complex32) \
  ASCSIM_ON_DEMAND(complex64)

ASCSIM_FOR_COMPLEX
namespace ascsim::registers {
template <class E>
struct Parts {
  AscendC::Reg::RegTensor<E> real;
  AscendC::Reg::RegTensor<E> imag;
};

// The steps of one call, on the lanes of the parts that a mask of whole numbers selects. A pair of registers holds
// the real parts in its first, and a single register holds whole numbers.
template <class E, int registers>
class ComplexSteps {
 public:
  using Lanes = AscendC::Reg::RegTensor<E>;
  using Mask = AscendC::Reg::MaskReg;

  ASCSIM_INLINE ComplexSteps(const char* api, const Mask& mask) : api_(api), mask_(mask) {
    if (registers == 1) compute(api_, RegOp::Pack, {}, as<uint8_t>(mask_), nullptr, as<uint16_t>(mask));
  }

  template <class Holder>
  ASCSIM_INLINE Parts<E> parts_of(const Holder& numbers) const {
    Parts<E> parts;
    if constexpr (kIsComplex<Holder>) {
      compute(api_, RegOp::Move, {}, of(parts.real), nullptr, scalar_for<Lanes>(numbers.real));
      compute(api_, RegOp::Move, {}, of(parts.imag), nullptr, scalar_for<Lanes>(numbers.imag));
    } else if constexpr (registers == 2) {
      parts.real.reg[0] = numbers.reg[0];
      parts.imag.reg[0] = numbers.reg[1];
    } else {
      compute(api_, RegOp::Deinterleave, kVariant<0, 0>, of(parts.real), nullptr, as<E>(numbers), as<E>(numbers));
      compute(api_, RegOp::Deinterleave, kVariant<0, 1>, of(parts.imag), nullptr, as<E>(numbers), as<E>(numbers));
    }
    return parts;
  }

  template <class Holder>
  ASCSIM_INLINE void join(Holder& numbers, const Parts<E>& parts) const {
    if constexpr (registers == 2) {
      numbers.reg[0].value = parts.real.reg[0].value;
      numbers.reg[1].value = parts.imag.reg[0].value;
    } else {
      compute(api_, RegOp::Interleave, {}, as<E>(numbers), nullptr, of(parts.real), of(parts.imag));
    }
  }

  template <class... Sources>
  ASCSIM_INLINE Lanes step(RegOp op, const Sources&... sources) const {
    Lanes result;
    compute(api_, op, {}, of(result), mask_.reg, of(sources)...);
    return result;
  }

  template <RegOp op>
  ASCSIM_INLINE Parts<E> apply(const Parts<E>& x, const Parts<E>& y) const {
    if constexpr (op == RegOp::Div) {
      return quotient(x, y);
    } else if constexpr (op == RegOp::Mul) {
      return {step(RegOp::Sub, step(op, x.real, y.real), step(op, x.imag, y.imag)),
              step(RegOp::Add, step(op, x.imag, y.real), step(op, x.real, y.imag))};
    } else {
      return {step(op, x.real, y.real), step(op, x.imag, y.imag)};
    }
  }

  ASCSIM_INLINE Lanes magnitude(const Parts<E>& x) const {
    return step(RegOp::Sqrt, step(RegOp::Add, step(RegOp::Mul, x.real, x.real), step(RegOp::Mul, x.imag, x.imag)));
  }

 private:
  template <AscendC::CMPMODE mode>
  ASCSIM_INLINE Mask where(const Lanes& left, abi::RegOperand right) const {
    Mask holds;
    compute(api_, RegOp::Compare, kVariant<mode>, of(holds), mask_.reg, of(left), right);
    return holds;
  }

  ASCSIM_INLINE Lanes either(const Mask& first, const Lanes& a, const Lanes& b) const {
    Lanes result;
    compute(api_, RegOp::Select, {}, of(result), first.reg, of(a), of(b));
    return result;
  }

  // Smith's method, which divides by the larger part of `y` and so does not overflow early.
  ASCSIM_INLINE Parts<E> quotient(const Parts<E>& x, const Parts<E>& y) const {
    const Mask real_leads = where<AscendC::CMPMODE::GE>(step(RegOp::Abs, y.real), of(step(RegOp::Abs, y.imag)));
    const Lanes larger = either(real_leads, y.real, y.imag);
    const Lanes smaller = either(real_leads, y.imag, y.real);
    const Lanes ratio = step(RegOp::Div, smaller, larger);
    const Lanes one = parts_of(AscendC::Complex<E>(1.0F)).real;
    const Lanes scale = step(RegOp::Div, one, step(RegOp::Add, larger, step(RegOp::Mul, smaller, ratio)));
    const Lanes real = either(real_leads, x.real, step(RegOp::Mul, x.real, ratio));
    const Lanes imag = either(real_leads, x.imag, step(RegOp::Mul, x.imag, ratio));
    const Lanes real_across = either(real_leads, step(RegOp::Mul, x.real, ratio), x.real);
    const Lanes imag_across = either(real_leads, step(RegOp::Mul, x.imag, ratio), x.imag);
    const Mask by_zero = where<AscendC::CMPMODE::EQ>(larger, scalar_for<Lanes>(0.0F));
    const Lanes zero = step(RegOp::Abs, larger);
    return {
        either(by_zero, step(RegOp::Div, x.real, zero), step(RegOp::Mul, step(RegOp::Add, real, imag_across), scale)),
        either(by_zero, step(RegOp::Div, x.imag, zero), step(RegOp::Mul, step(RegOp::Sub, imag, real_across), scale))};
  }

  const char* api_;
  Mask mask_;
};

// Each source is a register like `dst`, or a number.
template <RegOp op, class Holder, class Left, class Right>
ASCSIM_INLINE void compute_complex(const char* api, Holder& dst, const Left& left, const Right& right,
                                   const AscendC::Reg::MaskReg& mask) {
  const ComplexSteps<typename Holder::ActualT::EleType, Holder::REG_NUM> steps(api, mask);
  steps.join(dst, steps.template apply<op>(steps.parts_of(left), steps.parts_of(right)));
}

}  // namespace ascsim::registers

#define ASCSIM_NUMBERS RegTensor<Complex<E>, trait>

#define ASCSIM_COMPLEX_BINARY(Name)                                                                      \
  template <class = DefaultType, auto = MaskMergeMode::ZEROING, class E, const RegTrait& trait>          \
  ASCSIM_API void Name(ASCSIM_NUMBERS& dst, ASCSIM_NUMBERS& src0, ASCSIM_NUMBERS& src1, MaskReg& mask) { \
    ascsim::registers::compute_complex<ascsim::abi::RegOp::Name>(#Name, dst, src0, src1, mask);          \
  }
#define ASCSIM_COMPLEX_SCALAR(Op)                                                                                 \
  template <class = DefaultType, class U, MaskMergeMode = MaskMergeMode::ZEROING, class E, const RegTrait& trait> \
  ASCSIM_API void Op##s(ASCSIM_NUMBERS& dst, ASCSIM_NUMBERS& src, U scalar, MaskReg& mask) {                      \
    ascsim::registers::compute_complex<ascsim::abi::RegOp::Op>(#Op "s", dst, src, Complex<E>(scalar), mask);      \
  }

ASCSIM_FOR_COMPLEX
namespace AscendC::Reg {
ASCSIM_COMPLEX_BINARY(Add)
ASCSIM_COMPLEX_BINARY(Sub)
ASCSIM_COMPLEX_BINARY(Mul)
ASCSIM_COMPLEX_BINARY(Div)
ASCSIM_COMPLEX_SCALAR(Add)
ASCSIM_COMPLEX_SCALAR(Mul)

template <class = DefaultType, class = DefaultType, MaskMergeMode = MaskMergeMode::ZEROING, class E,
          const RegTrait& trait>
ASCSIM_API void Abs(RegTensor<E>& dst, ASCSIM_NUMBERS& src, MaskReg& mask) {
  const ascsim::registers::ComplexSteps<E, trait.REG_NUM> steps("Abs", mask);
  dst.reg[0].value = steps.magnitude(steps.parts_of(src)).reg[0].value;
}

template <class = DefaultType, class U, class E, const RegTrait& trait>
ASCSIM_API void Duplicate(ASCSIM_NUMBERS& dst, U scalar) {
  const ascsim::registers::ComplexSteps<E, trait.REG_NUM> steps("Duplicate", CreateMask<uint8_t>());
  steps.join(dst, steps.parts_of(Complex<E>(scalar)));
}
template <class = DefaultType, MaskMergeMode mode = MaskMergeMode::ZEROING, class U, class E, const RegTrait& trait>
ASCSIM_API void Duplicate(ASCSIM_NUMBERS& dst, U scalar, MaskReg& mask) {
  ASCSIM_REG_HELPERS;
  constexpr bool kFromLane = std::is_same_v<U, ASCSIM_NUMBERS>;
  ASCSIM_NUMBERS filled;
  if constexpr (kFromLane)
    filled = scalar;
  else
    Duplicate(filled, scalar);
  using Lane = std::conditional_t<trait.REG_NUM == 2, E, Complex<E>>;
  for (int i = 0; i < trait.REG_NUM; ++i) {
    compute("Duplicate", kFromLane ? RegOp::Broadcast : RegOp::Move, kOptions<mode>, part_of<Lane>(dst, i), mask.reg,
            part_of<Lane>(filled, i));
  }
}

}  // namespace AscendC::Reg

#undef ASCSIM_NUMBERS
#undef ASCSIM_COMPLEX_BINARY
#undef ASCSIM_COMPLEX_SCALAR
