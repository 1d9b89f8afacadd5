#include "operators/host/host_layout.h"

#include <fmt/core.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/text.h"
#include "compile/checkout/build_files.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/host_file.h"
#include "compile/checkout/include_folders.h"
#include "compile/resources.h"
#include "operators/host/closed_library.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using Paths = HostLayout::Paths;

bool holds(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }
bool is_within(const fs::path& file, const fs::path& folder) {
  return file.native().starts_with((folder / "").native());
}

// The aclnn layer and unit tests are no part of tiling.
Paths units_under(const fs::path& folder) {
  Paths units = sources_under(folder);
  std::erase_if(units, [&](const fs::path& file) {
    const std::string inner = '/' + file.lexically_relative(folder).string();
    return extension_of(file).starts_with(".h") || holds(inner, "/op_api/") || holds(inner, "/tests/") ||
           holds(inner, "/test_") || holds(inner, "/framework/");
  });
  return units;
}

bool has_name_that_vendor_builds(const fs::path& source) {
  const std::string name = source.filename();
  return holds(name, "_def") || holds(name, "_infershape") || holds(name, "_tiling") ||
         holds(source.native(), "/op_host/op_tiling/");
}

// As in `IMPL_OP_OPTILING(Type)` and `REGISTER_TILING_TEMPLATE("Type", ...)`, or any such macro of a library's own.
std::set<std::string> registering_macros(const fs::path& source, const std::string& type) {
  std::set<std::string> macros;
  if (!holds(read_input(source, kMaxSourceBytes), type)) return macros;
  const HostFile file(source);
  const rewrite::Source& tokens = file.tokens();
  for (const std::string& spelling : {type, '"' + type + '"'}) {
    for (const rewrite::Index at : tokens.find_all(spelling)) {
      const std::string_view macro = tokens[at - 2];
      const bool is_macro = tokens.is_word(at - 2) && std::none_of(macro.begin(), macro.end(), ::islower);
      if (is_macro && tokens[at - 1] == "(" && macro != "REGISTER_TILING_DATA_CLASS" &&
          tokens.scope_at(at - 2) == rewrite::Source::Scope::Namespace) {
        macros.emplace(macro);
      }
    }
  }
  return macros;
}

// Whether it registers something for the operator, other than a function that one of `built` registers. No build links
// two such sources, so one of them is a copy that was left behind.
bool adds_registration(const fs::path& source, const Paths& built, const std::string& type) {
  const std::set<std::string> macros = registering_macros(source, type);
  const auto is_repeated = [&](const std::string& macro) {
    const auto has_it = [&](const fs::path& other) { return registering_macros(other, type).contains(macro); };
    return macro.starts_with("IMPL_OP_") && std::any_of(built.begin(), built.end(), has_it);
  };
  return !macros.empty() && std::none_of(macros.begin(), macros.end(), is_repeated);
}

}  // namespace

void add_once(Paths& to, const Paths& paths) {
  for (const fs::path& path : paths) {
    if (std::find(to.begin(), to.end(), path) == to.end()) to.push_back(path);
  }
}

HostLayout::HostLayout(const OperatorFolder& folder, const Chip& chip, HostOptions options)
    : folder_(folder),
      chip_(chip),
      options_(std::move(options)),
      root_(folder.root.empty() ? folder.path.parent_path() : folder.root),
      opbase_(find_opbase(folder, options_.opbase)),
      folders_in_build_files_(include_folders_in_build_files(root_)),
      type_(folder.type.empty() ? read_operator_names(folder.path).type : folder.type) {}

bool HostLayout::has_own_aclnn() const {
  return fs::is_directory(folder_.path / "op_api") || fs::is_directory(folder_.path / "op_host/op_api");
}

Paths HostLayout::sources_for_chip(const fs::path& operator_path) const {
  if (!folder_.host_sources.empty()) return folder_.host_sources;
  const fs::path host = operator_path / "op_host";
  // A project of custom operators gives each a folder of its name.
  Paths folders = {host / "op_tiling", host / snake_case_of(type_), host / operator_path.filename()};
  if (const std::string named = tiling_folder_of(operator_path, chip_); !named.empty()) {
    folders.push_back(host / named);
  } else {
    for (const std::string_view arch : chip_.vendor.arch_folders) add_once(folders, Paths{host / arch});
  }
  Paths sources = units_under(host);
  std::erase_if(sources, [&](const fs::path& source) {
    const auto has_it = [&](const fs::path& folder) { return is_within(source, folder); };
    return source.parent_path() != host && std::none_of(folders.begin(), folders.end(), has_it);
  });
  return sources;
}

Paths HostLayout::related_to(const fs::path& operator_path) const {
  OperatorFolder folder = folder_;
  folder.path = operator_path;
  return with_dependencies(folder);
}

std::optional<fs::path> HostLayout::owner_of(const fs::path& file) const {
  for (fs::path folder = file.lexically_normal().parent_path(); is_within(folder, root_);
       folder = folder.parent_path()) {
    if (folder.filename() == "op_host" || folder.filename() == "op_graph") return folder.parent_path();
    if (folder.filename() == "op_api" && folder.parent_path().filename() != "op_host") return folder.parent_path();
  }
  return std::nullopt;
}

Paths HostLayout::needed_sources() const {
  Paths own = folder_.host_sources.empty() ? sources_for_chip(folder_.path) : Paths{};
  std::erase_if(own, std::not_fn(has_name_that_vendor_builds));
  Paths needed;
  for (const fs::path& operator_path : related_to(folder_.path)) {
    for (const fs::path& source : sources_for_chip(operator_path)) {
      const bool is_own = std::find(own.begin(), own.end(), source) != own.end();
      if (is_own || adds_registration(source, own, type_)) needed.push_back(source);
    }
  }
  // Some keep dtype inference with the code for graphs.
  for (const fs::path& source : units_under(folder_.path / "op_graph")) {
    if (holds(source.filename().native(), "infer") && !registering_macros(source, type_).empty()) {
      needed.push_back(source);
    }
  }
  const auto has_tiling = [&](const fs::path& source) {
    return std::ranges::any_of(registering_macros(source, type_),
                               [](const std::string& macro) { return holds(macro, "TILING"); });
  };
  const auto sets_tiling = [](const fs::path& source) {
    return holds(read_input(source, kMaxSourceBytes), "SetTiling(");
  };
  if (std::ranges::any_of(needed, has_tiling) || std::ranges::any_of(needed, sets_tiling)) return needed;
  for (const fs::path& source : sources_of_all_operators()) {
    if (!has_tiling(source)) continue;
    spdlog::warn("the folder of {} has no tiling, so {} is taken", type_,
                 printable(with_relative_paths(source.native())));
    needed.push_back(source);
  }
  return needed;
}

Paths HostLayout::sources_of_all_operators() const {
  Paths sources;
  for (const auto& neighbour : folder_.neighbours) {
    for (fs::path& source : sources_for_chip(neighbour.second)) sources.push_back(std::move(source));
  }
  return sources;
}

Paths DefinitionLayout::needed_sources() const {
  Paths needed = HostLayout::needed_sources();
  std::erase_if(needed, [](const fs::path& source) { return !holds(read_input(source, kMaxSourceBytes), "OP_ADD"); });
  return needed;
}

Paths HostLayout::other_sources(const Paths& headers) const {
  // The vendor links all operators together, so one may use another that its build files do not name.
  Paths owners = related_to(folder_.path);
  for (const fs::path& header : headers) {
    if (const std::optional<fs::path> owner = owner_of(header)) add_once(owners, {*owner});
  }
  Paths sources;
  for (const fs::path& owner : owners) add_once(sources, sources_for_chip(owner));
  for (const fs::path& owner : owners) add_once(sources, units_under(owner / "op_host"));
  Paths shared = units_under(root_ / "common/src");
  std::erase_if(shared, leads_to_closed_library);
  add_once(sources, shared);
  if (opbase_) add_once(sources, units_under(*opbase_ / "src/op_common"));
  return sources;
}

Paths HostLayout::include_folders_of(const fs::path& source) const {
  Paths folders;
  for (const fs::path& given : options_.includes) add_once(folders, {fs::absolute(given).lexically_normal()});
  if (opbase_) {
    add_once(folders, opbase_include_folders(*opbase_));
    if (is_within(source, *opbase_)) return folders;
  }
  add_once(folders, {root_});
  for (const fs::path& shared : {root_ / "common/inc", root_ / "common/include", root_ / "utils/inc"}) {
    add_once(folders, {shared, shared / "op_host", shared / "common", shared / "tiling_base"});
  }
  if (const std::optional<fs::path> owner = owner_of(source)) {
    for (const fs::path& related : related_to(*owner)) add_once(folders, {related / "op_host", related.parent_path()});
    add_once(folders, {*owner / "op_kernel"});
  }
  // It puts every category on the path too.
  for (const auto& neighbour : folder_.neighbours) {
    const fs::path category = neighbour.second.parent_path();
    if (category.parent_path() == root_) add_once(folders, {category});
  }
  add_once(folders, folders_in_build_files_);
  std::erase_if(folders, [](const fs::path& folder) { return !fs::is_directory(folder); });
  return folders;
}

}  // namespace ascsim::tool
