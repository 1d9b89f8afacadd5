#pragma once

#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// The slots of a queue count as one buffer.
bool share_a_buffer(const AccessReport& a, const AccessReport& b);

// The checker tells findings apart by address, and an unrolled loop has many addresses for one line. This merges those
// that read the same in the source, and are about the same buffers.
void merge_repeats(std::vector<FindingReport>& findings);

}  // namespace ascsim::tool
