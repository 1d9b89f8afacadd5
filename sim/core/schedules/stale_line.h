#pragma once

#include <cstddef>
#include <vector>

#include "sim/core/schedules/rerun.h"

namespace ascsim {

// Acts out one stale-cache finding. Memory has no caches, so the one read is shown the bytes from before the write,
// or the one write is undone when the launch ends, as a line that is written back last would undo it.
class StaleLine {
 public:
  StaleLine(const Reversal& reversal, GlobalMemory& gm);

  // Call before each access to GM. `touches` is whether it has any of the contested bytes.
  void before_access(const Issue& issue, bool writes, bool touches);
  // Returns whether the cache made any difference to what was read or written.
  bool end_launch();

 private:
  enum class Stage : uint8_t { Waiting, Remembered, Swapped, Writing, Written, Done };

  void settle();

  const Reversal& reversal_;
  std::byte* at_ = nullptr;
  size_t size_ = 0;
  Stage stage_ = Stage::Waiting;
  std::vector<std::byte> old_bytes_;
  std::vector<std::byte> written_;
};

}  // namespace ascsim
