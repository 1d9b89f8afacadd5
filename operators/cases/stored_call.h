// A case file in the operator form, as a call of a vendor-style operator with the same names.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"
#include "run/cases/case.h"

namespace ascsim::tool {

// It has no outputs yet. Inputs that the case holds in no file are written into `folder`. Throws InputError.
SystemCase call_of(const Case& stored, const OperatorDefinition& definition, const std::filesystem::path& folder);

// Where inference gave an output another size than the case expects, the case stands, as a table's row would. Returns
// a warning for each.
std::vector<std::string> keep_stored_sizes(const Case& stored, const OperatorDefinition& definition, SystemCase& call);

}  // namespace ascsim::tool
