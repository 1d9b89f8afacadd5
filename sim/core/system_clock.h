#pragma once

#include <optional>

#include "sim/events/timeline.h"

namespace ascsim::timing {

// These let a kernel read the time, while the timing model runs its launch.

// Gives S the scalar code that ran since its last step.
void spend_on_scalar(const Issue& issue, uint64_t cycles);
// Where S has got to. Nothing until it has been through all the steps that the core has announced.
std::optional<Cycle> scalar_clock(CoreId core);

}  // namespace ascsim::timing
