// `--schedule each`: the schedules of witnesses, applied to every line whether or not it races.
#pragma once

#include <functional>

#include "run/session/simulation.h"

namespace ascsim::tool {

// As Simulator::run. Each launch is then rerun with the accesses of each line in turn as late as they may be, and a
// line that changes an output so is a failure. In a kernel with no race none can, which tests the checker and the
// witnesses against each other.
Outcome run_with_each_line_late(const Simulator& simulator, const std::function<void(Session&)>& attach);

}  // namespace ascsim::tool
