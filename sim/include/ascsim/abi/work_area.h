#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// The scratch of a high-level API: a tensor of the caller's, or else the UB that no buffer has taken.
struct WorkArea {
  bool given = false;
  LocalRef start{};
  uint32_t bytes = 0;
};

}  // namespace ascsim::abi
