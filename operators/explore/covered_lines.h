// The syncs and the branches of a kernel, and whether they ran.
#pragma once

#include <filesystem>

#include "report/extent.h"
#include "run/suite/reach.h"

namespace ascsim::tool {

// Of the compiled files in the operator's folder, and of the other files in which something ran. The text is not
// preprocessed, so lines that an `#if` leaves out count as not run.
void add_covered_lines(const Reach& reach, const std::filesystem::path& operator_path, Extent& to);

}  // namespace ascsim::tool
