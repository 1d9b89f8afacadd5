#include "operators/explore/resizing.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <utility>

#include "operators/explore/windows.h"
#include "operators/tables/arguments.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

bool has_extent(const Shape& shape, int64_t extent) { return std::count(shape.begin(), shape.end(), extent) > 0; }

std::vector<Shape> shapes_of(SystemCase& call) {
  std::vector<Shape> shapes;
  for (const StatedTensor* tensor : all_tensors_of(call)) shapes.push_back(tensor->shape);
  return shapes;
}

// Of the first tensor whose shape the attribute is, or else ends with.
std::optional<size_t> tensor_repeated_by(const std::string& name, const Literal& value,
                                         const std::vector<Shape>& shapes) {
  const auto* items = value.as<Literal::List>();
  if (items == nullptr || items->empty() || describes_windows(name) || !mentions_any(name, {"shape", "size"}))
    return {};
  std::optional<size_t> found;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const auto is_same = [](const Literal& item, int64_t extent) { return item.number() == extent; };
    if (shapes[i].size() < items->size() || !std::equal(items->rbegin(), items->rend(), shapes[i].rbegin(), is_same))
      continue;
    // An adaptive pool's `output_size` may happen to be its input's too.
    if (!found || name.starts_with("out")) found = i;
  }
  return found;
}

bool counts_something(const std::string& name) { return name.starts_with("num_") && !mentions_any(name, {"group"}); }

void follow_with_attributes(SystemCase& call, const std::vector<Shape>& before, const std::vector<Shape>& after) {
  for (auto& [name, value] : call.attributes) {
    if (const std::optional<size_t> tensor = tensor_repeated_by(name, value, before)) {
      const Shape& shape = after[*tensor];
      const size_t length = value.as<Literal::List>()->size();
      const size_t kept = length == before[*tensor].size() ? shape.size() : std::min(length, shape.size());
      value.value = tuple_of_numbers({shape.end() - static_cast<ptrdiff_t>(kept), shape.end()}).value;
    }
    if (!counts_something(name)) continue;
    const std::optional<Number> count = value.number();
    for (size_t i = 0; i < before.size(); ++i) {
      for (size_t axis = 0; axis < before[i].size() && after[i].size() == before[i].size(); ++axis) {
        if (count == before[i][axis] && count != after[i][axis]) value = {after[i][axis]};
      }
    }
  }
}

void clamp_numbers(Literal& literal, int64_t low, int64_t high) {
  if (auto* items = std::get_if<Literal::List>(&literal.value)) {
    for (Literal& item : *items) clamp_numbers(item, low, high);
  } else if (literal.number() < low && literal.number()) {
    literal = {low};
  } else if (literal.number() > high) {
    literal = {high};
  }
}

Literal* constant_of(SystemCase& call, const std::string& name) {
  for (auto& entry : call.attributes) {
    if (entry.first == name && !entry.second.is_none()) return &entry.second;
  }
  return nullptr;
}

void clamp_indices(StatedTensor& input, Literal* constant, int64_t high) {
  if (constant != nullptr) return clamp_numbers(*constant, -high - 1, high);
  const Bounds bounds = bounds_of(input);
  if (bounds.high <= high && bounds.low >= -high - 1) return;
  input.range.resize(std::max<size_t>(input.range.size(), 2));
  if (input.range[0].is_none()) input.range[0] = {static_cast<double>(bounds.low)};
  if (input.range[1].is_none()) input.range[1] = {static_cast<double>(bounds.high)};
  for (Literal& bound : input.range) clamp_numbers(bound, -high - 1, high);
}

Number highest_index(const StatedTensor& input, const Literal* constant) {
  const Bounds bounds = bounds_of(input);
  if (constant == nullptr) return std::max(bounds.high, -bounds.low - 1);
  Number highest = 0;
  for (const Literal& value : leaves_of(*constant)) {
    highest = std::max({highest, value.number().value_or(0), -value.number().value_or(0) - 1});
  }
  return highest;
}

// Which extent an index points into is not stated, so it must go on fitting every extent that it fitted.
void follow_with_indices(StatedTensor& input, Literal* constant, size_t own, const std::vector<Shape>& before,
                         const std::vector<Shape>& after) {
  const Number highest = highest_index(input, constant);
  int64_t most = std::numeric_limits<int64_t>::max();
  bool filled_an_extent = false;
  for (size_t i = 0; i < before.size(); ++i) {
    for (size_t axis = 0; axis < before[i].size() && i != own && after[i].size() == before[i].size(); ++axis) {
      const int64_t extent = before[i][axis];
      // Updates and results share the indices' own extents.
      if (extent < highest || (i != 0 && has_extent(before[own], extent))) continue;
      const bool is_length = extent == highest;
      if (is_length && after[i][axis] == extent) continue;
      most = std::min(most, after[i][axis] - (is_length ? 0 : 1));
      filled_an_extent = filled_an_extent || extent == highest + 1;
    }
  }
  if (most == std::numeric_limits<int64_t>::max()) return;
  if (filled_an_extent && constant == nullptr && input.range.size() >= 2) input.range[1] = {std::max<int64_t>(most, 0)};
  clamp_indices(input, constant, std::max<int64_t>(most, 0));
}

void follow_with_inputs(SystemCase& call, const OperatorDefinition& definition, const std::vector<Shape>& before,
                        const std::vector<Shape>& after) {
  size_t flat = 0;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    Literal* constant = constant_of(call, definition.inputs[i].name);
    for (StatedTensor& input : call.inputs[i].tensors) {
      if (holds_indices(call, definition, i)) follow_with_indices(input, constant, flat, before, after);
      if (constant != nullptr && !call.inputs[i].is_list && before[flat] != after[flat]) {
        Literal::List values = leaves_of(*constant);
        const Literal last = values.empty() ? Literal{int64_t{0}} : values.back();
        if (values.size() != 1) values.resize(elements_of(input.shape), last);
        constant->value = std::move(values);
      }
      ++flat;
    }
  }
}

// What `other` becomes when `from`, an extent of `shape`, becomes `to`.
int64_t derived_extent(int64_t other, const Shape& shape, int64_t from, int64_t to) {
  constexpr int64_t kLeastTelling = 4;  // smaller extents stand in such ratios by chance
  if (from < kLeastTelling || has_extent(shape, other)) return other;
  if (other == elements_of(shape) || other == 2 * from || (other % from == 0 && has_extent(shape, other / from))) {
    return other / from * to;
  }
  if (2 * other == from) return (to + 1) / 2;
  return other == from + 1 ? to + 1 : other;
}

// For an extent of 1, which may be a broadcast, only tensors of the same shape are known to agree.
void add_axis(std::vector<Dimension>& dimensions, const std::vector<Shape>& shapes, Dimension::Axis axis,
              bool may_start) {
  const int64_t extent = shapes[axis.tensor][axis.index];
  for (Dimension& dimension : dimensions) {
    const Dimension::Axis& first = dimension.axes[0];
    const bool is_twin = first.index == axis.index && shapes[first.tensor] == shapes[axis.tensor];
    if (dimension.extent == extent && (extent > 1 || is_twin)) return dimension.axes.push_back(axis);
  }
  if (may_start) dimensions.push_back({extent, {axis}});
}

std::vector<Dimension> pooled_dimensions(const Pooling& pooling, const std::vector<StatedTensor*>& tensors) {
  const auto is_among = [](const auto& items, auto item) { return std::count(items.begin(), items.end(), item) > 0; };
  std::vector<Dimension> dimensions;
  for (size_t axis = 0; axis < pooling.full()[0]->shape.size(); ++axis) {
    Dimension& dimension = dimensions.emplace_back(Dimension{pooling.full()[0]->shape[axis]});
    for (size_t i = 0; i < tensors.size(); ++i) {
      const bool shares_axis = is_among(pooling.pooled(), tensors[i]) && !is_among(pooling.axes(), axis);
      if (shares_axis || is_among(pooling.full(), tensors[i])) dimension.axes.push_back({i, axis});
    }
  }
  return dimensions;
}

std::vector<Dimension> equal_dimensions(SystemCase& call, const OperatorDefinition& definition) {
  const std::vector<Shape> shapes = shapes_of(call);
  const Shape one_for_each_member{static_cast<int64_t>(list_length_of(call))};
  std::vector<bool> is_free;
  std::vector<bool> holds_scalars;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    for (const StatedTensor& input : call.inputs[i].tensors) {
      is_free.push_back(constant_of(call, definition.inputs[i].name) == nullptr);
      holds_scalars.push_back(!call.inputs[i].is_list && input.shape != Shape{0} && input.shape == one_for_each_member);
    }
  }
  is_free.resize(shapes.size());
  holds_scalars.resize(shapes.size());
  for (const auto& [name, value] : call.attributes) {
    if (const std::optional<size_t> tensor = tensor_repeated_by(name, value, shapes)) is_free[*tensor] = true;
  }
  std::vector<Dimension> dimensions;
  bool has_single_value = false;
  for (size_t i = 0; i < shapes.size(); ++i) {
    const bool is_single = i > 0 && shapes[i] == Shape{1} && !holds_scalars[i] && list_length_of(call) == 0;
    has_single_value = has_single_value || is_single;
    if (is_single || holds_scalars[i]) continue;
    for (size_t axis = 0; axis < shapes[i].size(); ++axis) add_axis(dimensions, shapes, {i, axis}, is_free[i]);
  }
  // Beside rows of one element, a single value may be a scalar or a row.
  std::erase_if(dimensions, [&](const Dimension& dimension) {
    const Dimension::Axis& first = dimension.axes[0];
    return has_single_value && dimension.extent == 1 && first.index + 1 == shapes[first.tensor].size();
  });
  return dimensions;
}

}  // namespace

std::vector<StatedTensor*> all_tensors_of(SystemCase& call) {
  std::vector<StatedTensor*> tensors = tensors_of(call.inputs);
  for (StatedTensor* result : tensors_of(results_of(call))) tensors.push_back(result);
  return tensors;
}

std::vector<Dimension> dimensions_of(SystemCase& call, const OperatorDefinition& definition) {
  const std::vector<StatedTensor*> tensors = all_tensors_of(call);
  const auto is_rearranged = [](const StatedTensor* tensor) { return tensor->original_shape != tensor->shape; };
  if (std::any_of(tensors.begin(), tensors.end(), is_rearranged)) return {};
  const std::optional<Pooling> pooling = Pooling::of(call, definition);
  std::vector<Dimension> dimensions =
      pooling ? pooled_dimensions(*pooling, tensors) : equal_dimensions(call, definition);
  std::stable_sort(dimensions.begin(), dimensions.end(),
                   [](const auto& a, const auto& b) { return a.extent > b.extent; });
  return dimensions;
}

void reshape(SystemCase& call, const OperatorDefinition& definition, const std::function<void()>& change) {
  const std::vector<Shape> before = shapes_of(call);
  change();
  if (std::optional<Pooling> pooling = Pooling::of(call, definition)) pooling->update();
  const std::vector<Shape> after = shapes_of(call);
  follow_with_attributes(call, before, after);
  follow_with_inputs(call, definition, before, after);
  for (StatedTensor* tensor : all_tensors_of(call)) tensor->original_shape = tensor->shape;
}

void resize(SystemCase& call, const OperatorDefinition& definition, const Dimension& dimension, int64_t extent) {
  reshape(call, definition, [&] {
    const std::vector<StatedTensor*> tensors = all_tensors_of(call);
    const Shape old = tensors[dimension.axes[0].tensor]->shape;
    // The members of a list have nothing to do with each other.
    if (list_length_of(call) <= 1 && !Pooling::of(call, definition)) {
      for (StatedTensor* tensor : tensors) {
        for (int64_t& other : tensor->shape) other = derived_extent(other, old, dimension.extent, extent);
      }
    }
    for (const Dimension::Axis& axis : dimension.axes) tensors[axis.tensor]->shape[axis.index] = extent;
  });
}

size_t list_length_of(const SystemCase& call) {
  for (const StatedArgument& input : call.inputs) {
    if (input.is_list && !input.tensors.empty()) return input.tensors.size();
  }
  return 0;
}

void resize_lists(SystemCase& call, const OperatorDefinition& definition, size_t length) {
  const size_t old = list_length_of(call);
  for (std::vector<StatedArgument>* side : {&call.inputs, &results_of(call)}) {
    for (StatedArgument& argument : *side) {
      if (!argument.is_list || argument.tensors.size() != old) continue;
      for (size_t j = old; j < length; ++j) {
        StatedTensor copy = argument.tensors[j % old];
        if (copy.in_place_of) copy.in_place_of->tensor = j;
        argument.tensors.push_back(std::move(copy));
      }
      argument.tensors.resize(length);
    }
  }
  // Such a tensor has a scalar for each member.
  reshape(call, definition, [&] {
    for (size_t i = 0; i < call.inputs.size(); ++i) {
      if (call.inputs[i].is_list || call.inputs[i].tensors.empty()) continue;
      Shape& shape = call.inputs[i].tensors[0].shape;
      const bool is_for_each = old > 1 || mentions_any(definition.inputs[i].name, {"scalars"});
      if (is_for_each && shape == Shape{static_cast<int64_t>(old)}) shape = {static_cast<int64_t>(length)};
    }
  });
}

bool repeats_shape(SystemCase& call, const std::string& name, const Literal& value) {
  return counts_something(name) || tensor_repeated_by(name, value, shapes_of(call)).has_value();
}

bool holds_indices(const SystemCase& call, const OperatorDefinition& definition, size_t input) {
  const std::vector<StatedTensor>& tensors = call.inputs[input].tensors;
  const std::string& name = definition.inputs[input].name;
  if (tensors.empty() || is_floating(named_dtype(tensors[0].dtype).lane) || named_dtype(tensors[0].dtype).bits < 32)
    return false;
  if (mentions_any(name, {"indices", "index", "idx", "ids", "target", "label", "argmax", "offset", "length"}))
    return true;
  const std::vector<std::string>& dtypes = definition.inputs[input].dtypes;
  const auto is_wide_integer = [](const std::string& dtype) { return dtype == "int32" || dtype == "int64"; };
  return !mentions_any(name, {"shape", "size", "axis", "axes", "dim", "num", "seed", "step"}) && !dtypes.empty() &&
         std::all_of(dtypes.begin(), dtypes.end(), is_wide_integer);
}

void limit_indices(SystemCase& call, const OperatorDefinition& definition, int64_t extent) {
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (!holds_indices(call, definition, i)) continue;
    for (StatedTensor& input : call.inputs[i].tensors) {
      clamp_indices(input, constant_of(call, definition.inputs[i].name), std::max<int64_t>(extent - 1, 0));
    }
  }
}

SystemCase as_proposal(SystemCase call) {
  for (StatedTensor* tensor : all_tensors_of(call)) {
    tensor->file.clear();
    tensor->given_file.clear();
    tensor->expected = {};
  }
  call.guessed_outputs = std::exchange(call.outputs, {});
  return call;
}

bool mentions_any(const std::string& name, std::initializer_list<const char*> words) {
  return std::any_of(words.begin(), words.end(),
                     [&](const char* word) { return name.find(word) != std::string::npos; });
}

}  // namespace ascsim::tool
