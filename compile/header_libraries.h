// The vendor's libraries that are only headers over the basic API. Users name their folders with -I.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

inline constexpr std::string_view kHeaderLibraries[] = {"cmct", "blaze", "tensor_api"};

// Some operators use such a library only from CANN 9.1 on. If no folder of `includes` has it, and `defines` choose no
// release, this adds the macros of CANN 9.0. The kernel and the tiling must both get them. Throws InputError.
std::vector<std::string> with_release_macros(std::vector<std::string> defines, const OperatorFolder& folder,
                                             const Chip& chip, std::span<const std::filesystem::path> includes);

// Says so if those macros were added.
std::optional<std::string> release_warning(std::span<const std::string> defines);

}  // namespace ascsim::tool
