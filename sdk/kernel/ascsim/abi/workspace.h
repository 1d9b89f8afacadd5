// The workspace of a kernel that is built for the device, and not for the CPU debugger.
#pragma once

#include <cstdint>

namespace ascsim::abi {

// As user_workspace, but `<<<>>>` passes the reserved part too.
uint8_t* user_workspace_on_device(uint8_t* argument);

}  // namespace ascsim::abi
