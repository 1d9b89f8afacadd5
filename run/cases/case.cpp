#include "run/cases/case.h"

namespace ascsim::tool {

const Argument* Case::tensor_named(const std::string& tensor) const {
  for (const Argument& argument : arguments) {
    if (argument.name != tensor) continue;
    if (argument.kind == Argument::Kind::Tensor || argument.offset != 0) return &argument;
    if (argument.kind == Argument::Kind::Alias && argument.refers_to.at(0) != tensor) {
      return tensor_named(argument.refers_to[0]);
    }
  }
  return nullptr;
}

std::vector<std::filesystem::path> Case::files() const {
  std::vector<std::filesystem::path> all{origin};
  const auto add_file_of = [&](const TensorSpec& data) {
    if (const auto* file = std::get_if<std::filesystem::path>(&data.source)) all.push_back(*file);
  };
  for (const Argument& argument : arguments) add_file_of(argument.data);
  for (const ExpectedOutput& output : outputs) add_file_of(output.data);
  if (call) {
    for (const auto& input : call->inputs) add_file_of(input.second);
  }
  for (const auto* list : {&sources, &helpers, &forced_includes}) all.insert(all.end(), list->begin(), list->end());
  if (!binary.empty()) all.push_back(binary);
  return all;
}

}  // namespace ascsim::tool
