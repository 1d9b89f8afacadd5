// The part of cube tiling that the vendor ships only as a binary, with its banks of tuned tilings.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace ascsim::tool {

// Whether this source passes its calls on to that library. Without it they would fail, and the tiling would go on to
// a plan that no device runs. So such a source is left out, and a call of its functions stops the run by name.
bool leads_to_closed_library(const std::filesystem::path& source);

// What one of those functions returns if the banks are empty, where that alone decides it.
std::optional<int> answer_of_empty_banks(std::string_view qualified_name);

}  // namespace ascsim::tool
