// One mistake often shows on many lines. This shows it once, with the other lines as notes.
#pragma once

#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// Whether `later` would go with the fix of `earlier`: the machine gave both the same cause, or they are races on one
// buffer that one sync in one place orders.
bool share_a_cause(const FindingReport& earlier, const FindingReport& later);

// A UB buffer that several lines overrun is likelier to be too small than each of them to be wrong, so their finding
// stands at its declaration, `cause->stack`.
bool may_be_filed_at_declaration(const FindingReport& finding);

// Call it after suppressions and baselines, which go line by line, so that an excused line never hides a new one.
void group_by_cause(std::vector<FindingReport>& findings);

}  // namespace ascsim::tool
