#pragma once

#include "driver/cases/case.h"
#include "driver/run/machine.h"

namespace ascsim::driver {

// Adds a finding for each output of a bare kernel or an operator of which its launch, now complete, wrote no byte.
void report_unwritten_outputs(const Case& plan, Machine& machine, traces::RunReport& report);

}  // namespace ascsim::driver
