#include "sim/memory/core_memory.h"

#include <algorithm>

namespace ascsim {

void CoreMemory::reset() {
  ub_bytes_ = usable_bytes_;
  std::fill_n(ub_, ub_bytes_, kFreshByte);
  registers_.fill(kFreshByte);
  ub_unset_.reset(usable_bytes_ + reserved_bytes_, kFreshTag);
  registers_unset_.reset(kRegisterBytes, kFreshTag);
  live_.clear();
  static_end = 0;
  given_out_end = 0;
  stack_begin = INT64_MAX;
}

BufferId CoreMemory::declare(const BufferInfo& info) {
  if (info.bytes.end > ub_bytes_ && ub_bytes_ == usable_bytes_) {
    std::fill_n(ub_ + usable_bytes_, reserved_bytes_, kFreshByte);
    ub_bytes_ += reserved_bytes_;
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
