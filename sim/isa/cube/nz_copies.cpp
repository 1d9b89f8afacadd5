// Copies from ND or DN to Nz, and from Nz in UB back to ND.
#include <algorithm>
#include <optional>
#include <utility>

#include "sim/isa/argument_ranges.h"
#include "sim/isa/cube/moves.h"
#include "sim/isa/cube/patchwork.h"
#include "sim/isa/cube/registers.h"
#include "sim/isa/lanes.h"
#include "sim/isa/sync/flags.h"

namespace ascsim::cube {
namespace {

constexpr int64_t kMostNzStride = 16384;
constexpr int64_t kSmallC0 = 4;

// Where a conversion puts its elements. All is in bytes.
struct NzLayout {
  int64_t element;
  int64_t line;  // the part of a row that stays together
  int64_t row_stride;
  int64_t block_stride;
  int64_t row;  // of the source, without padding

  NzLayout(const ToNz& copy, int64_t element_bytes, int64_t line_bytes)
      : element(element_bytes),
        line(copy.small_c0 ? kSmallC0 * element_bytes : line_bytes),
        row_stride(copy.small_c0 ? line : copy.row_stride * kBlockBytes),
        block_stride(copy.block_stride * kBlockBytes),
        row(copy.columns * element_bytes) {}

  int64_t blocks() const { return parts_of(row, line); }
};

// Lines of `bytes` bytes in `blocks` blocks of every row, from `first`.
Bursts lines_of(Bursts first, const ToNz& copy, const NzLayout& layout, int64_t blocks, int64_t bytes) {
  first.bytes = bytes;
  first.repeat({blocks, layout.block_stride, layout.line});
  first.repeat({copy.rows, layout.row_stride, copy.src_line_bytes});
  first.repeat({copy.matrices, copy.dst_matrix_bytes, copy.src_matrix_bytes});
  return first;
}

// With a small C0, zeros fill out the last block of each matrix.
Bursts end_of_matrices(Bursts first, const ToNz& copy, const NzLayout& layout) {
  const int64_t used = copy.rows * layout.line;
  first.to.offset += used;
  first.bytes = copy.small_c0 ? rounded_up(used, kBlockBytes) - used : 0;
  first.source = Bursts::Source::Constant;
  first.repeat({copy.matrices, copy.dst_matrix_bytes, 0});
  return first;
}

Footprint nz_footprint(const ApiCall& call, const Bursts& first, const ToNz& copy, const NzLayout& layout) {
  const Bursts lines = lines_of(first, copy, layout, layout.blocks(), layout.line);
  Footprint written = lines.written();
  report_own_overlap(call, written, lines.bytes * lines.count(), "dstNzC0Stride, dstNzNStride and dstNzMatrixStride");
  if (const Bursts end = end_of_matrices(first, copy, layout); end.bytes > 0) {
    end.written().for_each([&](ByteRange run) { written.add(run); });
  }
  return written;
}

// The source as whole rows, or as whole columns.
Bursts source_lines(Bursts first, const ToNz& copy, const NzLayout& layout) {
  first.bytes = copy.by_columns ? copy.rows * layout.element : layout.row;
  first.repeat({copy.by_columns ? copy.columns : copy.rows, 0, copy.src_line_bytes});
  first.repeat({copy.matrices, 0, copy.src_matrix_bytes});
  return first;
}

Cost cost_of_conversion(const Ends& ends, const ToNz& copy, const NzLayout& layout) {
  Cost cost = cost_of_move(ends, int64_t{copy.matrices} * copy.rows * layout.blocks() * layout.line,
                           copy.by_columns ? CubeWork::Form::DnToNz : CubeWork::Form::NdToNz);
  cost.cube.m = copy.matrices * copy.rows;
  cost.cube.n = copy.columns;
  cost.repeats = copy.matrices * (copy.by_columns ? copy.columns : copy.rows);
  return cost;
}

void convert_rows(const ApiCall& call, Transfer transfer, const Bursts& first, const ToNz& copy,
                  const NzLayout& layout) {
  transfer.reads_from(source_lines(first, copy, layout));
  transfer.writes_to(first).bytes = nz_footprint(call, first, copy, layout);
  const int64_t whole = layout.row / layout.line;
  const int64_t rest = layout.row % layout.line;
  transfer.add(lines_of(first, copy, layout, whole, layout.line));
  if (rest > 0) {
    Bursts last = lines_of(first, copy, layout, 1, rest);
    last.to.offset += whole * layout.block_stride;
    last.from.offset += whole * layout.line;
    transfer.add(last);
    last.to.offset += rest;
    last.bytes = layout.line - rest;
    last.source = Bursts::Source::Constant;
    transfer.add(last);
  }
  transfer.add(end_of_matrices(first, copy, layout));
  call.issue(std::move(transfer));
}

void convert_columns(const ApiCall& call, const Cost& cost, const Bursts& first, const ToNz& copy,
                     const NzLayout& layout) {
  Patchwork load(Pipe::MTE2, cost,
                 {first.to, first.from, static_cast<uint32_t>(layout.element * 8), /*transposes=*/true});
  const int64_t per_block = layout.line / layout.element;
  const int64_t end_bytes = end_of_matrices(first, copy, layout).bytes;
  for (int64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    const int64_t start = matrix * copy.dst_matrix_bytes;
    for (int64_t block = 0; block < layout.blocks(); ++block) {
      const int64_t columns = std::min(per_block, copy.columns - block * per_block);
      const int64_t to = start + block * layout.block_stride;
      load.add({to, layout.row_stride, matrix * copy.src_matrix_bytes + block * per_block * copy.src_line_bytes,
                copy.src_line_bytes, columns, copy.rows});
      load.add({to + columns * layout.element, layout.row_stride, 0, 0, per_block - columns, copy.rows,
                Patch::Source::Zero});
    }
    load.add({start + copy.rows * layout.line, 0, 0, 0, end_bytes / layout.element, 1, Patch::Source::Zero});
  }
  load.touches(source_lines(first, copy, layout).read(), nz_footprint(call, first, copy, layout), first.bypasses_l2);
  call.issue(std::move(load));
}

// The vendor's code converts on V into free UB, and copies all of that.
void convert_through_ub(const ApiCall& call, const Ends& ends, const ToNz& copy, const NzLayout& layout) {
  if (!call.require(copy.matrices == 1, "from UB, ndNum must be 1") ||
      !call.require(layout.row % kBlockBytes == 0 && copy.src_line_bytes % kBlockBytes == 0,
                    "from UB, dValue and srcDValue must be whole blocks of 32 bytes")) {
    return;
  }
  const int64_t bytes = (layout.blocks() - 1) * layout.block_stride + (copy.rows - 1) * layout.row_stride + kBlockBytes;
  const Bursts whole = burst_between(call, ends, bytes);
  const Place scratch = call.free_ub();
  if (!call.require(scratch.offset + bytes <= call.chip().ub_bytes(), "it needs {} bytes of free UB for its scratch",
                    bytes))
    return;
  const Cost on_vector{CostClass::VectorAlu, static_cast<uint8_t>(layout.element),
                       static_cast<uint32_t>(parts_of(layout.row * copy.rows, kRepeatBytes))};
  convert_rows(call, Transfer(Pipe::V, on_vector), {scratch, whole.from}, copy, layout);
  issue_flag_pair(call, Pipe::V, Pipe::MTE3);
  issue_move(call, Pipe::MTE3, cost_of_move(ends, bytes), {whole.to, scratch, bytes});
}

bool check_conversion(const ApiCall& call, const Ends& ends, const ToNz& copy) {
  const Space from = space_of(ends.src);
  const Space to = space_of(ends.dst);
  const bool has_route = from == Space::GM ? to == Space::L1 || (to == Space::UB && !copy.by_columns)
                                           : from == Space::UB && to == Space::L1;
  return has_path(call, ends, has_route) &&
         has_form(call, !copy.by_columns || has_extended_api(call), "copy from DN to NZ") &&
         has_form(call, !copy.small_c0 || has_extended_api(call), "small C0") &&
         takes_type(call, ends.src.type, abi::bits_of(ends.src.type) <= 32) &&
         in_range(call, copy.by_columns ? "dnNum" : "ndNum", copy.matrices, 0, 4095) &&
         in_range(call, "nValue", copy.rows, 0, kMostNzStride) &&
         in_range(call, "dValue", copy.columns, 0, copy.small_c0 ? kSmallC0 : (1 << 21) - 1) &&
         in_range(call, "dstNzC0Stride", copy.block_stride, 0, kMostNzStride) &&
         in_range(call, "dstNzNStride", copy.row_stride, 0, kMostNzStride) &&
         call.require(copy.matrices <= 1 || copy.dst_matrix_bytes % kBlockBytes == 0,
                      "dstNzMatrixStride is {} bytes, not a multiple of 32", copy.dst_matrix_bytes);
}

}  // namespace
}  // namespace ascsim::cube

namespace ascsim::abi::cube {

using namespace ascsim::cube;

void to_nz(const Ends& ends, const ToNz& copy) {
  const ApiCall call(ends.api);
  const bool is_from_ub = ends.src.location == Location::UB;
  const bool is_into_ub = ends.dst.location == Location::UB;
  if (is_for_server(call, ends)) {
    const int64_t bytes = (copy.matrices - 1) * copy.src_matrix_bytes + (copy.rows - 1) * copy.src_line_bytes +
                          int64_t{copy.columns} * bytes_of(ends.src.type);
    return hand_to_server(call, ends, bytes, [=](const Ends& served) { to_nz(served, copy); });
  }
  note_cube_copy(call, ends);
  if (on_cube_core(call) == (is_from_ub || is_into_ub)) return;
  will_write(call, ends.dst);
  if (!check_conversion(call, ends, copy) || copy.matrices == 0 || copy.rows == 0 || copy.columns == 0) return;

  // Into UB, the vendor's code for 910b keeps 16 floats together.
  const bool has_wide_lines = is_into_ub && ends.src.type == ElementType::Float && !has_extended_api(call);
  const NzLayout layout(copy, bytes_of(ends.src.type), has_wide_lines ? 2 * kBlockBytes : kBlockBytes);
  if (!in_range(call, "the number of blocks", int64_t{copy.matrices} * copy.rows * layout.blocks(), 0, 1 << 22)) return;
  if (is_from_ub) return convert_through_ub(call, ends, copy, layout);
  const Bursts first = burst_between(call, ends, 0);
  const Cost cost = cost_of_conversion(ends, copy, layout);
  if (copy.by_columns) return convert_columns(call, cost, first, copy, layout);
  convert_rows(call, Transfer(Pipe::MTE2, cost), first, copy, layout);
}

// Here a fractal has 16 by 16 elements, whatever their size.
void to_nd(const Ends& ends, const ToNd& copy) {
  constexpr int64_t kMostSide = 8192;
  const ApiCall call(ends.api);
  if (on_cube_core(call) || !lies_in(call, ends.src, "src", {Space::UB}) ||
      !takes_type(call, ends.src.type, bits_of(ends.src.type) >= 16) ||
      !in_range(call, "ndNum", copy.matrices, 0, 4095) || !in_range(call, "nValue", copy.rows, 1, kMostSide) ||
      !in_range(call, "dValue", copy.columns, 1, kMostSide) ||
      !call.require(has_extended_api(call) || copy.columns % kLines == 0, "dValue is {}, not a multiple of 16",
                    copy.columns)) {
    return;
  }
  const int64_t element = bytes_of(ends.src.type);
  const int64_t line = kLines * element;
  const Bursts first = burst_between(call, ends, 0);
  // The vendor's code makes one copy for each column of fractals.
  for (int64_t matrix = 0; matrix < copy.matrices; ++matrix) {
    for (int64_t column = 0; column < copy.columns; column += kLines) {
      Bursts bursts = first;
      bursts.to.offset += (matrix * copy.dst_matrix_stride + column) * element;
      bursts.from.offset += (matrix * copy.src_matrix_stride * kLines + column / kLines * copy.src_stride) * line;
      bursts.bytes = std::min(kLines, copy.columns - column) * element;
      bursts.repeat({copy.rows, copy.dst_stride * element, line});
      issue_move(call, Pipe::MTE3, {CostClass::Transfer, static_cast<uint8_t>(element)}, bursts);
    }
  }
}

}  // namespace ascsim::abi::cube
