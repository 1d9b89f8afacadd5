#include <vector>

#include "driver/commands.h"
#include "driver/progress.h"
#include "report/json_report.h"

namespace ascsim::tool {

int execute(const MergeCommand& command) {
  const OutputGuard guard(command.given.files);
  std::vector<SuiteReport> parts;
  for (const std::filesystem::path& file : command.paths) {
    guard.spare(file);
    parts.push_back(read_suite_report(file));
  }
  const SuiteReport whole = merged(parts);
  ReportFiles files(command.reports);
  Progress progress(files, whole.cases.size());
  for (const RunReport& report : whole.cases) progress.add(report, "");
  progress.erase_counter();
  for (const Extent& extent : whole.extents) write_extent(files.console(), extent, false);
  progress.finish(whole.cases);
  files.write(whole);
  return static_cast<int>(verdict_of(whole.cases));
}

}  // namespace ascsim::tool
