#pragma once

#include <cstdint>
#include <string_view>

#include "sim/core/api_call.h"

namespace ascsim {

// A bad-argument error unless the value lies in the range, ends included.
inline bool in_range(const ApiCall& call, std::string_view name, int64_t value, int64_t least, int64_t most) {
  return call.require(least <= value && value <= most, "{} is {}, outside {} to {}", name, value, least, most);
}

inline bool in_range(const ApiCall& call, std::string_view name, int64_t value, int64_t most) {
  return in_range(call, name, value, 0, most);
}

}  // namespace ascsim
