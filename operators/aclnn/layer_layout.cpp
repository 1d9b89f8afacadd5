#include "operators/aclnn/layer_layout.h"

#include <algorithm>
#include <optional>
#include <string>

#include "compile/checkout/host_file.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Older operators keep it in op_host itself.
HostLayout::Paths layer_files_of(const fs::path& operator_path, const char* extension) {
  HostLayout::Paths files = sources_under(operator_path / "op_api");
  add_once(files, sources_under(operator_path / "op_host/op_api"));
  for (const fs::path& file : children_of(operator_path / "op_host")) {
    if (file.filename().native().starts_with("aclnn_")) files.push_back(file);
  }
  std::erase_if(files, [&](const fs::path& file) { return file.extension() != extension; });
  return files;
}

}  // namespace

HostLayout::Paths layer_headers_of(const fs::path& operator_path) {
  HostLayout::Paths headers = layer_files_of(operator_path, ".h");
  std::erase_if(headers, [](const fs::path& file) { return !file.filename().native().starts_with("aclnn"); });
  return headers;
}

HostLayout::Paths LayerLayout::needed_sources() const { return layer_files_of(folder().path, ".cpp"); }

HostLayout::Paths LayerLayout::other_sources(const Paths& headers) const {
  if (of_checkout_.empty()) {
    for (const auto& [name, path] : folder().neighbours) add_once(of_checkout_, layer_files_of(path, ".cpp"));
  }
  Paths sources;
  for (const fs::path& header : headers) {
    if (const std::optional<fs::path> owner = owner_of(header); owner && header.extension() == ".h") {
      const fs::path twin = fs::path(header).replace_extension(".cpp").lexically_normal();
      if (fs::is_regular_file(twin)) sources.push_back(twin);
    }
  }
  sources.insert(sources.end(), of_checkout_.begin(), of_checkout_.end());
  // Each category's shared code has one name, so only one of those is a neighbour.
  for (const fs::path& category : children_of(folder().root))
    add_once(sources, layer_files_of(category / "common", ".cpp"));
  if (opbase()) add_once(sources, sources_under(*opbase() / "src/op_common/log"));
  return sources;
}

HostLayout::Paths LayerLayout::include_folders_of(const fs::path& source) const {
  Paths folders = HostLayout::include_folders_of(source);
  // Ours stand in for the headers of opdev there.
  if (opbase()) std::erase(folders, *opbase() / "include/nnopbase");
  add_once(folders, {root() / "common/inc/op_api", root() / "common/stub/op_api", root() / "common/include/external"});
  if (const std::optional<fs::path> owner = owner_of(source)) {
    for (const fs::path& related : related_to(*owner)) {
      add_once(folders, {related, related / "op_api", related / "op_host/op_api"});
    }
  }
  std::erase_if(folders, [](const fs::path& folder) { return !fs::is_directory(folder); });
  return folders;
}

}  // namespace ascsim::tool
