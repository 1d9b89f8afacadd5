// After a `#line`, a finding names a line that is not the file's. Edits need the file's own.
#pragma once

#include "run/session/simulation.h"

namespace ascsim::tool {

// `report`, with the same findings in the same order. It costs a compile and a run, but only if a source has a line
// marker. No session may exist in this process.
RunReport with_file_lines(RunReport report, const Simulator& simulator);

}  // namespace ascsim::tool
