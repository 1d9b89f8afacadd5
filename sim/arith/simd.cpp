// The vector backend. Highway compiles this file once for each target, and picks one when the program runs.
#include "sim/arith/simd.h"

#include <cstring>
#include <type_traits>

#include "sim/arith/lane_traits.h"

// Only targets with true fused multiply-add and half conversions can match the portable backend.
// Those of SVE have no fixed length.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/arith/simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::arith::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kReals;
inline constexpr hn::ScalableTag<int32_t> kWords;
using Real = hn::Vec<decltype(kReals)>;
using Word = hn::Vec<decltype(kWords)>;
using RealMask = hn::Mask<decltype(kReals)>;
// As many lanes of T as a Real has.
template <class T>
inline constexpr hn::Rebind<T, hn::ScalableTag<float>> kNarrow;

HWY_INLINE Real real(float value) { return hn::Set(kReals, value); }
HWY_INLINE Word word(int32_t value) { return hn::Set(kWords, value); }
HWY_INLINE Word bits_of(Real x) { return hn::BitCast(kWords, x); }
HWY_INLINE Real from_bits(Word bits) { return hn::BitCast(kReals, bits); }
HWY_INLINE Real to_real(Word value) { return hn::ConvertTo(kReals, value); }
HWY_INLINE Real pick(RealMask first, Real a, Real b) { return hn::IfThenElse(first, a, b); }
HWY_INLINE RealMask is_nan(Real x) { return hn::IsNaN(x); }
HWY_INLINE Real root(Real x) { return hn::Sqrt(x); }
HWY_INLINE Real fused(Real a, Real b, Real c) { return hn::MulAdd(a, b, c); }
template <int kBits>
HWY_INLINE Word shifted_left(Word value) {
  return hn::ShiftLeft<kBits>(value);
}
template <int kBits>
HWY_INLINE Word shifted_right(Word value) {
  return hn::ShiftRight<kBits>(value);
}

// A format says how a vector of lanes is loaded and stored.
template <class T>
struct Plain {
  using Stored = T;
  static constexpr hn::ScalableTag<T> kTag{};
  static constexpr size_t kLanes = hn::MaxLanes(kTag);
  static HWY_INLINE auto load(const T* from) { return hn::LoadU(kTag, from); }
  static HWY_INLINE void store(hn::Vec<decltype(kTag)> value, T* to) { hn::StoreU(value, kTag, to); }
};

struct AsReals {
  static constexpr size_t kLanes = hn::MaxLanes(kReals);
};

struct Float : FloatLimits, AsReals {
  static HWY_INLINE Real load(const float* from) { return hn::LoadU(kReals, from); }
  static HWY_INLINE void store(Real value, float* to) { hn::StoreU(value, kReals, to); }
};

struct Half : HalfLimits, AsReals {
  using Bits = hwy::float16_t;
  static HWY_INLINE Real load(const uint16_t* from) {
    return hn::PromoteTo(kReals, hn::LoadU(kNarrow<Bits>, reinterpret_cast<const Bits*>(from)));
  }
  static HWY_INLINE void store(Real value, uint16_t* to) {
    hn::StoreU(hn::DemoteTo(kNarrow<Bits>, value), kNarrow<Bits>, reinterpret_cast<Bits*>(to));
  }
};

struct Bfloat16 : Bfloat16Limits, AsReals {
  static HWY_INLINE Real load(const uint16_t* from) {
    return from_bits(shifted_left<16>(hn::PromoteTo(kWords, hn::LoadU(kNarrow<uint16_t>, from))));
  }
  // Highway's own conversion truncates.
  static HWY_INLINE void store(Real value, uint16_t* to) {
    const Word bits = bits_of(value);
    const Real rounded = from_bits(bits + word(0x7FFF) + (shifted_right<16>(bits) & word(1)));
    const Word top = shifted_right<16>(bits_of(pick(is_nan(value), value, rounded)));
    hn::StoreU(hn::DemoteTo(kNarrow<int16_t>, top), kNarrow<int16_t>, reinterpret_cast<int16_t*>(to));
  }
};

// Integers on their way to or from floats. Storing saturates.
template <class T>
struct Whole : AsReals {
  using Stored = T;
  static HWY_INLINE Real load(const T* from) {
    if constexpr (sizeof(T) == 4) {
      return to_real(hn::LoadU(kWords, from));
    } else {
      return to_real(hn::PromoteTo(kWords, hn::LoadU(kNarrow<T>, from)));
    }
  }
  static HWY_INLINE void store(Real value, T* to) {
    const Real number = pick(is_nan(value), real(0), value);
    if constexpr (sizeof(T) == 4) {
      hn::StoreU(hn::ConvertTo(kWords, number), kWords, to);
    } else {
      const Real bounded = hn::Clamp(number, real(std::numeric_limits<T>::min()), real(std::numeric_limits<T>::max()));
      hn::StoreU(hn::DemoteTo(kNarrow<T>, hn::ConvertTo(kWords, bounded)), kNarrow<T>, to);
    }
  }
};

template <class From, class To, auto formula, int kArity>
void map_lanes(void* dst, const Sources& sources, size_t count) {
  using In = typename From::Stored;
  using Out = typename To::Stored;
  constexpr size_t kLanes = From::kLanes;
  const Source& second = sources[kArity > 1 ? 1 : 0];
  const Source& third = sources[kArity > 2 ? 2 : 0];
  const auto* a = static_cast<const In*>(sources[0].data);
  const auto* b = static_cast<const In*>(second.data);
  const auto* c = static_cast<const In*>(third.data);
  const size_t a_step = sources[0].step * kLanes;
  const size_t b_step = second.step * kLanes;
  const size_t c_step = third.step * kLanes;
  auto* out = static_cast<Out*>(dst);
  for (; count >= kLanes; count -= kLanes, out += kLanes, a += a_step, b += b_step, c += c_step) {
    To::store(formula(From::load(a), From::load(b), From::load(c)), out);
  }
  if (count == 0) return;
  // The last lanes go through whole vectors on the stack.
  In in[kArity][kLanes] = {};
  Out result[kLanes];
  const In* rest[] = {a, b, c};
  Sources padded;
  for (int n = 0; n < kArity; ++n) padded[n].data = std::memcpy(in[n], rest[n], count * sizeof(In));
  map_lanes<From, To, formula, kArity>(result, padded, kLanes);
  std::memcpy(out, result, count * sizeof(Out));
}

#include "sim/arith/float_formulas-inl.h"

template <Op op, class V>
HWY_INLINE V integer_lane(V a, [[maybe_unused]] V b, V /*unused*/) {
  if constexpr (op == Op::Copy) return a;
  if constexpr (op == Op::Add) return a + b;
  if constexpr (op == Op::Sub) return a - b;
  if constexpr (op == Op::Mul) return a * b;
  if constexpr (op == Op::Max) return hn::Max(a, b);
  if constexpr (op == Op::Min) return hn::Min(a, b);
  if constexpr (op == Op::And) return a & b;
  if constexpr (op == Op::Or) return a | b;
  if constexpr (op == Op::Not) return hn::Not(a);
}

template <class T, Op... ops>
LaneFunction find_integer_function(Op op) {
  using V = hn::Vec<hn::ScalableTag<T>>;
  LaneFunction found = nullptr;
  ((op == ops ? found = map_lanes<Plain<T>, Plain<T>, integer_lane<ops, V>, arity_of(ops)> : found), ...);
  return found;
}

LaneFunction find_lane_function(Op op, ElementType type) {
  using enum Op;
  switch (type) {
    case ElementType::Float: return float_function<Float>(op);
    case ElementType::Half: return float_function<Half>(op);
    case ElementType::Bfloat16: return float_function<Bfloat16>(op);
    case ElementType::Int16: return find_integer_function<int16_t, Add, Sub, Mul, Max, Min>(op);
    case ElementType::Int32: return find_integer_function<int32_t, Add, Sub, Mul, Max, Min>(op);
    case ElementType::Uint8: return find_integer_function<uint8_t, Copy>(op);
    case ElementType::Uint16: return find_integer_function<uint16_t, Copy, And, Or, Not>(op);
    case ElementType::Uint32: return find_integer_function<uint32_t, Copy, And, Or, Not>(op);
    default: return nullptr;
  }
}

using abi::Rounding;

template <Rounding rounding>
HWY_INLINE Real whole_number(Real a, Real /*unused*/, Real /*unused*/) {
  if constexpr (rounding == Rounding::NearestEven) return hn::Round(a);
  if constexpr (rounding == Rounding::Down) return hn::Floor(a);
  if constexpr (rounding == Rounding::Up) return hn::Ceil(a);
  if constexpr (rounding == Rounding::TowardZero) return hn::Trunc(a);
  // The largest float below one half: with 0.5 itself, that very number would round up.
  if constexpr (rounding == Rounding::NearestAway) return hn::Trunc(a + hn::CopySign(real(0x1.FFFFFEp-2F), a));
}

HWY_INLINE Real same_number(Real a, Real /*unused*/, Real /*unused*/) { return with_one_nan(a); }

template <class From, class To>
LaneFunction find_rounding(const Conversion& conversion) {
  if (!conversion.saturates) return nullptr;
  switch (conversion.rounding) {
    case Rounding::NearestEven: return map_lanes<From, To, whole_number<Rounding::NearestEven>, 1>;
    case Rounding::Down: return map_lanes<From, To, whole_number<Rounding::Down>, 1>;
    case Rounding::Up: return map_lanes<From, To, whole_number<Rounding::Up>, 1>;
    case Rounding::TowardZero: return map_lanes<From, To, whole_number<Rounding::TowardZero>, 1>;
    case Rounding::NearestAway: return map_lanes<From, To, whole_number<Rounding::NearestAway>, 1>;
    default: return nullptr;
  }
}

template <class From, class To>
LaneFunction find_nearest(const Conversion& conversion) {
  const bool plain = conversion.rounding == Rounding::NearestEven && !conversion.saturates;
  return plain ? map_lanes<From, To, same_number, 1> : nullptr;
}

constexpr int pair(ElementType from, ElementType to) { return static_cast<int>(from) << 8 | static_cast<int>(to); }

LaneFunction find_conversion(const Conversion& conversion) {
  using E = ElementType;
  switch (pair(conversion.from, conversion.to)) {
    case pair(E::Half, E::Float): return find_nearest<Half, Float>(conversion);
    case pair(E::Bfloat16, E::Float): return find_nearest<Bfloat16, Float>(conversion);
    case pair(E::Float, E::Half): return find_nearest<Float, Half>(conversion);
    case pair(E::Float, E::Bfloat16): return find_nearest<Float, Bfloat16>(conversion);
    case pair(E::Int8, E::Half): return find_nearest<Whole<int8_t>, Half>(conversion);
    case pair(E::Uint8, E::Half): return find_nearest<Whole<uint8_t>, Half>(conversion);
    case pair(E::Int16, E::Half): return find_nearest<Whole<int16_t>, Half>(conversion);
    case pair(E::Int32, E::Float): return find_nearest<Whole<int32_t>, Float>(conversion);
    case pair(E::Half, E::Int8): return find_rounding<Half, Whole<int8_t>>(conversion);
    case pair(E::Float, E::Int16): return find_rounding<Float, Whole<int16_t>>(conversion);
    case pair(E::Float, E::Int32): return find_rounding<Float, Whole<int32_t>>(conversion);
    default: return nullptr;
  }
}

#else

LaneFunction find_lane_function(Op /*op*/, ElementType /*type*/) { return nullptr; }
LaneFunction find_conversion(const Conversion& /*conversion*/) { return nullptr; }

#endif

}  // namespace ascsim::arith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::arith {

HWY_EXPORT(find_lane_function);
HWY_EXPORT(find_conversion);

LaneFunction simd_lane_function(Op op, ElementType type) { return HWY_DYNAMIC_DISPATCH(find_lane_function)(op, type); }
LaneFunction simd_conversion(const Conversion& conversion) { return HWY_DYNAMIC_DISPATCH(find_conversion)(conversion); }

}  // namespace ascsim::arith
#endif
