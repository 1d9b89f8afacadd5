// The tensors and arguments of a case.
#pragma once

#include <filesystem>
#include <string>

#include "run/cases/case.h"
#include "run/cases/json_node.h"

namespace ascsim::tool {

// Files are relative to `folder`. Each of these throws InputError.

// `name` seeds generated data that has no seed.
TensorSpec read_input_tensor(const JsonNode& node, const std::string& name, const std::filesystem::path& folder);

// Appends to the case's arguments.
void read_argument(const JsonNode& node, const std::filesystem::path& folder, Case& into);

// Appends to the case's outputs. In the kernel form, the arguments must have been read.
void read_output(const JsonNode& node, const std::string& name, const std::filesystem::path& folder, Case& into);

// Once all the arguments are read.
void check_addresses(const JsonNode& node, const Case& given);

}  // namespace ascsim::tool
