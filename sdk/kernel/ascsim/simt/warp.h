// What the threads of a warp do together, in both spellings. Each is an exchange among the lanes that reach the call.
#pragma once

#include "ascsim/abi/simt.h"
#include "ascsim/ascendc/number_types.h"
#include "ascsim/type_sets.h"

namespace ascsim::warp {

template <class T>
ASCSIM_INLINE T lane_value(const abi::WarpExchange& exchange, uint32_t lane) {
  T value;
  __builtin_memcpy(static_cast<void*>(&value), &exchange.values[lane], sizeof value);
  return value;
}

struct Vote {
  uint32_t active;
  uint32_t ayes;
};

ASCSIM_INLINE Vote vote(const char* api, int32_t predicate) {
  const abi::WarpExchange& exchange = abi::exchange_in_warp(api, predicate != 0 ? 1 : 0);
  Vote result{exchange.active, 0};
  for (uint32_t lane = 0; lane < abi::kWarpSize; ++lane)
    result.ayes |= static_cast<uint32_t>(exchange.values[lane]) << lane;
  return result;
}

// Lanes form groups of `width`. One whose source lies outside its group, or takes no part, keeps its own value.
template <class T, class Source>
ASCSIM_INLINE T shuffle(const char* api, T value, int32_t width, Source source_in_group) {
  if (width < 1 || width > 32 || (width & (width - 1)) != 0) abi::reject_warp_width(api, width);
  const abi::WarpExchange& exchange = abi::exchange_in_warp(api, abi::bits_from(value));
  const int64_t in_group = abi::running_thread.lane % width;
  const int64_t source = source_in_group(in_group);
  const int64_t lane = abi::running_thread.lane - in_group + source;
  return source >= 0 && source < width && (exchange.active >> lane & 1) != 0 ? lane_value<T>(exchange, lane) : value;
}

// In a tree over the lanes, so that every lane gets the same bits.
template <class T, class Fold>
ASCSIM_INLINE T reduce(const char* api, T value, Fold fold) {
  const abi::WarpExchange& exchange = abi::exchange_in_warp(api, abi::bits_from(value));
  T partial[abi::kWarpSize];
  uint32_t present = exchange.active;
  for (uint32_t lane = 0; lane < abi::kWarpSize; ++lane) partial[lane] = lane_value<T>(exchange, lane);
  for (uint32_t half = abi::kWarpSize / 2; half > 0; half /= 2) {
    for (uint32_t lane = 0; lane < half; ++lane) {
      if ((present >> (lane + half) & 1) == 0) continue;
      partial[lane] =
          (present >> lane & 1) != 0 ? static_cast<T>(fold(partial[lane], partial[lane + half])) : partial[lane + half];
      present |= 1U << lane;
    }
  }
  return partial[0];
}

}  // namespace ascsim::warp

// Stamps one definition in both spellings. Those of C are overloads on the device, so they convert what they are given.
#define ASCSIM_WARP_API(Define, c_name, Name, ...) \
  Define(c_name, false, __VA_ARGS__) namespace AscendC::Simt { Define(Name, true, __VA_ARGS__) }

#define ASCSIM_WARP_VOTE(name, is_strict, Result, result)                 \
  ASCSIM_API Result name(int32_t predicate) {                             \
    const ascsim::warp::Vote vote = ascsim::warp::vote(#name, predicate); \
    return static_cast<Result>(result);                                   \
  }
#define ASCSIM_WARP_SHUFFLE(name, is_strict, Argument, source)                                                     \
  template <class T>                                                                                               \
  ASCSIM_API T name(T value, Argument argument, int32_t width = 32) {                                              \
    ASCSIM_RULE(!(is_strict) || !is_in<T>(kInts8 | kInts16 | kBfloat16 | kBool), #name " does not take this type") \
    return ascsim::warp::shuffle(#name, value, width, [=]([[maybe_unused]] int64_t lane) { return source; });      \
  }
#define ASCSIM_WARP_REDUCE(name, is_strict, result)                                            \
  template <class T>                                                                           \
  ASCSIM_API T name(T value) {                                                                 \
    ASCSIM_RULE(!(is_strict) || is_in<T>(kFloats | kInts32), #name " does not take this type") \
    return ascsim::warp::reduce(                                                               \
        #name, value, [](T a, T b) __attribute__((always_inline)) { return result; });         \
  }

ASCSIM_WARP_API(ASCSIM_WARP_VOTE, asc_all, WarpAllSync, int32_t, vote.ayes == vote.active)
ASCSIM_WARP_API(ASCSIM_WARP_VOTE, asc_any, WarpAnySync, int32_t, vote.ayes != 0)
ASCSIM_WARP_API(ASCSIM_WARP_VOTE, asc_ballot, WarpBallotSync, uint32_t, vote.ayes)
ASCSIM_WARP_API(ASCSIM_WARP_SHUFFLE, asc_shfl, WarpShflSync, int32_t, int64_t{argument & (width - 1)})
ASCSIM_WARP_SHUFFLE(__shfl, false, int32_t, int64_t{argument & (width - 1)})
ASCSIM_WARP_API(ASCSIM_WARP_SHUFFLE, asc_shfl_up, WarpShflUpSync, uint32_t, lane - argument)
ASCSIM_WARP_API(ASCSIM_WARP_SHUFFLE, asc_shfl_down, WarpShflDownSync, uint32_t, lane + argument)
ASCSIM_WARP_API(ASCSIM_WARP_SHUFFLE, asc_shfl_xor, WarpShflXorSync, int32_t, lane ^ argument)
ASCSIM_WARP_API(ASCSIM_WARP_REDUCE, asc_reduce_add, WarpReduceAddSync, a + b)
ASCSIM_WARP_API(ASCSIM_WARP_REDUCE, asc_reduce_max, WarpReduceMaxSync, a < b ? b : a)
ASCSIM_WARP_API(ASCSIM_WARP_REDUCE, asc_reduce_min, WarpReduceMinSync, b < a ? b : a)

ASCSIM_API uint32_t asc_activemask() { return ascsim::warp::vote("asc_activemask", 0).active; }

ASCSIM_API int32_t laneid() { return static_cast<int32_t>(ascsim::abi::running_thread.lane); }
inline int32_t lanemask_eq() { return static_cast<int32_t>(1U << laneid()); }
inline int32_t lanemask_lt() { return static_cast<int32_t>((1U << laneid()) - 1); }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }

namespace AscendC::Simt {

ASCSIM_WARP_VOTE(Uni, true, int32_t, vote.ayes == 0 || vote.ayes == vote.active)
ASCSIM_API uint32_t WarpActiveMask() { return asc_activemask(); }

}  // namespace AscendC::Simt
