#include <algorithm>

#include "operators/tables/arguments.h"
#include "operators/tables/case_row.h"

namespace ascsim::tool {
namespace {

using RowCells = std::vector<std::pair<std::string, std::string>>;

Literal number_or_none(const std::optional<double>& number) { return number ? Literal{*number} : Literal{}; }

// Empty if it would say nothing.
std::string cell_like(const std::vector<StatedArgument>& arguments,
                      const std::function<Literal(const StatedTensor&)>& describe) {
  const Literal cell = nested_like(arguments, describe);
  const Literal::List leaves = leaves_of(cell);
  const bool is_silent = std::all_of(leaves.begin(), leaves.end(), [](const Literal& leaf) { return leaf.is_none(); });
  return is_silent ? "" : literal_text(cell);
}

void add_tensor_cells(const std::string& side, const std::vector<StatedArgument>& arguments, bool has_shapes,
                      RowCells& cells) {
  const auto add_shapes = [&](const char* column, Shape StatedTensor::*shape) {
    const Literal cell = nested_like(arguments, [&](const StatedTensor& t) { return tuple_of_numbers(t.*shape); });
    cells.emplace_back(side + column, has_shapes ? literal_text(cell) : "");
  };
  const auto add_words = [&](const char* column, std::string StatedTensor::*word) {
    cells.emplace_back(side + column, cell_like(arguments, [&](const StatedTensor& t) {
                         return (t.*word).empty() ? Literal{} : Literal{t.*word};
                       }));
  };
  add_shapes("_shapes", &StatedTensor::shape);
  add_words("_dtypes", &StatedTensor::dtype);
  add_words("_formats", &StatedTensor::format);
  add_shapes("_ori_shapes", &StatedTensor::original_shape);
  add_words("_ori_formats", &StatedTensor::original_format);
}

void add_index_cells(const std::vector<StatedArgument>& inputs, const std::vector<StatedArgument>& outputs,
                     RowCells& cells) {
  const std::vector<InputPlace> places = flat_places(inputs);
  Literal::List in_place;
  Literal::List unknown;
  for (const InputPlace& place : flat_places(outputs)) {
    Literal& index = in_place.emplace_back();
    if (outputs[place.argument].tensors.empty()) continue;
    const StatedTensor& output = outputs[place.argument].tensors[place.tensor];
    if (output.has_unknown_shape) unknown.push_back({std::ssize(in_place) - 1});
    if (output.in_place_of) index = {std::find(places.begin(), places.end(), *output.in_place_of) - places.begin()};
  }
  while (!in_place.empty() && in_place.back().is_none()) in_place.pop_back();
  cells.emplace_back("output_inplace_indexes", literal_text(tuple_of(in_place)));
  cells.emplace_back("output_shape_unknown_indexes", literal_text(tuple_of(unknown)));
}

Literal given_file_of(const StatedTensor& tensor) {
  return tensor.given_file.empty() ? Literal{} : Literal{std::filesystem::absolute(tensor.given_file).string()};
}

}  // namespace

RowCells row_of_case(const SystemCase& call) {
  const std::vector<StatedArgument>& outputs = stated_results_of(call);
  RowCells cells{{"testcase_name", call.name}, {"op_name", call.operator_name}};
  add_tensor_cells("input", call.inputs, true, cells);
  add_tensor_cells("output", outputs, &outputs != &call.guessed_outputs, cells);
  cells.emplace_back("attributes", literal_text({call.attributes}));
  cells.emplace_back("input_data_ranges", cell_like(call.inputs, [](const StatedTensor& input) {
                       return tuple_of(input.range.empty() ? Literal::List(2) : input.range);
                     }));
  cells.emplace_back("precision_tolerances", cell_like(outputs, [](const StatedTensor& output) {
                       return tuple_of({number_or_none(output.tolerance.rtol), number_or_none(output.tolerance.share)});
                     }));
  cells.emplace_back("absolute_precision", cell_like(outputs, [](const StatedTensor& output) {
                       return number_or_none(output.tolerance.atol);
                     }));
  add_index_cells(call.inputs, outputs, cells);
  cells.emplace_back("manual_input_binaries", cell_like(call.inputs, given_file_of));
  cells.emplace_back("manual_golden_binaries", cell_like(outputs, given_file_of));
  cells.emplace_back("is_enabled", call.is_enabled ? "True" : "False");
  Literal::List chips;
  for (const std::string& chip : call.chips) chips.push_back({chip});
  cells.emplace_back("soc_series", chips.empty() ? "" : literal_text(tuple_of(chips)));
  cells.emplace_back("cores", call.cores == 0 ? "" : std::to_string(call.cores));
  cells.emplace_back("deterministic", call.is_deterministic ? "True" : "");
  cells.emplace_back("seed", call.seed ? std::to_string(static_cast<int64_t>(*call.seed)) : "");
  cells.emplace_back("ascsim_version", std::to_string(kCaseTableVersion));
  return cells;
}

}  // namespace ascsim::tool
