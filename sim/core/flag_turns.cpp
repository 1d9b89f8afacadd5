#include "sim/core/flag_turns.h"

#include <algorithm>

#include "sim/core/core.h"

namespace ascsim {
namespace {

constexpr int64_t kLargestFlagStore = 64;
constexpr int64_t kLargestPolledCopy = 4096;
// For blocks that have more to do before they wait than this one had before its store.
constexpr int kTurnsGivenUp = 4;

bool has_peers(const Core& core) { return core.pass().gives_verdict() && core.pass().request.blocks > 1; }

}  // namespace

void FlagTurns::before_copy(Core& core, const Instruction& instruction) {
  for (const Access& access : instruction.accesses) {
    if (access.space != Space::GM) continue;
    const ByteRange bytes = access.bytes.hull();
    if (access.writes()) {
      before_store(core, access.buffer, bytes);
      continue;
    }
    const bool repeats =
        last_read_.site == core.site() && last_read_.buffer == access.buffer && last_read_.bytes == bytes;
    last_read_ = {.space = Space::GM, .buffer = access.buffer, .bytes = bytes, .site = core.site()};
    if (repeats && bytes.size() <= kLargestPolledCopy && has_peers(core)) core.suspend(Core::Turn::Moved);
  }
}

void FlagTurns::before_store(Core& core, BufferId buffer, ByteRange bytes) {
  last_read_ = {};
  if (bytes.size() > kLargestFlagStore || delayed_stores_.size() == delayed_stores_.capacity() || !has_peers(core) ||
      std::find(delayed_stores_.begin(), delayed_stores_.end(), core.site()) != delayed_stores_.end()) {
    return;
  }
  // Unlike an output, a flag has a value before it is written.
  CoreMemory& memory = core.memory();
  if (bytes.empty() || !memory.extent(Space::GM, buffer).contains(bytes) ||
      !memory.undefined(Space::GM, buffer).is_all(bytes, kDefinedTag)) {
    return;
  }
  delayed_stores_.push_back(core.site());
  for (int turn = 0; turn < kTurnsGivenUp; ++turn) core.suspend(Core::Turn::Moved);
}

}  // namespace ascsim
