#include "operators/cases/launch_arguments.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cstring>

#include "compile/checkout/dtype_macros.h"
#include "operators/reference/output_check.h"
#include "operators/reference/script_judge.h"
#include "operators/tables/arguments.h"
#include "operators/tables/stated_tensors.h"
#include "run/session/device_arguments.h"

namespace ascsim::tool {
namespace {

using Port = OperatorDefinition::Port;

// For each output of unknown shape, the kernel writes a word with its rank, and then its extents.
constexpr int64_t kWordsOfWrittenShape = 9;
const std::string kWrittenShapes = "output shapes";

template <class T>
Bytes raw_bytes(const std::vector<T>& words) {
  const auto* first = reinterpret_cast<const std::byte*>(words.data());
  return {first, first + words.size() * sizeof(T)};
}

Bytes filled_with(const StatedTensor& tensor, Number value) {
  return value == 0 ? Bytes(bytes_of(tensor)) : load({flat_lanes_of(tensor), Generator{.first = value}}).data;
}

// As ListTensorDesc reads it.
Bytes list_descriptor(const std::vector<StatedTensor>& tensors) {
  constexpr uint64_t kNoShape = 0xffffffff;
  std::vector<uint64_t> words{0};
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Shape& shape = tensors[i].shape;
    words.push_back(shape.size() | uint64_t{i == 0 ? tensors.size() : i} << 32);
    words.insert(words.end(), shape.begin(), shape.end());
    if (shape.empty()) words.push_back(kNoShape);
  }
  words[0] = words.size() * sizeof(uint64_t);
  words.resize(words.size() + tensors.size());
  return raw_bytes(words);
}

std::optional<Shape> written_shape(std::span<const std::byte> shapes, int64_t position) {
  constexpr uint64_t kRankBits = 0x7fffffff;
  std::array<uint64_t, kWordsOfWrittenShape> words{};
  std::memcpy(words.data(), shapes.data() + position * sizeof words, sizeof words);
  const uint64_t rank = words[0] & kRankBits;
  if (rank >= words.size()) return std::nullopt;
  return Shape(words.begin() + 1, words.begin() + 1 + rank);
}

struct ComparedOutput {
  std::string name;
  StatedTensor stated;
  int64_t position;  // among those of unknown shape

  WrittenOutput read(const ExpectedOutput::ViewOf& view_of) const {
    return {name, stated, view_of(name),
            stated.has_unknown_shape ? written_shape(view_of(kWrittenShapes).data, position) : std::nullopt};
  }
};

class ArgumentList {
 public:
  ArgumentList(const SystemCase& call, const OperatorDefinition& definition, Case& to)
      : call_(call), definition_(definition), to_(to) {}

  void add_inputs(const std::set<size_t>& left_out) {
    for (size_t i = 0; i < call_.inputs.size(); ++i) {
      if (!call_.inputs[i].tensors.empty() || !left_out.contains(i)) {
        add_macros(definition_.inputs[i], definition_.inputs[i].name, call_.inputs[i]);
      }
      add_port(definition_.inputs[i], definition_.inputs[i].name, call_.inputs[i], false);
    }
  }

  void add_outputs() {
    for (size_t i = 0; i < call_.outputs.size(); ++i) {
      const Port& port = definition_.outputs[i];
      const auto is_namesake = [&](const Port& input) { return input.name == port.name; };
      const bool is_ref = std::any_of(definition_.inputs.begin(), definition_.inputs.end(), is_namesake);
      const std::string name = is_ref ? port.name + "_ref" : port.name;
      add_macros(port, name, call_.outputs[i]);
      add_port(port, name, call_.outputs[i], true);
    }
    for (const StatedTensor* updated : tensors_of(call_.updated_inputs)) {
      if (updated->in_place_of) expect(input_name(*updated->in_place_of), *updated);
    }
    add_judges();
    if (unknown_shapes_ == 0) return;
    const TensorType words{DType::Uint64, {unknown_shapes_ * kWordsOfWrittenShape}};
    to_.arguments.push_back({.name = kWrittenShapes, .data = {words}, .fully_written = false});
  }

 private:
  static std::string tensor_name(const std::string& port, const StatedArgument& argument, size_t index) {
    return argument.is_list ? fmt::format("{}.{}", port, index) : port;
  }

  std::string input_name(InputPlace place) const {
    return tensor_name(definition_.inputs[place.argument].name, call_.inputs[place.argument], place.tensor);
  }

  void add_port(const Port& port, const std::string& name, const StatedArgument& argument, bool is_output) {
    if (argument.tensors.empty()) {
      to_.arguments.push_back({Argument::Kind::Absent, name});
      return;
    }
    Argument list{Argument::Kind::List, name};
    for (size_t i = 0; i < argument.tensors.size(); ++i) {
      const StatedTensor& tensor = argument.tensors[i];
      Argument next{.name = tensor_name(name, argument, i), .data = {host_type_of(tensor)}};
      next.is_passed = !argument.is_list;
      if (!tensor.file.empty()) next.data.source = tensor.file;
      if (is_output) describe_output(port, tensor, next);
      list.refers_to.push_back(next.name);
      to_.arguments.push_back(std::move(next));
    }
    if (!argument.is_list) return;
    Bytes descriptor = list_descriptor(argument.tensors);
    list.data.type = {DType::Uint8, {std::ssize(descriptor)}};
    list.data.source = std::move(descriptor);
    to_.arguments.push_back(std::move(list));
  }

  void describe_output(const Port& port, const StatedTensor& tensor, Argument& argument) {
    if (const std::optional<InputPlace>& input = tensor.in_place_of) {
      argument.kind = Argument::Kind::Alias;
      argument.refers_to = {input_name(*input)};
      const int64_t room = bytes_of(call_.inputs[input->argument].tensors[input->tensor]);
      if (bytes_of(tensor) > room) {
        throw InputError(fmt::format("output `{}` is {}, but lies in input `{}`, which has {} bytes", argument.name,
                                     type_text(tensor), argument.refers_to[0], room));
      }
    } else if (const auto value = port.initial_value.number(); value && tensor.file.empty()) {
      argument.data.source = filled_with(tensor, *value);
    }
    argument.fully_written = !tensor.has_unknown_shape;
    expect(argument.name, tensor);
  }

  void expect(const std::string& name, const StatedTensor& tensor) {
    const int64_t position = tensor.has_unknown_shape ? unknown_shapes_++ : 0;
    if (tensor.expected.file.empty()) {
      uncompared_.push_back(name);
    } else {
      compared_.push_back({name, tensor, position});
    }
  }

  void add_judges() {
    for (size_t i = 0; i < compared_.size(); ++i) {
      const auto by_standard = [output = compared_[i]](const ExpectedOutput::ViewOf& view_of) {
        return check_output(output.read(view_of));
      };
      to_.outputs.push_back({.name = compared_[i].name, .judge = by_standard});
      if (!call_.judge) continue;
      to_.outputs.back().judge = [script = call_.judge, all = compared_, i](const ExpectedOutput::ViewOf& view_of) {
        std::vector<WrittenOutput> written;
        written.reserve(all.size());
        for (const ComparedOutput& output : all) written.push_back(output.read(view_of));
        return script->judge(written, i);
      };
    }
    if (compared_.empty()) return;
    for (const std::string& name : uncompared_) {
      to_.warnings.push_back(fmt::format("output `{}` has no expected values, and was not compared", name));
    }
  }

  // An absent argument has its macros too: by default, the vendor compiles for whole combinations of the definition.
  void add_macros(const Port& port, const std::string& name, const StatedArgument& argument) {
    std::string dtype;
    std::string format = "ND";
    if (!argument.tensors.empty()) {
      dtype = argument.tensors[0].dtype;
      format = argument.tensors[0].format;
    } else if (!port.dtypes.empty()) {
      dtype = port.dtypes[std::min(combination(), port.dtypes.size() - 1)];
    }
    if (find_kernel_dtype(dtype) == nullptr) return;
    for (std::string& macro : dtype_macros(boost::algorithm::to_upper_copy(name), dtype, format)) {
      to_.defines.push_back(std::move(macro));
    }
  }

  // The first that agrees with the most arguments.
  size_t combination() const {
    std::map<size_t, int> agreeing;
    const auto count = [&](const std::vector<Port>& ports, const std::vector<StatedArgument>& arguments) {
      for (size_t i = 0; i < arguments.size(); ++i) {
        for (size_t at = 0; at < ports[i].dtypes.size() && !arguments[i].tensors.empty(); ++at) {
          agreeing[at] += ports[i].dtypes[at] == arguments[i].tensors[0].dtype ? 1 : 0;
        }
      }
    };
    count(definition_.inputs, call_.inputs);
    count(definition_.outputs, call_.outputs);
    const auto best = std::max_element(agreeing.begin(), agreeing.end(),
                                       [](const auto& a, const auto& b) { return a.second < b.second; });
    return best == agreeing.end() ? 0 : best->first;
  }

  const SystemCase& call_;
  const OperatorDefinition& definition_;
  Case& to_;
  int64_t unknown_shapes_ = 0;
  std::vector<ComparedOutput> compared_;
  std::vector<std::string> uncompared_;
};

}  // namespace

void add_launch_arguments(const SystemCase& call, const OperatorDefinition& definition, const Tiling& tiling,
                          const std::set<size_t>& inputs_left_out, Case& to) {
  ArgumentList arguments(call, definition, to);
  arguments.add_inputs(inputs_left_out);
  arguments.add_outputs();
  const int64_t asked = tiling.workspaces.empty() ? 0 : tiling.workspaces[0];
  const int64_t own = std::max<int64_t>(asked - kReservedWorkspaceBytes, 0);
  to.arguments.push_back({Argument::Kind::Workspace, "workspace", {{DType::Uint8, {own}}}});
  to.arguments.push_back({Argument::Kind::Tiling, "tiling", {{DType::Uint8, {std::ssize(tiling.data)}}, tiling.data}});
}

void take_written_shapes(const ExpectedOutput::ViewOf& view_of, SystemCase& call) {
  int64_t position = 0;
  for (StatedTensor* output : tensors_of(call.outputs)) {
    if (!output->has_unknown_shape) continue;
    output->shape = written_shape(view_of(kWrittenShapes).data, position++).value_or(output->shape);
  }
}

std::string arguments_text(const SystemCase& call, const OperatorDefinition& definition) {
  constexpr size_t kMostOfList = 4;
  std::vector<std::string> parts;
  for (size_t i = 0; i < call.inputs.size(); ++i) {
    const std::vector<StatedTensor>& tensors = call.inputs[i].tensors;
    std::string part = definition.inputs[i].name;
    for (size_t at = 0; at < std::min(tensors.size(), kMostOfList); ++at) part += " " + type_text(tensors[at]);
    if (tensors.size() > kMostOfList) part += fmt::format(" and {} more", tensors.size() - kMostOfList);
    if (!tensors.empty()) parts.push_back(std::move(part));
  }
  for (const OperatorDefinition::Attribute& attribute : definition.attributes) {
    if (const Literal* value = find_entry(call.attributes, attribute.name)) {
      parts.push_back(attribute.name + "=" + literal_text(*value));
    }
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace ascsim::tool
