// Turns the instructions that stay within registers into steps.
#include <array>
#include <optional>
#include <span>
#include <utility>

#include "ascsim/abi/reduce.h"
#include "ascsim/ascendc/number_types.h"
#include "sim/isa/lanes.h"
#include "sim/isa/vector_modes.h"
#include "sim/reg/recorder.h"

namespace ascsim::reg {
namespace {

using abi::RegOperand;
using enum ElementType;

using TypeSet = uint32_t;
template <class... Types>
constexpr TypeSet any_of(Types... types) {
  return ((1U << static_cast<int>(types)) | ...);
}
constexpr TypeSet kFloats = any_of(Half, Float);
constexpr TypeSet kWideIntegers = any_of(Int16, Uint16, Int32, Uint32, Int64, Uint64);
constexpr TypeSet kIntegers = kWideIntegers | any_of(Int8, Uint8);
constexpr TypeSet kNumbers = kIntegers | kFloats | any_of(Bfloat16);
constexpr TypeSet kSigned = kFloats | any_of(Int8, Int16, Int32, Int64);
constexpr TypeSet kAnyType = UINT32_MAX;

struct Traits {
  TypeSet types;
  RegisterWork work;  // for floats
  std::optional<arith::Op> function{};
};

constexpr Traits traits_of(RegOp op) {
  using Op = arith::Op;
  using Work = RegisterWork;
  switch (op) {
    case RegOp::Add: return {kNumbers, Work::Add, Op::Add};
    case RegOp::Sub: return {kNumbers, Work::Add, Op::Sub};
    case RegOp::Mul: return {kNumbers & ~any_of(Int8, Uint8), Work::Multiply, Op::Mul};
    case RegOp::MulHigh: return {any_of(Int32, Uint32), Work::Multiply};
    case RegOp::MulAdd: return {kNumbers & ~any_of(Int8, Uint8), Work::Multiply, Op::MulAdd};
    case RegOp::Div: return {kWideIntegers | kFloats, Work::Divide, Op::Div};
    case RegOp::Max: return {kNumbers, Work::Compare, Op::Max};
    case RegOp::Min: return {kNumbers, Work::Compare, Op::Min};
    case RegOp::LeakyRelu: return {kFloats, Work::Multiply, Op::LeakyRelu};
    case RegOp::Abs: return {kSigned, Work::Logic, Op::Abs};
    case RegOp::Neg: return {kSigned, Work::Logic, Op::Neg};
    case RegOp::Relu: return {kFloats | any_of(Int32, Int64), Work::Logic, Op::Relu};
    case RegOp::Exp: return {kFloats, Work::Exponential, Op::Exp};
    case RegOp::Ln: return {kFloats, Work::Exponential, Op::Ln};
    case RegOp::Log2: return {kFloats, Work::Exponential, Op::Log2};
    case RegOp::Log10: return {kFloats, Work::Exponential, Op::Log10};
    case RegOp::Sqrt: return {kFloats, Work::Divide, Op::Sqrt};
    case RegOp::And: return {kAnyType, Work::Logic, Op::And};
    case RegOp::Or: return {kAnyType, Work::Logic, Op::Or};
    case RegOp::Not: return {kAnyType, Work::Logic, Op::Not};
    case RegOp::ShiftLeft: return {kIntegers, Work::Logic, Op::ShiftLeft};
    case RegOp::ShiftRight: return {kIntegers, Work::Logic, Op::ShiftRight};
    case RegOp::Compare: return {kNumbers, Work::Compare};
    case RegOp::Cast: return {kAnyType, Work::Add};
    case RegOp::Arange: return {kNumbers, Work::Add};
    case RegOp::ReduceAll:
    case RegOp::ReduceBlocks: return {kWideIntegers | kFloats, Work::ReduceSum};
    case RegOp::ReducePairs: return {kFloats, Work::ReduceSum};
    default: return {kAnyType, Work::Logic};
  }
}

// What one Cast can make of each type. To its own, it is Truncate.
constexpr TypeSet cast_targets(ElementType from) {
  switch (from) {
    case Int4: return any_of(Int16, Half, Bfloat16);
    case Int8: return any_of(Int16, Half, Int32);
    case Uint8: return any_of(Uint16, Half, Uint32);
    case Fp4E2m1:
    case Fp4E1m2:
    case Fp8E8m0: return any_of(Bfloat16);
    case Hifloat8: return kFloats;
    case Fp8E4m3:
    case Fp8E5m2: return any_of(Float);
    case Int16: return kFloats | any_of(Int4, Uint8, Int32, Uint32);
    case Uint16: return any_of(Uint8, Uint32);
    case Half: return kFloats | any_of(Int4, Int8, Uint8, Hifloat8, Int16, Bfloat16, Int32);
    case Bfloat16: return kFloats | any_of(Fp4E2m1, Fp4E1m2, Fp8E8m0, Bfloat16, Int32);
    case Int32: return any_of(Uint8, Int16, Uint16, Float, Int64);
    case Uint32: return any_of(Uint8, Int16, Uint16);
    case Float: return kFloats | any_of(Hifloat8, Fp8E4m3, Fp8E5m2, Int16, Bfloat16, Int32, Int64);
    case Int64: return any_of(Int32, Float);
    default: return 0;
  }
}

abi::Rounding rounding_of(AscendC::RoundMode mode) {
  using AscendC::RoundMode;
  switch (mode) {
    case RoundMode::CAST_FLOOR: return abi::Rounding::Down;
    case RoundMode::CAST_CEIL: return abi::Rounding::Up;
    case RoundMode::CAST_ROUND: return abi::Rounding::NearestAway;
    case RoundMode::CAST_TRUNC: return abi::Rounding::TowardZero;
    case RoundMode::CAST_ODD: return abi::Rounding::Odd;
    case RoundMode::CAST_HYBRID: return abi::Rounding::Hybrid;
    default: return abi::Rounding::NearestEven;
  }
}

uint8_t width_of(ElementType type) { return static_cast<uint8_t>(abi::bytes_of(type)); }

// A scalar distance has been converted to the type of the lanes.
bool shifts_by_negative(RegOp op, std::span<const RegOperand, 3> sources) {
  return (op == RegOp::ShiftLeft || op == RegOp::ShiftRight) && sources[1].registers == nullptr &&
         (sources[1].bits >> (abi::bits_of(sources[0].type) - 1) & 1) != 0;
}

// Only a sound call that becomes one lanewise step has one.
Request request_of(const ApiCall& call, const abi::RegComputation& computation) {
  const auto& [api, op, options, dst, mask, sources] = computation;
  if (op > RegOp::Arange || dst.count >= 2 || sources[0].count >= 2 || shifts_by_negative(op, sources) ||
      (op == RegOp::Select && options.merges))
    return {};
  const int flags =
      int{options.merges} | int{options.saturates} << 1 | int{options.keeps_subnormals} << 2 | int{options.fused} << 3;
  const auto byte = [](auto field, int place) { return uint64_t{static_cast<uint8_t>(field)} << 8 * place; };
  return {byte(Kind::Lanewise, 0) | byte(op, 1) | byte(options.variant, 2) | byte(options.part, 3) | byte(flags, 4) |
              byte(dst.type, 5) | byte(sources[0].type, 6),
          call.core().states().get<VectorModes>().control};
}

bool keep_lanewise(Recorder& recorder, Request request, const abi::RegComputation& computation) {
  const auto& [api, op, options, dst, mask, sources] = computation;
  std::array<const abi::Register*, 5> registers{sources[0].registers, sources[1].registers, sources[2].registers, mask,
                                                options.merges ? dst.registers : nullptr};
  if (op == RegOp::Select) registers[kOld] = std::exchange(registers[kSecond], nullptr);
  Step* const step = recorder.keep(request, registers);
  if (step == nullptr) return false;
  step->scalar = sources[0].bits | sources[1].bits;
  if (op == RegOp::Cast) use_control_register(recorder.call());
  recorder.write(*dst.registers, recorder.last());
  return true;
}

class Translator {
 public:
  Translator(Recorder& recorder, const abi::RegComputation& computation)
      : call_(recorder.call()),
        recorder_(recorder),
        op_(computation.op),
        options_(computation.options),
        dst_(computation.dst),
        mask_(computation.mask),
        sources_(computation.sources),
        from_(op_ == RegOp::CountActive ? dst_.type : sources_[0].type) {}

  void translate(Request request) {
    if (!takes_types()) return;
    if (op_ <= RegOp::Arange) {
      lanewise();
      return recorder_.allow_keeping(request);
    }
    if (op_ >= RegOp::ReduceAll) return reduce();
    if (op_ == RegOp::Pack || op_ == RegOp::Unpack) return resize();
    if (op_ > RegOp::Unpack && dst_.count == 2) call_.unsupported(fmt::format("{} of RegTraitNumTwo", call_.name()));
    // A pair of registers moves as its two planes of words.
    for (int plane = 0; plane < dst_.count; ++plane) recorder_.write(dst_.registers[plane], shuffle(plane));
  }

 private:
  bool takes_types() const {
    if (op_ != RegOp::Cast) {
      return (traits_of(op_).types & any_of(from_)) != 0 || call_.require(false, "it takes no {}", name_of(from_));
    }
    if (AscendC::RoundMode{options_.variant} == AscendC::RoundMode::CAST_HYBRID && dst_.type != Hifloat8) {
      return call_.require(false, "CAST_HYBRID converts only to hifloat8_t, not to {}", name_of(dst_.type));
    }
    return (cast_targets(from_) & any_of(dst_.type)) != 0 ||
           call_.require(false, "it cannot convert {} to {}", name_of(from_), name_of(dst_.type));
  }

  // A pair of registers is one routine, which its first half stands for.
  RegisterWork wide_work(RegisterWork narrow, int half) const {
    if (half > 0) return RegisterWork::None;
    if (narrow == RegisterWork::Divide) return half < 0 ? RegisterWork::WideDivide : RegisterWork::PairDivide;
    return narrow == RegisterWork::Multiply ? RegisterWork::WideMultiply : RegisterWork::Wide;
  }

  RegisterWork work(int half) const {
    if (options_.fused) return RegisterWork::None;
    if (from_ == Bool) return RegisterWork::Mask;
    const RegisterWork work = traits_of(op_).work;
    if (width_of(from_) == 8 && op_ != RegOp::Cast) return wide_work(work, half);
    if (op_ == RegOp::Div && arith::is_integer(from_)) return RegisterWork::IntegerDivide;
    if (op_ == RegOp::Div && options_.keeps_subnormals) return RegisterWork::Precise;
    if (work == RegisterWork::Exponential && from_ == Half) return RegisterWork::HalfExponential;
    if (work == RegisterWork::Divide && from_ == Half) return RegisterWork::HalfDivide;
    const bool integers = arith::is_integer(from_) || (op_ == RegOp::Cast && arith::is_integer(dst_.type));
    return integers && (work == RegisterWork::Add || work == RegisterWork::Multiply) ? RegisterWork::Integer : work;
  }

  Step& add_lanewise(RegOp op, ElementType type, RegisterWork work, const StepInputs& from) {
    Step& step = recorder_.add(Kind::Lanewise, work, from);
    step.op = op;
    step.type = step.from = type;
    step.width = width_of(type);
    step.reads = step.writes = {0, step.width};
    return step;
  }

  // Lanes are as wide as the wider type; `part` places the other within them. 4-bit elements go in pairs.
  static void shape_cast(Step& step, ElementType to, uint8_t part) {
    const int elements = std::min(abi::bits_of(step.from), abi::bits_of(to)) == 4 ? 2 : 1;
    const auto size_of = [=](ElementType type) { return static_cast<uint8_t>(abi::bits_of(type) * elements / 8); };
    step.type = to;
    step.width = std::max(size_of(step.from), size_of(to));
    const auto window = [&](uint8_t size) { return Window{static_cast<uint8_t>(part * size % step.width), size}; };
    step.reads = window(size_of(step.from));
    step.writes = window(size_of(to));
  }

  void choose_rounding(Step& step) const {
    const VectorModes& modes = use_control_register(call_);
    const auto saturates = [&](int unless_bit) {
      return modes.bit(VectorModes::kModesApply) ? !modes.bit(unless_bit) : options_.saturates;
    };
    step.variant = static_cast<uint8_t>(rounding_of(AscendC::RoundMode{options_.variant}));
    if (arith::is_integer(step.type)) {
      step.saturates = saturates(VectorModes::kCastsWrap) || (step.from == Int16 && step.type == Uint32);
    } else if (abi::bits_of(step.type) <= 16 && !arith::is_integer(step.from)) {
      step.saturates = saturates(VectorModes::kKeepsInfinities);
      step.keeps_nan = (step.type == Fp8E4m3 || step.type == Fp8E5m2) && modes.bit(VectorModes::kKeepsFp8Nan);
    }
  }

  void choose_function(Step& step, arith::Op function) const {
    using arith::Op;
    if (function == Op::And || function == Op::Or || function == Op::Not) {
      constexpr std::array kOfWidth{Uint8, Uint16, Uint32, Uint64};
      step.function = arith::lane_function(function, kOfWidth[std::countr_zero(step.width)]);
      return;
    }
    const auto& modes = call_.state<VectorModes>();
    if (!arith::is_integer(step.type)) {
      const RegisterWork unit = traits_of(op_).work;
      step.flushes_subnormals =
          !options_.keeps_subnormals && (unit == RegisterWork::Exponential || unit == RegisterWork::Divide);
      step.saturates = step.type == Half && modes.float_arithmetic_saturates();
    } else if (modes.bit(VectorModes::kSaturatesIntegers)) {
      if (function == Op::Add) function = Op::SaturatingAdd;
      if (function == Op::Sub) function = Op::SaturatingSub;
      if (function == Op::Mul) function = Op::SaturatingMul;
    }
    step.function = arith::lane_function(function, step.type);
  }

  // `half` is negative unless lanes are split over two registers.
  StepIndex lanewise_part(int half) {
    const auto read = [&](const RegOperand& source) {
      if (source.registers == nullptr) return kNoStep;
      return half < 0 ? recorder_.read(*source.registers) : recorder_.read_half(source, half);
    };
    StepInputs from{read(sources_[0]), read(sources_[1]), read(sources_[2]),
                    half < 0 ? recorder_.read_mask(mask_) : recorder_.read_half_mask(mask_, half),
                    options_.merges ? read(dst_) : kNoStep};
    if (op_ == RegOp::Select) from[kOld] = std::exchange(from[kSecond], kNoStep);
    Step& step = add_lanewise(op_ == RegOp::Select ? RegOp::Move : op_, from_, work(half), from);
    step.variant = options_.variant;
    step.scalar = sources_[0].bits | sources_[1].bits;
    if (op_ == RegOp::Compare) step.writes.size = 1;
    if (op_ == RegOp::Arange && half >= 0 && half != options_.variant) step.offset = kBytes / step.width;
    if (op_ == RegOp::Cast) {
      shape_cast(step, dst_.type, half < 0 ? options_.part : 0);
      choose_rounding(step);
    }
    if (const std::optional<arith::Op> function = traits_of(op_).function) choose_function(step, *function);
    return recorder_.last();
  }

  void lanewise() {
    call_.require(!shifts_by_negative(op_, sources_), "the distance is negative, which is undefined");
    if (dst_.count < 2 && sources_[0].count < 2) return recorder_.write(*dst_.registers, lanewise_part(-1));
    recorder_.write_halves(dst_, {lanewise_part(0), lanewise_part(1)});
  }

  StepIndex add_reduction(StepIndex source, StepIndex mask) {
    const bool sums = static_cast<abi::Fold>(options_.variant) == abi::Fold::Sum;
    Step& step = recorder_.add(Kind::Reduce, sums ? RegisterWork::ReduceSum : RegisterWork::ReduceExtreme,
                               inputs(source, kNoStep, mask));
    step.type = dst_.type;
    step.from = from_;
    step.width = width_of(from_);
    step.variant = options_.variant;
    step.length = op_ == RegOp::ReduceAll ? kBytes : op_ == RegOp::ReduceBlocks ? kBlockBytes : 2 * step.width;
    step.saturates = call_.state<VectorModes>().float_arithmetic_saturates();
    const bool gives_index = op_ == RegOp::ReduceAll && !sums;
    step.writes.size = width_of(dst_.type) * (gives_index ? 2 : 1);
    return recorder_.last();
  }

  void reduce() {
    if (dst_.count == 1 && sources_[0].count == 1) {
      const StepIndex source = recorder_.read(*sources_[0].registers);
      return recorder_.write(*dst_.registers, add_reduction(source, recorder_.read(*mask_)));
    }
    const auto fold = static_cast<abi::Fold>(options_.variant);
    if (op_ != RegOp::ReduceAll || dst_.count != sources_[0].count) {
      call_.unsupported(fmt::format("{} of RegTraitNumTwo, but for that of all lanes", call_.name()));
    }
    std::array<StepIndex, 2> halves{};
    for (int half = 0; half < 2; ++half) {
      const StepIndex source = recorder_.read_half(sources_[0], half);
      halves[half] = add_reduction(source, recorder_.read_half_mask(mask_, half));
    }
    const RegOp join = fold == abi::Fold::Sum ? RegOp::Add : fold == abi::Fold::Max ? RegOp::Max : RegOp::Min;
    add_lanewise(join, from_, RegisterWork::Integer, inputs(halves[0], halves[1])).function =
        arith::lane_function(*traits_of(join).function, from_);
    recorder_.write_halves(dst_, {recorder_.last(), kNoStep});
  }

  StepIndex widen(StepIndex source, int half) {
    recorder_.route(Route::spread(width_of(from_), 2, half), source, kNoStep, RegisterWork::Shuffle);
    if ((kSigned & any_of(from_)) != 0 && arith::is_integer(from_)) {
      shape_cast(add_lanewise(RegOp::Cast, from_, RegisterWork::None, inputs(recorder_.last())), dst_.type, 0);
    }
    return recorder_.last();
  }

  void resize() {
    const bool packs = op_ == RegOp::Pack;
    if (!call_.require(width_of(packs ? from_ : dst_.type) == 2 * width_of(packs ? dst_.type : from_),
                       "it cannot turn {} into {}", name_of(from_), name_of(dst_.type))) {
      return;
    }
    const StepIndex source = recorder_.read(*sources_[0].registers);
    if (dst_.count == 2) return recorder_.write_halves(dst_, {widen(source, 0), widen(source, 1)});
    if (!packs) return recorder_.write(*dst_.registers, widen(source, options_.part));
    if (sources_[0].count == 2) return recorder_.write(*dst_.registers, source);
    const bool low = options_.part == 0;
    recorder_.write(*dst_.registers, recorder_.route(Route::pick(width_of(dst_.type), 2), low ? source : kNoStep,
                                                     low ? kNoStep : source, RegisterWork::Shuffle));
  }

  StepIndex broadcast(StepIndex source, int plane, uint8_t width) {
    const Route& route = options_.part == 0 ? Route::repeat(width, kBytes / width) : Route::repeat_last(width);
    StepInputs from = inputs(recorder_.route(route, source));
    from[kMask] = recorder_.read_mask(mask_);
    if (options_.merges) from[kOld] = recorder_.read(dst_.registers[plane]);
    add_lanewise(RegOp::Move, dst_.count == 2 ? Uint32 : from_, RegisterWork::Logic, from);
    return recorder_.last();
  }

  StepIndex shuffle(int plane) {
    const auto read = [&](const RegOperand& source) {
      return source.registers == nullptr ? kNoStep : recorder_.read(source.registers[plane]);
    };
    const StepIndex first = read(sources_[0]);
    const StepIndex second = read(sources_[1]);
    const auto width = static_cast<uint8_t>(width_of(op_ == RegOp::BitsToMask ? from_ : dst_.type) / dst_.count);
    const auto add = [&](Kind kind, RegisterWork work) -> Step& {
      Step& step = recorder_.add(kind, work, inputs(first, second, recorder_.read_mask(mask_)));
      step.width = width;
      step.variant = options_.variant;
      return step;
    };
    switch (op_) {
      case RegOp::Broadcast: return broadcast(first, plane, width);
      case RegOp::Interleave:
        return recorder_.route(Route::interleave(width, options_.part), first, second, RegisterWork::Shuffle);
      case RegOp::Deinterleave:
        return recorder_.route(Route::pick(width, 2, options_.part), first, second, RegisterWork::Shuffle);
      case RegOp::Permute: add(Kind::Permute, RegisterWork::Shuffle); break;
      case RegOp::CountActive: add(Kind::CountActive, RegisterWork::Squeeze); break;
      case RegOp::Squeeze:
        add(Kind::Squeeze, RegisterWork::Squeeze);
        if (options_.variant != 0) recorder_.unstored_squeeze() = recorder_.last();
        break;
      default: {
        Step& bits = add(Kind::BitsToMask, RegisterWork::Shuffle);
        bits.offset = options_.part * kBlockBytes / width;
        bits.stride = 1;
      }
    }
    return recorder_.last();
  }

  const ApiCall& call_;
  Recorder& recorder_;
  RegOp op_;
  const abi::RegOptions& options_;
  const RegOperand& dst_;
  const abi::Register* mask_;
  std::span<const RegOperand, 3> sources_;
  ElementType from_;
};

}  // namespace
}  // namespace ascsim::reg

namespace ascsim {

void abi::compute_register(const RegComputation& computation) {
  const ApiCall call(computation.api);
  reg::Recorder recorder(call);
  const reg::Request request = reg::request_of(call, computation);
  if (request.call != 0 && reg::keep_lanewise(recorder, request, computation)) return;
  reg::Translator(recorder, computation).translate(request);
}

void abi::make_mask(const char* api, Register& mask, uint32_t lane_bytes, uint32_t lanes, uint32_t period) {
  using reg::ByteSet;
  const ApiCall call(api);
  reg::Recorder recorder(call);
  const auto width = static_cast<int>(lane_bytes);
  ByteSet bits = period == 1 ? ByteSet::in_each_lane(width) : ByteSet();
  for (int byte = 0; period > 1 && byte < reg::kBytes; byte += width * static_cast<int>(period)) bits.add(byte);
  recorder.add(reg::Kind::Pattern, RegisterWork::Mask).active =
      bits & ByteSet::range(0, width * static_cast<int>(lanes));
  recorder.write(mask, recorder.last());
}

void abi::move_vector_mask(Register& mask, uint32_t lane_bytes) {
  const ApiCall call("MoveMask");
  reg::Recorder recorder(call);
  reg::ByteSet& bits = recorder.add(reg::Kind::Pattern, RegisterWork::Mask).active;
  for (int byte = 0; byte < reg::kBytes; ++byte) {
    if (vector_mask_has(call, byte / static_cast<int>(lane_bytes))) bits.add(byte);
  }
  recorder.write(mask, recorder.last());
}

}  // namespace ascsim
