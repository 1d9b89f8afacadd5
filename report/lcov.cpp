#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <ostream>
#include <string>

#include "base/text.h"
#include "report/ci_reports.h"

namespace ascsim::tool {
namespace {

// By line, whether it ran.
using LinesRun = std::map<int, bool>;

struct FileCoverage {
  LinesRun lines;
  LinesRun branches;
};

size_t count_run(const LinesRun& lines) {
  return std::ranges::count_if(lines, [](const auto& line) { return line.second; });
}

}  // namespace

void write_lcov(std::ostream& out, std::span<const Extent> extents) {
  std::map<std::string, FileCoverage> files;
  for (const Extent& extent : extents) {
    for (const CoveredLine& line : extent.sync_lines) files[line.file].lines[line.line] |= line.ran;
    for (const CoveredLine& arm : extent.branches) {
      files[arm.file].lines[arm.line] |= arm.ran;
      files[arm.file].branches[arm.line] |= arm.ran;
    }
  }
  for (const auto& [file, coverage] : files) {
    out << "TN:\nSF:" << printable(file) << '\n';
    for (const auto& [line, ran] : coverage.branches) out << fmt::format("BRDA:{},0,0,{:d}\n", line, ran);
    out << fmt::format("BRF:{}\nBRH:{}\n", coverage.branches.size(), count_run(coverage.branches));
    for (const auto& [line, ran] : coverage.lines) out << fmt::format("DA:{},{:d}\n", line, ran);
    out << fmt::format("LF:{}\nLH:{}\nend_of_record\n", coverage.lines.size(), count_run(coverage.lines));
  }
}

}  // namespace ascsim::tool
