#pragma once

#include <optional>

#include "sim/events/timeline.h"

namespace ascsim {

// Lets a kernel read the time, in a pass that is timed.
class SystemClock {
 public:
  virtual ~SystemClock() = default;
  // Gives S the scalar code that ran since its last step.
  virtual void spend_on_scalar(const Issue& issue, uint64_t cycles) = 0;
  // Where S has got to. Nothing until it has been through all the steps that the core has announced.
  virtual std::optional<Cycle> scalar_clock(CoreId core) const = 0;
};

}  // namespace ascsim
