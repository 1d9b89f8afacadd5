// The schedules that may reverse one race.
#pragma once

#include <span>
#include <vector>

#include "hazard/finding.h"
#include "sim/core/schedules/rerun.h"

namespace ascsim::tool {

// Two schedules that differ in the order of one race's accesses. What differs between their results is its doing.
struct Attempt {
  Reversal reversed;
  Reversal control;
  bool delays_first = true;  // rather than the finding's second access
};

bool is_race(const hazard::Finding& finding);

// For one of the findings, those that disturb the others least first. None if it is no race.
std::vector<Attempt> attempts_for(std::span<const hazard::Finding> findings, size_t index);

}  // namespace ascsim::tool
