// Announces a program's launches, copies, frees and waits to the stream checker. Use it under a HostLock.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "acl/acl.h"
#include "hazard/stream_races.h"

namespace ascsim::tool {

// A stream, where null is the default one; or nothing, for a call that does its work at once.
using Queue = std::optional<aclrtStream>;

// The stream must be live.
hazard::StreamId stream_id_of(Queue queue);

// The task is at the host's line or, within a graph, at the line that was captured.
void begin_task(Queue queue, std::string what, bool frees = false);
// Pageable memory is left out, as no stream reaches it once a call has returned. So is that of GmAlloc, which only the
// vendor's CPU debugger has, where all work is synchronous.
void touch_in_task(const void* data, size_t bytes, AccessKind kind);
void end_task();
// Before a launch, so that its accesses go to its task.
void follow_launches();

void wait_in_host(const hazard::StreamProgress& progress);
void wait_for_stream(aclrtStream stream);
void wait_for_device();

}  // namespace ascsim::tool
