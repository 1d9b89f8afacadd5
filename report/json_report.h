#pragma once

#include <filesystem>
#include <iosfwd>
#include <nlohmann/json_fwd.hpp>

#include "report/report.h"
#include "report/suite_report.h"

namespace ascsim::tool {

inline constexpr int kReportFormat = 1;

void write_json(std::ostream& out, const RunReport& report);

// A suite: {"format": 1, "cases": [report, ...]}.
void write_json(std::ostream& out, const SuiteReport& suite);
// A single run counts as a suite of one. Throws InputError.
SuiteReport read_suite_report(const std::filesystem::path& file);

// Reads one run's report. Throws std::runtime_error, with the cause, for anything else.
RunReport read_json(std::istream& in);

// For the way between processes. It has the fields that are not published too, and strings keep their bytes.
void to_json(nlohmann::json& json, const RunReport& report);
void from_json(const nlohmann::json& json, RunReport& report);

}  // namespace ascsim::tool
