// The report for a person at a terminal or reading a log.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <span>
#include <string>

#include "report/report.h"

namespace ascsim::tool {

struct TextOptions {
  bool colour = false;
  size_t max_findings = 20;    // shown in full, the most severe first; the rest are counted
  size_t max_launches = 8;     // beyond this, launches are summed up by kernel
  bool critical_paths = true;  // if the report has them
  bool launches = true;        // and that there was none
  bool verdict = true;
};

// Whether `descriptor` is a terminal whose user has not set NO_COLOR.
bool wants_colour(int descriptor);

// Findings, launches, outputs, the stop, and last the verdict on one line.
void write_text(std::ostream& out, const RunReport& report, const TextOptions& options = {});

// The advice on a whole suite.
void write_advice(std::ostream& out, std::span<const FindingReport> notes, const AdviceSummary& summary,
                  const TextOptions& options = {});

// The last line of write_text().
std::string verdict_line_of(const RunReport& report, const TextOptions& options = {});

// One finding as write_text() shows it, without colour.
std::string text_of(const FindingReport& finding);

}  // namespace ascsim::tool
