// The lines of a kernel that order its work, and whether they ran.
#pragma once

#include <filesystem>
#include <vector>

#include "report/extent.h"
#include "run/suite/reach.h"

namespace ascsim::tool {

// Of the compiled files in the operator's folder, and of the other files in which something ran. The text is not
// preprocessed, so lines that an `#if` leaves out count as not run.
std::vector<SyncLine> sync_lines_of(const Reach& reach, const std::filesystem::path& operator_path);

}  // namespace ascsim::tool
