// Calls that the vendor's headers refuse at compile time, beside their nearest legal forms. A comment gives the chips
// that refuse a line, and words of the message. Every other line must compile.
#include "kernel_operator.h"

using namespace AscendC;

LocalTensor<float> f;
LocalTensor<half> h;
LocalTensor<bfloat16_t> bf;
LocalTensor<int8_t> i8;
LocalTensor<uint8_t> u8;
LocalTensor<int32_t> i32;
LocalTensor<uint32_t> u32;
LocalTensor<int64_t> i64;

void scalars() {
  Muls(f, f, 0.5F, 8);
  Muls(f, f, 0.5, 8);  // 910b: the scalar of Muls
  Muls<float>(f, f, 0.5, 8);
  Adds(h, h, 1.0F, 8, 1, {});  // 910b: the scalar of Adds
  LeakyRelu(h, h, 0.1F, 8);    // 910b 950: the scalar of LeakyRelu
  Duplicate(f, 1, 8);          // 910b 950: the scalar of Duplicate
  Duplicate<float>(f, 1, 8);
  Duplicate(h, 0.0F, 8, 1, 1, 8);  // 910b 950: the scalar of Duplicate
  Duplicate<half, false>(h, 0.0F, 8, 1, 1, 8);
  ShiftLeft(u32, u32, 1U, 8);
  ShiftLeft(u32, u32, 1, 8);  // 910b 950: the scalar of ShiftLeft
  Axpy(f, h, half(1.0F), 8);
  Axpy(f, h, 1.0F, 8);                                       // 910b 950: the scalar of Axpy
  CreateVecIndex(f, 0, 8);                                   // 910b 950: the scalar of CreateVecIndex
  CompareScalar(u8, f, 0, CMPMODE::LT, 64);                  // 910b: the scalar of CompareScalar
  Select(f, u8, f, 0, SELMODE::VSEL_TENSOR_SCALAR_MODE, 8);  // 910b: the scalar of Select
}

void element_types() {
  Add(bf, bf, bf, 8);            // 910b: Add does not take
  Add(i64, i64, i64, 8);         // 910b: Add does not take
  Add(i64, i64, i64, 8, 1, {});  // 910b 950: Add does not take
  Div(bf, bf, bf, 8);            // 910b 950: Div does not take
  And(i32, i32, i32, 8);
  And(i32, i32, i32, 8, 1, {});                               // 910b: And does not take
  Neg(f, f, 8);                                               // 910b: Neg does not take
  Duplicate(i8, int8_t{0}, 8);                                // 910b: Duplicate does not take
  Compare(u32, f, f, CMPMODE::LT, 64);                        // 950: stored as uint8_t
  Select(f, i8, f, f, SELMODE::VSEL_TENSOR_TENSOR_MODE, 8);   // 950: unsigned type
  ReduceSum(i32, i32, i32, 8);                                // 950: ReduceSum does not take
  BlockReduceMax(i32, i32, 1, 8, 1, 1, 8);                    // 950: a reduction does not take
  ReduceSum<half, Pattern::Reduce::AR>(h, h, nullptr, true);  // 910b 950: with a pattern does not take
  AddReluCast(f, f, f, 8);                                    // 910b 950: this pair
  SetAtomicAdd<uint32_t>();                                   // 950: SetAtomicAdd does not take
  Sigmoid(bf, bf, 8);                                         // 950: function does not take
  Floor(i32, i32, 8);                                         // 910b 950: function does not take
  NumericLimits<int64_t>::Max();                              // 910b 950: NumericLimits
}

void quantisation() {
  AscendDequant(f, i32, f);
  AscendDequant(h, i32, f, DequantParams{});  // 910b 950: no such pair
}

void queues_and_controls(TQue<TPosition::VECIN, 1>& usual, TQue<TPosition::VECIN, 0>& in_place) {
  usual.AllocTensor<float>();
  usual.AllocTensor(f);  // 910b 950: needs a queue of depth 0
  usual.DeQue(f);        // 910b 950: needs a queue of depth 0
  in_place.AllocTensor(f);
  in_place.AllocTensor<float>();                 // 910b 950: has only the forms
  in_place.HasIdleBuffer();                      // 910b 950: lacks this call
  usual.EnQue<TPosition::GM, TPosition::GM>(f);  // 910b 950: not both GM
  SetCtrlSpr<48, 48>(0);
  SetCtrlSpr<60, 60>(0);                             // 910b: no such field
  SetCtrlSpr<47, 47>(0);                             // 910b 950: no such field
  PipeBarrier<PIPE_S>();                             // 950: no barrier
  TQueSync<PIPE_V, PIPE_V>().SetFlag(0);             // 910b 950: two different pipes
  ReadGmByPassDCache(static_cast<float*>(nullptr));  // 910b 950: only integers
}

#if __NPU_ARCH__ == 3510
constexpr QuantizeConfig kWhole{QuantizePolicy::PER_TENSOR, true};
constexpr DequantizeConfig kByToken{DequantizePolicy::PER_TOKEN};
constexpr DivConfig kExact{DivAlgo::PRECISION_0ULP_FTZ_FALSE};
constexpr Reg::SqrtSpecificMode kPrecise{Reg::MaskMergeMode::ZEROING, true};
template <size_t count>
using Row = TensorTrait<float, TPosition::VECIN, Layout<Shape<Std::Int<count>>, Stride<Std::Int<1>>>>;
constexpr FmodConfig kIterated{FmodAlgo::ITERATION_COMPENSATION, 12};

void extended_calls(float x, half narrow) {
  Quantize<kWhole>(i8, f, 1.0F, 0.0F, {});
  Quantize<kWhole>(u8, f, 1.0F, 0.0F, {});  // 950: no such type of dst
  Quantize<kWhole>(i8, f, f, f, {});        // 950: a scalar for PER_TENSOR
  Dequantize<kByToken>(h, i32, f, f, {});
  Dequantize<kByToken>(f, i32, h, h, {});  // 950: no such pair
  AntiQuantize<kByToken>(h, i8, h, h, {});
  AntiQuantize<kByToken>(h, u8, h, h, {});  // 950: no such type of src
  Div<float, kExact>(f, f, f, 8);
  Div<half, kExact>(h, h, h, 8);  // 950: does not take half
  LocalTensor<Row<8>>{0};
  LocalTensor<Row<7>>{0};  // 950: whole blocks
  Fmod(f, f, f, 8);
  Fmod<float, false, kIterated>(f, f, f, 8);  // 950: 1 to 11 iterations
  Simt::Exp(x);
  Simt::Floor(narrow);
  Simt::Exp(narrow);  // 950: Simt::Exp does not take
  Simt::Popc(1U);
  Simt::Popc(1);  // 950: Simt::Popc does not take
  Simt::Cast<half, float, RoundMode::CAST_ODD>(x);
  Simt::Cast<int16_t, float, RoundMode::CAST_RINT>(x);  // 950: no such pair
  Simt::WarpReduceAddSync(int64_t{1});                  // 950: does not take
}

using namespace Reg;
constexpr CastTrait kThirdPart{RegLayout::TWO, SatMode::UNKNOWN, MaskMergeMode::ZEROING, RoundMode::UNKNOWN};

void registers(RegTensor<float>& x, RegTensor<half>& narrow, RegTensor<int32_t>& whole, RegTensor<uint32_t>& index,
               MaskReg& all, float* floats, half* halves) {
  Reg::Add<float, MaskMergeMode::MERGING>(x, x, x, all);
  Reg::Mul<float, MaskMergeMode::MERGING>(x, x, x, all);  // 950: no MERGING
  Reg::Sqrt<float, &kPrecise>(x, x, all);
  Reg::Sqrt<half, &kPrecise>(narrow, narrow, all);  // 950: only for float
  Reg::And(all, all, all, all);
  Reg::And(x, x, x, all);  // 950: And does not take
  Reg::Muls(x, x, 2, all);
  Reg::Muls(x, x, 2.0, all);              // 950: a scalar of this type
  Reg::ShiftLefts(whole, whole, 1, all);  // 950: a scalar of this type
  Reg::LoadAlign(x, floats);
  Reg::LoadAlign(x, halves);  // 950: the same element type
  Reg::Gather(x, floats, index, all);
  Reg::Gather(x, floats, whole, all);                  // 950: unsigned indices
  Reg::Scatter(halves, narrow, index, all);            // 950: unsigned indices
  Reg::Pack(narrow, x);                                // 950: this pair
  Reg::Cast<float, half, kThirdPart>(x, narrow, all);  // 950: ZERO or ONE
  LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
  LocalMemBar<MemType::VEC_LOAD, MemType::VEC_LOAD>();  // 950: no barrier between
}
#endif
