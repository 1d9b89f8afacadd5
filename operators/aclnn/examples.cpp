#include "operators/aclnn/examples.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string>

#include "base/input_error.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/host_file.h"
#include "compile/clang.h"
#include "compile/resources.h"
#include "operators/aclnn/aclnn_library.h"
#include "operators/aclnn/layer_layout.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> operator_headers_in(const fs::path& source) {
  const HostFile file(source);
  std::vector<std::string> headers;
  for (const std::vector<SourceToken>& include : file.directives("include")) {
    std::string name;
    for (const SourceToken& token : include) name += token.text;
    name = fs::path(name.substr(1, name.find_first_of("\">", 1) - 1)).filename();
    if (name.starts_with("aclnn_") && name != "aclnn_base.h" && name != "aclnn_util.h") headers.push_back(name);
  }
  return headers;
}

bool has_aclnn_header(const fs::path& operator_path, const std::string& header) {
  const HostLayout::Paths written = layer_headers_of(operator_path);
  return header == fmt::format("aclnn_{}.h", operator_path.filename().string()) ||
         std::any_of(written.begin(), written.end(), [&](const fs::path& file) { return file.filename() == header; });
}

std::vector<OperatorFolder> operators_called_by(const fs::path& source, const OperatorFolder& folder) {
  HostLayout::Paths paths{folder.path};
  for (const std::string& header : operator_headers_in(source)) {
    if (has_aclnn_header(folder.path, header)) continue;
    const auto owner = std::find_if(folder.neighbours.begin(), folder.neighbours.end(),
                                    [&](const auto& neighbour) { return has_aclnn_header(neighbour.second, header); });
    if (owner != folder.neighbours.end()) add_once(paths, {owner->second});
  }
  std::vector<OperatorFolder> folders;
  for (const fs::path& path : paths) folders.push_back(operator_folder_at(path));
  return folders;
}

}  // namespace

std::vector<fs::path> examples_of(const OperatorFolder& folder, const Chip& chip) {
  std::vector<fs::path> examples = children_of(folder.path / "examples");
  for (const std::string_view arch : chip.vendor.arch_folders) {
    add_once(examples, children_of(folder.path / "examples" / arch));
  }
  std::erase_if(examples, [](const fs::path& file) {
    return !file.filename().native().starts_with("test_aclnn_") || file.extension() != ".cpp";
  });
  return examples;
}

fs::path build_example(const fs::path& source, const OperatorFolder& folder, const Chip& chip,
                       const HostOptions& options, const fs::path& output) {
  build_aclnn_library(operators_called_by(source, folder), chip, options, output);
  const fs::path api = fs::absolute(output) / "op_api";
  for (const std::string& header : operator_headers_in(source)) {
    if (fs::exists(api / "include" / header) || fs::exists(source.parent_path() / header)) continue;
    throw UnsupportedSource(fmt::format("ascsim does not model the built-in operator of {}", header));
  }
  fs::path program = fs::absolute(output) / source.stem();
  // The vendor builds with g++, which lets more pass.
  Arguments arguments = {"-std=gnu++17", "-g", "-Wno-everything", "-fno-strict-return", source, "-o", program};
  for (const std::string& define : options.defines) arguments.push_back("-D" + define);
  for (const fs::path& given : options.includes) arguments.push_back("-I" + given.string());
  for (const fs::path& include : {api / "include", toolkit_folder() / "include"})
    arguments.push_back("-I" + include.string());
  for (const fs::path& library : {api / "lib/libcust_opapi.so", library_path()}) {
    arguments.insert(arguments.end(), {library, "-Xlinker", "-rpath", "-Xlinker", library.parent_path()});
  }
  const ClangResult result = run_clang(arguments);
  if (!result.succeeded) throw InputError(fmt::format("{} does not compile:\n{}", source.string(), result.diagnostics));
  return program;
}

}  // namespace ascsim::tool
