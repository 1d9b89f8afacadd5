#include "sim/isa/cube/patchwork.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/arith/transpose.h"

namespace ascsim::cube {

void Patchwork::add(const Patch& patch) {
  if (patch.lines <= 0 || patch.width <= 0) return;
  leaves_undefined_bytes = leaves_undefined_bytes || patch.source == Patch::Source::Undefined;
  patches_.push_back(patch);
}

// The windows of an image overlap many times over, so the runs are merged.
Footprint Patchwork::read() const {
  std::vector<ByteRange> runs;
  for (const Patch& patch : patches_) {
    if (patch.source != Patch::Source::Memory) continue;
    const Stripe lines{setup_.from.offset + patch.from, bytes_in(patch.width), patch.from_stride, patch.lines};
    Footprint one;
    one.add(lines);
    one.for_each([&](ByteRange run) { runs.push_back(run); });
  }
  std::sort(runs.begin(), runs.end(), [](ByteRange a, ByteRange b) { return a.begin < b.begin; });
  Footprint all;
  for (const ByteRange run : runs)
    all.add(ByteRange{all.empty() ? run.begin : std::max(run.begin, all.hull().end), run.end});
  return all;
}

void Patchwork::touches(Footprint read, Footprint written, bool bypasses_l2) {
  reads(setup_.from, std::move(read), cost.element_bytes).traits.bypasses_l2 = bypasses_l2;
  writes(setup_.to, std::move(written), cost.element_bytes);
}

void Patchwork::trace(Dataflow& flow) const {
  for (const Patch& patch : patches_) {
    if (patch.source == Patch::Source::Undefined) {
      for (int64_t line = 0; line < written_lines(patch); ++line) {
        flow.leave_undefined(setup_.to + patch.to + line * patch.to_stride, written_bytes(patch), Undefined::Filler);
      }
    }
    if (patch.source != Patch::Source::Memory) continue;
    const int64_t reach = (patch.lines - 1) * patch.from_stride + bytes_in(patch.width);
    if (patch.from_stride >= 0 && flow.undefined_bytes(setup_.from + patch.from, reach) == 0) continue;
    if (setup_.transposes) {
      trace_transposed(flow, patch);
      continue;
    }
    for (int64_t line = 0; line < patch.lines; ++line) {
      flow.copy(setup_.to + patch.to + line * patch.to_stride, setup_.from + patch.from + line * patch.from_stride,
                bytes_in(patch.width));
    }
  }
}

void Patchwork::trace_transposed(Dataflow& flow, const Patch& patch) const {
  const uint32_t bits = setup_.element_bits;
  const int64_t line_bytes = bytes_in(patch.width);
  const auto from = [&](int64_t line) { return setup_.from + patch.from + line * patch.from_stride; };
  const auto to = [&](int64_t column) { return setup_.to + patch.to + column * patch.to_stride; };
  for (int64_t line = 0; line < patch.lines;) {
    // Lines that nothing wrote come in runs, each of which stays in one piece in every column.
    int64_t end = line;
    while (bits >= 8 && end < patch.lines && flow.undefined_bytes(from(end), line_bytes) == line_bytes) ++end;
    if (end > line) {
      for (int64_t column = 0; column < patch.width; ++column) {
        flow.mix(to(column) + bytes_in(line), bytes_in(end - line), from(line), line_bytes);
      }
      line = end;
      continue;
    }
    if (flow.undefined_bytes(from(line), line_bytes) > 0) {
      for (int64_t column = 0; column < patch.width; ++column) {
        flow.lanes(to(column), bits, from(line), bits, 1, line * bits, column * bits);
      }
    }
    ++line;
  }
}

void Patchwork::fill(const Patch& patch) const {
  const int64_t element_bytes = std::max<int64_t>(bytes_in(1), 1);
  const int64_t bytes = written_bytes(patch);
  for (int64_t line = 0; line < written_lines(patch); ++line) {
    std::byte* to = (setup_.to + patch.to + line * patch.to_stride).data();
    if (patch.source == Patch::Source::Padding && setup_.padding != 0) {
      for (int64_t at = 0; at < bytes; at += element_bytes) std::memcpy(to + at, &setup_.padding, element_bytes);
    } else {
      std::memset(to, patch.source == Patch::Source::Undefined ? 0xFF : 0, bytes);
    }
  }
}

void Patchwork::execute() const {
  for (const Patch& patch : patches_) {
    if (patch.source != Patch::Source::Memory) {
      fill(patch);
      continue;
    }
    std::byte* to = (setup_.to + patch.to).data();
    const std::byte* from = (setup_.from + patch.from).data();
    const int64_t bytes = bytes_in(patch.width);
    if (setup_.transposes) {
      arith::transpose({to, patch.to_stride, from, patch.from_stride, patch.lines, patch.width}, setup_.element_bits);
    } else if (patch.to_stride == bytes && patch.from_stride == bytes) {
      std::memcpy(to, from, patch.lines * bytes);
    } else {
      for (int64_t line = 0; line < patch.lines; ++line) {
        std::memcpy(to + line * patch.to_stride, from + line * patch.from_stride, bytes);
      }
    }
  }
}

}  // namespace ascsim::cube
