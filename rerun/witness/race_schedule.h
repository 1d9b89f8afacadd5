// The schedule of a witness, as --schedule spells it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/core/schedules/rerun.h"

namespace ascsim::tool {

// "race:FINDING.ATTEMPT.LAUNCH", then perhaps ":BLOCK.STEP+CYCLES", with "++" for a step that is delayed in flight.
// Findings count in the checker's order, before suppressions. All but blocks count from 1 in the text.
struct RaceSchedule {
  size_t finding = 0;
  size_t attempt = 0;
  uint32_t launch = 0;
  std::optional<Delay> delay{};

  // Throws InputError.
  static RaceSchedule parse(const std::string& text);
  std::string text() const;
};

}  // namespace ascsim::tool
