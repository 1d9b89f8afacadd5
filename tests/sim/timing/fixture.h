#pragma once

#include <gtest/gtest.h>

#include "tests/sim/timing/script.h"

namespace ascsim::testing {

// Runs on both chips.
class Timing : public ::testing::TestWithParam<Arch> {
 protected:
  // When S may begin a block.
  Cycle dispatched(BlockId block) const { return profile.launch.start + (block + 1) * profile.launch.per_block; }
  // A chip whose profile the test may change, with all blocks starting together.
  Chip chip_with_own_profile() {
    profile.launch.per_block = 0;
    Chip changed = chip;
    changed.timing = &profile;
    return changed;
  }
  static Cycle duration(const Span& span) { return span.done - span.start; }

  const Chip& chip = chip_of(GetParam());
  TimingProfile profile = *chip.timing;
};

}  // namespace ascsim::testing
