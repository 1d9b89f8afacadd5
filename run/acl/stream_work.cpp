#include "run/acl/stream_work.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/core/host_watch.h"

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

void unwatch_pinned_if_idle() {
  if (host_state().streams.is_idle()) host_watch.pinned.clear();
}

// The program goes on as if it had made a copy, so that the mistake causes no further findings.
void report_dereference(GlobalMemory::Allocation& allocation, ByteRange bytes, AccessKind kind) {
  HostState& state = host_state();
  const bool reads = kind == AccessKind::Read;
  bytes = bytes.intersection({0, allocation.size});
  if (!reads && !bytes.empty()) state.device.memory().mark_written(allocation.data + bytes.begin, bytes.size());
  if (!state.dereferences.emplace(host_site(), allocation.id).second) return;
  state.report({.code = Code::OutOfBounds,
                .message = fmt::format("host code {} `{}`, which is device memory", reads ? "reads" : "writes",
                                       state.device.buffers()[allocation.id].name),
                .memory = Space::GM,
                .notes = {{"the host cannot reach device memory, so this crashes with a real device"}},
                .help = fmt::format("use a host buffer, and copy it with `aclrtMemcpy` and {}",
                                    reads ? "ACL_MEMCPY_DEVICE_TO_HOST" : "ACL_MEMCPY_HOST_TO_DEVICE")});
}

void check_host_access(uintptr_t address, size_t bytes, AccessKind kind) {
  if (!in_host_code() || bytes == 0) return;
  const HostLock lock;
  HostState& state = host_state();
  const auto* data = reinterpret_cast<const void*>(address);
  if (GlobalMemory::Allocation* allocation = state.device.memory().find(address)) {
    if (state.device_allocations.contains(allocation->id))
      report_dereference(*allocation, allocation->range_of(data, bytes), kind);
  } else if (state.pinned_block_at(data) != nullptr) {
    begin_task(std::nullopt, kHostCode);
    touch_in_task(data, bytes, kind);
    end_task();
  }
}

}  // namespace

hazard::StreamId stream_id_of(Queue queue) {
  return queue ? host_state().stream(*queue).stream_id : hazard::kHostStream;
}

void begin_task(Queue queue, std::string what, bool frees) {
  HostState& state = host_state();
  const SiteId site = state.captured_site != kNoSite ? state.captured_site : host_site();
  state.streams.begin({stream_id_of(queue), std::move(what), site, frees});
}

void touch_in_task(const void* data, size_t bytes, AccessKind kind) {
  HostState& state = host_state();
  const auto address = reinterpret_cast<uintptr_t>(data);
  if (const GlobalMemory::Allocation* allocation = state.device.memory().find(address)) {
    state.streams.touch(device_memory_of(allocation->id), kind, allocation->range_of(data, bytes));
  } else if (const PinnedBlock* block = state.pinned_block_at(data)) {
    const auto offset = static_cast<int64_t>(address - block->address);
    state.streams.touch({kFirstPinnedId + block->number, static_cast<int64_t>(block->size), block->name}, kind,
                        {offset, offset + static_cast<int64_t>(std::min(bytes, block->size))});
    host_watch.listener = check_host_access;
    host_watch.pinned.include(address, std::min(bytes, block->size));
  }
}

void end_task() {
  HostState& state = host_state();
  const std::vector<hazard::Finding> races = state.streams.end();
  unwatch_pinned_if_idle();
  for (const hazard::Finding& race : races) state.report_race(race);
  if (!races.empty()) state.pass_on_findings();
}

void follow_launches() {
  HostState& state = host_state();
  if (state.launch_accesses || state.device_allocations.empty()) return;
  state.device.add_observer(state.launch_accesses.emplace(state.streams, device_memory_of));
}

void wait_in_host(const hazard::StreamProgress& progress) {
  host_state().streams.wait(hazard::kHostStream, progress);
  unwatch_pinned_if_idle();
}

void wait_for_stream(aclrtStream stream) { wait_in_host(host_state().streams.progress_of(stream_id_of(stream))); }

void wait_for_device() {
  host_state().streams.wait_for_device();
  unwatch_pinned_if_idle();
}

void forbid_to_host_code(const void* data) {
  HostState& state = host_state();
  const auto address = reinterpret_cast<uintptr_t>(data);
  const GlobalMemory::Allocation& allocation = *state.device.memory().find(address);
  state.device_allocations.insert(allocation.id);
  host_watch.listener = check_host_access;
  host_watch.device.include(address, allocation.size + GlobalMemory::kSlackBytes);
}

}  // namespace ascsim::tool
