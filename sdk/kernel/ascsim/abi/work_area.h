#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// The scratch of a high-level API: a tensor of the caller's, or else the UB that no buffer has taken.
struct WorkArea {
  bool given = false;
  LocalRef start{};
  uint32_t bytes = 0;
};

// For a call whose config says how much of its tensor it uses; 0 is all of it.
void limit_work(const char* api, WorkArea& work, uint32_t bytes);

}  // namespace ascsim::abi
