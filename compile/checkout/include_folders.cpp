#include "compile/checkout/include_folders.h"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <initializer_list>
#include <span>
#include <string>

#include "compile/checkout/build_files.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

bool names_any(const std::string& name, std::initializer_list<const char*> words) {
  return std::ranges::any_of(words, [&](const char* word) { return boost::icontains(name, word); });
}

// A variable of a file's own is expanded already. One that starts a path is the top of the checkout, or else of the
// vendor's toolkit, and then the checkout has no such folder.
std::optional<fs::path> folder_named(const std::string& word, const fs::path& root) {
  const size_t end = word.starts_with("${") ? word.find("}/") : std::string::npos;
  const fs::path folder = (end == std::string::npos ? fs::path(word) : root / word.substr(end + 2)).lexically_normal();
  std::error_code missing;
  const bool is_inside = folder.native().starts_with((root / "").native()) && fs::is_directory(folder, missing);
  return is_inside ? std::optional(folder.has_filename() ? folder : folder.parent_path()) : std::nullopt;
}

}  // namespace

std::vector<fs::path> opbase_include_folders(const fs::path& opbase) {
  std::vector<fs::path> folders;
  for (const fs::path& part : {opbase / "include", opbase / "pkg_inc"}) {
    folders.insert(folders.end(), {part, part / "op_common", part / "op_common/op_host"});
  }
  folders.push_back(opbase / "include/nnopbase");
  return folders;
}

std::vector<fs::path> include_folders_in_build_files(const fs::path& root) {
  std::vector<fs::path> files = children_of(root / "cmake");
  std::erase_if(files, [](const fs::path& file) { return file.extension() != ".cmake"; });
  files.push_back(root / "CMakeLists.txt");
  std::vector<fs::path> folders;
  for (const fs::path& file : files) {
    for (const BuildCall& call : read_build_file(file)) {
      const size_t name = call.command == "list" ? 1 : 0;
      if (call.arguments.size() <= name) continue;
      const bool lists_folders =
          call.command.ends_with("include_directories") ||
          ((call.command == "set" || call.command == "list") && names_any(call.arguments[name], {"inc"}));
      if (!lists_folders || !names_any(call.arguments[name], {"tiling", "proto", "infer", "host"})) continue;
      for (const std::string& word : std::span(call.arguments).subspan(name + 1)) {
        const std::optional<fs::path> folder = folder_named(word, root);
        if (folder && std::ranges::count(folders, *folder) == 0) folders.push_back(*folder);
      }
    }
  }
  return folders;
}

std::vector<fs::path> host_include_folders(const OperatorFolder& folder, const std::optional<fs::path>& opbase) {
  std::vector<fs::path> folders = opbase ? opbase_include_folders(*opbase) : std::vector<fs::path>{};
  for (const fs::path& own :
       folder.root.empty() ? std::vector<fs::path>{} : include_folders_in_build_files(folder.root))
    folders.push_back(own);
  return folders;
}

}  // namespace ascsim::tool
