#include "operators/tables/case_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "base/input_error.h"
#include "compile/checkout/definition.h"
#include "operators/tables/arguments.h"
#include "operators/tables/fitting.h"
#include "operators/tables/tensor_flag.h"

namespace ascsim::tool {
namespace {

using FlagPort = OperatorDefinition::Port;

// Runs `use(NAME, WHAT)`, and puts the flag before any error.
template <class Use>
void with_named_flag(const char* option, const std::string& flag, const Use& use) {
  try {
    const size_t equals = flag.find('=');
    if (equals == std::string::npos) throw InputError("expected NAME= before the value");
    use(flag.substr(0, equals), flag.substr(equals + 1));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{} {}: {}", option, flag, error.what()));
  }
}

template <class Named>
size_t index_named(const std::vector<Named>& known, const std::string& name, const char* kind) {
  std::string names;
  for (size_t i = 0; i < known.size(); ++i) {
    if (known[i].name == name) return i;
    names.append(names.empty() ? "" : ", ").append(known[i].name);
  }
  throw InputError(fmt::format("the operator has no {} `{}`; it has {}", kind, name, names.empty() ? "none" : names));
}

void add_tensor(StatedTensor tensor, const FlagPort& port, StatedArgument& argument) {
  const std::set<std::string> dtypes(port.dtypes.begin(), port.dtypes.end());
  // NumPy saves bfloat16 as its bits.
  if (tensor.dtype == "uint16" && !tensor.given_file.empty() && !dtypes.contains("uint16") &&
      dtypes.contains("bfloat16")) {
    tensor.dtype = "bfloat16";
  }
  if (!tensor.dtype.empty() && !dtypes.empty() && !dtypes.contains(tensor.dtype)) {
    throw InputError(fmt::format("`{}` takes {}, not {}", port.name, fmt::join(dtypes, ", "), tensor.dtype));
  }
  if (!argument.tensors.empty() && port.presence != OperatorDefinition::Presence::List) {
    throw InputError(fmt::format("`{}` is given twice, and is no list", port.name));
  }
  argument.tensors.push_back(std::move(tensor));
}

bool means_absent(const std::string& text) { return text == "absent" || text == "None" || text == "none"; }

Literal checked_item(Literal value, std::string_view type) {
  const std::optional<Number> number = value.number();
  if (type == "Float" && number) return {static_cast<double>(*number)};
  if (type == "Bool" && number && (*number == 0 || *number == 1)) return {*number == 1};
  if (type == "Int" && number && can_hold(DType::Int64, *number)) return {static_cast<int64_t>(*number)};
  if (type.starts_with("List")) {
    const auto* stated = value.as<Literal::List>();
    Literal::List items = stated != nullptr ? *stated : Literal::List{value};
    for (Literal& item : items) item = checked_item(item, type.substr(4));
    return {std::move(items)};
  }
  if (type != "Float" && type != "Bool" && type != "Int") return value;
  throw InputError(fmt::format("the definition asks for {}, not {}", type, literal_text(value)));
}

// A shell eats quotes and dislikes brackets, so neither is needed.
Literal attribute_value(const std::string& text, const std::string& type) {
  const bool is_bare = text.find_first_of("[('\"") != 0;
  if (type == "String" && is_bare) return {text};
  const bool is_bare_list = is_bare && (type.starts_with("List") || text.find(',') != std::string::npos);
  return checked_item(parse_literal(is_bare_list ? "[" + text + "]" : text), type);
}

void add_attributes(const CaseFlags& flags, const OperatorDefinition& definition, SystemCase& call) {
  for (const std::string& flag : flags.attributes) {
    with_named_flag("--attr", flag, [&](const std::string& name, const std::string& text) {
      const bool is_input = port_named(definition.inputs, name) < definition.inputs.size();
      const std::string type =
          is_input ? "" : definition.attributes[index_named(definition.attributes, name, "attribute")].type;
      set_entry(call.attributes, name, attribute_value(text, type));
    });
  }
  for (const OperatorDefinition::Attribute& attribute : definition.attributes) {
    if (!attribute.is_required || !attribute.fallback.is_none()) continue;
    if (find_entry(call.attributes, attribute.name) != nullptr) continue;
    throw InputError(
        fmt::format("the attribute `{0}` ({1}) is required; give --attr {0}=VALUE", attribute.name, attribute.type));
  }
}

void add_inputs(const CaseFlags& flags, const OperatorDefinition& definition, SystemCase& call) {
  call.inputs.resize(definition.inputs.size());
  for (const std::string& flag : flags.inputs) {
    with_named_flag("--input", flag, [&](const std::string& name, const std::string& text) {
      const size_t index = index_named(definition.inputs, name, "input");
      if (means_absent(text)) return;
      TensorFlag input = parse_input_flag(text);
      const bool is_list = definition.inputs[index].presence == OperatorDefinition::Presence::List;
      if (!input.values.is_none() && is_list) throw InputError("a list's tensors take their values from files");
      if (!input.values.is_none()) set_entry(call.attributes, name, input.values);
      add_tensor(std::move(input.tensor), definition.inputs[index], call.inputs[index]);
    });
  }
}

// False if a required output is left to inference.
bool add_outputs(const CaseFlags& flags, const OperatorDefinition& definition, SystemCase& call) {
  call.outputs.resize(definition.outputs.size());
  std::set<size_t> named;
  for (const std::string& flag : flags.outputs) {
    with_named_flag("--output", flag, [&](const std::string& name, const std::string& text) {
      const size_t index = index_named(definition.outputs, name, "output");
      named.insert(index);
      if (!means_absent(text)) add_tensor(parse_output_flag(text), definition.outputs[index], call.outputs[index]);
    });
  }
  bool is_complete = !named.empty();
  for (size_t i = 0; i < definition.outputs.size(); ++i) {
    const bool is_optional = definition.outputs[i].presence == OperatorDefinition::Presence::Optional;
    is_complete = is_complete && (is_optional || named.contains(i));
  }
  for (size_t i = 0; i < definition.outputs.size() && !is_complete; ++i) {
    if (!named.contains(i)) call.outputs[i].tensors.push_back({.shape = {kUnknownRank}});
  }
  return is_complete;
}

void complete_types(std::vector<StatedArgument>& arguments, const std::vector<FlagPort>& ports, size_t combination) {
  for (size_t i = 0; i < ports.size(); ++i) {
    const std::vector<std::string>& formats = ports[i].formats;
    const bool takes_nd = combination >= formats.size() || std::count(formats.begin(), formats.end(), "ND") > 0;
    for (StatedTensor& tensor : arguments[i].tensors) {
      if (tensor.shape == Shape{kUnknownRank}) continue;
      if (tensor.dtype.empty() && combination >= ports[i].dtypes.size()) {
        throw InputError(fmt::format("`{}` needs a dtype", ports[i].name));
      }
      if (tensor.dtype.empty()) tensor.dtype = ports[i].dtypes[combination];
      if (tensor.format.empty()) tensor.format = takes_nd ? "ND" : formats[combination];
      if (!tensor.original_format.empty()) continue;
      tensor.original_format = tensor.format;
      tensor.original_shape = tensor.shape;
    }
  }
}

size_t chosen_combination(const SystemCase& call, const OperatorDefinition& definition) {
  const std::vector<size_t> combinations = combinations_for(call, definition);
  if (!combinations.empty()) return combinations[0];
  if (definition.inputs.empty() || definition.inputs[0].dtypes.empty()) return 0;
  std::vector<std::string> names;
  std::vector<std::string> taken(definition.inputs[0].dtypes.size());
  for (size_t i = 0; i < definition.inputs.size(); ++i) {
    if (call.inputs[i].tensors.empty()) continue;
    const std::vector<std::string>& dtypes = definition.inputs[i].dtypes;
    for (size_t k = 0; k < std::min(taken.size(), dtypes.size()); ++k)
      taken[k] += (names.empty() ? "" : ", ") + dtypes[k];
    names.push_back(definition.inputs[i].name);
  }
  const std::set<std::string> distinct(taken.begin(), taken.end());
  throw InputError(fmt::format("the operator does not take these dtypes together; for ({}) it takes ({})",
                               fmt::join(names, ", "), fmt::join(distinct, "), (")));
}

std::string shell_flag(const char* option, const std::string& name, const std::string& text) {
  std::string word;
  for (const char c : fmt::format("{}={}", name, text)) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  const bool is_plain = word.find_first_of("[](){}\\\" *?$`&|;<>#!~\t\n") == std::string::npos;
  return fmt::format(" {0} {1}{2}{1}", option, is_plain ? "" : "'", word);
}

}  // namespace

SystemCase case_of_flags(const CaseFlags& flags, const OperatorDefinition& definition) {
  SystemCase call{.name = "flags", .origin = "the command line", .operator_name = snake_case_of(definition.type)};
  add_inputs(flags, definition, call);
  add_attributes(flags, definition, call);
  const bool has_outputs = add_outputs(flags, definition, call);
  const size_t combination = chosen_combination(call, definition);
  complete_types(call.inputs, definition.inputs, combination);
  complete_types(call.outputs, definition.outputs, combination);
  if (!has_outputs) std::swap(call.outputs, call.guessed_outputs);
  fit_to_definition(call, definition);
  return call;
}

std::string flags_text(const SystemCase& call, const OperatorDefinition& definition) {
  std::string text;
  const auto add_side = [&](const char* option, const std::vector<StatedArgument>& arguments,
                            const std::vector<FlagPort>& ports) {
    for (size_t i = 0; i < std::min(arguments.size(), ports.size()); ++i) {
      for (const StatedTensor& tensor : arguments[i].tensors)
        text += shell_flag(option, ports[i].name, flag_of(tensor));
    }
  };
  add_side("--input", call.inputs, definition.inputs);
  for (const auto& entry : call.attributes) {
    const auto has_name = [&](const OperatorDefinition::Attribute& known) { return known.name == entry.first; };
    const bool is_input = port_named(definition.inputs, entry.first) < definition.inputs.size();
    if (!is_input && std::none_of(definition.attributes.begin(), definition.attributes.end(), has_name)) continue;
    const auto* word = entry.second.as<std::string>();
    if (!entry.second.is_none())
      text += shell_flag("--attr", entry.first, word != nullptr ? *word : literal_text(entry.second));
  }
  add_side("--output", call.outputs, definition.outputs);
  if (call.is_deterministic) text += " --deterministic";
  return text.erase(0, 1);
}

}  // namespace ascsim::tool
