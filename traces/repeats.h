#pragma once

#include <vector>

#include "traces/report.h"

namespace ascsim::traces {

// The checker tells findings apart by address, and an unrolled loop has many addresses for one line. This merges those
// that read the same in the source, and are about the same buffers.
void merge_repeats(std::vector<FindingReport>& findings);

}  // namespace ascsim::traces
