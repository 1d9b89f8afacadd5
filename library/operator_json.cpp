#include "library/operator_json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <nlohmann/json.hpp>
#include <set>
#include <variant>

#include "base/text.h"
#include "library/process_life.h"
#include "operators/tables/fitting.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

using DefinedPort = OperatorDefinition::Port;

struct JsonOfLiteral {
  Json operator()(Literal::None /*none*/) const { return nullptr; }
  Json operator()(const Literal::List& items) const {
    Json list = Json::array();
    for (const Literal& item : items) list.push_back(std::visit(*this, item.value));
    return list;
  }
  Json operator()(const Literal::Dict& entries) const {
    Json object = Json::object();
    for (const auto& [key, item] : entries) object[key] = std::visit(*this, item.value);
    return object;
  }
  template <class Plain>
  Json operator()(const Plain& value) const {
    return value;
  }
};

// JSON cannot spell the infinities, so a float attribute takes them as text.
Literal literal_of_json(const JsonNode& node, bool is_float) {
  if (node.is_null()) return {};
  if (node.is_boolean()) return {node.boolean()};
  if (node.is_text() && !is_float) return {node.text()};
  if (node.is_integer() && can_hold(DType::Int64, node.number())) return {static_cast<int64_t>(node.number())};
  if (!node.is_list()) return {static_cast<double>(node.number())};
  Literal::List items;
  for (const JsonNode& item : node.list()) items.push_back(literal_of_json(item, is_float));
  return {std::move(items)};
}

Json json_of_ports(const std::vector<DefinedPort>& ports) {
  constexpr std::array kPresences{"required", "optional", "list"};
  Json list = Json::array();
  for (const DefinedPort& port : ports) {
    list.push_back({{"name", port.name},
                    {"presence", kPresences.at(static_cast<size_t>(port.presence))},
                    {"dtypes", port.dtypes},
                    {"formats", port.formats},
                    {"is_read_by_host", port.is_read_by_host}});
  }
  return list;
}

Shape shape_in(const JsonNode& node) {
  Shape shape;
  for (const JsonNode& extent : node.list()) shape.push_back(static_cast<int64_t>(extent.whole(0, kMaxTensorBytes)));
  return shape;
}

// The address may be the host's, as that of a constant is.
Tensor values_at(const JsonNode& address, const StatedTensor& tensor) {
  Tensor values{flat_lanes_of(tensor)};
  values.data.resize(values.type.bytes());
  if (values.data.empty()) return values;
  const auto* data = reinterpret_cast<const std::byte*>(address.whole(1, UINTPTR_MAX));
  with_process_session(nullptr, [&](ProcessSession& session) {
    const GlobalMemory& memory = session.session().device().memory();
    if (memory.owns(reinterpret_cast<uintptr_t>(data)) && !memory.holds(data, values.data.size())) {
      address.refuse("the tensor is not within one live device allocation");
    }
    std::memcpy(values.data.data(), data, values.data.size());
  });
  return values;
}

StatedTensor read_stated_tensor(const JsonNode& node, const DefinedPort& port, const std::filesystem::path& file) {
  node.allow_keys({"dtype", "shape", "format", "original_shape", "original_format", "address", "in_place_of"});
  StatedTensor tensor{.dtype = node.at("dtype").text(), .shape = shape_in(node.at("shape"))};
  if (!port.dtypes.empty() && std::count(port.dtypes.begin(), port.dtypes.end(), tensor.dtype) == 0) {
    const std::set<std::string> dtypes(port.dtypes.begin(), port.dtypes.end());
    throw InputError(fmt::format("`{}` is {}, and the operator takes {} there", port.name, printable(tensor.dtype),
                                 fmt::join(dtypes, ", ")));
  }
  const bool takes_nd = port.formats.empty() || std::count(port.formats.begin(), port.formats.end(), "ND") > 0;
  tensor.format = node.find("format") ? node.text_at("format") : takes_nd ? "ND" : port.formats.front();
  tensor.original_format = node.find("original_format") ? node.text_at("original_format") : tensor.format;
  tensor.original_shape = node.find("original_shape") ? shape_in(node.at("original_shape")) : tensor.shape;
  if (!file.empty() && port.is_read_by_host) {
    if (!node.find("address"))
      node.refuse(fmt::format("the host code reads `{}`, so it needs an `address`", port.name));
    tensor.file = save_lanes(values_at(node.at("address"), tensor), file);
  }
  return tensor;
}

// `folder` is empty for outputs.
std::vector<StatedArgument> read_side(const JsonNode& root, const std::string& key,
                                      const std::vector<DefinedPort>& ports, const std::filesystem::path& folder) {
  const std::vector<JsonNode> nodes = root.list_at(key);
  if (nodes.size() > ports.size())
    root.at(key).refuse(fmt::format("there are {}, and the operator has {}", nodes.size(), ports.size()));
  std::vector<StatedArgument> arguments;
  for (const JsonNode& node : nodes) {
    const DefinedPort& port = ports[arguments.size()];
    std::vector<StatedTensor>& tensors = arguments.emplace_back().tensors;
    if (node.is_null()) continue;
    for (const JsonNode& tensor : node.is_list() ? node.list() : std::vector{node}) {
      const std::string name = fmt::format("{}-{}.bin", arguments.size(), tensors.size());
      tensors.push_back(read_stated_tensor(tensor, port, folder.empty() ? folder : folder / name));
    }
  }
  return arguments;
}

}  // namespace

Json json_of(const OperatorDefinition& definition) {
  Json attributes = Json::array();
  for (const OperatorDefinition::Attribute& attribute : definition.attributes) {
    attributes.push_back({{"name", attribute.name},
                          {"type", attribute.type},
                          {"required", attribute.is_required},
                          {"default", std::visit(JsonOfLiteral{}, attribute.fallback.value)}});
  }
  return {{"type", definition.type},
          {"inputs", json_of_ports(definition.inputs)},
          {"attributes", std::move(attributes)},
          {"outputs", json_of_ports(definition.outputs)}};
}

Json json_of(const std::vector<StatedArgument>& arguments) {
  Json all = Json::array();
  for (const StatedArgument& argument : arguments) {
    Json tensors = Json::array();
    for (const StatedTensor& tensor : argument.tensors) {
      tensors.push_back({{"dtype", tensor.dtype}, {"shape", tensor.shape}, {"format", tensor.format}});
      if (tensor.in_place_of)
        tensors.back()["in_place_of"] = {tensor.in_place_of->argument, tensor.in_place_of->tensor};
    }
    all.push_back(argument.is_list ? tensors : tensors.empty() ? Json() : tensors[0]);
  }
  return all;
}

SystemCase read_call(const JsonNode& root, const OperatorDefinition& definition, const std::filesystem::path& folder) {
  root.allow_keys({"inputs", "attributes", "outputs", "deterministic"});
  SystemCase call{.name = "call",
                  .origin = definition.type,
                  .inputs = read_side(root, "inputs", definition.inputs, folder),
                  .outputs = read_side(root, "outputs", definition.outputs, {})};
  for (const auto& [name, value] : root.members_at("attributes")) {
    std::vector<std::string_view> names;
    const OperatorDefinition::Attribute* attribute = nullptr;
    for (const OperatorDefinition::Attribute& known : definition.attributes) {
      names.push_back(known.name);
      if (known.name == name) attribute = &known;
    }
    if (attribute == nullptr) {
      throw InputError(fmt::format("{} has no attribute `{}`; it has {}", definition.type, printable(name),
                                   names.empty() ? "none" : fmt::to_string(fmt::join(names, ", "))));
    }
    set_entry(call.attributes, name, literal_of_json(value, attribute->type.ends_with("Float")));
  }
  if (const auto deterministic = root.find("deterministic")) call.is_deterministic = deterministic->boolean();
  fit_to_definition(call, definition);
  return call;
}

}  // namespace ascsim::tool
