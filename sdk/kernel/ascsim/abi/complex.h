// What a call on complex tensors needs besides the vector function that it runs as.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// Both operands are `bytes` long.
void check_complex_overlap(const char* api, LocalRef dst, LocalRef src, const char* src_name, int64_t bytes);

}  // namespace ascsim::abi
