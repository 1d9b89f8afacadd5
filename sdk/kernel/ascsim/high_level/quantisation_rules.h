// The types and configs with which the vendor's headers let a quantisation compile.
#pragma once

#include "ascsim/ascendc/lane_operands.h"
#include "ascsim/type_sets.h"

namespace ascsim::types {

inline constexpr Types kQuantised = (kFloats8 - Types{ElementType::Fp8E8m0}) | Types{ElementType::Int8};

// Of a tensor, or of a scalar.
template <class Value, class = void>
struct ElementOf {
  using type = Value;
};
template <class Value>
struct ElementOf<Value, std::void_t<typename Value::PrimType>> {
  using type = typename Value::PrimType;
};

// A scale has the type of the numbers that it scales, or is a float.
template <class Number, class Scale>
inline constexpr bool kScales = is_in<Number>(kAllFloats) &&
                                (std::is_same_v<Number, Scale> || is_in<Scale>(kOnlyFloat));

// For a dequantisation by one value, or by one for each channel.
template <class D, class Scale>
inline constexpr bool kDequantises = is_in<D>(kOnlyFloat | kBfloat16) && is_in<Scale>(kOnlyFloat | kBfloat16);
template <class D, class Scale>
inline constexpr bool kDequantisesChannels = kDequantises<D, Scale> ||
                                             (is_in<D>(kOnlyHalf) && std::is_same_v<Scale, uint64_t>);

enum class ScalePolicy : int32_t { PER_TENSOR, PER_CHANNEL, PER_TOKEN, PER_GROUP };

template <ScalePolicy policy, int kDim, class Scale>
constexpr void check_policy() {
  ASCSIM_RULE(operands::kIsTensor<Scale> == (policy != ScalePolicy::PER_TENSOR),
              "the scale is a scalar for PER_TENSOR, and a tensor for every other policy")
  ASCSIM_RULE(policy != ScalePolicy::PER_GROUP || kDim == 0 || kDim == 1, "kDim is 0 or 1")
}

template <ScalePolicy policy, bool kHasOffset, class D, class S, class Scale, class Offset>
constexpr void check_quantise() {
  using Factor = typename ElementOf<Scale>::type;
  ASCSIM_RULE(is_in<D>(policy == ScalePolicy::PER_GROUP ? kQuantised | kFloats4 : kQuantised),
              "Quantize has no such type of dst under this policy")
  ASCSIM_RULE((kScales<S, Factor>), "src is half, bfloat16_t or float, and the scale has its type or is a float")
  ASCSIM_RULE((policy == ScalePolicy::PER_TENSOR ? std::is_same_v<Scale, Offset>
                                                 : std::is_same_v<Factor, typename ElementOf<Offset>::type>),
              "scale and offset have one type")
}

template <ScalePolicy policy, bool kHasOffset, class D, class S, class Scale, class Offset>
constexpr void check_dequantise() {
  using Factor = typename ElementOf<Scale>::type;
  constexpr bool kByRows = policy >= ScalePolicy::PER_TOKEN;
  constexpr bool kByChannels = policy == ScalePolicy::PER_CHANNEL;
  ASCSIM_RULE(!kHasOffset, "Dequantize takes no offset")
  ASCSIM_RULE((std::is_same_v<S, int32_t> || (kByRows && is_in<S>(kOnlyFloat))),
              "src is int32_t, or float for PER_TOKEN and PER_GROUP")
  ASCSIM_RULE((kByRows       ? kScales<D, Factor>
               : kByChannels ? kDequantisesChannels<D, Factor>
                             : kDequantises<D, Factor>),
              "Dequantize has no such pair of dst and scale under this policy")
}

template <ScalePolicy policy, bool kHasOffset, class D, class S, class Scale, class Offset>
constexpr void check_antiquantise() {
  using Factor = typename ElementOf<Scale>::type;
  constexpr bool kOfNibbles = policy == ScalePolicy::PER_GROUP && is_in<S>(kFloats4);
  constexpr bool kToHalves = is_in<D>(kOnlyHalf | kBfloat16);
  ASCSIM_RULE(kOfNibbles || is_in<S>(kQuantised), "AntiQuantize has no such type of src under this policy")
  ASCSIM_RULE((std::is_same_v<Scale, Offset>), "scale and offset have one type")
  ASCSIM_RULE(!kOfNibbles || !kHasOffset, "a src of 4 bits takes no offset")
  ASCSIM_RULE((kOfNibbles                         ? kToHalves && is_in<Factor>({ElementType::Fp8E8m0})
               : policy >= ScalePolicy::PER_TOKEN ? kScales<D, Factor>
                                                  : kToHalves && std::is_same_v<D, Factor>),
              "AntiQuantize has no such pair of dst and scale under this policy")
}

template <ScalePolicy policy, class D, class S, class Scale>
constexpr void check_counted_dequantise() {
  ASCSIM_RULE(policy >= ScalePolicy::PER_TOKEN, "this form takes PER_TOKEN or PER_GROUP")
  ASCSIM_RULE(is_in<S>({ElementType::Int32, ElementType::Float}), "src is int32_t or float")
  ASCSIM_RULE(is_in<D>(kAllFloats) && is_in<Scale>(kAllFloats), "dst and scale are half, bfloat16_t or float")
}

template <ScalePolicy policy, class D, class S, class Scale>
constexpr void check_counted_antiquantise() {
  ASCSIM_RULE(policy >= ScalePolicy::PER_TOKEN, "this form takes PER_TOKEN or PER_GROUP")
  ASCSIM_RULE(is_in<S>(policy == ScalePolicy::PER_GROUP ? kQuantised | kFloats4 : kQuantised),
              "AscendAntiQuant has no such type of src under this policy")
  ASCSIM_RULE(is_in<D>(kAllFloats) && is_in<Scale>(kAllFloats | Types{ElementType::Fp8E8m0}),
              "dst and scale are half, bfloat16_t or float, and the scale may be fp8_e8m0_t")
}

}  // namespace ascsim::types
