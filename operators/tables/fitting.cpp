#include "operators/tables/fitting.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/input_error.h"
#include "operators/tables/arguments.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

using FittedPorts = std::vector<OperatorDefinition::Port>;

bool takes_list(const OperatorDefinition::Port& port) { return port.presence == OperatorDefinition::Presence::List; }

std::string names_of_ports(const FittedPorts& ports) {
  std::string names;
  for (const OperatorDefinition::Port& port : ports) names.append(names.empty() ? "" : ", ").append(port.name);
  return names;
}

// A row may spell lists flat. The operator's lists then share the tensors that its other ports leave.
void gather_flat_lists(std::vector<StatedArgument>& arguments, const FittedPorts& ports) {
  const auto lists = static_cast<size_t>(std::count_if(ports.begin(), ports.end(), takes_list));
  if (lists == 0 || (arguments.size() - ports.size()) % lists != 0) return;
  const size_t length = 1 + (arguments.size() - ports.size()) / lists;
  std::vector<StatedArgument> gathered;
  auto next = arguments.begin();
  for (const OperatorDefinition::Port& port : ports) {
    std::vector<StatedTensor>& tensors = gathered.emplace_back().tensors;
    for (size_t i = 0; i < (takes_list(port) ? length : 1); ++i, ++next) {
      tensors.insert(tensors.end(), next->tensors.begin(), next->tensors.end());
    }
  }
  arguments = std::move(gathered);
}

void fit_side(const char* side, std::vector<StatedArgument>& arguments, const FittedPorts& ports) {
  if (arguments.size() > ports.size()) gather_flat_lists(arguments, ports);
  while (arguments.size() > ports.size() && arguments.back().tensors.empty()) arguments.pop_back();
  if (arguments.size() > ports.size()) {
    throw InputError(fmt::format("the case has {} {}s, and the operator {}: {}", arguments.size(), side, ports.size(),
                                 names_of_ports(ports)));
  }
  arguments.resize(ports.size());
  for (size_t i = 0; i < ports.size(); ++i) {
    arguments[i].is_list = takes_list(ports[i]);
    if (arguments[i].is_list || arguments[i].tensors.size() <= 1) continue;
    throw InputError(
        fmt::format("{} `{}` takes one tensor, not a list of {}", side, ports[i].name, arguments[i].tensors.size()));
  }
}

// That suits the other inputs.
std::string dtype_for(const SystemCase& call, const OperatorDefinition& definition, size_t input) {
  const std::vector<size_t> combinations = combinations_for(call, definition);
  const std::vector<std::string>& dtypes = definition.inputs[input].dtypes;
  return dtypes[combinations.empty() ? 0 : std::min(combinations[0], dtypes.size() - 1)];
}

// Tables mix up `axis` and `axes`, and mark some inputs' names with a suffix.
void rename_constant_inputs(Literal::Dict& attributes, const OperatorDefinition& definition) {
  for (auto& entry : attributes) {
    const auto has_name = [&](const OperatorDefinition::Attribute& known) { return known.name == entry.first; };
    if (std::any_of(definition.attributes.begin(), definition.attributes.end(), has_name)) continue;
    const std::string bare = entry.first.substr(0, entry.first.rfind("_in__"));
    for (const std::string& name : {bare, std::string(bare == "axis" ? "axes" : bare == "axes" ? "axis" : "")}) {
      if (port_named(definition.inputs, name) == definition.inputs.size()) continue;
      if (find_entry(attributes, name) == nullptr) entry.first = name;
      break;
    }
  }
}

// A script's parameter has the suffix too, so the entry stays beside its copy.
void copy_suffixed_attributes(Literal::Dict& attributes, const OperatorDefinition& definition) {
  for (const OperatorDefinition::Attribute& known : definition.attributes) {
    const Literal* value = find_entry(attributes, known.name + "_in__");
    if (value != nullptr && find_entry(attributes, known.name) == nullptr) set_entry(attributes, known.name, *value);
  }
}

// Where the attributes hold an input's values, rows leave its dtype out of their list, or state any.
void settle_dtypes_of_constants(SystemCase& call, const OperatorDefinition& definition) {
  std::vector<std::string> stated;
  std::vector<StatedTensor*> others;
  std::vector<size_t> constants;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const bool is_constant = call.inputs[i].tensors.size() == 1 && !definition.inputs[i].dtypes.empty() &&
                             find_entry(call.attributes, definition.inputs[i].name) != nullptr;
    if (is_constant) constants.push_back(i);
    for (StatedTensor& tensor : call.inputs[i].tensors) {
      if (!tensor.dtype.empty()) stated.push_back(tensor.dtype);
      if (!is_constant) others.push_back(&tensor);
    }
  }
  const bool are_left_out = stated.size() == others.size();
  for (size_t i = 0; are_left_out && i < others.size(); ++i) others[i]->dtype = stated[i];
  for (const size_t i : constants) {
    const std::vector<std::string>& taken = definition.inputs[i].dtypes;
    std::string& dtype = call.inputs[i].tensors[0].dtype;
    if (are_left_out || std::ranges::count(taken, dtype) == 0) dtype.clear();
  }
  for (const size_t i : constants) {
    StatedTensor& constant = call.inputs[i].tensors[0];
    if (constant.dtype.empty()) constant.dtype = dtype_for(call, definition, i);
  }
  for (const StatedTensor* tensor : others) require_dtype(*tensor, "input");
}

// A required input may be stated by its values alone.
void fill_required_inputs(SystemCase& call, const OperatorDefinition& definition) {
  for (size_t i = 0; i < definition.inputs.size(); ++i) {
    const OperatorDefinition::Port& port = definition.inputs[i];
    if (port.presence != OperatorDefinition::Presence::Required || !call.inputs[i].tensors.empty()) continue;
    const Literal* values = find_entry(call.attributes, port.name);
    if (values == nullptr || values->is_none() || port.dtypes.empty()) {
      throw InputError(fmt::format("the required input `{}` is missing", port.name));
    }
    const Shape shape{std::ssize(leaves_of(*values))};
    call.inputs[i].tensors.push_back(
        {.dtype = dtype_for(call, definition, i), .shape = shape, .original_shape = shape});
  }
}

// An output that is named like an input is that input's memory.
void mark_outputs(std::vector<StatedArgument>& outputs, const SystemCase& call, const OperatorDefinition& definition) {
  for (size_t i = 0; i < std::min(outputs.size(), definition.outputs.size()); ++i) {
    const size_t twin = port_named(definition.inputs, definition.outputs[i].name);
    for (size_t j = 0; j < outputs[i].tensors.size(); ++j) {
      StatedTensor& output = outputs[i].tensors[j];
      output.has_unknown_shape = output.has_unknown_shape || definition.outputs[i].shape_depends_on_values;
      if (!output.in_place_of && twin < call.inputs.size() && j < call.inputs[twin].tensors.size()) {
        output.in_place_of = InputPlace{twin, j};
      }
    }
  }
}

bool is_all_in_place(const StatedArgument& output) {
  return std::all_of(output.tensors.begin(), output.tensors.end(), [](const StatedTensor& t) { return t.in_place_of; });
}

bool is_known(const Shape& shape) {
  return std::all_of(shape.begin(), shape.end(), [](int64_t extent) { return extent >= 0; });
}

void merge_guess(StatedArgument& inferred, const StatedArgument& guess) {
  if (guess.tensors.empty() || inferred.tensors.empty()) {
    if (guess.tensors.empty() || is_known(guess.tensors[0].shape)) inferred.tensors = guess.tensors;
    return;
  }
  for (size_t j = 0; j < inferred.tensors.size(); ++j) {
    StatedTensor& output = inferred.tensors[j];
    StatedTensor merged = guess.tensors[std::min(j, guess.tensors.size() - 1)];
    if (merged.dtype.empty()) continue;
    if (j >= guess.tensors.size()) merged.in_place_of.reset();
    if (!is_rearranged(merged) || !is_known(merged.shape)) {
      if (is_known(output.shape)) merged.shape = output.shape;
      merged.original_shape = is_known(output.shape) ? output.original_shape : merged.shape;
    }
    output = std::move(merged);
  }
}

}  // namespace

void require_dtype(const StatedTensor& tensor, const std::string& side) {
  if (!tensor.dtype.empty()) return;
  throw InputError(fmt::format("column `{}_dtypes` has no dtype for the tensor of shape {}", side,
                               literal_text(tuple_of_numbers(tensor.shape))));
}

void fit_to_definition(SystemCase& call, const OperatorDefinition& definition) {
  std::vector<StatedArgument>& outputs = call.outputs.empty() ? call.guessed_outputs : call.outputs;
  const std::vector<InputPlace> old_places = flat_places(call.inputs);
  fit_side("input", call.inputs, definition.inputs);
  const std::vector<InputPlace> new_places = flat_places(call.inputs);
  for (StatedTensor* output : tensors_of(outputs)) {
    if (!output->in_place_of) continue;
    const size_t flat = std::find(old_places.begin(), old_places.end(), *output->in_place_of) - old_places.begin();
    output->in_place_of = flat < new_places.size() ? std::optional(new_places[flat]) : std::nullopt;
  }
  if (definition.outputs.empty() && std::all_of(outputs.begin(), outputs.end(), is_all_in_place)) {
    call.updated_inputs.insert(call.updated_inputs.end(), outputs.begin(), outputs.end());
    outputs.clear();
  }
  if (!outputs.empty()) fit_side("output", outputs, definition.outputs);
  rename_constant_inputs(call.attributes, definition);
  copy_suffixed_attributes(call.attributes, definition);
  settle_dtypes_of_constants(call, definition);
  fill_required_inputs(call, definition);
  mark_outputs(outputs, call, definition);
}

void settle_outputs(SystemCase& call, const OperatorDefinition& definition) {
  const bool was_inferred = !call.outputs.empty();
  if (!was_inferred) call.outputs = call.guessed_outputs;
  call.outputs.resize(definition.outputs.size());
  for (size_t i = 0; i < definition.outputs.size(); ++i) {
    const OperatorDefinition::Port& port = definition.outputs[i];
    const bool is_guessed = i < call.guessed_outputs.size();
    if (was_inferred && is_guessed) merge_guess(call.outputs[i], call.guessed_outputs[i]);
    const std::vector<StatedTensor>& tensors = call.outputs[i].tensors;
    const bool is_settled = std::all_of(tensors.begin(), tensors.end(), [](const StatedTensor& output) {
      return is_known(output.shape) && !output.dtype.empty();
    });
    if (is_settled && (was_inferred || is_guessed)) continue;
    throw InputError(fmt::format(
        "shape inference does not give output `{0}`; state it, as with --output {0}=DTYPE[SHAPE]", port.name));
  }
  call.guessed_outputs.clear();
  mark_outputs(call.outputs, call, definition);
}

}  // namespace ascsim::tool
