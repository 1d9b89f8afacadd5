#include "driver/operator_test/stored_call.h"

#include <fmt/format.h>

#include <algorithm>

#include "driver/input_error.h"

namespace ascsim::driver {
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
    for (const T& value : values) list.push_back({value});
    return {std::move(list)};
  }
};

StatedTensor stated(const TensorType& type) {
  return {.dtype = std::string(dtype_name(type.dtype)), .shape = type.shape, .original_shape = type.shape};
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
    StatedTensor& tensor = call.inputs[port].tensors.emplace_back(stated(spec.type));
    tensor.given_file = folder / fmt::format("stored-{}.bin", port);
    save(load(spec), tensor.given_file);
  }
  for (const auto& [name, value] : stored.call->attributes) {
    position_of(name, definition.attributes, "attribute");
    set_entry(call.attributes, name, std::visit(LiteralOfAttribute{}, value));
  }
  for (const ExpectedOutput& output : stored.outputs) {
    call.guessed_outputs[position_of(output.name, definition.outputs, "output")].tensors = {stated(output.data.type)};
  }
  return call;
}

}  // namespace ascsim::driver
