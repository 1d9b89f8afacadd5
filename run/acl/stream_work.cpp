#include "run/acl/stream_work.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "run/acl/host_state.h"
#include "sim/core/host.h"

namespace ascsim::tool {
namespace {

// The ids of pinned memory follow those of all buffers.
constexpr uint64_t kFirstPinnedId = uint64_t{1} << 32;

hazard::StreamMemory device_memory_of(BufferId buffer) {
  HostState& state = host_state();
  if (!state.device_allocations.contains(buffer)) return {};
  const BufferInfo& info = state.device.buffers()[buffer];
  return {buffer, info.bytes.size(), info.name, buffer};
}

}  // namespace

hazard::StreamId stream_id_of(Queue queue) {
  return queue ? host_state().stream(*queue).stream_id : hazard::kHostStream;
}

void begin_task(Queue queue, std::string what, bool frees) {
  HostState& state = host_state();
  const SiteId site = state.captured_site != kNoSite ? state.captured_site : host_site();
  if (what != kHostCode) end_loans();
  state.task_stream = stream_id_of(queue);
  state.streams.begin({state.task_stream, std::move(what), site, frees});
}

void touch_in_task(const void* data, size_t bytes, AccessKind kind) {
  HostState& state = host_state();
  const auto address = reinterpret_cast<uintptr_t>(data);
  if (const GlobalMemory::Allocation* allocation = state.device.memory().locate(data)) {
    state.streams.touch(device_memory_of(allocation->id), kind, allocation->range_of(data, bytes));
  } else if (const PinnedBlock* block = state.pinned_block_at(data)) {
    const auto offset = static_cast<int64_t>(address - block->address);
    state.streams.touch({kFirstPinnedId + block->number, static_cast<int64_t>(block->size), block->name}, kind,
                        {offset, offset + static_cast<int64_t>(std::min(bytes, block->size))});
    guard_pinned(data, bytes, kind);
  }
}

void end_task() {
  HostState& state = host_state();
  const std::vector<hazard::Finding> races = state.streams.end();
  if (races.empty()) return;
  note_host_wait();
  for (const hazard::Finding& race : races) state.report_race(race);
  state.pass_on_findings();
}

void follow_launches() {
  HostState& state = host_state();
  if (state.launch_accesses || state.device_allocations.empty()) return;
  state.device.add_observer(state.launch_accesses.emplace(state.streams, device_memory_of));
}

void wait_in_host(const hazard::StreamProgress& progress) {
  host_state().streams.wait(hazard::kHostStream, progress);
  note_host_wait();
}

void wait_for_stream(aclrtStream stream) { wait_in_host(host_state().streams.progress_of(stream_id_of(stream))); }

void wait_for_device() {
  host_state().streams.wait_for_device();
  note_host_wait();
}

}  // namespace ascsim::tool
