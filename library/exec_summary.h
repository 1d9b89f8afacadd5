// What the records of a command's processes add up to.
#pragma once

#include <string>
#include <vector>

#include "library/settings.h"
#include "report/extent.h"
#include "report/report.h"
#include "run/suite/gate.h"

namespace ascsim::tool {

struct ExecSummary {
  // One for each chip, and at least one. They are judged, and followed by one for each test that was skipped.
  std::vector<RunReport> reports;
  std::vector<Extent> extents;  // one for each source that was launched from
};

// `name` is that of the reports. `status` is the command's exit status, or 128 plus its signal.
ExecSummary summarise_exec(const ProcessSettings& settings, const std::string& name, int status, Gate& gate);

}  // namespace ascsim::tool
