// The part of a verified patch that fixes one finding.
#pragma once

#include <cstddef>

#include "rerun/fix/patch.h"

namespace ascsim::driver {

// `race` is a finding of that case, and the patch removes it.
traces::FixReport verified_fix(const traces::FindingReport& race, size_t of_case, const VerifiedPatch& patch,
                               Trials& trials);

}  // namespace ascsim::driver
