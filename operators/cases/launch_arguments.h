// A system-test case as the arguments that the vendor's runtime would pass to the operator's kernel.
#pragma once

#include <set>
#include <string>

#include "operators/host/operator_host.h"
#include "run/cases/case.h"

namespace ascsim::tool {

// Adds the dtype macros, the arguments and the expected outputs. The inputs must have their files. Throws InputError.
// Those of `inputs_left_out` that are absent get no macros.
void add_launch_arguments(const SystemCase& call, const OperatorDefinition& definition, const Tiling& tiling,
                          const std::set<size_t>& inputs_left_out, Case& to);

// "x float16[8, 64], alpha=0.5"
std::string arguments_text(const SystemCase& call, const OperatorDefinition& definition);

// After the launch: gives each output of unknown shape the one that the kernel wrote for it.
void take_written_shapes(const ExpectedOutput::ViewOf& view_of, SystemCase& call);

}  // namespace ascsim::tool
