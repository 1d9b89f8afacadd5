// Names in a table that nothing reads. Real tables have such columns and attributes, so they get a warning, unless they
// look like a misspelling of a name that is then missing: that is refused.
#pragma once

#include <string>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Gives the warnings. Throws InputError.
std::vector<std::string> check_column_names(const std::vector<std::string>& columns);

// Adds to the call's warnings. Throws InputError.
void check_attribute_names(SystemCase& call, const OperatorDefinition& definition);

}  // namespace ascsim::tool
