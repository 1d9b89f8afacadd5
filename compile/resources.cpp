#include "compile/resources.h"

#include <fmt/core.h>

#include <set>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/loaded_images.h"
#include "compile/cache.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

constexpr char kInThisImage = 0;

fs::path find_resource_folder() {
  for (fs::path folder = library_path(); folder.has_relative_path();) {
    folder = folder.parent_path();
    if (fs::is_directory(folder / "share/ascsim/include")) return folder / "share/ascsim";
  }
  throw InputError(
      fmt::format("no folder above {} holds share/ascsim, where the headers are", library_path().string()));
}

std::string hash_headers() {
  std::vector<std::string> parts;
  for (const fs::path& folder : header_folders()) {
    const std::set<fs::path> files(fs::recursive_directory_iterator(folder), {});
    for (const fs::path& file : files) {
      if (file.extension() != ".h") continue;
      parts.push_back(file.lexically_relative(folder));
      parts.push_back(read_input(file, kMaxSourceBytes));
    }
  }
  return content_hash(parts);
}

}  // namespace

const fs::path& library_path() {
  static const fs::path path = file_of_image(&kInThisImage);
  return path;
}

fs::path executable_path() {
  const fs::path root = resource_folder().parent_path().parent_path();
  return fs::exists(root / "bin/ascsim") ? root / "bin/ascsim" : root / "ascsim";
}

const fs::path& resource_folder() {
  static const fs::path folder = find_resource_folder();
  return folder;
}

fs::path toolkit_folder() { return resource_folder() / "cann"; }

const std::vector<fs::path>& header_folders() {
  static const std::vector<fs::path> folders = {resource_folder() / "include", resource_folder() / "host",
                                                resource_folder() / "vendor"};
  return folders;
}

std::vector<std::string> header_folders_anywhere() {
  std::vector<std::string> parts;
  for (const fs::path& folder : header_folders()) parts.push_back("/share/ascsim" / folder.filename() / "");
  return parts;
}

const std::string& headers_hash() {
  static const std::string hash = hash_headers();
  return hash;
}

}  // namespace ascsim::tool
