// The element-wise calls on tensors of complex numbers. As on the device, each is a vector function.
#pragma once

#include "ascsim/abi/complex.h"
#include "ascsim/ascendc/cast.h"
#include "ascsim/ascendc/elementwise.h"
#include "ascsim/reg/complex.h"
#include "ascsim/reg/function.h"

ASCSIM_FOR_COMPLEX
namespace ascsim::complex_tensors {
namespace Reg = AscendC::Reg;
using AscendC::Complex, AscendC::LocalTensor;

template <class E>
using Numbers = Reg::RegTensor<Complex<E>, Reg::RegTraitNumTwo>;
template <class E>
inline constexpr int32_t kLanes = abi::kRegisterBytes / sizeof(E);

template <class T>
ASCSIM_INLINE T* element(const LocalTensor<T>& tensor, int32_t index) {
  return reinterpret_cast<T*>(abi::as_pointer(tensor.ref().address)) + index;
}

// A source is a tensor or a number. With `is_scalar`, a tensor stands for its first element.
template <class E, class Source>
ASCSIM_INLINE auto numbers_of(const Source& source, int32_t first, bool is_scalar) {
  if constexpr (operands::kIsTensor<Source>) {
    Numbers<E> numbers;
    if (is_scalar) {
      constexpr auto kRepeated = sizeof(E) == 2 ? Reg::LoadDist::DIST_BRC_B16 : Reg::LoadDist::DIST_BRC_B32;
      for (int i = 0; i < 2; ++i) {
        Reg::LoadAlign<E, kRepeated>(reinterpret_cast<Reg::RegTensor<E>&>(numbers.reg[i]),
                                     reinterpret_cast<E*>(element(source, 0)) + i);
      }
    } else {
      Reg::LoadAlign(numbers, element(source, first));
    }
    return numbers;
  } else {
    return Complex<E>(source);
  }
}

// Calls `visit(first, mask)` for each register's worth of elements.
template <class E, class Visit>
ASCSIM_INLINE void for_each_register(const char* api, int32_t count, Visit visit) {
  const forms::NamedCall named(api);
  const VectorScope scope(api);
  auto remaining = static_cast<uint32_t>(count);
  for (int32_t first = 0; first < count; first += kLanes<E>) visit(first, Reg::UpdateMask<E>(remaining));
}

// Of two tensors, the one at `scalar_index` stands for its first element.
template <abi::RegOp op, class E, class A, class B>
ASCSIM_INLINE void combine(const char* api, const LocalTensor<Complex<E>>& dst, const A& left, const B& right,
                           int32_t count, int scalar_index = -1) {
  constexpr bool kBoth = operands::kIsTensor<A> && operands::kIsTensor<B>;
  if constexpr (operands::kIsTensor<A>) {
    if (!kBoth || scalar_index != 0)
      abi::check_complex_overlap(api, dst.ref(), left.ref(), "src0", count * 2 * sizeof(E));
  }
  if constexpr (operands::kIsTensor<B>) {
    if (!kBoth || scalar_index != 1)
      abi::check_complex_overlap(api, dst.ref(), right.ref(), "src1", count * 2 * sizeof(E));
  }
  for_each_register<E>(
      api, count, [&](int32_t first, Reg::MaskReg mask) __attribute__((always_inline)) {
        Numbers<E> result;
        registers::compute_complex<op>(api, result, numbers_of<E>(left, first, kBoth && scalar_index == 0),
                                       numbers_of<E>(right, first, kBoth && scalar_index == 1), mask);
        Reg::StoreAlign(element(dst, first), result, mask);
      });
}

}  // namespace ascsim::complex_tensors

// The first template parameters may name the types, which follow from the operands anyway.
#define ASCSIM_COMPLEX_API(Op)                                                                                        \
  template <class = void, const auto& = ascsim::kNoConfig, class E>                                                   \
  ASCSIM_API void Op(const LocalTensor<Complex<E>>& dst, const LocalTensor<Complex<E>>& src0,                         \
                     const LocalTensor<Complex<E>>& src1, int32_t count) {                                            \
    ascsim::complex_tensors::combine<ascsim::abi::RegOp::Op>(#Op, dst, src0, src1, count);                            \
  }                                                                                                                   \
  template <class = void, bool = true, const BinaryConfig& config = DEFAULT_BINARY_CONFIG, class E, class A, class B> \
  ASCSIM_API void Op##s(const LocalTensor<Complex<E>>& dst, A src0, B src1, int32_t count) {                          \
    ascsim::complex_tensors::combine<ascsim::abi::RegOp::Op>(#Op "s", dst, src0, src1, count,                         \
                                                             config.scalarTensorIndex);                               \
  }

ASCSIM_FOR_COMPLEX
namespace AscendC {
ASCSIM_COMPLEX_API(Add)
ASCSIM_COMPLEX_API(Sub)
ASCSIM_COMPLEX_API(Mul)
ASCSIM_COMPLEX_API(Div)

template <class = void, class = void, class E>
ASCSIM_API void Abs(const LocalTensor<E>& dst, const LocalTensor<Complex<E>>& src, int32_t count) {
  using namespace ascsim::complex_tensors;
  for_each_register<E>(
      "Abs", count, [&](int32_t first, Reg::MaskReg mask) __attribute__((always_inline)) {
        Numbers<E> numbers = numbers_of<E>(src, first, false);
        Reg::RegTensor<E> result;
        Reg::Abs(result, numbers, mask);
        Reg::StoreAlign(element(dst, first), result, mask);
      });
}

template <class = void, class E, class Value>
ASCSIM_API void Duplicate(const LocalTensor<Complex<E>>& dst, Value value, int32_t count) {
  using Bits = std::conditional_t<sizeof(E) == 2, uint32_t, uint64_t>;
  if constexpr (ascsim::operands::kIsTensor<Value>) {
    Duplicate(dst.template ReinterpretCast<Bits>(), value.template ReinterpretCast<Bits>(), count);
  } else {
    Duplicate(dst.template ReinterpretCast<Bits>(), static_cast<Bits>(ascsim::abi::bits_from(Complex<E>(value))),
              count);
  }
}

template <class = void, class = void, class To, class From>
ASCSIM_API void Cast(const LocalTensor<Complex<To>>& dst, const LocalTensor<Complex<From>>& src, RoundMode mode,
                     uint32_t count) {
  Cast(dst.template ReinterpretCast<To>(), src.template ReinterpretCast<From>(), mode, 2 * count);
}

}  // namespace AscendC

#undef ASCSIM_COMPLEX_API
