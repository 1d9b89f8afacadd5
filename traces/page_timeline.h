// What the HTML page takes from the machine. It is copied out, since `--fix` ends the machine before the page is
// written.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "report/report.h"
#include "traces/run_recorder.h"

namespace ascsim::tool {

struct PageTimeline {
  struct AccessTimes {
    std::optional<CycleSpan> first{};
    std::optional<CycleSpan> second{};
  };

  std::string operations = "[]";  // JSON, as page/data.js describes it
  std::string launches = "[]";
  std::vector<AccessTimes> times{};                           // of each finding
  std::vector<PathReport> critical_paths{};                   // whose waits name the caller
  std::map<std::string, std::vector<std::string>> sources{};  // the lines of the files that findings point into
};

// `buffers` is Device::buffers().
PageTimeline timeline_of(const RunReport& report, const RunRecorder& recorder, SourceMap& sources,
                         const std::deque<BufferInfo>& buffers);

// Every frame that the page can show for a finding.
CallStack frames_of(const FindingReport& finding);

}  // namespace ascsim::tool
