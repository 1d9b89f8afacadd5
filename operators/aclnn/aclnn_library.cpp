#include "operators/aclnn/aclnn_library.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>
#include <string>
#include <utility>

#include "base/input_error.h"
#include "base/output_file.h"
#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/host_file.h"
#include "compile/clang.h"
#include "compile/resources.h"
#include "operators/aclnn/generated_calls.h"
#include "operators/aclnn/layer_layout.h"
#include "operators/host/host_program.h"
#include "operators/host/operator_host.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kGeneratedStart = "#include \"ascsim/generated_aclnn.h\"\n";

void write_generated(const fs::path& path, std::string_view text) {
  fs::create_directories(path.parent_path());
  OutputFile file(path);
  file.write(text);
  file.commit();
}

GeneratedCalls calls_of_type(OperatorFolder folder, const std::string& prefix, const std::string& type,
                             const Chip& chip, const HostOptions& options) {
  folder.type = type;
  return generate_calls(prefix, type, OperatorHost::declaration_of(folder, chip, options));
}

// "aclnn" where the build files state none.
std::string stated_aclnn_type(const fs::path& operator_path) {
  for (const BuildCall& call : build_calls_of(operator_path)) {
    if (const std::vector<std::string> stated = call.after("ACLNNTYPE"); !stated.empty()) return stated.front();
  }
  return "aclnn";
}

class AclnnLibraryBuilder {
 public:
  AclnnLibraryBuilder(const Chip& chip, const HostOptions& options, const fs::path& output)
      : chip_(chip), options_(options), output_(fs::absolute(output) / "op_api") {
    add_header("aclnn_util.h", "#include \"aclnn/aclnn_base.h\"\n");
  }

  void add(const OperatorFolder& folder) {
    const std::string stated = stated_aclnn_type(folder.path);
    const std::vector<std::string> types = operator_types_in(folder);
    const HostLayout::Paths headers = layer_headers_of(folder.path);
    if (types.empty() && headers.empty()) {
      throw InputError(fmt::format("{} has no OP_ADD in its op_host, and no aclnn layer", folder.path.string()));
    }
    HostOptions of_layer = options_;
    if (stated == "aclnn_inner") {
      for (const std::string& type : types) add_calls(calls_of_type(folder, "aclnnInner", type, chip_, options_));
      of_layer.includes.push_back(output_ / "include");
    }
    const LayerLayout layout(folder, chip_, of_layer);
    if (!layout.needed_sources().empty()) add_layer(compile_aclnn_layer(layout));
    for (const fs::path& header : headers)
      add_header(header.filename(), fmt::format("#include \"{}\"\n", header.string()));
    for (const std::string& type : types) {
      const bool is_generated = stated == "aclnn" || (stated != "aclnn_inner" && headers.empty());
      if (is_generated && !defined_.contains("aclnn" + type))
        add_calls(calls_of_type(folder, "aclnn", type, chip_, options_));
    }
  }

  // Bindings look calls up by name, and should hear why one cannot run.
  void add_stops_for(const OperatorFolder& folder) {
    std::set<std::string> calls;
    for (const std::string& type : operator_types_in(folder)) calls.insert("aclnn" + type);
    for (const fs::path& header : layer_headers_of(folder.path)) {
      const HostFile file(header);
      for (rewrite::Index at = 0; at < file.tokens().size(); ++at) {
        if (file.tokens()[at] == "aclnnStatus" && file.tokens()[at + 2] == "(") calls.emplace(file.tokens()[at + 1]);
      }
    }
    for (const std::string& call : calls) {
      wanted_.insert({call, call.ends_with("GetWorkspaceSize") ? call : call + "GetWorkspaceSize"});
    }
  }

  void link(std::span<const OperatorFolder> folders) {
    std::erase_if(wanted_, [&](const std::string& symbol) { return defined_.contains(symbol); });
    const Cache scratch;
    const fs::path source = scratch.scratch() / "calls.cpp";
    write_generated(source,
                    fmt::format("{}static const bool is_added = ascsim::aclnn::add_package(R\"json({})json\");\n{}{}",
                                kGeneratedStart, package_of(folders), definitions_, traps_for(wanted_)));
    fs::create_directories(output_ / "lib");
    Arguments arguments = {"-shared",
                           "-fPIC",
                           "-std=c++17",
                           "-w",
                           source,
                           "-o",
                           output_ / "lib/libcust_opapi.so",
                           "-Wl,-Bsymbolic,-z,defs,-z,nodelete,-soname,libcust_opapi.so"};
    for (const fs::path& folder : header_folders()) arguments.push_back("-I" + folder.string());
    arguments.insert(arguments.end(), objects_.begin(), objects_.end());
    arguments.insert(arguments.end(), {library_path(), "-Xlinker", "-rpath", "-Xlinker", library_path().parent_path()});
    const ClangResult result = run_clang(arguments);
    if (!result.succeeded) throw InputError("the aclnn library does not link:\n" + result.diagnostics);
  }

 private:
  // Callers include them by any of these paths.
  void add_header(const std::string& name, const std::string& text) const {
    write_generated(output_ / "include" / name, text);
    write_generated(output_ / "include/aclnnop" / name, fmt::format("#include \"../{}\"\n", name));
    write_generated(output_ / "include/aclnnop/level2" / name, fmt::format("#include \"../../{}\"\n", name));
  }

  void add_calls(const GeneratedCalls& calls) {
    for (const auto& [name, text] : calls.headers) add_header(name, text);
    definitions_ += calls.definitions;
    defined_.insert(calls.functions.begin(), calls.functions.end());
  }

  void add_layer(HostObjects layer) {
    add_once(objects_, layer.files);
    defined_.merge(layer.defined);
    wanted_.merge(layer.wanted);
    caches_.push_back(layer.cache);
  }

  std::string package_of(std::span<const OperatorFolder> folders) const {
    nlohmann::json package{{"defines", options_.defines}};
    for (const OperatorFolder& folder : folders) package["folders"].push_back(folder.path);
    for (const fs::path& folder : options_.includes) package["includes"].push_back(fs::absolute(folder));
    if (const auto opbase = find_opbase(folders.front(), options_.opbase)) package["opbase"] = *opbase;
    if (!objects_.empty()) package["layers_built_by"] = ASCSIM_VERSION;
    return package.dump();
  }

  const Chip& chip_;
  const HostOptions& options_;
  fs::path output_;
  std::string definitions_;
  std::vector<fs::path> objects_;
  std::vector<std::shared_ptr<const Cache>> caches_;
  std::set<std::string> defined_;
  std::set<std::string> wanted_;
};

}  // namespace

void build_aclnn_library(std::span<const OperatorFolder> folders, const Chip& chip, const HostOptions& options,
                         const fs::path& output) {
  AclnnLibraryBuilder builder(chip, options, output);
  size_t failed = 0;
  for (const OperatorFolder& folder : folders) {
    try {
      builder.add(folder);
    } catch (const std::runtime_error& error) {
      if (dynamic_cast<const OutputError*>(&error) != nullptr || ++failed == folders.size()) throw;
      spdlog::warn("the calls of {} will stop by name, since {}", folder.path.filename().string(), error.what());
      builder.add_stops_for(folder);
    }
  }
  builder.link(folders);
}

void write_aclnn_sources(const OperatorFolder& project, const Chip& chip, const HostOptions& options,
                         const fs::path& output) {
  const std::vector<std::string> types = operator_types_in(project);
  if (types.empty()) throw InputError("none of the sources has an OP_ADD");
  for (const std::string& type : types) {
    const GeneratedCalls calls = calls_of_type(project, "aclnn", type, chip, options);
    for (const auto& [name, text] : calls.headers) write_generated(output / name, text);
    write_generated(output / fmt::format("aclnn_{}.cpp", snake_case_of(type)),
                    fmt::format("{}#include \"ascsim_package.inc\"\n{}", kGeneratedStart, calls.definitions));
  }
}

}  // namespace ascsim::tool
