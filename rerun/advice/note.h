// Words one piece of advice.
#pragma once

#include <cstdint>

#include "rerun/advice/candidates.h"

namespace ascsim::tool::advisor {

// `edges` stand in for the candidate, and that saves `saved` cycles.
FindingReport note_on(const Candidate& candidate, EdgeSet edges, int64_t saved, const UsedIds& used_ids,
                      SyncSources& sources);

}  // namespace ascsim::tool::advisor
