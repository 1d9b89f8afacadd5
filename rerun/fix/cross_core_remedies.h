// Where a flag between a cube core and its vector cores could be set, and where waited for.
#pragma once

#include <cstddef>
#include <vector>

#include "rerun/fix/remedies.h"

namespace ascsim::tool {

// `setter` leads to the access that has to come first, and `waiter` to the other. A new flag takes the number `pair`.
std::vector<Remedy> cross_core_remedies(const Sync& sync, size_t pair, const CallPath& setter, const CallPath& waiter);

}  // namespace ascsim::tool
