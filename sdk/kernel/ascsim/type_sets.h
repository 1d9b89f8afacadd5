// Sets of element types, and the check that refuses at compile time what the vendor's headers refuse there.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "ascsim/abi/types.h"
#include "ascsim/features.h"

namespace ascsim::types {

using abi::ElementType;

class Types {
 public:
  constexpr Types() = default;
  constexpr Types(std::initializer_list<ElementType> types) {
    for (const ElementType type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  static constexpr Types all() { return of_bits(UINT32_MAX); }

  constexpr bool has(ElementType type) const { return (bits_ >> static_cast<unsigned>(type) & 1U) != 0; }
  constexpr bool empty() const { return bits_ == 0; }
  friend constexpr Types operator|(Types left, Types right) { return of_bits(left.bits_ | right.bits_); }
  friend constexpr Types operator-(Types left, Types right) { return of_bits(left.bits_ & ~right.bits_); }

 private:
  static constexpr Types of_bits(uint32_t bits) {
    Types types;
    types.bits_ = bits;
    return types;
  }

  uint32_t bits_ = 0;
};

inline constexpr Types kAnyType = Types::all();
inline constexpr Types kBool{ElementType::Bool};
inline constexpr Types kOnlyHalf{ElementType::Half};
inline constexpr Types kOnlyFloat{ElementType::Float};
inline constexpr Types kBfloat16{ElementType::Bfloat16};
inline constexpr Types kFloats = kOnlyHalf | kOnlyFloat;
inline constexpr Types kAllFloats = kFloats | kBfloat16;
inline constexpr Types kInts8{ElementType::Int8, ElementType::Uint8};
inline constexpr Types kInts16{ElementType::Int16, ElementType::Uint16};
inline constexpr Types kInts32{ElementType::Int32, ElementType::Uint32};
inline constexpr Types kInts64{ElementType::Int64, ElementType::Uint64};
inline constexpr Types kInts = kInts8 | kInts16 | kInts32 | kInts64;
inline constexpr Types kUnsigned{ElementType::Uint8, ElementType::Uint16, ElementType::Uint32, ElementType::Uint64};
inline constexpr Types kSignedInts = kInts - kUnsigned;
inline constexpr Types kSigned16And32 = kFloats | Types{ElementType::Int16, ElementType::Int32};
inline constexpr Types kNumbers16And32 = kAllFloats | kInts16 | kInts32;
inline constexpr Types kNumbers = kAllFloats | kInts;
inline constexpr Types kFloats4{ElementType::Fp4E2m1, ElementType::Fp4E1m2};
inline constexpr Types kFloats8{ElementType::Fp8E4m3, ElementType::Fp8E5m2, ElementType::Fp8E8m0,
                                ElementType::Hifloat8};

// What a call takes without the extended vector API, and with it.
struct Accepted {
  Types basic;
  Types extended;
};

// Code that is built for no one chip, such as the simulator's own tests, is checked only when it runs.
inline constexpr bool kKnowsChip = ASCSIM_ARCH != 0;
inline constexpr bool kIsExtended = kKnowsChip && ASCSIM_HAS_EXTENDED_VECTOR_API(ASCSIM_ARCH);

template <class T, class = void>
inline constexpr bool kIsElement = false;
template <class T>
inline constexpr bool kIsElement<T, decltype(void(abi::ElementTypeOf<T>::value))> = true;

// Which calls take complex numbers is the simulator's to say.
template <class T, class = void>
inline constexpr bool kIsExempt = !kKnowsChip;
template <class T>
inline constexpr bool kIsExempt<T, typename T::IsComplex> = true;

template <class T>
constexpr bool is_in(Types types) {
  if constexpr (kIsElement<T>) return types.has(abi::kElementType<T>);
  return false;
}

template <class T>
constexpr bool takes(Accepted accepted) {
  return kIsExempt<T> || is_in<T>(kIsExtended ? accepted.extended : accepted.basic);
}

// For a rule that only the headers of the extended API hold.
constexpr Accepted if_extended(Types types) { return {kAnyType, types}; }
constexpr Accepted on_both(Types types) { return {types, types}; }

}  // namespace ascsim::types

// These open a function's body, so that the names above need no prefix in their conditions.
#define ASCSIM_RULE(condition, message)                 \
  {                                                     \
    using namespace ::ascsim::types;                    \
    static_assert(!kKnowsChip || (condition), message); \
  }
#define ASCSIM_RULE_IF_EXTENDED(condition, message) ASCSIM_RULE(!kIsExtended || (condition), message)
#define ASCSIM_TAKES(name, T, accepted) \
  ASCSIM_RULE(takes<T>(accepted), name " does not take this element type on this chip, or not in this form")
