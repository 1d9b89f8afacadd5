// Case files. Reading one checks every tensor's file and size, but loads no data.
#pragma once

#include <filesystem>
#include <string>

#include "run/cases/case.h"
#include "run/cases/json_node.h"

namespace ascsim::tool {

// Each of these throws InputError.

// `path` is a case file or its folder.
Case read_case(const std::filesystem::path& path);
// The case's paths are relative to the folder of `file`.
Case read_case(const JsonNode& root, const std::filesystem::path& file);

// A `case.json` goes by the name of its folder, from the working directory.
std::string case_name(const std::filesystem::path& file);

const Chip& chip_named(const std::string& name);
Code read_code(const JsonNode& node);

}  // namespace ascsim::tool
