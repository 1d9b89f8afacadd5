#pragma once

#include <string>
#include <vector>

#include "hazard/finding.h"
#include "sim/events/timeline.h"

namespace ascsim::tool {

struct FindingMark {
  Issue issue;  // the later of the finding's steps
  std::string code;
  std::string message;
  Cycle cycle = 0;
};

// Places findings in time. Each is heard of before its step is timed, and waits here until then.
class FindingMarks {
 public:
  void add(const hazard::Finding& finding);
  // The marks that fall in `span`. One whose step was refused, and so is never timed, goes to the next on its pipe.
  std::vector<FindingMark> take(const Span& span);
  std::vector<FindingMark> take_rest(Cycle cycle);

 private:
  std::vector<FindingMark> pending_;
};

}  // namespace ascsim::tool
