// The programs in an operator's `examples` that call it through aclnn.
#pragma once

#include <filesystem>
#include <vector>

#include "compile/checkout/layout.h"
#include "operators/host/host_layout.h"

namespace ascsim::tool {

// Those that the vendor's build runs on this chip.
std::vector<std::filesystem::path> examples_of(const OperatorFolder& folder, const Chip& chip);

// Builds it under `output`, with the library of its operator and of the neighbours whose headers it includes. Throws
// InputError, and UnsupportedSource if it includes that of an operator that is not there.
std::filesystem::path build_example(const std::filesystem::path& source, const OperatorFolder& folder, const Chip& chip,
                                    const HostOptions& options, const std::filesystem::path& output);

}  // namespace ascsim::tool
