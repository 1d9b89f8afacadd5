#include "sim/memory/core_memory.h"

#include <algorithm>

namespace ascsim {

CoreMemory::CoreMemory(const PerSpace<MemorySize>& sizes, std::byte* ub, GlobalMemory& gm, BufferTable& buffers,
                       std::byte* ssbuffer)
    : sizes_(sizes), gm_(gm), buffers_(buffers) {
  for (const Space space : kSpaces) {
    OwnMemory& memory = own_[space];
    reached_[space] = &memory;
    memory.data = space == Space::UB ? ub : space == Space::SSBuffer ? ssbuffer : nullptr;
    if (memory.data != nullptr) continue;
    memory.storage.resize((sizes[space].whole() + kBlockBytes - 1) / kBlockBytes);
    memory.data = reinterpret_cast<std::byte*>(memory.storage.data());
  }
}

void CoreMemory::reset() {
  for (const Space space : kSpaces) {
    OwnMemory& memory = own_[space];
    live_[space].clear();
    if (sizes_[space].whole() == 0) continue;
    memory.is_shared = false;
    memory.bytes = sizes_[space].usable;
    std::fill_n(memory.data, memory.bytes, kFreshByte);
    memory.undefined.reset(sizes_[space].whole(), kFreshTag);
  }
  static_end = 0;
  given_out_end = 0;
  stack_begin = fill_scratch_begin = INT64_MAX;
  static_bytes = 0;
  thread_cache_begin = kNoLimit;
  views.clear();
}

BufferId CoreMemory::declare(const BufferInfo& info) {
  if (OwnMemory& memory = own_[info.space]; info.bytes.end > memory.bytes) {
    std::fill(memory.data + memory.bytes, memory.data + sizes_[info.space].whole(), kFreshByte);
    memory.bytes = sizes_[info.space].whole();
  }
  const LiveBuffer buffer{info.bytes, buffers_.intern(info)};
  const auto is_same = [&](const LiveBuffer& other) { return other.id == buffer.id; };
  const auto ends_sooner = [&](const LiveBuffer& other) { return other.bytes.end <= buffer.bytes.end; };
  std::vector<LiveBuffer>& live = live_[info.space];
  if (std::none_of(live.begin(), live.end(), is_same)) {
    live.insert(std::find_if(live.begin(), live.end(), ends_sooner), buffer);
  }
  return buffer.id;
}

void CoreMemory::retire(BufferId id) {
  std::erase_if(live_[buffers_[id].space], [id](const LiveBuffer& buffer) { return buffer.id == id; });
}

bool CoreMemory::has_moved_by_distance(const View& own, uintptr_t address) const {
  const auto offset = static_cast<int64_t>(abi::without_view(address) - ub_address());
  const auto holds_it = [&](const View& view) {
    if (!view.is_exposed) return false;
    return (view.is_slice() ? view.slice : bounds(view.space, view.buffer)).contains(ByteRange{offset, offset + 1});
  };
  return !holds_it(own) && std::any_of(views.mapped().begin(), views.mapped().end(), holds_it);
}

BufferId CoreMemory::owner_of(Space space, int64_t offset) const {
  for (const LiveBuffer& buffer : live_[space]) {
    if (buffer.bytes.end <= offset) break;
    if (buffer.bytes.begin <= offset) return buffer.id;
  }
  return kNoBuffer;
}

}  // namespace ascsim
