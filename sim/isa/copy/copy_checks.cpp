#include "sim/isa/copy/copy_checks.h"

#include <algorithm>
#include <optional>

#include "sim/core/core.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim {

void check_bursts_apart(const ApiCall& call, const Bursts& bursts) {
  if (bursts.axes.empty()) return;
  const std::optional<int64_t> offset = bursts.find_collision();
  if (!offset) return;
  call.fault(Code::OperandOverlap, Severity::Error,
             fmt::format("two of its bursts write different data at {} offset {}, and either may be kept",
                         name_of(bursts.to.space), *offset),
             "make each destination stride step over all that the loops inside it write");
}

void check_copy_within_ub(const ApiCall& call, const Bursts& bursts) {
  const Axis axis = bursts.axes.empty() ? Axis{} : bursts.axes[0];
  const ByteRange written = bursts.to.range((axis.count - 1) * axis.to_stride + bursts.bytes);
  const ByteRange read = bursts.from.range((axis.count - 1) * axis.from_stride + bursts.bytes);
  // Shipped kernels shift rows towards the start, where the reads stay ahead of the writes.
  if (!written.overlaps(read) || (written.begin <= read.begin && axis.to_stride <= axis.from_stride)) return;
  const int64_t blocks = bursts.bytes / kBlockBytes;
  const auto block_at = [=](Place start, int64_t stride) {
    return [=](int64_t i) {
      return Footprint((start + (i / blocks * stride + i % blocks * kBlockBytes)).range(kBlockBytes));
    };
  };
  const auto late =
      find_read_of_written(call.chip(), std::min(blocks * axis.count, call.chip().ub_bytes() / kBlockBytes),
                           block_at(bursts.to, axis.to_stride), block_at(bursts.from, axis.from_stride));
  if (!late) return;
  call.fault(Code::OperandOverlap, Severity::Error,
             fmt::format("it reads src at UB {:#x}, which it has by then overwritten as dst", late->offset),
             kOwnBufferHelp);
}

// The end of a tensor counts as inside: that is where a core with no share starts.
void check_empty_copy(const ApiCall& call, const abi::CopyEnds& ends) {
  if (ends.path == abi::CopyPath::UbToUb || !call.chip().features.zero_count_is_unspecified) return;
  const bool stores = ends.path == abi::CopyPath::UbToGm;
  const CoreMemory& memory = call.core().memory();
  const Place place = memory.global((stores ? ends.dst : ends.src).address);
  const int64_t size = memory.extent(Space::GM, place.buffer).end;
  if (place.buffer == kNoBuffer || (place.offset >= 0 && place.offset <= size)) return;
  call.fault(Code::OutOfBounds, Severity::Error,
             fmt::format("it moves nothing, but {} lies at byte {} of a tensor of {} bytes, and {} still faults there",
                         stores ? "dst" : "src", place.offset, size, call.chip().name),
             "skip the call when there is nothing to do");
}

}  // namespace ascsim
