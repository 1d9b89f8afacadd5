// CMake's Makefile generators list only CMake's own languages in compile_commands.json, so the compiler adds itself.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::tool {

// Replaces the source's entry in the file of that build folder. Many compilers may do so at once. Throws InputError
// and OutputError.
void record_compile_command(const std::filesystem::path& folder, const std::filesystem::path& source,
                            const std::vector<std::string>& words);

}  // namespace ascsim::tool
