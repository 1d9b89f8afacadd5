// Pages that need no other file and no network.
#pragma once

#include <iosfwd>

#include "report/report.h"
#include "report/suite_report.h"
#include "traces/page_timeline.h"

namespace ascsim::tool {

// One run. `timeline` was taken from this report; it is left empty for a run that launched nothing.
void write_html(std::ostream& out, const RunReport& report, const PageTimeline& timeline = {});

// It has no timeline, and reads the sources from disk.
void write_html(std::ostream& out, const SuiteReport& suite);

}  // namespace ascsim::tool
