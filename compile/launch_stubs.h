// The function aclrtlaunch_KERNEL, through which plain C++ launches a kernel of `ascendc_library`, and its header.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "compile/rewrite/kernel_signature.h"
#include "source/source.h"

namespace ascsim::tool {

struct LaunchStub {
  std::string name;
  std::string definition;  // goes at the end of the unit
  std::string header;
};

// For each of the unit's kernels that has its name to itself.
std::vector<LaunchStub> launch_stubs(std::span<const KernelSignature> kernels, const rewrite::Source& unit);

}  // namespace ascsim::tool
