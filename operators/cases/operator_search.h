// Finds the folders of operators.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::tool {

// Whether `path` is itself the folder of an operator with host code.
bool is_operator_folder(const std::filesystem::path& path);

struct FoundOperator {
  std::filesystem::path named{};  // as the search came to it
  std::filesystem::path path{};   // differs if a link leads to it
  std::string skipped{};          // what it lacks, if it only looks like an operator
};

// At any depth, sorted. Links are followed, and each folder is found once.
std::vector<FoundOperator> operator_folders_under(const std::filesystem::path& folder);

}  // namespace ascsim::tool
