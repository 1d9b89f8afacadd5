#include "operators/reference/reference_maker.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "operators/reference/input_values.h"
#include "operators/reference/script_cache.h"
#include "operators/reference/script_judge.h"
#include "operators/reference/script_messages.h"
#include "operators/reference/small_values.h"
#include "operators/tables/arguments.h"
#include "operators/tables/case_row.h"
#include "operators/tables/stated_tensors.h"
#include "tensor/tensor_spec.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

fs::path assets_of(const ReferenceOptions& options) { return options.operator_path / "tests" / "assets"; }

// Only Python can tell whether a script is for this operator, but it need not start if none is for any.
bool has_script_with(const ReferenceOptions& options, std::initializer_list<const char*> words) {
  constexpr uint64_t kMaxScriptBytes = 16 << 20;
  if (!fs::is_directory(assets_of(options))) return false;
  for (const fs::path& file : fs::recursive_directory_iterator(assets_of(options))) {
    if (file.extension() != ".py") continue;
    const std::string text = read_input(file, kMaxScriptBytes);
    const auto is_in_text = [&](const char* word) { return text.find(word) != std::string::npos; };
    if (std::any_of(words.begin(), words.end(), is_in_text)) return true;
  }
  return false;
}

bool has_golden_script(const ReferenceOptions& options) {
  return has_script_with(options, {"__golden__", "__spec__", "TestSpec"});
}

// `constant` is the entry of the attributes that has the input's name. For a list it has an item for each tensor.
Tensor values_of_input(const StatedArgument& input, InputPlace place, const Literal* constant, uint64_t seed) {
  const StatedTensor& tensor = input.tensors[place.tensor];
  if (!tensor.given_file.empty()) return given_values(tensor);
  if (constant == nullptr || constant->is_none()) {
    constexpr uint64_t kOddStride = 0x9E3779B97F4A7C15;
    return drawn_values(tensor, seed * kOddStride + (place.argument << 32U) + place.tensor);
  }
  const auto* items = constant->as<Literal::List>();
  const bool has_item_each = input.is_list && items != nullptr && items->size() == input.tensors.size();
  return constant_values(tensor, has_item_each ? (*items)[place.tensor] : *constant);
}

void write_input(SystemCase& call, size_t argument, const std::string& name, uint64_t seed, const fs::path& folder) {
  StatedArgument& input = call.inputs.at(argument);
  for (size_t j = 0; j < input.tensors.size(); ++j) {
    try {
      const Tensor data = values_of_input(input, {argument, j}, find_entry(call.attributes, name), seed);
      input.tensors[j].file = save_lanes(data, folder / fmt::format("input{}_{}.bin", argument, j));
    } catch (const InputError& error) {
      throw InputError(fmt::format("input `{}`: {}", name, error.what()));
    }
  }
}

Json tensor_for_script(const StatedTensor& tensor) {
  return {{"dtype", tensor.dtype},
          {"shape", for_script(tuple_of_numbers(tensor.shape))},
          {"ori_shape", for_script(tuple_of_numbers(tensor.original_shape))},
          {"format", tensor.format},
          {"ori_format", tensor.original_format},
          {"range", for_script(tuple_of(tensor.range.empty() ? Literal::List(2) : tensor.range))},
          {"file", tensor.file.string()},
          {"is_given", !tensor.given_file.empty()}};
}

// An item for each argument: null if it is absent, and an array for a list.
Json arguments_for_script(const std::vector<StatedArgument>& arguments) {
  Json items = Json::array();
  for (const StatedArgument& argument : arguments) {
    Json tensors;
    for (const StatedTensor& tensor : argument.tensors) tensors.push_back(tensor_for_script(tensor));
    items.push_back(argument.is_list || tensors.empty() ? tensors : tensors[0]);
  }
  return items;
}

Json script_request(const char* task, const SystemCase& call, const OperatorDefinition& definition,
                    const ReferenceOptions& options, const fs::path& folder) {
  std::vector<std::string> input_names;
  input_names.reserve(definition.inputs.size());
  for (const OperatorDefinition::Port& port : definition.inputs) input_names.push_back(port.name);
  Json defaults = Json::object();
  for (const OperatorDefinition::Attribute& known : definition.attributes) {
    defaults[known.name] = for_script(known.fallback);
  }
  return {{"task", task},
          {"assets", fs::canonical(assets_of(options)).string()},
          {"folder", fs::absolute(folder).string()},
          {"names", for_script(tuple_of({{call.operator_name}, {definition.type}}))},
          {"case", call.name},
          {"short_soc_version", std::string(options.chip->vendor.short_soc_version)},
          {"full_soc_version", std::string(options.chip->vendor.full_soc_version)},
          {"seed", call.seed.value_or(options.seed)},
          {"seconds", options.script_seconds},
          {"has_network", options.has_network},
          {"input_names", input_names},
          {"inputs", arguments_for_script(call.inputs)},
          {"outputs", arguments_for_script(stated_results_of(call))},
          {"attributes", for_script(Literal{call.attributes})},
          {"defaults", defaults}};
}

// Cells that say nothing are empty, as in a table that a person wrote.
Json cells_for_script(const SystemCase& call) {
  if (!call.cells.empty()) return call.cells;
  Json cells;
  for (const auto& [column, cell] : row_of_case(call)) {
    cells[column] = cell.find_first_not_of("None(), ") == std::string::npos ? "" : cell;
  }
  return cells;
}

// A .npy file may hold more precise values than the output's dtype can.
ExpectedValues given_expectation(const StatedTensor& output, const fs::path& folder, size_t index) {
  StatedTensor stored = output;
  if (is_npy(output.given_file)) {
    const TensorType type = spec_of_file(output.given_file, std::nullopt, std::nullopt).type;
    const NamedDType& dtype = named_dtype(output.dtype);
    if (is_floating(type.dtype) || (dtype.is_plain() && !is_floating(dtype.lane))) {
      stored.dtype = dtype_name(type.dtype);
    }
    if (output.has_unknown_shape) stored.shape = type.shape;
  }
  return {save_lanes(given_values(stored), folder / fmt::format("given{}.bin", index)), stored.dtype, stored.shape};
}

void take_golden(const Json& golden, StatedTensor& output) {
  output.expected = replied_values(golden);
  // Tables state any shape for such an output, and count on the runner to make room.
  if (output.has_unknown_shape && elements_of(output.expected.shape) > elements_of(output.shape)) {
    output.shape = output.original_shape = output.expected.shape;
  }
}

bool has_expected_values(const StatedTensor* output) { return !output->expected.file.empty(); }

// Of the outputs that the user gave no values for.
void take_goldens(const Json& reply, const std::vector<StatedTensor*>& outputs, std::optional<Standard> chosen) {
  const auto goldens = replied<Json>(reply, "tensors");
  for (size_t i = 0; i < std::min(goldens.size(), outputs.size()); ++i) {
    if (goldens[i].is_null() || has_expected_values(outputs[i])) continue;
    take_golden(goldens[i], *outputs[i]);
    outputs[i]->expected.tolerance = tolerance_for(named_dtype(outputs[i]->dtype).lane, outputs[i]->tolerance,
                                                   replied_tolerance(reply, outputs[i]->dtype), chosen);
  }
}

}  // namespace

ReferenceMaker::ReferenceMaker(OperatorDefinition definition, ReferenceOptions options)
    : definition_(std::move(definition)),
      options_(std::move(options)),
      scripts_(std::make_unique<ScriptCache>(options_.cache)) {}

ReferenceMaker::~ReferenceMaker() = default;

void ReferenceMaker::make_host_inputs(SystemCase& call, const fs::path& folder) const {
  for (size_t i = 0; i < definition_.inputs.size(); ++i) {
    const OperatorDefinition::Port& port = definition_.inputs[i];
    if (port.is_read_by_host) write_input(call, i, port.name, call.seed.value_or(options_.seed), folder);
  }
}

std::string ReferenceMaker::make_inputs(SystemCase& call, const fs::path& folder) {
  for (size_t i = 0; i < definition_.inputs.size(); ++i) {
    write_input(call, i, definition_.inputs[i].name, call.seed.value_or(options_.seed), folder);
  }
  const std::vector<StatedTensor*> inputs = tensors_of(call.inputs);
  const auto is_given = [](const StatedTensor* input) { return !input->given_file.empty(); };
  if (std::all_of(inputs.begin(), inputs.end(), is_given)) return {};
  if (!has_script_with(options_, {"__input__", "customize_inputs"})) return {};
  const Json reply =
      scripts_->ask(script_request("inputs", call, definition_, options_, folder), options_.script_seconds);
  if (reply.contains("error")) return "the input script failed: " + replied<std::string>(reply, "error");
  const auto shaped = replied<Json>(reply, "tensors");
  for (size_t i = 0; i < std::min(shaped.size(), inputs.size()); ++i) {
    if (shaped[i].is_null()) continue;
    const ExpectedValues values = replied_values(shaped[i]);
    inputs[i]->file = values.file;
    if (values.shape != inputs[i]->shape) inputs[i]->shape = inputs[i]->original_shape = values.shape;
  }
  return {};
}

Unchecked ReferenceMaker::make_expected(SystemCase& call, const fs::path& folder, const Unchecked& without_script) {
  const std::vector<StatedTensor*> outputs = tensors_of(results_of(call));
  call.judge.reset();
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i]->expected = {};
    if (outputs[i]->given_file.empty()) continue;
    outputs[i]->expected = given_expectation(*outputs[i], folder, i);
    outputs[i]->expected.tolerance =
        tolerance_for(named_dtype(outputs[i]->dtype).lane, outputs[i]->tolerance, {}, options_.standard);
  }
  fit_atol_to_values(call, {}, folder);
  if (outputs.empty()) return {"there are no outputs"};
  if (std::all_of(outputs.begin(), outputs.end(), has_expected_values)) return {};
  Unchecked unchecked = without_script;
  if (unchecked.cause.empty() || unchecked.is_owed) {
    if (!has_golden_script(options_)) {
      unchecked = no_golden_script();
    } else if (unchecked.cause.empty()) {
      unchecked = run_golden_script(call, folder);
    }
  }
  const bool is_partly_checked = std::any_of(outputs.begin(), outputs.end(), has_expected_values);
  return is_partly_checked && !unchecked.is_owed ? Unchecked{} : unchecked;
}

Unchecked ReferenceMaker::no_golden_script() const {
  return {"tests/assets has no golden script for " + definition_.type};
}

Unchecked ReferenceMaker::run_golden_script(SystemCase& call, const fs::path& folder) {
  const std::vector<StatedTensor*> outputs = tensors_of(results_of(call));
  Json request = script_request("golden", call, definition_, options_, folder);
  request["cells"] = cells_for_script(call);
  // A standard that the user chose comes before the script's own comparison.
  request["decides"] = !options_.standard;
  const Json reply = scripts_->ask(request, options_.script_seconds);
  if (reply.contains("error")) {
    return {"the golden script failed: " + replied<std::string>(reply, "error"), true};
  }
  if (replied<Json>(reply, "tensors").empty()) return no_golden_script();
  take_goldens(reply, outputs, options_.standard);
  if (std::none_of(outputs.begin(), outputs.end(), has_expected_values)) {
    return {"the golden script returned no values", true};
  }
  if (replied<bool>(reply, "has_hooks")) {
    call.judge = std::make_shared<ScriptJudge>(std::move(request), options_.script_seconds);
  }
  const auto run_again = [&](SystemCase moved, const fs::path& into) -> std::optional<SystemCase> {
    const Json again =
        scripts_->ask(script_request("values", moved, definition_, options_, into), options_.script_seconds);
    if (again.contains("error")) return std::nullopt;
    const std::vector<StatedTensor*> results = tensors_of(results_of(moved));
    for (StatedTensor* result : results) result->expected = {};
    take_goldens(again, results, options_.standard);
    return moved;
  };
  fit_atol_to_values(call, run_again, folder);
  return {};
}

}  // namespace ascsim::tool
