// A tiling that picks a key which its kernel lacks. On a device the launch is refused; here it would do nothing.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "driver/compile/options.h"
#include "traces/report.h"

namespace ascsim::driver {

// The failure to report. A kernel may spell a key in ways that are not listed, so it must also have done no work.
std::optional<std::string> missing_key_failure(const traces::LaunchReport& launch, uint64_t key,
                                               const std::filesystem::path& source, const CompileOptions& options);

}  // namespace ascsim::driver
