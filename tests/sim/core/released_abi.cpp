// The ABI as released: stored binaries hold these sizes and numbers. Only add, at the end of a list or in a struct's
// padding, and pin here what each release adds.
#include <cstddef>
#include <initializer_list>

#include "ascsim/abi/atomics.h"
#include "ascsim/abi/clock.h"
#include "ascsim/abi/copies.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/debug_print.h"
#include "ascsim/abi/dequantise.h"
#include "ascsim/abi/elementwise.h"
#include "ascsim/abi/float_format.h"
#include "ascsim/abi/fused.h"
#include "ascsim/abi/gather.h"
#include "ascsim/abi/high_level.h"
#include "ascsim/abi/high_level_data.h"
#include "ascsim/abi/lanes.h"
#include "ascsim/abi/queues.h"
#include "ascsim/abi/rearrange.h"
#include "ascsim/abi/reduce.h"
#include "ascsim/abi/reg.h"
#include "ascsim/abi/scalar_casts.h"
#include "ascsim/abi/select.h"
#include "ascsim/abi/shapes.h"
#include "ascsim/abi/simt.h"
#include "ascsim/abi/simt_math.h"
#include "ascsim/abi/slices.h"
#include "ascsim/abi/sort.h"
#include "ascsim/abi/sync.h"
#include "ascsim/abi/types.h"
#include "ascsim/abi/user_tags.h"
#include "ascsim/abi/work_area.h"
#include "ascsim/host_abi.h"

namespace ascsim::abi {

template <class Enum>
constexpr bool counts_from_zero(std::initializer_list<Enum> values) {
  int next = 0;
  for (const Enum value : values) {
    if (static_cast<int>(value) != next++) return false;
  }
  return true;
}

#define ASCSIM_RELEASED(Enum, ...)          \
  static_assert(sizeof(Enum) == 1 && [] {   \
    using enum Enum;                        \
    return counts_from_zero({__VA_ARGS__}); \
  }())

ASCSIM_RELEASED(ElementType, Bool, Int8, Uint8, Int16, Uint16, Int32, Uint32, Int64, Uint64, Half, Bfloat16, Float,
                Double, Fp8E4m3, Fp8E5m2, Fp8E8m0, Hifloat8, Int4, Fp4E2m1, Fp4E1m2);
ASCSIM_RELEASED(AtomicOp, Add, Max, Min, Exchange, CompareAndSwap);
ASCSIM_RELEASED(LaneSpec::Form, Count, MaskLength, MaskBits, MaskRegister, CountUnset);
ASCSIM_RELEASED(CopyPath, GmToUb, UbToGm, UbToUb);
ASCSIM_RELEASED(GmFill, InitOutput, InitGlobalMemory, Fill);
ASCSIM_RELEASED(TaskType, Undeclared, VectorOnly, VectorWithBarrier, WithCube);
ASCSIM_RELEASED(PrintArgument::Kind, Signed, Unsigned, Real, Pointer);
ASCSIM_RELEASED(Elementwise, Add, Sub, Mul, Div, Max, Min, And, Or, AddRelu, SubRelu, Prelu, FusedMulAdd, MulAddRelu,
                MulAddDst, Axpy, Adds, Subs, Muls, Divs, Maxs, Mins, Ands, Ors, LeakyRelu, ShiftLeft, ShiftRight, Abs,
                Neg, Relu, Not, Exp, Ln, Sqrt, Rsqrt, Reciprocal, Duplicate, Power, Log, Log2, Log10);
ASCSIM_RELEASED(LaneSource::Kind, None, Tensor, Scalar, FirstElement);
ASCSIM_RELEASED(Rounding, NearestEven, Down, Up, NearestAway, TowardZero, Odd, Hybrid);
ASCSIM_RELEASED(Exact::Kind, Finite, Infinite, NaN);
ASCSIM_RELEASED(Fused, AddReluCast, SubReluCast, MulCast, AddDeqRelu, MulsCast, AbsSub, ExpSub, Mull);
ASCSIM_RELEASED(Function, Acos, Acosh, Asin, Asinh, Atan, Atanh, Cos, Cosh, Sin, Sinh, Tan, Tanh, SinOfPair, CosOfPair,
                Erf, Erfc, Lgamma, Digamma, Exp, Log, Log2, Log10, Power, Hypot, Fmod, Fma, Axpy, Ceil, Floor, Round,
                Rint, Trunc, Frac, Sign, Clamp, ClampMax, ClampMin, Sigmoid, Silu, Swish, Gelu, FasterGelu,
                FasterGeluV2, GeGLU, SwiGLU, ReGlu, IsFinite, IsInf, IsNan, LogicalAnd, LogicalAnds, LogicalOr,
                LogicalOrs, LogicalXor, LogicalNot, Xor, BitwiseAnd, BitwiseOr, BitwiseXor, BitwiseNot);
ASCSIM_RELEASED(SoftmaxCall::Form, Plain, Log, Simple, Flash, FlashV2, FlashV3);
ASCSIM_RELEASED(NormalisationCall::Form, LayerNorm, SeparateLayerNorm, Normalize, RmsNorm, DeepNorm);
ASCSIM_RELEASED(RowFold, Sum, Mean, MeanInFloat, ReduceMean, ReduceProd, ReduceAny, ReduceAll);
ASCSIM_RELEASED(ScalingCall::Kind, Quantise, QuantiseInHalves, Dequantise, Antiquantise);
ASCSIM_RELEASED(Position, GM, VecIn, VecOut, VecCalc, Cube);
ASCSIM_RELEASED(Fold, Sum, Max, Min);
ASCSIM_RELEASED(ExtremeOutput, ValueIndex, IndexValue, Value, Index);
ASCSIM_RELEASED(GroupReduction::Group, Repeat, Block, Pair);
ASCSIM_RELEASED(RegOp, Move, Add, Sub, Mul, MulHigh, Div, Max, Min, MulAdd, LeakyRelu, Abs, Neg, Relu, Exp, Ln, Log2,
                Log10, Sqrt, And, Or, Xor, Not, ShiftLeft, ShiftRight, Select, Compare, Cast, Arange, Broadcast,
                Interleave, Deinterleave, Pack, Unpack, Permute, Squeeze, CountActive, BitsToMask, ReduceAll,
                ReduceBlocks, ReducePairs);
ASCSIM_RELEASED(RegShape, Plain, Repeated, Spread, Sampled, Alternating, FirstUnit, Blocks, Indexed, IndexedBlocks,
                MaskBits, SampledMaskBits);
ASCSIM_RELEASED(Relation, Less, Greater, Equal, LessOrEqual, GreaterOrEqual, NotEqual);
ASCSIM_RELEASED(SelectMode, RepeatedMask, TensorScalar, TensorTensor);
ASCSIM_RELEASED(VectorOrScalar::Kind, Vector, Immediate, FirstElement, MaskRegister);
ASCSIM_RELEASED(ThreadAccess, Load, Store, UncachedLoad, UncachedStore, Atomic, AtomicFloatAdd);
ASCSIM_RELEASED(PipeName, S, V, MTE2, MTE3, Cube, All);
ASCSIM_RELEASED(ParameterKind, Pointer, Bool, Signed, Unsigned, Float, Other);

static_assert(sizeof(LocalRef) == 16 && sizeof(LaneSpec) == 48 && sizeof(VectorOperand) == 32);
static_assert(sizeof(CopyEnds) == 48 && sizeof(BurstShape) == 32 && sizeof(CopyPadding) == 16);
static_assert(sizeof(PointedCopy) == 64 && sizeof(CopyLoop) == 24 && sizeof(CopyDimension) == 24);
// The simulator owns the one CoreIdentity, so it may grow at its end.
static_assert(offsetof(CoreIdentity, ub_bytes) == 32);
static_assert(sizeof(CopyBox) == 136 && sizeof(PrintArgument) == 16);
static_assert(sizeof(TensorDump) == 48 && sizeof(LaneSource) == 48 && sizeof(ElementwiseOptions) == 32);
static_assert(sizeof(Exact) == 24 && sizeof(FloatFormat) == 8 && sizeof(IndexedMove) == 120);
static_assert(sizeof(MaskedGather) == 72 && sizeof(WorkArea) == 32 && sizeof(RowShape) == 12);
static_assert(sizeof(FunctionCall) == 232 && sizeof(RowStatistics) == 144 && sizeof(SoftmaxCall) == 552);
static_assert(sizeof(SoftmaxGradientCall) == 200 && sizeof(NormalisationCall) == 464);
static_assert(sizeof(ChannelNormalisationCall) == 352 && sizeof(LayerNormGradientCall) == 392);
static_assert(sizeof(Moments) == 96 && sizeof(WelfordUpdateCall) == 288 && sizeof(WelfordFinalizeCall) == 312);
static_assert(sizeof(WelfordFinalizeCall::Run) == 8 && sizeof(FoldCall) == 152 && sizeof(ChoiceCall) == 240);
static_assert(sizeof(ScalingCall) == 256 && sizeof(TopKCall) == 296 && sizeof(VolumeShape) == 20);
static_assert(sizeof(Route) == 2 && sizeof(QueueTensor) == 24 && sizeof(QueueState) == 8);
static_assert(sizeof(Broadcasting) == 104 && sizeof(Interleaving) == 80 && sizeof(Transposition) == 88);
static_assert(sizeof(BlockTransposition) == 16 && sizeof(GroupReduction) == 120 && sizeof(TotalReduction) == 128);
static_assert(sizeof(AxisReduction) == 88 && sizeof(Register) == 8 && sizeof(RegOperand) == 24);
static_assert(sizeof(RegOptions) == 6 && sizeof(RegComputation) == 120 && sizeof(RegDistribution) == 4);
static_assert(sizeof(RegTransfer) == 96 && sizeof(VectorOrScalar) == 48 && sizeof(Comparison) == 160);
static_assert(sizeof(Selection) == 192 && sizeof(Dim3) == 12 && sizeof(ThreadIdentity) == 56);
static_assert(sizeof(WarpExchange) == 264 && sizeof(Slice) == 20 && sizeof(RecordSort) == 96 && sizeof(Merge) == 104);
static_assert(sizeof(ValueSort) == 96 && sizeof(PipePair) == 2 && sizeof(Platform) == 24);
static_assert(sizeof(ParameterType) == 16 && sizeof(KernelEntry) == 32 && offsetof(HostLaunch, is_simt) == 72);
static_assert(sizeof(CapturedLaunch) == 24);
static_assert(offsetof(Platform, high_level_uses_registers) == 16);

}  // namespace ascsim::abi
