#include "operators/cases/stored_call.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"
#include "operators/tables/stated_tensors.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

template <class Named>
size_t position_of(const std::string& name, const std::vector<Named>& known, std::string_view what) {
  std::vector<std::string_view> names;
  for (const Named& item : known) {
    if (item.name == name) return names.size();
    names.push_back(item.name);
  }
  throw InputError(fmt::format("unknown {} `{}`; the operator has {}", what, name, fmt::join(names, ", ")));
}

struct LiteralOfAttribute {
  template <class T>
  Literal operator()(const T& value) const {
    return {value};
  }
  template <class T>
  Literal operator()(const std::vector<T>& values) const {
    Literal::List list;
    for (const T& value : values) list.emplace_back().value = value;
    return {std::move(list)};
  }
};

StatedTensor stated(const TensorType& type, const OperatorDefinition::Port& port, const OperatorCall& call) {
  if (const auto found = call.layouts.find(port.name); found != call.layouts.end()) {
    const TensorLayout& layout = found->second;
    return {std::string(dtype_name(type.dtype)), type.shape,
            layout.original_shape.empty() ? type.shape : layout.original_shape, layout.format,
            layout.original_format.empty() ? layout.format : layout.original_format};
  }
  const bool takes_nd = port.formats.empty() || std::count(port.formats.begin(), port.formats.end(), "ND") > 0;
  const std::string format = takes_nd ? "ND" : port.formats.front();
  return {std::string(dtype_name(type.dtype)), type.shape, type.shape, format, format};
}

}  // namespace

SystemCase call_of(const Case& stored, const OperatorDefinition& definition, const fs::path& folder) {
  if (!stored.call) throw InputError("it names a kernel, and an operator's folder takes cases that name an `operator`");
  SystemCase call{.name = stored.name, .origin = stored.origin, .cores = stored.cores};
  call.inputs.resize(definition.inputs.size());
  call.guessed_outputs.resize(definition.outputs.size());
  fs::create_directories(folder);
  for (const auto& [name, spec] : stored.call->inputs) {
    const size_t port = position_of(name, definition.inputs, "input");
    StatedTensor& tensor =
        call.inputs[port].tensors.emplace_back(stated(spec.type, definition.inputs[port], *stored.call));
    tensor.given_file = folder / fmt::format("stored-{}.bin", port);
    save(load(spec), tensor.given_file);
  }
  for (const auto& [name, value] : stored.call->attributes) {
    position_of(name, definition.attributes, "attribute");
    set_entry(call.attributes, name, std::visit(LiteralOfAttribute{}, value));
  }
  for (const ExpectedOutput& output : stored.outputs) {
    const size_t port = position_of(output.name, definition.outputs, "output");
    call.guessed_outputs[port].tensors = {stated(output.data.type, definition.outputs[port], *stored.call)};
  }
  return call;
}

std::vector<std::string> keep_stored_sizes(const Case& stored, const OperatorDefinition& definition, SystemCase& call) {
  std::vector<std::string> warnings;
  for (const ExpectedOutput& output : stored.outputs) {
    const TensorType& wanted = output.data.type;
    for (StatedTensor& tensor : call.outputs[position_of(output.name, definition.outputs, "output")].tensors) {
      if (tensor.has_unknown_shape || elements_of(tensor.shape) == wanted.elements()) continue;
      warnings.push_back(fmt::format("shape inference gives `{}` as {}, and the case as {}, which was used",
                                     output.name, type_text(tensor), wanted.text()));
      tensor.shape = tensor.original_shape = wanted.shape;
    }
  }
  return warnings;
}

}  // namespace ascsim::tool
