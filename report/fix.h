#pragma once

#include <optional>

#include "report/report.h"

namespace ascsim::tool {

// Where the sync that fixes `finding` goes in the user's source, and its code. The place is in the innermost function
// activation that both accesses share: before the second access's statement, or before the outermost loop around it
// that the first access is not in. A sync that everyone must reach gets no place where some might not.
std::optional<FixReport> fix_for(const hazard::Finding& finding, SourceMap& sources);

}  // namespace ascsim::tool
