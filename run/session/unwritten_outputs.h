#pragma once

#include <set>

#include "run/cases/case.h"
#include "run/session/session.h"

namespace ascsim::tool {

// Adds a finding for each output of a bare kernel or an operator of which its launch, now complete, wrote no byte.
void report_unwritten_outputs(const Case& plan, Session& session, RunReport& report);

// The same for the allocations that a caller of the C library has named as outputs.
void report_unwritten_outputs(const std::set<BufferId>& outputs, Session& session, RunReport& report);

// Which of a program's tensors are outputs is not known, and one launch of many may rightly have nothing to do. So this
// adds a finding only if a fresh argument stayed unwritten and no launch wrote anything else either. It is a warning if
// a kernel has printed, which may be all that it is for.
void report_idle_program(Session& session, RunReport& report);

}  // namespace ascsim::tool
