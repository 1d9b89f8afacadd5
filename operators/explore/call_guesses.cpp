#include "operators/explore/call_guesses.h"

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <cctype>
#include <numeric>

#include "operators/explore/resizing.h"
#include "operators/tables/arguments.h"
#include "operators/tables/fitting.h"
#include "tensor/dtype.h"

namespace ascsim::tool {
namespace {

using Presence = OperatorDefinition::Presence;

std::string entry_of(const std::vector<std::string>& entries, size_t combination, const char* otherwise) {
  return entries.empty() ? otherwise : entries[std::min(combination, entries.size() - 1)];
}

// A format that spells its axes, as NCHW does, and so rearranges nothing.
bool is_plain_format(const std::string& format) { return format.find_first_not_of("NCDHWL") == std::string::npos; }

Shape shape_of_first_input(const SystemCase& call) {
  const std::vector<const StatedTensor*> inputs = tensors_of(call.inputs);
  return inputs.empty() ? Shape{1} : inputs[0]->shape;
}

std::vector<std::string> words_of(const std::string& text) {
  std::vector<std::string> words;
  boost::split(words, text, !(boost::is_alnum() || boost::is_any_of("_")), boost::token_compress_on);
  std::erase(words, "");
  return words;
}

bool suits_type(const Literal& value, const std::string& type) {
  if (type.starts_with("List") != (value.as<Literal::List>() != nullptr)) return false;
  return std::ranges::all_of(leaves_of(value), [&](const Literal& leaf) {
    if (type.ends_with("String")) return leaf.as<std::string>() != nullptr;
    return leaf.number() && (type.ends_with("Float") || leaf.as<double>() == nullptr);
  });
}

bool is_integer_port(const OperatorDefinition::Port& port) {
  return std::ranges::all_of(port.dtypes, [](const std::string& dtype) {
    return mentions_any(dtype, {"int32", "int64"});
  });
}

// Tiling reads these to learn axes, sizes and counts.
bool takes_numbers(const OperatorDefinition::Port& port) { return port.is_read_by_host && is_integer_port(port); }

void set_numbers(SystemCase& call, size_t input, const std::string& name, Literal::List numbers) {
  call.inputs[input].tensors = {{.shape = {std::ssize(numbers)}}};
  set_entry(call.attributes, name, tuple_of(std::move(numbers)));
}

// Indices and lengths fit the shortest axis of any data, and offsets rise.
void give_meaning(SystemCase& call, const OperatorDefinition& definition) {
  int64_t shortest = INT64_MAX;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (call.inputs[i].tensors.empty() || is_integer_port(definition.inputs[i])) continue;
    for (const int64_t extent : call.inputs[i].tensors[0].shape)
      shortest = std::min(shortest, extent > 1 ? extent : shortest);
  }
  if (shortest == INT64_MAX) shortest = 1;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const std::string& name = definition.inputs[i].name;
    if (takes_numbers(definition.inputs[i]) || !holds_indices(call, definition, i)) continue;
    StatedTensor& input = call.inputs[i].tensors[0];
    std::erase_if(call.attributes, [&](const auto& entry) { return entry.first == name; });
    if (mentions_any(name, {"offset", "cu_seq", "start_loc", "group_list", "sorted_ind"}) && input.shape.size() == 1) {
      Shape offsets(input.shape[0]);
      for (size_t at = 0; at < offsets.size(); ++at) offsets[at] = static_cast<int64_t>(at) * shortest / input.shape[0];
      set_entry(call.attributes, name, tuple_of_numbers(offsets));
    } else if (input.range.empty()) {
      const int64_t least = mentions_any(name, {"len", "count"}) ? 1 : 0;
      input.range = {{least}, {std::max(shortest - 1, least)}};
    }
  }
}

}  // namespace

CallGuesser::CallGuesser(const OperatorDefinition& definition, std::mt19937_64& random)
    : definition_(definition), random_(random) {
  const std::vector<Port>& ports = definition.inputs.empty() ? definition.outputs : definition.inputs;
  for (size_t i = 0; !ports.empty() && i < ports[0].dtypes.size(); ++i) {
    const auto is_usable = [&](const Port& port) {
      return find_dtype(entry_of(port.dtypes, i, "")) != nullptr && is_plain_format(entry_of(port.formats, i, "ND"));
    };
    if (std::ranges::all_of(definition.inputs, is_usable) && std::ranges::all_of(definition.outputs, is_usable)) {
      combinations_.push_back(i);
    }
  }
}

// Each other one costs a compile of the kernel.
size_t CallGuesser::any_combination() { return one_in(3) ? one_of(combinations_) : combinations_[0]; }

// Different extents leave exploration free to vary each. Equal ones satisfy any rule that ties two axes together.
Shape CallGuesser::first_shape(const std::string& format) {
  const size_t rank = format != "ND" ? format.size() : one_of<size_t>({1, 2, 2, 2, 3, 3, 4, 4, 5});
  if (one_in(4)) return Shape(rank, rank > 3 ? 8 : 32);
  const Shape extents = rank > 3 ? Shape{2, 3, 4, 6, 8, 16} : Shape{6, 16, 128};
  return {extents.end() - static_cast<ptrdiff_t>(std::min(rank, extents.size())), extents.end()};
}

Shape CallGuesser::shape_beside(const Shape& other, const std::string& name) {
  if (other.empty()) return {1};
  const Shape leading(other.begin(), other.end() - 1);
  Shape kept = other;
  kept.back() = 1;
  const Shape row{other.back()};
  const Shape channels{other[std::min<size_t>(1, other.size() - 1)]};
  const Shape transposed(other.rbegin(), other.rend());
  if (one_in(3))
    return one_of<Shape>({other, row, channels, leading, kept, transposed, {other[0]}, {1}, {}, first_shape("ND")});
  if (mentions_any(name,
                   {"lr", "rate", "eps", "alpha", "power", "beta1", "beta2", "decay", "momentum", "step", "seed"})) {
    return {1};
  }
  if (mentions_any(name, {"gamma", "beta", "weight", "bias", "scale"})) return one_of<Shape>({row, row, channels});
  if (mentions_any(name, {"mean", "rstd", "variance"})) return one_of<Shape>({kept, kept, channels});
  return other;
}

Literal::List CallGuesser::numbers_for(const std::string& name, const Shape& shape) {
  const auto rank = std::max<int64_t>(std::ssize(shape), 1);
  Shape reversed(rank);
  std::iota(reversed.rbegin(), reversed.rend(), 0);
  const auto fill = one_of<int64_t>({0, 1, 1, 2});
  const auto length = one_of<int64_t>({1, 2, 3, rank, rank, 2 * rank});
  Shape numbers(length, fill);
  if (!one_in(4)) {
    if (mentions_any(name, {"axis", "axes", "dim"})) numbers = {one_of<int64_t>({0, rank - 1})};
    if (mentions_any(name, {"shape", "size"}) && !shape.empty() && one_in(2)) numbers = shape;
    if (mentions_any(name, {"perm"})) numbers = reversed;
    if (mentions_any(name, {"pad", "begin", "offset"})) numbers.assign(length, 0);
    if (mentions_any(name, {"stride", "dilation"})) numbers.assign(length, 1);
  }
  return leaves_of(tuple_of_numbers(numbers));
}

Literal CallGuesser::value_for(const OperatorDefinition::Attribute& attribute, const Shape& shape,
                               const std::string& refusal) {
  const std::string& type = attribute.type;
  if (type == "ListInt") return tuple_of(numbers_for(attribute.name, shape));
  Literal value{one_of<int64_t>({0, 1, 1, 2, -1, shape.empty() ? 1 : one_of(shape)})};
  if (type.ends_with("Float")) value = {one_of<double>({0.5, 1, 1e-5})};
  if (type.ends_with("Bool")) value = {one_in(2)};
  if (type.ends_with("String")) {
    // A refusal tends to list what it would take.
    const std::vector<std::string> words = words_of(refusal);
    value = {words.empty() ? one_of<std::string>({"NCHW", "VALID", "none", "mean"}) : one_of(words)};
  }
  return type.starts_with("List") ? tuple_of({value}) : value;
}

void CallGuesser::guess_input(SystemCase& call, size_t input, const Shape& other) {
  const Port& port = definition_.inputs[input];
  if (takes_numbers(port)) return set_numbers(call, input, port.name, numbers_for(port.name, other));
  call.inputs[input].tensors = {{.shape = shape_beside(other, port.name)}};
}

// By their names, or else in their order.
void CallGuesser::follow_hint(SystemCase& call, const CallHint& hint) {
  const bool goes_by_order = one_in(2);
  size_t next = one_in(4) ? random_() % hint.tensors.size() : 0;
  for (size_t i = 0; i < definition_.inputs.size(); ++i) {
    const Port& port = definition_.inputs[i];
    const CallHint::Tensor* tensor = hint.tensor_named(port.name);
    const bool is_wanted = port.presence != Presence::Optional || one_in(2);
    if (is_wanted && next < hint.tensors.size() && (goes_by_order || (tensor == nullptr && i == 0))) {
      tensor = &hint.tensors[next++];
    }
    const Literal* numbers = hint.value_named(port.name);
    if (takes_numbers(port) && numbers != nullptr && suits_type(tuple_of(leaves_of(*numbers)), "ListInt") &&
        one_in(2)) {
      set_numbers(call, i, port.name, leaves_of(*numbers));
    } else if (tensor != nullptr && !takes_numbers(port)) {
      call.inputs[i].tensors = {{.shape = tensor->shape, .range = tensor->range}};
    } else if (!call.inputs[i].tensors.empty() && i > 0) {
      guess_input(call, i, shape_of_first_input(call));
    }
  }
  for (const OperatorDefinition::Attribute& attribute : definition_.attributes) {
    const Literal* value = hint.value_named(attribute.name);
    if (value != nullptr && suits_type(*value, attribute.type)) set_entry(call.attributes, attribute.name, *value);
  }
}

SystemCase CallGuesser::finished(SystemCase call, size_t combination) const {
  const auto fit = [&](StatedTensor& tensor, const Port& port) {
    tensor.dtype = entry_of(port.dtypes, combination, "");
    tensor.format = tensor.original_format = entry_of(port.formats, combination, "ND");
    tensor.original_shape = tensor.shape;
  };
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    for (StatedTensor& input : call.inputs[i].tensors) fit(input, definition_.inputs[i]);
  }
  call.outputs.clear();
  call.guessed_outputs.assign(definition_.outputs.size(), {.tensors = {{.shape = shape_of_first_input(call)}}});
  for (size_t i = 0; i < definition_.outputs.size(); ++i)
    fit(call.guessed_outputs[i].tensors[0], definition_.outputs[i]);
  give_meaning(call, definition_);
  fit_to_definition(call, definition_);
  return call;
}

SystemCase CallGuesser::guess(const CallHint& hint) {
  const size_t combination = any_combination();
  const Shape first =
      first_shape(definition_.inputs.empty() ? "ND" : entry_of(definition_.inputs[0].formats, combination, "ND"));
  SystemCase call;
  call.inputs.resize(definition_.inputs.size());
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    if (i == 0 && !takes_numbers(definition_.inputs[0])) {
      call.inputs[0].tensors = {{.shape = first}};
    } else if (definition_.inputs[i].presence != Presence::Optional) {
      guess_input(call, i, first);
    }
  }
  for (const OperatorDefinition::Attribute& attribute : definition_.attributes) {
    if (attribute.is_required) set_entry(call.attributes, attribute.name, value_for(attribute, first, ""));
  }
  if (!hint.tensors.empty()) follow_hint(call, hint);
  return finished(std::move(call), combination);
}

SystemCase CallGuesser::amend(SystemCase call, const std::string& refusal) {
  const size_t inputs = definition_.inputs.size();
  const size_t parts = inputs + definition_.attributes.size();
  const std::vector<size_t> fitting = combinations_for(call, definition_);
  const auto usable = std::ranges::find_first_of(fitting, combinations_);
  if (parts == 0 || usable == fitting.end() || one_in(mentions_any(refusal, {"type", "ormat"}) ? 3 : 12)) {
    return finished(std::move(call), one_of(combinations_));
  }
  const auto name_of_part = [&](size_t part) {
    return part < inputs ? definition_.inputs[part].name : definition_.attributes[part - inputs].name;
  };
  std::vector<size_t> named;
  for (const std::string& word : words_of(refusal)) {
    for (size_t part = 0; part < parts; ++part) {
      if (plain_name(word) == plain_name(name_of_part(part))) named.push_back(part);
    }
  }
  const size_t part = named.empty() || one_in(4) ? random_() % parts : one_of(named);
  const std::vector<StatedTensor*> tensors = tensors_of(call.inputs);
  const Shape other = tensors.empty() || !one_in(3) ? shape_of_first_input(call) : one_of(tensors)->shape;
  if (part >= inputs) {
    set_entry(call.attributes, name_of_part(part), value_for(definition_.attributes[part - inputs], other, refusal));
  } else if (definition_.inputs[part].presence == Presence::Optional && !call.inputs[part].tensors.empty() &&
             one_in(4)) {
    call.inputs[part].tensors.clear();
    std::erase_if(call.attributes, [&](const auto& entry) { return entry.first == name_of_part(part); });
  } else {
    guess_input(call, part, other);
  }
  return finished(std::move(call), *usable);
}

}  // namespace ascsim::tool
