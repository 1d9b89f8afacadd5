// Lines a case up with its operator's definition.
#pragma once

#include <string>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Throws InputError. `side` is "input" or "output".
void require_dtype(const StatedTensor& tensor, const std::string& side);

// Afterwards there is one argument for each port, and outputs know whether they are in place or of unknown shape.
// Throws an InputError whose message does not start with the case's origin.
void fit_to_definition(SystemCase& call, const OperatorDefinition& definition);

// For a case that had no outputs: call it after shape inference, or instead where the operator has none. It takes
// tolerances and expected files from `guessed_outputs`, and the shapes too if nothing was inferred. Throws InputError
// if an output is still unknown.
void settle_outputs(SystemCase& call, const OperatorDefinition& definition);

}  // namespace ascsim::tool
