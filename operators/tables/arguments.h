// Ways to walk a case's inputs or outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

// The whole shape of a guessed output, when nothing is known of it.
inline constexpr int64_t kUnknownRank = -2;

std::vector<StatedTensor*> tensors_of(std::vector<StatedArgument>& arguments);
std::vector<const StatedTensor*> tensors_of(const std::vector<StatedArgument>& arguments);

// What the case is judged by: its outputs, or else the inputs that it updates.
std::vector<StatedArgument>& results_of(SystemCase& call);
// Failing both, its guessed outputs.
const std::vector<StatedArgument>& stated_results_of(const SystemCase& call);

// As tables count tensors: an absent argument takes one place, which holds no tensor.
std::vector<InputPlace> flat_places(const std::vector<StatedArgument>& arguments);

// A tuple with an item for each argument: None if it is absent, and a tuple again for a list.
Literal nested_like(const std::vector<StatedArgument>& arguments,
                    const std::function<Literal(const StatedTensor&)>& describe);

// The number of ports if there is none of this name.
size_t port_named(const std::vector<OperatorDefinition::Port>& ports, const std::string& name);

// The indices of the definition's dtype combinations that agree with each input that has a dtype.
std::vector<size_t> combinations_for(const SystemCase& call, const OperatorDefinition& definition);

}  // namespace ascsim::tool
