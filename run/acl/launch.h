// One launch of a program, whichever way it was asked for.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "compile/manifest.h"
#include "run/acl/loaded_code.h"
#include "run/acl/stream_work.h"
#include "sim/core/requests.h"

namespace ascsim::tool {

struct Launch {
  struct Value {
    std::vector<std::byte> bytes;
    bool is_pointer;
  };

  LaunchRequest request{};
  Queue queue{};
  std::vector<const void*> pointers{};  // for each argument; null where it is no pointer

  const CodeImage* image = nullptr;
  const Manifest* manifest = nullptr;  // of the kernel's own unit
  const void* function = nullptr;      // an address in the kernel, if it is known
  std::optional<bool> auto_sync{};     // in place of the manifest's
  // Of the kernel's parameters. Not known if the launch is more than one call of one kernel.
  std::optional<std::vector<Value>> values{};
};

// Under a HostLock. Makes it a task of its stream, and runs it. False if it was stopped. What ascsim itself throws
// meanwhile is kept in HostState::driver_failure.
bool carry_out(const Launch& launch);

}  // namespace ascsim::tool
