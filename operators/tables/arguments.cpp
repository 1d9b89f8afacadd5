#include "operators/tables/arguments.h"

#include <algorithm>
#include <utility>

namespace ascsim::tool {
namespace {

template <class Tensor, class Arguments>
std::vector<Tensor*> pointers_into(Arguments& arguments) {
  std::vector<Tensor*> tensors;
  for (auto& argument : arguments) {
    for (Tensor& tensor : argument.tensors) tensors.push_back(&tensor);
  }
  return tensors;
}

}  // namespace

std::vector<StatedTensor*> tensors_of(std::vector<StatedArgument>& arguments) {
  return pointers_into<StatedTensor>(arguments);
}

std::vector<const StatedTensor*> tensors_of(const std::vector<StatedArgument>& arguments) {
  return pointers_into<const StatedTensor>(arguments);
}

std::vector<StatedArgument>& results_of(SystemCase& call) {
  return call.outputs.empty() ? call.updated_inputs : call.outputs;
}

const std::vector<StatedArgument>& stated_results_of(const SystemCase& call) {
  if (!call.outputs.empty()) return call.outputs;
  return call.updated_inputs.empty() ? call.guessed_outputs : call.updated_inputs;
}

std::vector<InputPlace> flat_places(const std::vector<StatedArgument>& arguments) {
  std::vector<InputPlace> places;
  for (size_t i = 0; i < arguments.size(); ++i) {
    for (size_t j = 0; j < std::max<size_t>(arguments[i].tensors.size(), 1); ++j) places.push_back({i, j});
  }
  return places;
}

Literal nested_like(const std::vector<StatedArgument>& arguments,
                    const std::function<Literal(const StatedTensor&)>& describe) {
  Literal::List items;
  for (const StatedArgument& argument : arguments) {
    Literal::List members;
    for (const StatedTensor& tensor : argument.tensors) members.push_back(describe(tensor));
    if (members.empty()) {
      items.emplace_back();
    } else {
      items.push_back(argument.is_list ? tuple_of(std::move(members)) : std::move(members[0]));
    }
  }
  return tuple_of(std::move(items));
}

size_t port_named(const std::vector<OperatorDefinition::Port>& ports, const std::string& name) {
  size_t index = 0;
  while (index < ports.size() && ports[index].name != name) ++index;
  return index;
}

std::vector<size_t> combinations_for(const SystemCase& call, const OperatorDefinition& definition) {
  std::vector<size_t> agreeing;
  const size_t count = definition.inputs.empty() ? 0 : definition.inputs[0].dtypes.size();
  for (size_t combination = 0; combination < count; ++combination) {
    bool agrees = true;
    for (size_t i = 0; i < std::min(call.inputs.size(), definition.inputs.size()); ++i) {
      const std::vector<std::string>& dtypes = definition.inputs[i].dtypes;
      if (call.inputs[i].tensors.empty() || combination >= dtypes.size()) continue;
      const std::string& dtype = call.inputs[i].tensors[0].dtype;
      agrees = agrees && (dtype.empty() || dtype == dtypes[combination]);
    }
    if (agrees) agreeing.push_back(combination);
  }
  return agreeing;
}

}  // namespace ascsim::tool
