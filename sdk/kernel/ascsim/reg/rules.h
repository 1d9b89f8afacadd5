// What the register calls refuse at compile time, as the vendor's headers do.
#pragma once

#include <type_traits>

#include "ascsim/reg/types.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

inline constexpr Types kMultiplied = kNumbers - kInts8;
inline constexpr Types kWideNumbers = kMultiplied - kBfloat16;
inline constexpr Types kSignedNumbers = kFloats | kSignedInts;
inline constexpr Types kBits = kInts | kBool;

// Masks have calls of their own under the same names.
template <class Holder>
constexpr bool holds(Types types) {
  return std::is_same_v<Holder, AscendC::Reg::MaskReg> || takes<typename Holder::ActualT>(on_both(types));
}

constexpr bool merges(AscendC::Reg::MaskMergeMode mode) { return mode == AscendC::Reg::MaskMergeMode::MERGING; }
template <class Mode>
constexpr bool merges(const Mode* mode) {
  return merges(mode->mrgMode);
}

template <class Mode>
constexpr bool is_only_for_floats(Mode /*mode*/) {
  return false;
}
template <class Algo>
constexpr bool is_only_for_floats(const AscendC::Reg::ModeWithPrecision<Algo>* mode) {
  return mode->precisionMode || mode->algo == Algo::PRECISION_0ULP_FTZ_FALSE;
}

constexpr bool can_merge(abi::RegOp op) {
  return op == abi::RegOp::Add || op == abi::RegOp::Max || op == abi::RegOp::Min;
}

template <class Holder>
inline constexpr ElementType kLaneOf = abi::kElementType<typename Holder::ActualT>;
template <class Holder>
inline constexpr uint32_t kLaneSize = sizeof(typename Holder::ActualT);

// Lanes of 8 bits go through those of 16.
template <class Element, class Indices>
constexpr bool indexes() {
  if (sizeof(Element) == 8 && kLaneOf<Indices> == ElementType::Uint64) return true;
  return kLaneOf<Indices> == (sizeof(Element) <= 2 ? ElementType::Uint16 : ElementType::Uint32);
}

// Pack gives unsigned lanes, and UnPack keeps the sign.
template <class To, class From>
constexpr bool resizes(abi::RegOp op) {
  if (op == abi::RegOp::Pack) return holds<To>(kUnsigned) && holds<From>(kInts) && kLaneSize<From> == 2 * kLaneSize<To>;
  return holds<To>(kInts) && holds<From>(holds<To>(kUnsigned) ? kUnsigned : kSignedInts) &&
         kLaneSize<To> == 2 * kLaneSize<From>;
}

// A sum of 16-bit integers has 32 bits.
template <class To, class From>
constexpr bool reduces(abi::RegOp op, bool sums) {
  if (op == abi::RegOp::ReducePairs) return holds<From>(kFloats);
  if (!holds<From>(op == abi::RegOp::ReduceAll ? kWideNumbers : kWideNumbers - kInts64)) return false;
  if (!sums || op != abi::RegOp::ReduceAll) return true;
  return holds<From>(kInts16) ? holds<To>(kInts32) : kLaneOf<To> == kLaneOf<From>;
}

// A cast between a lane and one of half its width chooses one of two halves.
template <class To, class From>
constexpr bool casts_halves() {
  const uint32_t to = abi::bits_of(kLaneOf<To>);
  const uint32_t from = abi::bits_of(kLaneOf<From>);
  return To::REG_NUM == 1 && From::REG_NUM == 1 && to >= 8 && from >= 8 && (to == 2 * from || from == 2 * to);
}

// Scalar accesses are in order among themselves, and loads need no order.
constexpr bool can_order(AscendC::Reg::MemType earlier, AscendC::Reg::MemType later) {
  using Type = AscendC::Reg::MemType;
  const auto is_scalar = [](Type type) {
    return type == Type::SCALAR_STORE || type == Type::SCALAR_LOAD || type == Type::SCALAR_ALL;
  };
  const auto loads = [](Type type) { return type == Type::VEC_LOAD || type == Type::SCALAR_LOAD; };
  return (earlier >= Type::VEC_ALL) == (later >= Type::VEC_ALL) && !(is_scalar(earlier) && is_scalar(later)) &&
         !(loads(earlier) && loads(later));
}

}  // namespace ascsim::types

// For a call whose first named type is T.
#define ASCSIM_REG_RULE(condition, message) \
  ASCSIM_RULE((std::is_same_v<T, ::ascsim::registers::BuiltIn>) || (condition), message)
#define ASCSIM_REG_TAKES(name, Holder, types) \
  ASCSIM_REG_RULE(holds<Holder>(types), name " does not take a register of this element type")
#define ASCSIM_REG_ZEROES(name, mode) ASCSIM_REG_RULE(!merges(mode), name " has no MERGING mode")
#define ASCSIM_REG_PRECISION(name, Holder, mode)                          \
  ASCSIM_REG_RULE(!is_only_for_floats(mode) || holds<Holder>(kOnlyFloat), \
                  "this precision of " name " is only for float")
#define ASCSIM_REG_POINTS(T, Holder)                         \
  ASCSIM_RULE(is_in<std::remove_cv_t<T>>({kLaneOf<Holder>}), \
              "the pointer and the register must have the same element type")
