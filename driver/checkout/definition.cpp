#include "driver/checkout/definition.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "driver/checkout/host_file.h"

namespace ascsim::driver {
namespace {

// Each chip's configuration may name the arguments again.
std::vector<std::string> names_given_to(const rewrite::Source& tokens, std::string_view method) {
  std::vector<std::string> names;
  for (const rewrite::Index at : tokens.find_all(method)) {
    const std::string_view literal = tokens[at + 2];
    if (tokens[at + 1] != "(" || !literal.starts_with('"') || literal.size() < 2) continue;
    const std::string name = boost::algorithm::to_upper_copy(std::string(literal.substr(1, literal.size() - 2)));
    if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
  }
  return names;
}

}  // namespace

std::vector<std::string> OperatorNames::arguments() const {
  std::vector<std::string> all = inputs;
  all.insert(all.end(), outputs.begin(), outputs.end());
  return all;
}

OperatorNames read_operator_names(const std::filesystem::path& operator_path) {
  std::vector<std::filesystem::path> files = sources_under(operator_path / "op_host");
  std::stable_partition(files.begin(), files.end(),
                        [](const auto& file) { return file.native().ends_with("_def.cpp"); });
  for (const std::filesystem::path& path : files) {
    const HostFile file(path);
    const rewrite::Source& tokens = file.tokens();
    const std::vector<rewrite::Index> added = tokens.find_all("OP_ADD");
    if (added.empty()) continue;
    OperatorNames names{std::string(tokens[added.front() + 2]), names_given_to(tokens, "Input"),
                        names_given_to(tokens, "Output")};
    for (std::string& output : names.outputs) {
      if (std::find(names.inputs.begin(), names.inputs.end(), output) != names.inputs.end()) output += "_REF";
    }
    return names;
  }
  return {};
}

}  // namespace ascsim::driver
