#include "operators/host/operator_host.h"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "operators/host/attribute_values.h"
#include "operators/host/chip_definition.h"
#include "operators/host/host_process.h"
#include "operators/host/host_program.h"
#include "sim/chip/parts.h"

namespace ascsim::tool {
namespace {

using Port = OperatorDefinition::Port;
using Presence = OperatorDefinition::Presence;
using toolkit::PortMessage;
using toolkit::Request;

std::vector<PortMessage> port_messages(const std::vector<Port>& ports, const std::vector<StatedArgument>& arguments,
                                       std::string_view side) {
  if (arguments.size() > ports.size()) {
    throw InputError(
        fmt::format("the case has {} {}s, and the operator only {}", arguments.size(), side, ports.size()));
  }
  std::vector<PortMessage> messages;
  for (size_t i = 0; i < ports.size(); ++i) {
    PortMessage& message = messages.emplace_back(PortMessage{ports[i].name, ports[i].presence == Presence::List});
    if (i >= arguments.size()) continue;
    for (const StatedTensor& tensor : arguments[i].tensors) {
      message.tensors.push_back({tensor.dtype, tensor.shape,
                                 tensor.original_shape.empty() ? tensor.shape : tensor.original_shape, tensor.format,
                                 tensor.original_format, ports[i].is_read_by_host, tensor.file, tensor.strides,
                                 tensor.offset});
    }
  }
  return messages;
}

// A tensor for each output, or as many as are guessed, or for a list as many as the first list of inputs has.
std::vector<PortMessage> blank_outputs(const OperatorDefinition& definition, const SystemCase& call) {
  const std::vector<StatedArgument>& hints = call.outputs.empty() ? call.guessed_outputs : call.outputs;
  size_t list_length = 1;
  for (size_t i = std::min(call.inputs.size(), definition.inputs.size()); i-- > 0;) {
    if (definition.inputs[i].presence == Presence::List) list_length = call.inputs[i].tensors.size();
  }
  std::vector<PortMessage> outputs = port_messages(definition.outputs, {}, "output");
  for (size_t i = 0; i < outputs.size(); ++i) {
    const size_t hinted = i < hints.size() ? hints[i].tensors.size() : 0;
    const size_t count = !outputs[i].is_list ? 1 : hinted != 0 ? hinted : list_length;
    outputs[i].tensors.assign(count, {.format = "ND", .original_format = "ND"});
  }
  return outputs;
}

// The combination that agrees with the most of these, a dtype counting for more than all formats.
size_t closest_combination(const OperatorDefinition& definition, const Request& request,
                           const std::vector<PortMessage>& outputs) {
  const size_t port_count = definition.inputs.size() + definition.outputs.size();
  std::vector<size_t> scores(definition.outputs.front().dtypes.size());
  const auto add_scores = [&](const std::vector<Port>& ports, const std::vector<PortMessage>& given, size_t weight) {
    for (size_t i = 0; i < ports.size(); ++i) {
      for (size_t k = 0; k < scores.size() && !given[i].tensors.empty(); ++k) {
        if (ports[i].dtypes[k] == given[i].tensors[0].dtype) scores[k] += weight;
        if (ports[i].formats[k] == given[i].tensors[0].format) ++scores[k];
      }
    }
  };
  add_scores(definition.inputs, request.inputs, port_count * port_count * 2);
  add_scores(definition.outputs, outputs, port_count + 1);
  return std::max_element(scores.begin(), scores.end()) - scores.begin();
}

// For an operator without shape inference.
void copy_shapes(const ChipDefinition& defined, const Request& request, std::vector<PortMessage>& outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) {
    const auto is_source = [&](const PortMessage& input) { return input.name == defined.shape_sources[i]; };
    const auto source = std::find_if(request.inputs.begin(), request.inputs.end(), is_source);
    if (source == request.inputs.end()) {
      throw NoShapeInference(
          fmt::format("{} has no shape inference, so the case must state output '{}'", request.type, outputs[i].name));
    }
    outputs[i].tensors = source->tensors;
  }
}

}  // namespace

struct OperatorHost::Loaded {
  Loaded(const HostLayout& layout, const Chip& for_chip)
      : chip(for_chip),
        has_own_aclnn(layout.has_own_aclnn()),
        process(build_host_program(layout)),
        described(process.ask(request_for(Request::Job::Describe, layout.type(), 0)).reply) {}

  Request request_for(Request::Job job, const std::string& type, CoreId cores) const {
    const Part& part = part_of(chip);
    return {job,
            type,
            cores != 0 ? cores : chip.vector_cores,
            static_cast<uint64_t>(chip.ub_bytes()),
            chip.features.high_level_uses_registers,
            static_cast<uint32_t>(chip.npu_arch),
            {std::string(part.name), std::string(chip.vendor.short_soc_version), part.clock_mhz, part.l2_bytes(),
             part.memory_bytes()}};
  }

  Request request_for(Request::Job job, const SystemCase& call, CoreId cores) const {
    Request request = request_for(job, defined.definition.type, cores);
    request.inputs = port_messages(defined.definition.inputs, call.inputs, "input");
    request.attributes = with_stated_values(defined.attributes, call.attributes);
    request.is_deterministic = call.is_deterministic;
    request.has_own_aclnn = has_own_aclnn;
    return request;
  }

  const Chip& chip;
  bool has_own_aclnn;
  HostProcess process;
  toolkit::Reply described;
  ChipDefinition defined{};
};

OperatorHost::OperatorHost(const OperatorFolder& folder, const Chip& chip, const HostOptions& options) {
  const HostLayout layout(folder, chip, options);
  auto loaded = std::make_unique<Loaded>(layout, chip);
  loaded->defined = define_for_chip(layout.type(), loaded->described, chip);
  loaded_ = std::move(loaded);
}

toolkit::Declaration OperatorHost::declaration_of(const OperatorFolder& folder, const Chip& chip,
                                                  const HostOptions& options) {
  return Loaded(DefinitionLayout(folder, chip, options), chip).described.declaration;
}

OperatorHost::~OperatorHost() = default;

const OperatorDefinition& OperatorHost::definition() const { return loaded_->defined.definition; }

void OperatorHost::infer_outputs(SystemCase& call) const {
  if (definition().outputs.empty()) return call.outputs.clear();
  Request request = loaded_->request_for(Request::Job::Infer, call, 0);
  request.outputs = blank_outputs(definition(), call);
  // Shape inference may ask for an output's dtype or format.
  const size_t likely = closest_combination(definition(), request, request.outputs);
  for (size_t i = 0; i < request.outputs.size(); ++i) {
    for (toolkit::TensorMessage& tensor : request.outputs[i].tensors) {
      tensor.dtype = definition().outputs[i].dtypes[likely];
      tensor.format = tensor.original_format = definition().outputs[i].formats[likely];
    }
  }
  std::vector<PortMessage> outputs = loaded_->process.ask(request).reply.outputs;
  if (!loaded_->defined.infers_shapes) copy_shapes(loaded_->defined, request, outputs);

  const size_t chosen = closest_combination(definition(), request, outputs);
  call.outputs.assign(outputs.size(), {});
  for (size_t i = 0; i < outputs.size(); ++i) {
    const Port& port = definition().outputs[i];
    call.outputs[i].is_list = outputs[i].is_list;
    for (const toolkit::TensorMessage& tensor : outputs[i].tensors) {
      call.outputs[i].tensors.push_back({.dtype = tensor.dtype.empty() ? port.dtypes[chosen] : tensor.dtype,
                                         .shape = tensor.shape,
                                         .original_shape = tensor.shape,
                                         .format = port.formats[chosen],
                                         .original_format = port.formats[chosen],
                                         .has_unknown_shape = port.shape_depends_on_values});
    }
  }
}

Tiling OperatorHost::tile(const SystemCase& call, CoreId cores) const {
  Request request = loaded_->request_for(Request::Job::Tile, call, cores);
  request.outputs = port_messages(definition().outputs, call.outputs, "output");
  const HostProcess::Answer answer = loaded_->process.ask(request);
  const toolkit::TilingMessage& tiling = answer.reply.tiling;
  const std::span<const std::byte> data = std::as_bytes(std::span(tiling.data));
  return {.key = tiling.key,
          .blocks = tiling.blocks,
          .data = {data.begin(), data.end()},
          .workspaces = tiling.workspaces,
          .needs_atomic_clearing = tiling.needs_atomic_clearing,
          .local_memory_bytes = tiling.local_memory_bytes,
          .schedule_mode = tiling.schedule_mode,
          .warnings = answer.warnings};
}

}  // namespace ascsim::tool
