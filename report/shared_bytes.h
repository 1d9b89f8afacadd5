#pragma once

#include "report/report.h"

namespace ascsim::tool {

// Gives a race between the writes of two blocks the help that works, and takes away a fix that cannot.
void help_with_shared_bytes(FindingReport& finding);

}  // namespace ascsim::tool
