// What ascsim reads from the files that it compiles from host code.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace ascsim::tool {

// Mangled.
struct ObjectSymbols {
  std::vector<std::string> defined{};
  std::vector<std::string> wanted{};
};

// Throws InputError.
ObjectSymbols symbols_of_object(const std::filesystem::path& object);

// "file:line" for each address that the line tables of a program cover.
std::vector<std::string> places_in_program(int descriptor, const std::vector<uint64_t>& addresses);

}  // namespace ascsim::tool
