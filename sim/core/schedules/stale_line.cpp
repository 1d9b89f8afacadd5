#include "sim/core/schedules/stale_line.h"

#include <algorithm>

namespace ascsim {
namespace {

bool has_reached(const Issue& issue, const FaultAccess& access) {
  return issue.block == access.issue.block && issue.site == access.issue.site &&
         issue.sequence >= access.issue.sequence;
}

}  // namespace

StaleLine::StaleLine(const Reversal& reversal, GlobalMemory& gm) : reversal_(reversal) {
  for (const GlobalMemory::Allocation* allocation : gm.live()) {
    if (!reversal.contested || allocation->id != reversal.contested->buffer) continue;
    const ByteRange bytes = reversal.contested->bytes.intersection({0, allocation->size});
    if (bytes.empty()) continue;
    at_ = allocation->data + bytes.begin;
    size_ = bytes.size();
  }
}

// The last access has been made by now.
void StaleLine::settle() {
  if (stage_ == Stage::Swapped) {
    std::swap_ranges(old_bytes_.begin(), old_bytes_.end(), at_);
    stage_ = Stage::Done;
  } else if (stage_ == Stage::Writing) {
    written_.assign(at_, at_ + size_);
    stage_ = Stage::Written;
  }
}

void StaleLine::before_access(const Issue& issue, bool writes, bool touches) {
  settle();
  const bool undoes_write = reversal_.early.touched && reversal_.early.touched->writes();
  if (stage_ == Stage::Waiting && writes && has_reached(issue, undoes_write ? reversal_.early : reversal_.late)) {
    if (undoes_write && !touches) return;
    old_bytes_.assign(at_, at_ + size_);
    stage_ = undoes_write ? Stage::Writing : Stage::Remembered;
  } else if (stage_ == Stage::Remembered && !writes && touches && has_reached(issue, reversal_.early)) {
    std::swap_ranges(old_bytes_.begin(), old_bytes_.end(), at_);
    stage_ = Stage::Swapped;
  }
}

bool StaleLine::end_launch() {
  settle();
  if (stage_ != Stage::Written) return stage_ == Stage::Done;
  // Bytes that were written again may have been written after the line went back.
  if (std::equal(written_.begin(), written_.end(), at_)) std::copy(old_bytes_.begin(), old_bytes_.end(), at_);
  return true;
}

}  // namespace ascsim
