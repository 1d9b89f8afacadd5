#include "sim/memory/core_memory.h"

#include <algorithm>

namespace ascsim {

CoreMemory::CoreMemory(const PerSpace<MemorySize>& sizes, std::byte* ub, GlobalMemory& gm, BufferTable& buffers)
    : sizes_(sizes), gm_(gm), buffers_(buffers) {
  for (const Space space : kSpaces) {
    OwnMemory& memory = own_[space];
    if (space != Space::UB) memory.storage.resize((sizes[space].whole() + kBlockBytes - 1) / kBlockBytes);
    memory.data = space == Space::UB ? ub : reinterpret_cast<std::byte*>(memory.storage.data());
  }
}

void CoreMemory::reset() {
  for (const Space space : kSpaces) {
    OwnMemory& memory = own_[space];
    memory.bytes = sizes_[space].usable;
    std::fill_n(memory.data, memory.bytes, kFreshByte);
    memory.undefined.reset(sizes_[space].whole(), kFreshTag);
  }
  live_.clear();
  static_end = 0;
  given_out_end = 0;
  stack_begin = INT64_MAX;
}

BufferId CoreMemory::declare(const BufferInfo& info) {
  if (OwnMemory& memory = own_[info.space]; info.bytes.end > memory.bytes) {
    std::fill(memory.data + memory.bytes, memory.data + sizes_[info.space].whole(), kFreshByte);
    memory.bytes = sizes_[info.space].whole();
  }
  const LiveBuffer buffer{info.bytes, buffers_.intern(info)};
  const auto is_same = [&](const LiveBuffer& other) { return other.id == buffer.id; };
  const auto ends_sooner = [&](const LiveBuffer& other) { return other.bytes.end <= buffer.bytes.end; };
  if (std::none_of(live_.begin(), live_.end(), is_same)) {
    live_.insert(std::find_if(live_.begin(), live_.end(), ends_sooner), buffer);
  }
  return buffer.id;
}

void CoreMemory::retire(BufferId id) {
  std::erase_if(live_, [id](const LiveBuffer& buffer) { return buffer.id == id; });
}

BufferId CoreMemory::owner_of(int64_t offset) const {
  for (const LiveBuffer& buffer : live_) {
    if (buffer.bytes.end <= offset) break;
    if (buffer.bytes.begin <= offset) return buffer.id;
  }
  return kNoBuffer;
}

}  // namespace ascsim
