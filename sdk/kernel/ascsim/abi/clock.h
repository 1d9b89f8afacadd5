#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// Ticks of the system counter since the launch began.
int64_t system_cycle();

}  // namespace ascsim::abi
