#include "sim/core/kept_contents.h"

#include "sim/core/core.h"

namespace ascsim {

void KeptContents::watch(ByteRange buffer, SiteId site) {
  std::erase_if(untouched_, [&](const Allocated& earlier) { return earlier.buffer.overlaps(buffer); });
  untouched_.push_back({buffer, site});
}

void KeptContents::settle(const Instruction& instruction, Core& core) {
  std::erase_if(untouched_, [&](const Allocated& allocated) {
    bool touches = false;
    bool reads = false;
    for (const Access& access : instruction.accesses) {
      if (access.space != Space::UB || !access.bytes.hull().overlaps(allocated.buffer)) continue;
      touches = true;
      reads = reads || !access.writes();
    }
    if (reads && instruction.pipe == Pipe::V) keep(allocated, core);
    return touches;
  });
}

void KeptContents::keep(const Allocated& allocated, Core& core) {
  TagMap& undefined = core.memory().undefined(Space::UB, kNoBuffer);
  const ByteRange bytes = allocated.buffer.intersection({0, core.memory().ub_bytes()});
  // Scalar stores and vector functions do not pass through settle().
  bool was_written = false;
  undefined.for_each(bytes, [&](ByteRange, UndefinedTag tag) { was_written = was_written || tag == kDefinedTag; });
  if (was_written) return;
  undefined.update(bytes, [&](ByteRange, UndefinedTag tag) {
    const Origin& origin = core.device().origins[tag];
    return origin.reason == Undefined::Stale && origin.made.site == allocated.site ? kDefinedTag : tag;
  });
}

}  // namespace ascsim
