// Finds the kernel of a launch, and the kinds of core that it runs on.
#pragma once

#include "ascsim/host_abi.h"
#include "run/acl/launch.h"
#include "sim/core/requests.h"

namespace ascsim::tool {

// Sets the request's mix of cores, which needs its tiling key.
void choose_cores(const abi::KernelEntry& entry, LaunchRequest& request);
// The same, and what `launch` says of its kernel.
void find_kernel(const abi::HostLaunch& given, Launch& launch);

}  // namespace ascsim::tool
