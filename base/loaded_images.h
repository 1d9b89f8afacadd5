// The executable and the shared libraries of this process.
#pragma once

#include <filesystem>

namespace ascsim::tool {

// The file whose code or data is at the address, with no links in its path. Throws std::invalid_argument if none is.
std::filesystem::path file_of_image(const void* address);

}  // namespace ascsim::tool
