#include "compile/checkout/definition.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "base/input_file.h"
#include "compile/checkout/host_file.h"
#include "source/source_texts.h"

namespace ascsim::tool {
namespace {

// The literal at `at` or, if that is the variable of a loop over an array, the elements of the array.
rewrite::Range literals_of(const rewrite::Source& tokens, rewrite::Index at) {
  rewrite::Index loop = at;
  while (tokens.is_word(at) && loop >= 0 && !(tokens[loop] == tokens[at] && tokens[loop + 1] == ":")) --loop;
  if (loop < 0 || loop == at) return {at, at + 1};
  rewrite::Index list = loop + 2;
  if (tokens[list] != "{") {
    const std::vector<rewrite::Index> uses = tokens.find_all(tokens[list]);
    if (uses.empty()) return {at, at};
    list = uses.front();
    while (list < loop && !tokens.is_any(list, {"{", ";"})) ++list;
  }
  return {list, tokens.partner(list)};
}

// Each chip's configuration may name the arguments again.
std::vector<std::string> names_given_to(const rewrite::Source& tokens, std::string_view method) {
  std::vector<std::string> names;
  for (const rewrite::Index at : tokens.find_all(method)) {
    if (tokens[at + 1] != "(") continue;
    const rewrite::Range literals = literals_of(tokens, at + 2);
    for (rewrite::Index each = literals.begin; each < literals.end; ++each) {
      const std::string_view literal = tokens[each];
      if (!literal.starts_with('"') || literal.size() < 2) continue;
      const std::string name = boost::algorithm::to_upper_copy(std::string(literal.substr(1, literal.size() - 2)));
      if (std::find(names.begin(), names.end(), name) == names.end()) names.push_back(name);
    }
  }
  return names;
}

// The likeliest first.
std::vector<std::filesystem::path> files_with_definitions(const std::filesystem::path& operator_path) {
  std::vector<std::filesystem::path> files = sources_under(operator_path / "op_host");
  std::stable_partition(files.begin(), files.end(),
                        [](const auto& file) { return file.native().ends_with("_def.cpp"); });
  return files;
}

}  // namespace

std::vector<std::string> OperatorNames::arguments() const {
  std::vector<std::string> all = inputs;
  all.insert(all.end(), outputs.begin(), outputs.end());
  return all;
}

OperatorNames read_operator_names(const std::filesystem::path& operator_path, const std::string& type) {
  for (const std::filesystem::path& path : files_with_definitions(operator_path)) {
    const HostFile file(path);
    const rewrite::Source& tokens = file.tokens();
    std::vector<rewrite::Index> added = tokens.find_all("OP_ADD");
    std::erase_if(added, [&](rewrite::Index at) { return !type.empty() && tokens[at + 2] != type; });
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

std::string snake_case_of(const std::string& type) {
  const auto is_capital = [](char c) { return c >= 'A' && c <= 'Z'; };
  const auto is_small = [](char c) { return c >= 'a' && c <= 'z'; };
  std::string name;
  for (size_t i = 0; i < type.size(); ++i) {
    const bool may_start_word = i > 0 && is_capital(type[i]) && type[i - 1] != '_';
    if (may_start_word && (!is_capital(type[i - 1]) || is_small(type[i + 1]))) name += '_';
    name += type[i];
  }
  return boost::algorithm::to_lower_copy(name);
}

std::vector<std::string> operator_types_in(const OperatorFolder& folder) {
  std::vector<std::string> types;
  for (const auto& path : folder.host_sources.empty() ? files_with_definitions(folder.path) : folder.host_sources) {
    if (read_input(path, kMaxSourceBytes).find("OP_ADD") == std::string::npos) continue;
    const HostFile file(path);
    for (const rewrite::Index at : file.tokens().find_all("OP_ADD")) {
      const std::string type(file.tokens()[at + 2]);
      if (std::find(types.begin(), types.end(), type) == types.end()) types.push_back(type);
    }
  }
  return types;
}

std::string type_of_kernel(const OperatorFolder& folder, const std::filesystem::path& source) {
  const std::vector<std::string> types = operator_types_in(folder);
  if (types.size() < 2) return {};
  const HostFile file(source);
  for (const std::string& type : types) {
    for (const rewrite::Index at : file.tokens().find_all(snake_case_of(type))) {
      if (file.tokens()[at - 1] == "void" && file.tokens()[at + 1] == "(") return type;
    }
  }
  return {};
}

}  // namespace ascsim::tool
