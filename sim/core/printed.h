#pragma once

#include "sim/core/block_state.h"

namespace ascsim {

// Among a device's lasting states.
struct Printed final : BlockState {
  bool by_any_kernel = false;
};

}  // namespace ascsim
