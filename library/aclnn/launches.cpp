#include "library/aclnn/launches.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <variant>

#include "library/aclnn/failures.h"
#include "library/aclnn/packages.h"
#include "library/aclnn/run.h"
#include "library/aclnn/types.h"
#include "library/c_calls.h"
#include "operators/tables/arguments.h"
#include "operators/tables/fitting.h"
#include "operators/tables/stated_tensors.h"
#include "run/acl/host_state.h"

namespace ascsim::aclnn {
namespace {

using tool::Literal;
using tool::OperatorDefinition;
using tool::StatedArgument;
using tool::StatedTensor;
using tool::SystemCase;

struct LiteralOfAttribute {
  template <class Array>
  Literal operator()(const Array* array) const {
    Literal::List items;
    for (uint64_t i = 0; i < array->Size(); ++i) items.push_back(std::visit(*this, attribute_value((*array)[i])));
    return {std::move(items)};
  }
  template <class Plain>
  Literal operator()(const Plain& value) const {
    return {value};
  }
};

StatedTensor stated_tensor_of(const aclTensor& tensor) {
  return {.dtype = std::string(dtype_of(tensor.dtype).name),
          .shape = extents_of(tensor.stored_shape),
          .original_shape = extents_of(tensor.original_shape),
          .format = ge::GetFormatName(tensor.stored_format),
          .original_format = ge::GetFormatName(tensor.original_format),
          .strides = tensor.shows_strides ? tool::Shape(tensor.strides) : tool::Shape{},
          .offset = tensor.offset};
}

std::vector<StatedArgument> stated_side(const std::string& type, const std::vector<KernelCall::Tensors>& given,
                                        const std::vector<OperatorDefinition::Port>& ports) {
  std::vector<StatedArgument> arguments(ports.size());
  for (size_t i = 0; i < given.size(); ++i) {
    for (const aclTensor* tensor : given[i]) {
      if (i >= ports.size()) throw InputError(fmt::format("{} is given more tensors than its OpDef has", type));
      if (tensor == nullptr) throw NullArgument(fmt::format("{}[{}]", ports[i].name, arguments[i].tensors.size()));
      arguments[i].tensors.push_back(stated_tensor_of(*tensor));
    }
  }
  return arguments;
}

// An intermediate has no values yet, which is an error only if the host code asks for them.
void save_values_for_host(const aclTensor& tensor, StatedTensor& stated, const std::filesystem::path& file) {
  if (tensor.IsFromWorkspace()) return;
  tool::Tensor values{flat_lanes_of(stated)};
  values.data.resize(values.type.bytes());
  const auto* data = static_cast<const std::byte*>(tensor.GetData());
  bool is_held = tensor.storage->is_on_host;
  tool::with_process_session(nullptr, [&](tool::ProcessSession& /*session*/) {
    is_held = is_held || tool::host_state().device.memory().holds(data, values.data.size());
    if (is_held) std::copy_n(data, values.data.size(), values.data.data());
  });
  if (is_held) stated.file = save_lanes(values, file);
}

SystemCase system_case_of(const KernelCall& given, const OperatorDefinition& definition,
                          const std::filesystem::path& folder) {
  SystemCase call{.name = "call",
                  .origin = definition.type,
                  .inputs = stated_side(given.type, given.inputs, definition.inputs),
                  .outputs = stated_side(given.type, given.outputs, definition.outputs)};
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    for (size_t j = 0; j < call.inputs[i].tensors.size() && definition.inputs[i].is_read_by_host; ++j) {
      save_values_for_host(*given.inputs[i][j], call.inputs[i].tensors[j], folder / fmt::format("{}-{}.bin", i, j));
    }
  }
  // A layer serves all chips, so it may pass attributes that the OpDef has only for others.
  for (size_t i = 0; i < std::min(given.attributes.size(), definition.attributes.size()); ++i) {
    set_entry(call.attributes, definition.attributes[i].name, std::visit(LiteralOfAttribute{}, given.attributes[i]));
  }
  for (const uint64_t output : given.outputs_of_unknown_shape) {
    if (output >= call.outputs.size()) throw InputError(fmt::format("OP_OUTSHAPE: there is no output {}", output));
    for (StatedTensor& tensor : call.outputs[output].tensors) tensor.has_unknown_shape = true;
  }
  int64_t is_deterministic = 0;
  aclrtGetSysParamOpt(ACL_OPT_DETERMINISTIC, &is_deterministic);
  call.is_deterministic = is_deterministic != 0;
  fit_to_definition(call, definition);
  return call;
}

KernelCall::Tensors flattened(const std::vector<KernelCall::Tensors>& side) {
  KernelCall::Tensors all;
  for (const KernelCall::Tensors& tensors : side) all.insert(all.end(), tensors.begin(), tensors.end());
  return all;
}

void give_shape(const aclTensor& tensor, const tool::Shape& extents) {
  const_cast<aclTensor&>(tensor).SetViewShape(shape_of(extents));
  tensor.stored_shape = tensor.original_shape = tensor.shape;
}

void launch_step(Run& run, ascsim_plan& plan, const std::vector<aclTensor>& views, const KernelCall::Tensors& outputs) {
  std::vector<void*> addresses;
  addresses.reserve(views.size());
  for (const aclTensor& view : views) addresses.push_back(run.device_address_of(view));
  try {
    run_plan(run.session, plan, addresses, nullptr, run.stream);
  } catch (const tool::LaunchFailure& /*reported*/) {
    // As on the device, the call has only queued the kernel.
    return;
  }
  const std::vector<StatedTensor*> written = tensors_of(plan.call.outputs);
  for (size_t i = 0; i < written.size() && !run.is_replay; ++i) {
    if (written[i]->has_unknown_shape) give_shape(*outputs[i], written[i]->shape);
  }
}

}  // namespace

void plan_launch(aclOpExecutor& executor, const KernelCall& call) {
  ascsim_operator& called = operator_of_type(call.type);
  const std::shared_ptr<ascsim_plan> plan = tool::plan_call(
      called, [&](const std::filesystem::path& folder) { return system_case_of(call, called.definition(), folder); });
  const KernelCall::Tensors outputs = flattened(call.outputs);
  std::vector<aclTensor> views;
  for (const KernelCall::Tensors& side : {flattened(call.inputs), outputs}) {
    for (const aclTensor* tensor : side) views.push_back(use_in_step(*tensor));
  }
  executor.kernel_workspace_bytes =
      std::max<uint64_t>(executor.kernel_workspace_bytes, tool::workspace_bytes_of(*plan));
  executor.steps.emplace_back([=](Run& run) { launch_step(run, *plan, views, outputs); });
}

aclnnStatus add_launch(aclOpExecutor* executor, const KernelCall& call) {
  return guarded_planning([&] { plan_launch(*executor, call); });
}

aclnnStatus infer_shapes(const KernelCall& given) {
  return guarded_planning([&] {
    ascsim_operator& called = operator_of_type(given.type);
    const SystemCase call = tool::infer_call(called, [&](const std::filesystem::path& folder) {
      return system_case_of(given, called.definition(), folder);
    });
    for (size_t i = 0; i < std::min(given.outputs.size(), call.outputs.size()); ++i) {
      for (size_t j = 0; j < std::min(given.outputs[i].size(), call.outputs[i].tensors.size()); ++j) {
        give_shape(*given.outputs[i][j], call.outputs[i].tensors[j].shape);
      }
    }
  });
}

}  // namespace ascsim::aclnn
