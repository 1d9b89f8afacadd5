#pragma once

#include <iosfwd>
#include <span>

#include "report/extent.h"
#include "report/report.h"

namespace ascsim::tool {

inline constexpr int kReportFormat = 1;

void write_json(std::ostream& out, const RunReport& report);
// For another process of this ascsim: it also has the fields that are not published.
void write_whole_json(std::ostream& out, RunReport report);

// A suite: {"format": 1, "cases": [report, ...]}.
void write_json(std::ostream& out, std::span<const RunReport> reports, std::vector<Extent> extents = {});

// Reads one run's report. Throws std::runtime_error, with the cause, for anything else.
RunReport read_json(std::istream& in);

}  // namespace ascsim::tool
