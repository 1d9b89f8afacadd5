// Where things lie in a checkout of a CANN operator library, and where the vendor's build would copy them.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ascsim::tool {

// A folder with `op_kernel` in it, and usually `op_host` and `tests`.
struct OperatorFolder {
  std::filesystem::path path{};
  std::filesystem::path root{};                               // of the checkout; empty if the operator stands alone
  std::map<std::string, std::filesystem::path> neighbours{};  // operators and shared code by name, this one too
  std::string type{};                                         // of several that it defines; empty for the first

  // What CMake has been told of a project, whose files may lie anywhere. Otherwise they are empty.
  std::vector<std::filesystem::path> host_sources{};
  std::filesystem::path kernel_folder{};
  std::vector<std::vector<std::string>> build_calls{};  // each is its file, its command and its arguments
};

// The operator that holds a file or folder, at any depth.
std::optional<OperatorFolder> operator_folder_of(const std::filesystem::path& inside);
// The folder itself, which need have no kernel.
OperatorFolder operator_folder_at(const std::filesystem::path& path);
// There must be a source.
OperatorFolder project_of(std::vector<std::filesystem::path> host_sources);

// The operator itself, then the neighbours that its build files name, and theirs.
std::vector<std::filesystem::path> with_dependencies(const OperatorFolder& folder);

// The checkout of opbase: `chosen`, else $ASCSIM_OPBASE, else the first of opbase_places() that is one. Throws
// InputError if a folder that the user named is none.
std::optional<std::filesystem::path> find_opbase(const OperatorFolder& folder, const std::filesystem::path& chosen);
std::vector<std::filesystem::path> opbase_places(const OperatorFolder& folder);

// The vendor compiles kernels from a flat copy of the checkout. This maps each name in that copy to its origin.
using StagedLayout = std::map<std::string, std::filesystem::path>;
StagedLayout staged_layout(const OperatorFolder& folder, const std::optional<std::filesystem::path>& opbase);

// Sorted, and empty where the folder cannot be read.
std::vector<std::filesystem::path> children_of(const std::filesystem::path& folder);

}  // namespace ascsim::tool
