// One report from many parts, in which each finding stands once.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// A process, and the number of a launch in it.
using LaunchId = std::pair<int64_t, uint64_t>;

class ReportTally {
 public:
  // Further launches are only counted, so that a long-lived process does not grow.
  explicit ReportTally(size_t most_launches = SIZE_MAX) : most_launches_(most_launches) {}

  // Gives the index in report() of each of the part's findings. `id` is that of the part's launch or, if it has none,
  // of the earlier one that its findings are about.
  std::vector<size_t> add(RunReport part, LaunchId id = {});

  // With a warning if launches are left out.
  RunReport report() const;
  size_t findings() const { return report_.findings.size(); }
  uint64_t launches() const { return launches_; }
  uint64_t cycles() const { return cycles_; }

 private:
  size_t most_launches_;
  RunReport report_;
  std::map<std::string, size_t> indices_;
  std::map<LaunchId, uint32_t> listed_;
  uint64_t launches_ = 0;
  uint64_t cycles_ = 0;
};

// As RunReport::verdict(), except that a part may pass with no launch.
Verdict verdict_of_part(const RunReport& part);

}  // namespace ascsim::tool
