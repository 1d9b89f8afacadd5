// The 950's counter-based random numbers.
#pragma once

#include "ascsim/abi/high_level_data.h"
#include "ascsim/high_level/arguments.h"
#include "ascsim/type_sets.h"

namespace AscendC {

inline constexpr uint16_t PHILOX_KEY_SIZE = 2;
inline constexpr uint16_t PHILOX_COUNTER_SIZE = 4;
using PhiloxKey = uint32_t[PHILOX_KEY_SIZE];
using PhiloxCounter = uint32_t[PHILOX_COUNTER_SIZE];

struct PhiloxRandomParams {
  uint32_t stride;
  uint32_t row;
  uint32_t column;
};

template <uint16_t Rounds = 7, class T>
ASCSIM_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                             const PhiloxRandomParams& shape) {
  ASCSIM_RULE(Rounds == 7 || Rounds == 10, "Rounds is 7 or 10")
  ASCSIM_TAKES("PhiloxRandom", T, if_extended(kInts32 | kOnlyFloat))
  ascsim::abi::philox(ascsim::high_level::arg(dst), key, counter, Rounds, {shape.row, shape.column, shape.stride});
}

template <uint16_t Rounds = 7, class T>
ASCSIM_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                             uint16_t count) {
  ascsim::abi::philox(ascsim::high_level::arg(dst), key, counter, Rounds, {1, count, count});
}

}  // namespace AscendC
