// Builds what the vendor's package of operators has in op_api. Tilings and kernels are compiled only once they are
// called, from their folders, which the library names.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "compile/checkout/layout.h"
#include "operators/host/host_layout.h"

namespace ascsim::tool {

// Writes op_api/lib/libcust_opapi.so and op_api/include under `output`. Among several operators, one that does not
// compile gets a warning, and calls that stop by name. Throws InputError, OutputError and UnsupportedSource.
void build_aclnn_library(std::span<const OperatorFolder> folders, const Chip& chip, const HostOptions& options,
                         const std::filesystem::path& output);

// Writes aclnn_NAME.h and aclnn_NAME.cpp for each operator of a CMake project. Each source includes
// ascsim_package.inc, in which CMake states the project.
void write_aclnn_sources(const OperatorFolder& project, const Chip& chip, const HostOptions& options,
                         const std::filesystem::path& output);

}  // namespace ascsim::tool
