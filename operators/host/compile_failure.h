#pragma once

#include <string>

#include "operators/host/host_layout.h"

namespace ascsim::tool {

// Turns the compiler's messages into an UnsupportedSource or a short InputError.
[[noreturn]] void reject_host_code(const HostLayout& layout, const std::string& diagnostics);

}  // namespace ascsim::tool
