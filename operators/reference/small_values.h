// The default absolute tolerance suits values of about 1. For an output that is far smaller, it would pass anything.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>

#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Gives the call, with the values that the golden script expects for its inputs. Nothing if the script fails.
using GoldenRun = std::function<std::optional<SystemCase>(SystemCase call, const std::filesystem::path& folder)>;

// Shrinks the default atol of each output with its expected values. Values may be small through cancellation, so it
// stays above what rounding the inputs does to them: `golden` measures that on inputs moved by one unit in the last
// place. It may be empty, and then the size of the inputs decides.
void fit_atol_to_values(SystemCase& call, const GoldenRun& golden, const std::filesystem::path& folder);

}  // namespace ascsim::tool
