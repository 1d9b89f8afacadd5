// Which cores a launch gets, and which build of the kernel each of them runs.
#pragma once

#include "ascsim/host_abi.h"
#include "sim/core/requests.h"

namespace ascsim::tool {

// Both leave a request for vector cores as it is unless the running binary has a build for cube cores.
void choose_cores(const abi::KernelEntry& entry, LaunchRequest& request);
void choose_cores(const abi::HostLaunch& launch, LaunchRequest& request);

}  // namespace ascsim::tool
