// Where a checkout's host code finds its headers.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "compile/checkout/layout.h"

namespace ascsim::tool {

std::vector<std::filesystem::path> opbase_include_folders(const std::filesystem::path& opbase);

// Those of the checkout that its top build files list for tiling, shape inference or host code in general.
std::vector<std::filesystem::path> include_folders_in_build_files(const std::filesystem::path& root);

// Both.
std::vector<std::filesystem::path> host_include_folders(const OperatorFolder& folder,
                                                        const std::optional<std::filesystem::path>& opbase);

}  // namespace ascsim::tool
