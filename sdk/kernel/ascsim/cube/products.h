// Mmad and its modes.
#pragma once

#include "ascsim/cube/operands.h"

namespace AscendC {

// As the elements of L0A and L0B, these make Mmad use the MX scales.
struct mx_fp8_e4m3_t {};
struct mx_fp8_e5m2_t {};
struct mx_fp8_e8m0_t {};

struct MmadParams {
  MmadParams() {}
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, bool accumulates, int32_t offset, bool sparse,
             bool winograd_a, bool winograd_b)
      : m(rows),
        n(columns),
        k(depth),
        isBias(accumulates),
        fmOffset(offset),
        enSsparse(sparse),
        enWinogradA(winograd_a),
        enWinogradB(winograd_b) {}
  MmadParams(uint16_t rows, uint16_t columns, uint16_t depth, uint8_t unit_flag, bool from_bias, bool from_zero)
      : m(rows), n(columns), k(depth), unitFlag(unit_flag), cmatrixSource(from_bias), cmatrixInitVal(from_zero) {}

  uint16_t m = 0, n = 0, k = 0;
  bool isBias = false;
  // Neither chip reads these four.
  int32_t fmOffset = 0;
  bool enSsparse = false, enWinogradA = false, enWinogradB = false;
  uint8_t unitFlag = 0;
  bool kDirectionAlign = false, cmatrixSource = false, cmatrixInitVal = true, disableGemv = false;
};

enum class HF32Mode { ENABLE, DISABLE };
enum class HF32TransMode { NEAREST_ZERO, NEAREST_EVEN };

}  // namespace AscendC

namespace ascsim::abi {

ASCSIM_ELEMENT_TYPE(AscendC::mx_fp8_e4m3_t, Fp8E4m3);
ASCSIM_ELEMENT_TYPE(AscendC::mx_fp8_e5m2_t, Fp8E5m2);

}  // namespace ascsim::abi

namespace ascsim::cube {

template <class T>
inline constexpr Product::Kind kProductOf =
    std::is_empty_v<T> || kTypeOf<T> == abi::ElementType::Fp4E2m1 || kTypeOf<T> == abi::ElementType::Fp4E1m2
        ? Product::Kind::Scaled
        : Product::Kind::Dense;

// With no tensor to name it, a bias lies at the start of BT.
ASCSIM_INLINE Operand implied_bias(bool is_wanted) {
  return {is_wanted ? Location::BT : Location::L0C, abi::ElementType::Uint8, {0, kThroughPointer}};
}

ASCSIM_INLINE void multiply_by(const AscendC::MmadParams& p, const char* api, Product::Kind kind, const Operand& c,
                               const Operand& a, const Operand& b, const Operand& bias) {
  multiply({api, kind, c, a, b, bias, p.m, p.n, p.k, p.unitFlag, p.cmatrixInitVal && !p.isBias, p.kDirectionAlign,
            p.disableGemv});
}

}  // namespace ascsim::cube

namespace AscendC {

#define ASCSIM_PRODUCT_API(Name, kind)                                                                                 \
  template <class T, class U, class S>                                                                                 \
  ASCSIM_API void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,                      \
                       const MmadParams& params) {                                                                     \
    namespace cube = ascsim::cube;                                                                                     \
    cube::multiply_by(params, #Name, kind, cube::operand(c), cube::operand(a), cube::operand(b),                       \
                      cube::implied_bias(params.cmatrixSource));                                                       \
  }                                                                                                                    \
  template <class T, class U, class S, class V>                                                                        \
  ASCSIM_API void Name(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<S>& b,                      \
                       const LocalTensor<V>& bias, const MmadParams& params) {                                         \
    namespace cube = ascsim::cube;                                                                                     \
    cube::multiply_by(params, #Name, kind, cube::operand(c), cube::operand(a), cube::operand(b), cube::operand(bias)); \
  }
ASCSIM_PRODUCT_API(Mmad, cube::kProductOf<PrimT<U>>)
ASCSIM_PRODUCT_API(MmadMx, cube::Product::Kind::Scaled)
#undef ASCSIM_PRODUCT_API

template <class T = int32_t, class U = int8_t>
ASCSIM_API void MmadWithSparse(const LocalTensor<T>& c, const LocalTensor<U>& a, const LocalTensor<U>& b,
                               const MmadParams& params) {
  namespace cube = ascsim::cube;
  cube::multiply_by(params, "MmadWithSparse", cube::Product::Kind::Sparse, cube::operand(c), cube::operand(a),
                    cube::operand(b), cube::implied_bias(params.cmatrixSource));
}

ASCSIM_API void SetHF32Mode(bool on) { ascsim::cube::set_mode("SetHF32Mode", ascsim::cube::ControlBit::Hf32, on); }
ASCSIM_API void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
ASCSIM_API void SetHF32TransMode(bool to_zero) {
  ascsim::cube::set_mode("SetHF32TransMode", ascsim::cube::ControlBit::Hf32TiesToZero, to_zero);
}
ASCSIM_API void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which the fractals of C are made changes no value.
ASCSIM_API void SetMMLayoutTransform(bool by_rows) {
  ascsim::cube::set_mode("SetMMLayoutTransform", ascsim::cube::ControlBit::RowsFirst, by_rows);
}
ASCSIM_API void SetMMRowMajor() { SetMMLayoutTransform(true); }
ASCSIM_API void SetMMColumnMajor() { SetMMLayoutTransform(false); }

}  // namespace AscendC
