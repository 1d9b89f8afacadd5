#pragma once

#include <deque>

#include "report/report.h"

namespace ascsim::tool {

class FindingTimes;

CallStack stack_of(SiteId site, SourceMap& sources);

// Turns sites, buffer ids and bytes into the lines and names of the user's source. `buffers` is Device::buffers().
// Without `times` the accesses get no cycles.
FindingReport resolve(const hazard::Finding& finding, SourceMap& sources, const std::deque<BufferInfo>& buffers,
                      const FindingTimes* times = nullptr);

StopReport resolve(const Stop& stop, SourceMap& sources, const std::deque<BufferInfo>& buffers,
                   const Placement& placement = {});

// Says which kind of core made the access, if the launch has cube cores.
void name_core(AccessReport& access, const Placement& placement);

}  // namespace ascsim::tool
