// An operator's definition and its calls, as the JSON of the C interface.
#pragma once

#include <filesystem>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"
#include "report/json_tree.h"
#include "run/cases/json_node.h"

namespace ascsim::tool {

Json json_of(const OperatorDefinition& definition);
Json json_of(const std::vector<StatedArgument>& arguments);

// Fitted to the definition. The values that the host code reads are copied into files in `folder`. Throws InputError.
SystemCase read_call(const JsonNode& root, const OperatorDefinition& definition, const std::filesystem::path& folder);

}  // namespace ascsim::tool
