#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>

namespace ascsim::tool {

// In lower case, with its dot.
std::string extension_of(const std::filesystem::path& path);

// These throw an InputError that names the file and the cause.
uint64_t size_of_input(const std::filesystem::path& path);
std::ifstream open_input(const std::filesystem::path& path);
std::string read_input(const std::filesystem::path& path, uint64_t max_bytes);

}  // namespace ascsim::tool
