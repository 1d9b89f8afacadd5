// The formats that CI systems read. Each takes one run, or all the cases of a suite.
#pragma once

#include <filesystem>
#include <iosfwd>
#include <span>

#include "report/extent.h"
#include "report/report.h"

namespace ascsim::tool {

// SARIF 2.1.0. Relative names count from `folder`, an absolute path.
void write_sarif(std::ostream& out, std::span<const RunReport> reports,
                 const std::filesystem::path& folder = std::filesystem::current_path());

// JUnit XML, with one test case for each report.
void write_junit(std::ostream& out, std::span<const RunReport> reports);

// An lcov tracefile of the sync lines and the branches.
void write_lcov(std::ostream& out, std::span<const Extent> extents);

}  // namespace ascsim::tool
