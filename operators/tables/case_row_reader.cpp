#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cctype>
#include <functional>
#include <limits>

#include "base/input_error.h"
#include "base/text.h"
#include "operators/tables/arguments.h"
#include "operators/tables/case_row.h"
#include "operators/tables/fitting.h"

namespace ascsim::tool {
namespace {

[[noreturn]] void refuse_value(std::string_view wanted, const Literal& found) {
  constexpr size_t kShownBytes = 60;
  throw InputError(fmt::format("expected {}, not {}", wanted, printable(literal_text(found).substr(0, kShownBytes))));
}

bool is_no_list(const Literal& value) { return value.as<Literal::List>() == nullptr; }

bool is_flat(const Literal& value) {
  const auto* items = value.as<Literal::List>();
  return items == nullptr || std::all_of(items->begin(), items->end(), is_no_list);
}

const std::string& string_in(const Literal& value) {
  if (value.as<std::string>() == nullptr) refuse_value("a quoted string", value);
  return *value.as<std::string>();
}

// Spreadsheets write 3 as 3.0.
int64_t count_in(const Literal& value, int64_t most = std::numeric_limits<int64_t>::max()) {
  const Number number = value.number().value_or(-1);
  if (!can_hold(DType::Int64, number) || number < 0) refuse_value("a whole number from 0", value);
  if (number > static_cast<Number>(most)) refuse_value(fmt::format("at most {}", most), value);
  return static_cast<int64_t>(number);
}

bool truth_in(const Literal& value) {
  const std::string word = value.number() ? "" : boost::algorithm::to_upper_copy(string_in(value));
  if (word == "TRUE" || word == "YES" || word == "Y" || value.number() == 1) return true;
  if (word != "FALSE" && word != "NO" && word != "N" && value.number() != 0) refuse_value("True or False", value);
  return false;
}

std::optional<double> tolerance_in(const Literal& value) {
  if (value.is_none()) return std::nullopt;
  const Number number = value.number().value_or(-1);
  if (!(number >= 0)) refuse_value("a number from 0", value);
  return static_cast<double>(number);
}

// `(8)` is the number 8 to Python, but people mean a shape.
Shape shape_in(const Literal& value) {
  if (!is_flat(value)) refuse_value("a shape", value);
  Shape shape;
  for (const Literal& extent : leaves_of(value)) shape.push_back(count_in(extent));
  if (shape.size() > kMaxRank) refuse_value(fmt::format("at most {} extents", kMaxRank), value);
  return shape;
}

bool is_one_shape(const Literal& cell) {
  const auto* items = cell.as<Literal::List>();
  const auto is_extent = [](const Literal& item) { return is_no_list(item) && !item.is_none(); };
  return items == nullptr || (!items->empty() && std::all_of(items->begin(), items->end(), is_extent));
}

using IsLeaf = bool (*)(const Literal&);

// One argument for each item of the cell.
std::vector<StatedArgument> arguments_like(const Literal::List& items, IsLeaf is_leaf) {
  std::vector<StatedArgument> arguments;
  for (const Literal& item : items) {
    const size_t count = item.is_none() ? 0 : is_leaf(item) ? 1 : item.as<Literal::List>()->size();
    arguments.push_back({std::vector<StatedTensor>(count), !is_leaf(item)});
  }
  return arguments;
}

// A cell has one value for all tensors, or one for each argument, or one for each tensor. Null if it ends too soon.
const Literal* value_for(const Literal& cell, IsLeaf is_leaf, const std::vector<InputPlace>& places, size_t flat) {
  const auto pick = [&](const Literal& from, size_t index) -> const Literal* {
    if (is_leaf(from)) return &from;
    const Literal::List& items = *from.as<Literal::List>();
    return items.size() == 1 ? items.data() : index < items.size() ? &items[index] : nullptr;
  };
  if (is_leaf(cell)) return &cell;
  const Literal::List& items = *cell.as<Literal::List>();
  if (items.size() == places.size() && std::all_of(items.begin(), items.end(), is_leaf)) return &items[flat];
  const Literal* of_argument = pick(cell, places[flat].argument);
  return of_argument == nullptr ? nullptr : pick(*of_argument, places[flat].tensor);
}

class RowReader {
 public:
  RowReader(const std::map<std::string, std::string>& cells, const std::filesystem::path& folder)
      : cells_(cells), folder_(folder) {}

  SystemCase read() {
    call_.cells = cells_;
    read_settings();
    read_attributes();
    read_tensors("input", call_.inputs);
    read_ranges();
    read_files("manual_input_binaries", call_.inputs);
    make_room_for_constants();
    const bool has_shapes = read_tensors("output", call_.outputs);
    read_tolerances();
    read_output_indices();
    read_files("manual_golden_binaries", call_.outputs);
    if (!has_shapes) std::swap(call_.outputs, call_.guessed_outputs);
    return std::move(call_);
  }

 private:
  std::string text_of(const std::string& column) const {
    const auto cell = cells_.find(column);
    return cell == cells_.end() ? "" : cell->second;
  }

  // Unless the cell is empty. A bare word is a string.
  void with_cell(const std::string& column, const std::function<void(const Literal&)>& use) const {
    const std::string text = text_of(column);
    if (text.empty() || text == "{}") return;
    const bool is_word =
        std::isalpha(static_cast<unsigned char>(text[0])) != 0 && text.find_first_of("(,") == std::string::npos;
    if (is_word && (boost::algorithm::to_upper_copy(text) == "NONE" || boost::algorithm::to_upper_copy(text) == "NULL"))
      return;
    try {
      // Elsewhere a bare comma may be a decimal point.
      const bool is_bare_range = column == "input_data_ranges" && text.find_first_of("([") == std::string::npos;
      use(is_word ? Literal{text} : parse_literal(is_bare_range ? "(" + text + ")" : text));
    } catch (const InputError& error) {
      throw InputError(fmt::format("column `{}`: {}", column, error.what()));
    }
  }

  // Tensors for which the cell has None, or ends too soon, keep their defaults.
  void for_each_tensor(const std::string& column, std::vector<StatedArgument>& arguments, IsLeaf is_leaf,
                       const std::function<void(StatedTensor&, const Literal&)>& set) const {
    with_cell(column, [&](const Literal& cell) {
      const std::vector<InputPlace> places = flat_places(arguments);
      for (size_t flat = 0; flat < places.size(); ++flat) {
        std::vector<StatedTensor>& tensors = arguments[places[flat].argument].tensors;
        const Literal* value = value_for(cell, is_leaf, places, flat);
        if (!tensors.empty() && value != nullptr && !value->is_none()) set(tensors[places[flat].tensor], *value);
      }
    });
  }

  void read_settings() {
    with_cell("ascsim_version", [](const Literal& cell) {
      if (count_in(cell) > kCaseTableVersion) throw InputError("a newer ascsim wrote this row");
    });
    call_.name = text_of("testcase_name");
    call_.operator_name = text_of("op_name");
    with_cell("is_enabled", [&](const Literal& cell) { call_.is_enabled = truth_in(cell); });
    with_cell("deterministic", [&](const Literal& cell) { call_.is_deterministic = truth_in(cell); });
    with_cell("soc_series", [&](const Literal& cell) {
      for (const Literal& chip : leaves_of(cell)) call_.chips.push_back(string_in(chip));
    });
    with_cell("cores", [&](const Literal& cell) { call_.cores = static_cast<uint16_t>(count_in(cell, UINT16_MAX)); });
    with_cell("seed", [&](const Literal& cell) {
      call_.seed = cell.as<int64_t>() != nullptr ? *cell.as<int64_t>() : count_in(cell);
    });
  }

  // Long ones go on in `attributes1` to `attributes9`.
  void read_attributes() {
    for (int part = 0; part <= 9; ++part) {
      with_cell("attributes" + (part == 0 ? "" : std::to_string(part)), [&](const Literal& cell) {
        if (cell.as<Literal::Dict>() == nullptr) refuse_value("a dict such as {'axis': 0}", cell);
        for (const auto& [name, value] : *cell.as<Literal::Dict>()) set_entry(call_.attributes, name, value);
      });
    }
  }

  // False if the row leaves the shapes to inference.
  bool read_shapes(const std::string& side, std::vector<StatedArgument>& arguments) const {
    const bool is_output = side == "output";
    std::string column = side + "_shapes";
    if (text_of(column).empty()) column = side + "_ori_shapes";
    with_cell(column, [&](const Literal& cell) {
      if (is_output && cell.as<std::string>() != nullptr) return;  // the name of a rule, such as ELEWISE
      const Literal::List items = is_one_shape(cell) ? Literal::List{cell} : *cell.as<Literal::List>();
      arguments = arguments_like(items, is_flat);
      for (size_t i = 0; i < items.size(); ++i) {
        for (size_t j = 0; j < arguments[i].tensors.size(); ++j) {
          arguments[i].tensors[j].shape =
              shape_in(arguments[i].is_list ? items[i].as<Literal::List>()->at(j) : items[i]);
        }
      }
    });
    if (!arguments.empty()) return true;
    if (!is_output && text_of(column).empty()) throw InputError("column `input_shapes` is empty");
    with_cell(side + "_dtypes", [&](const Literal& cell) {
      arguments = arguments_like(is_no_list(cell) ? Literal::List{cell} : *cell.as<Literal::List>(), is_no_list);
    });
    for (StatedTensor* tensor : tensors_of(arguments)) tensor->shape = {kUnknownRank};
    return false;
  }

  bool read_tensors(const std::string& side, std::vector<StatedArgument>& arguments) const {
    const bool has_shapes = read_shapes(side, arguments);
    for_each_tensor(side + "_dtypes", arguments, is_no_list, [](StatedTensor& tensor, const Literal& value) {
      tensor.dtype = named_dtype(string_in(value)).name;
    });
    for (StatedTensor* tensor : tensors_of(arguments)) {
      // An input whose values are among the attributes needs none, and only the definition can tell.
      if (side == "output" || call_.attributes.empty()) require_dtype(*tensor, side);
      tensor->original_shape = tensor->shape;
    }
    // Either format stands in for the other.
    const auto set_both = [](StatedTensor& tensor, const Literal& value) {
      tensor.format = tensor.original_format = boost::algorithm::to_upper_copy(string_in(value));
    };
    for_each_tensor(side + "_ori_formats", arguments, is_no_list, set_both);
    for_each_tensor(side + "_formats", arguments, is_no_list, set_both);
    for_each_tensor(side + "_ori_formats", arguments, is_no_list, [](StatedTensor& tensor, const Literal& value) {
      tensor.original_format = boost::algorithm::to_upper_copy(string_in(value));
    });
    for_each_tensor(side + "_ori_shapes", arguments, is_shape_or_rule, [](StatedTensor& tensor, const Literal& value) {
      const auto is_unknown = [](const Literal& extent) {
        return extent.number() == -1 || extent.number() == kUnknownRank;
      };
      if (value.as<std::string>() == nullptr && std::ranges::none_of(leaves_of(value), is_unknown)) {
        tensor.original_shape = shape_in(value);
      }
    });
    return has_shapes;
  }

  // The older columns leave out the inputs whose values are among the attributes.
  void make_room_for_constants() {
    if (!cells_.contains("stc_inputs")) return;
    with_cell("const_input_indexes", [&](const Literal& cell) {
      for (const Literal& index : leaves_of(cell)) {
        call_.inputs.emplace(call_.inputs.begin() + count_in(index, std::ssize(call_.inputs)));
      }
    });
  }

  static bool is_shape_or_rule(const Literal& value) {
    return is_one_shape(value) || value.as<Literal::List>()->empty();
  }

  void read_ranges() {
    for_each_tensor("input_data_ranges", call_.inputs, is_flat, [](StatedTensor& tensor, const Literal& value) {
      tensor.range = leaves_of(value);
      for (const Literal& bound : tensor.range) {
        if (!bound.is_none() && !bound.number()) refuse_value("a range such as (-1, 1)", value);
      }
    });
  }

  void read_tolerances() {
    for_each_tensor("precision_tolerances", call_.outputs, is_flat, [](StatedTensor& tensor, const Literal& value) {
      const Literal::List pair = leaves_of(value);
      if (pair.empty()) return;
      if (pair.size() < 2) refuse_value("a pair of rtol and the share of elements that may miss it", value);
      tensor.tolerance.rtol = tolerance_in(pair[0]);
      tensor.tolerance.share = tolerance_in(pair[1]);
    });
    for_each_tensor("absolute_precision", call_.outputs, is_no_list,
                    [](StatedTensor& tensor, const Literal& value) { tensor.tolerance.atol = tolerance_in(value); });
  }

  // Both columns count tensors, not arguments.
  void read_output_indices() {
    const std::vector<InputPlace> inputs = flat_places(call_.inputs);
    const std::vector<InputPlace> outputs = flat_places(call_.outputs);
    const auto output_at = [&](size_t flat) -> StatedTensor* {
      if (flat >= outputs.size()) return nullptr;
      std::vector<StatedTensor>& tensors = call_.outputs[outputs[flat].argument].tensors;
      return tensors.empty() ? nullptr : &tensors[outputs[flat].tensor];
    };
    with_cell("output_inplace_indexes", [&](const Literal& cell) {
      const Literal::List indices = leaves_of(cell);
      for (size_t flat = 0; flat < indices.size(); ++flat) {
        if (indices[flat].is_none() || output_at(flat) == nullptr) continue;
        const InputPlace place = inputs[count_in(indices[flat], std::ssize(inputs) - 1)];
        if (!call_.inputs[place.argument].tensors.empty()) output_at(flat)->in_place_of = place;
      }
    });
    with_cell("output_shape_unknown_indexes", [&](const Literal& cell) {
      for (const Literal& index : leaves_of(cell)) {
        if (StatedTensor* output = output_at(count_in(index, std::ssize(outputs) - 1)))
          output->has_unknown_shape = true;
      }
    });
  }

  void read_files(const std::string& column, std::vector<StatedArgument>& arguments) const {
    for_each_tensor(column, arguments, is_no_list, [&](StatedTensor& tensor, const Literal& value) {
      tensor.given_file = folder_ / string_in(value);
    });
  }

  const std::map<std::string, std::string>& cells_;
  const std::filesystem::path& folder_;
  SystemCase call_;
};

}  // namespace

SystemCase case_of_row(const std::map<std::string, std::string>& cells, const std::filesystem::path& folder) {
  return RowReader(cells, folder).read();
}

}  // namespace ascsim::tool
