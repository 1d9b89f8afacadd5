#include "sim/isa/cube/result_transfer.h"

#include <algorithm>
#include <array>
#include <cstring>

namespace ascsim::cube {

int64_t ResultShape::src_offset(int64_t matrix, int64_t row, int64_t column) const {
  return matrix * src_matrix_stride + column / kLines * src_strip_stride + row * src_row_stride + column % kLines * 4;
}

// In Nz, a last group of columns that is not full is packed closely.
int64_t ResultShape::dst_offset(int64_t matrix, int64_t row, int64_t column) const {
  const int64_t start = matrix * dst_matrix_stride;
  if (layout == Layout::Nd) return start + row * dst_stride + column * element_bytes;
  if (layout == Layout::Dn) return start + column * dst_stride + row * element_bytes;
  const int64_t group = column / nz_width;
  const int64_t width = std::min(nz_width, columns - group * nz_width);
  return start + group * dst_stride + (row * width + column % nz_width) * element_bytes;
}

Footprint ResultShape::read(Place from) const {
  Footprint lines;
  const int64_t strips = parts_of(columns, kLines);
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    const int64_t start = from.offset + matrix * src_matrix_stride;
    if (src_row_stride == kResultLineBytes) {
      lines.add(Stripe{start, rows * kResultLineBytes, src_strip_stride, strips});
      continue;
    }
    for (int64_t strip = 0; strip < strips; ++strip)
      lines.add(Stripe{start + strip * src_strip_stride, kResultLineBytes, src_row_stride, rows});
  }
  return lines;
}

Footprint ResultShape::written(Place to) const {
  Footprint runs;
  for (int64_t matrix = 0; matrix < matrices; ++matrix) {
    const int64_t start = to.offset + matrix * dst_matrix_stride;
    if (layout == Layout::Nd) {
      runs.add(Stripe{start, columns * element_bytes, dst_stride, rows});
    } else if (layout == Layout::Dn) {
      runs.add(Stripe{start, rows * element_bytes, dst_stride, columns});
    } else {
      runs.add(Stripe{start, rows * nz_width * element_bytes, dst_stride, columns / nz_width});
      runs.add(Stripe{start + columns / nz_width * dst_stride, rows * (columns % nz_width) * element_bytes});
    }
  }
  return runs;
}

ResultTransfer::ResultTransfer(Cost at, const ResultShape& shape, const Quantiser& quantiser, const Scales& scales,
                               std::optional<AtomicUpdate> atomic)
    : Instruction(Pipe::FIX, at), shape_(shape), quantiser_(quantiser), scales_(scales), atomic_(atomic) {
  if (scales.by_column) reads(*scales.by_column, Footprint(scales.by_column->range(shape.columns * 8)), 8);
}

void ResultTransfer::add(Place to, Place from, bool bypasses_l2) {
  routes_.push_back({to, from});
  reads(from, shape_.read(from), 4);
  Access& write = touch(atomic_ ? AccessKind::Atomic : AccessKind::Write, to, shape_.written(to), shape_.element_bytes);
  write.traits.float_add = atomic_ && atomic_->depends_on_order();
  write.traits.bypasses_l2 = bypasses_l2;
}

template <class Visit>
void ResultTransfer::for_each_strip(const Visit& visit) const {
  const int64_t most = shape_.layout == Layout::Nz ? std::min(kLines, shape_.nz_width) : kLines;
  for (const Route& route : routes_) {
    for (int64_t matrix = 0; matrix < shape_.matrices; ++matrix) {
      for (int64_t column = 0; column < shape_.columns; column += most) {
        const int64_t to = shape_.dst_offset(matrix, 0, column);
        visit(Strip{route.to + to, route.from + shape_.src_offset(matrix, 0, column), column,
                    std::min(most, shape_.columns - column), shape_.dst_offset(matrix, 1, column) - to});
      }
    }
  }
}

void ResultTransfer::trace(Dataflow& flow) const {
  const auto bits = static_cast<uint32_t>(shape_.element_bytes * 8);
  for_each_strip([&](const Strip& strip) {
    const int64_t together = shape_.layout == Layout::Dn ? 1 : strip.width;
    const Place words = scales_.by_column.value_or(strip.from) + strip.column * 8;
    const bool has_bad_scale = scales_.by_column && flow.undefined_bytes(words, strip.width * 8) > 0;
    if (!atomic_ && !has_bad_scale &&
        flow.undefined_bytes(strip.from, (shape_.rows - 1) * shape_.src_row_stride + strip.width * 4) == 0)
      return;
    for (int64_t column = 0; column < strip.width; column += together) {
      for (int64_t row = 0; row < shape_.rows; ++row) {
        const Place to = strip.to + row * strip.to_row_stride + column * shape_.dst_stride;
        flow.lanes(to, bits, strip.from + row * shape_.src_row_stride + column * 4, 32, together);
        if (has_bad_scale) flow.lanes(to, bits, words + column * 8, 64, together);
        if (atomic_) flow.lanes(to, bits, to, bits, together);
      }
    }
  });
}

void ResultTransfer::store(std::byte* to, const std::byte* from, int64_t bytes) const {
  if (atomic_) return atomic_->apply(to, from, bytes);
  std::memcpy(to, from, bytes);
}

void ResultTransfer::execute() const {
  constexpr int64_t kRowsAtOnce = 128;
  const int64_t element = shape_.element_bytes;
  const int64_t at_once = shape_.src_row_stride == kResultLineBytes ? kRowsAtOnce : 1;
  std::array<std::byte, kRowsAtOnce * kResultLineBytes> converted;
  for_each_strip([&](const Strip& strip) {
    std::array<uint64_t, kLines> words{};
    words.fill(scales_.word);
    // Whole lines are converted, also where channels are split and the strip is half of one.
    const int64_t skipped = strip.column % kLines;
    if (scales_.by_column)
      std::memcpy(&words[skipped], (*scales_.by_column + strip.column * 8).data(), strip.width * 8);
    for (int64_t first = 0; first < shape_.rows; first += at_once) {
      const int64_t rows = std::min(at_once, shape_.rows - first);
      quantiser_(converted.data(), strip.from.data() + first * shape_.src_row_stride - skipped * 4, rows, words.data());
      for (int64_t row = 0; row < rows; ++row) {
        std::byte* to = strip.to.data() + (first + row) * strip.to_row_stride;
        const std::byte* from = converted.data() + (row * kLines + skipped) * element;
        if (shape_.layout != Layout::Dn) {
          store(to, from, strip.width * element);
          continue;
        }
        for (int64_t column = 0; column < strip.width; ++column)
          store(to + column * shape_.dst_stride, from + column * element, element);
      }
    }
  });
}

}  // namespace ascsim::cube
