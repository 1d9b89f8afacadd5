// The part of a verified patch that fixes one finding.
#pragma once

#include <cstddef>

#include "rerun/fix/patch.h"

namespace ascsim::tool {

// `race` is a finding of that case, and the patch removes it.
FixReport verified_fix(const FindingReport& race, size_t of_case, const VerifiedPatch& patch, Trials& trials);

}  // namespace ascsim::tool
