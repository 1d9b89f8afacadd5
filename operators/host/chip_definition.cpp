#include "operators/host/chip_definition.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

#include "base/input_error.h"
#include "compile/checkout/build_files.h"
#include "operators/host/attribute_values.h"

namespace ascsim::tool {
namespace {

using toolkit::Choices;
using toolkit::Configuration;
using toolkit::PortDeclaration;

constexpr size_t kMostCombinations = 1 << 16;

bool is_stated(const Choices& choices) { return !choices.names.empty() || !choices.like.empty(); }

void override_ports(std::vector<PortDeclaration>& ports, const std::vector<PortDeclaration>& for_chip) {
  for (const PortDeclaration& stated : for_chip) {
    const auto port =
        std::find_if(ports.begin(), ports.end(), [&](const auto& one) { return one.name == stated.name; });
    if (port == ports.end()) {
      ports.push_back(stated);
      continue;
    }
    if (stated.presence != PortDeclaration::Presence::Unstated) port->presence = stated.presence;
    if (is_stated(stated.dtypes)) port->dtypes = stated.dtypes;
    if (is_stated(stated.formats)) port->formats = stated.formats;
    if (!stated.shape_like.empty()) port->shape_like = stated.shape_like;
    if (!stated.initial_values.empty()) port->initial_values = stated.initial_values;
    if (stated.gaps != PortDeclaration::Gaps::Refused) port->gaps = stated.gaps;
    port->is_read_by_host |= stated.is_read_by_host;
    port->shape_depends_on_values |= stated.shape_depends_on_values;
  }
}

// One of our chips stands for several of the vendor's, and the one of its own name counts most.
Configuration configuration_for(const toolkit::Declaration& declaration, const Chip& chip) {
  const Configuration* chosen = nullptr;
  for (const Configuration& each : declaration.by_chip) {
    if (is_compute_unit_of(chip, each.unit) &&
        (chosen == nullptr || boost::algorithm::iequals(each.unit, chip.vendor.short_soc_version)))
      chosen = &each;
  }
  if (chosen == nullptr) return declaration.general;
  Configuration merged{chosen->unit, declaration.general.inputs, declaration.general.outputs, chosen->kernel_file,
                       chosen->kernel_entry};
  override_ports(merged.inputs, chosen->inputs);
  override_ports(merged.outputs, chosen->outputs);
  return merged;
}

// Gives each list one name for each combination: the listed ones, times every free choice.
void multiply_out(const std::string& type, const std::vector<Choices*>& lists) {
  size_t listed = 1;
  size_t variants = 1;
  for (const Choices* list : lists) {
    if (list->names.empty() || !list->like.empty()) continue;
    if (!list->is_free) listed = std::max(listed, list->names.size());
    if (list->is_free) variants *= list->names.size();
    if (listed * variants > kMostCombinations) {
      throw InputError(fmt::format("{} has over {} combinations of dtypes and formats", type, kMostCombinations));
    }
  }
  size_t period = variants;
  for (Choices* list : lists) {
    if (list->names.empty() || !list->like.empty()) continue;
    const std::vector<std::string> names = std::exchange(list->names, {});
    if (list->is_free) period /= names.size();
    for (size_t i = 0; i < listed * variants; ++i) {
      list->names.push_back(
          names[list->is_free ? i / period % names.size() : std::min(i / variants, names.size() - 1)]);
    }
  }
}

// An input may follow one that follows another.
const std::vector<std::string>& names_of_port(const Configuration& configuration, const PortDeclaration* port,
                                              Choices PortDeclaration::*which) {
  const std::vector<PortDeclaration>& inputs = configuration.inputs;
  for (size_t steps = 0; !(port->*which).like.empty(); ++steps) {
    const std::string& name = (port->*which).like;
    const auto input = std::find_if(inputs.begin(), inputs.end(), [&](const auto& one) { return one.name == name; });
    if (input == inputs.end() || steps > inputs.size()) {
      throw InputError(fmt::format("'{}' follows '{}', which is no input with a type of its own", port->name, name));
    }
    port = &*input;
  }
  return (port->*which).names;
}

std::vector<OperatorDefinition::Port> defined_ports(const Configuration& configuration,
                                                    const std::vector<PortDeclaration>& declared) {
  using Presence = OperatorDefinition::Presence;
  std::vector<OperatorDefinition::Port> ports;
  for (const PortDeclaration& one : declared) {
    OperatorDefinition::Port& port = ports.emplace_back();
    port.name = one.name;
    if (one.presence == PortDeclaration::Presence::Optional) port.presence = Presence::Optional;
    if (one.presence == PortDeclaration::Presence::List) port.presence = Presence::List;
    port.dtypes = names_of_port(configuration, &one, &PortDeclaration::dtypes);
    port.formats = names_of_port(configuration, &one, &PortDeclaration::formats);
    if (port.dtypes.empty()) throw InputError(fmt::format("the OpDef gives '{}' no dtype on this chip", one.name));
    port.is_read_by_host = one.is_read_by_host;
    port.shape_depends_on_values = one.shape_depends_on_values;
    port.gaps = static_cast<OperatorDefinition::Port::Gaps>(one.gaps);
    if (one.initial_values.empty()) continue;
    const double value = one.initial_values.front();
    const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p63;
    port.initial_value = is_whole ? Literal{static_cast<int64_t>(value)} : Literal{value};
  }
  return ports;
}

void mark_ports(std::vector<PortDeclaration>& ports, const std::vector<int32_t>& indexes, bool PortDeclaration::*flag) {
  for (const int32_t index : indexes) {
    if (static_cast<size_t>(index) < ports.size()) ports[index].*flag = true;
  }
}

}  // namespace

ChipDefinition define_for_chip(const std::string& type, const toolkit::Reply& described, const Chip& chip) {
  const toolkit::Registered& registered = described.registered;
  Configuration configuration = configuration_for(described.declaration, chip);
  mark_ports(configuration.inputs, registered.inputs_read_by_host, &PortDeclaration::is_read_by_host);
  mark_ports(configuration.outputs, registered.outputs_shaped_by_values, &PortDeclaration::shape_depends_on_values);

  std::vector<Choices*> lists;
  for (std::vector<PortDeclaration>* ports : {&configuration.inputs, &configuration.outputs}) {
    for (PortDeclaration& port : *ports) {
      if (!is_stated(port.formats)) port.formats.names = {"ND"};
      lists.insert(lists.end(), {&port.dtypes, &port.formats});
    }
  }
  multiply_out(type, lists);

  ChipDefinition result{.definition = {.type = type,
                                       .inputs = defined_ports(configuration, configuration.inputs),
                                       .outputs = defined_ports(configuration, configuration.outputs),
                                       .kernel_file = configuration.kernel_file,
                                       .kernel_entry = configuration.kernel_entry,
                                       .has_strict_formats = described.declaration.has_strict_formats},
                        .attributes = described.declaration.attributes,
                        .infers_shapes = registered.infers_shapes};
  for (const toolkit::Attribute& attribute : result.attributes) {
    result.definition.attributes.push_back(defined_attribute(attribute));
  }
  for (const toolkit::Attribute& attribute : registered.private_attributes) result.attributes.push_back(attribute);
  for (const PortDeclaration& output : configuration.outputs) {
    result.shape_sources.push_back(output.shape_like.empty() ? output.name : output.shape_like);
  }
  return result;
}

}  // namespace ascsim::tool
