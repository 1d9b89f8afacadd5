// The loads that move whole fractals: runs, windows, squares, MX scales and sparse matrices.
#include <cstdlib>
#include <utility>

#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cube/moves.h"
#include "sim/isa/cube/patchwork.h"

namespace ascsim::cube {
namespace {

using Form = CubeWork::Form;

constexpr int64_t kMostFractals = 255;

bool has_load_path(const ApiCall& call, const Ends& ends) {
  const Space from = space_of(ends.src);
  const bool is_into_l0 = ends.dst.location == Location::L0A || ends.dst.location == Location::L0B;
  return has_path(call, ends,
                  from == Space::GM ? space_of(ends.dst) == Space::L1 || (is_into_l0 && !has_extended_api(call))
                                    : from == Space::L1 && is_into_l0);
}

// `columns` runs of `run` adjoining fractals. All is in fractals.
struct FractalGrid {
  int64_t first;
  int64_t run;
  int64_t columns;
  int64_t src_stride;
  int64_t dst_stride;
};

void move_grid(const ApiCall& call, const Ends& ends, const FractalGrid& grid) {
  Bursts bursts = burst_between(call, ends, grid.run * kFractalBytes);
  bursts.from.offset += grid.first * kFractalBytes;
  bursts.repeat({grid.columns, grid.dst_stride * kFractalBytes, grid.src_stride * kFractalBytes});
  issue_move(call, loading_pipe(ends), cost_of_move(ends, bursts.bytes * grid.columns), bursts);
}

Footprint stripe_at(Place start, int64_t offset, int64_t length, int64_t stride, int64_t count) {
  Footprint footprint;
  footprint.add(Stripe{start.offset + offset, length, stride, count});
  return footprint;
}

// The window becomes an Nz matrix whose rows are its columns. A square of C0 lines is contiguous on both sides.
void transpose_grid(const ApiCall& call, const Ends& ends, const FractalGrid& grid) {
  const int64_t side = line_elements(ends.src.type);
  const int64_t square_bytes = side * kBlockBytes;
  const int64_t squares = grid.run * kLines / side;
  const int64_t from = grid.first * kFractalBytes;
  const int64_t from_stride = grid.src_stride * kFractalBytes;
  const int64_t to_stride = grid.dst_stride * kFractalBytes;
  const Bursts places = burst_between(call, ends, 0);
  Patchwork load(Pipe::MTE1, cost_of_move(ends, grid.run * grid.columns * kFractalBytes, Form::Transposed),
                 {places.to, places.from, abi::bits_of(ends.src.type), /*transposes=*/true});
  load.reserve(grid.columns * squares);
  for (int64_t column = 0; column < grid.columns; ++column) {
    for (int64_t square = 0; square < squares; ++square) {
      load.add({square * to_stride + column * square_bytes, kBlockBytes,
                from + column * from_stride + square * square_bytes, kBlockBytes, side, side});
    }
  }
  load.touches(stripe_at(places.from, from, grid.run * kFractalBytes, from_stride, grid.columns),
               stripe_at(places.to, 0, grid.columns * square_bytes, to_stride, squares));
  call.issue(std::move(load));
}

// Each repeat joins fractals into a square, transposes that, and parts it again. Strides are in fractals.
struct Squares {
  int64_t first;
  int64_t count;
  int64_t src_stride;
  int64_t dst_stride;
  int64_t src_fractal_stride = 1;
  int64_t dst_fractal_stride = 1;
};

int64_t fractals_in_square(ElementType type) { return abi::bits_of(type) == 32 ? 2 : line_elements(type) / kLines; }

void transpose_squares(const ApiCall& call, const Ends& ends, const Squares& squares, Form form) {
  const int64_t fractals = fractals_in_square(ends.src.type);
  const int64_t per_line = line_elements(ends.src.type);
  // Fractals of narrow elements lie one above the other in the square, and those of wide ones side by side.
  const bool is_stacked = per_line >= kLines;
  const int64_t side = is_stacked ? kLines : per_line;
  const int64_t piece = is_stacked ? kBlockBytes / fractals : kFractalBytes / fractals;
  const Bursts places = burst_between(call, ends, 0);
  Patchwork load(Pipe::MTE1, cost_of_move(ends, squares.count * fractals * kFractalBytes, form),
                 {places.to, places.from, abi::bits_of(ends.src.type), /*transposes=*/true});
  load.reserve(squares.count * fractals * fractals);
  Footprint read;
  Footprint written;
  for (int64_t i = 0; i < squares.count; ++i) {
    const auto from = [&](int64_t part) {
      return (squares.first + i * squares.src_stride + part * squares.src_fractal_stride) * kFractalBytes;
    };
    const auto to = [&](int64_t part) {
      return (i * squares.dst_stride + part * squares.dst_fractal_stride) * kFractalBytes;
    };
    for (int64_t part = 0; part < fractals; ++part) {
      read.add((places.from + from(part)).range(kFractalBytes));
      written.add((places.to + to(part)).range(kFractalBytes));
      for (int64_t other = 0; other < fractals; ++other) {
        load.add({to(other) + part * piece, kBlockBytes, from(part) + other * piece, kBlockBytes, side, side});
      }
    }
  }
  report_own_overlap(call, written, load.cost.cube.bytes, "dstGap and dstFracGap");
  load.touches(std::move(read), std::move(written));
  call.issue(std::move(load));
}

// 950 has only windows, and this is what the vendor's code makes of a run there.
void load_run_as_window(const ApiCall& call, const Ends& ends, const FractalRun& run, bool transposes) {
  const int64_t first = int64_t{run.first} * run.src_stride;
  const int64_t dst_stride = int64_t{run.dst_gap} + 1;
  if (ends.src.location == Location::GM) {
    if (run.src_stride > 0) move_grid(call, ends, {first, run.src_stride, run.count, run.src_stride, dst_stride});
  } else if (!transposes) {
    move_grid(call, ends, {first, 1, run.count, run.src_stride, dst_stride});
  } else if (ends.dst.location == Location::L0A) {
    transpose_squares(call, ends, {first, run.count, run.src_stride, 1}, Form::Transposed);
  } else {
    transpose_squares(call, ends, {0, run.count, run.src_stride, dst_stride}, Form::Transposed);
  }
}

}  // namespace
}  // namespace ascsim::cube

namespace ascsim::abi::cube {

using namespace ascsim::cube;

void load_run(const Ends& ends, const FractalRun& run) {
  const ApiCall call(ends.api);
  if (!on_cube_core(call)) return;
  will_write(call, ends.dst);
  const uint32_t bits = bits_of(ends.src.type);
  const bool is_from_gm = ends.src.location == Location::GM;
  if (!has_load_path(call, ends) || run.count == 0 ||
      !takes_type(call, ends.src.type, bits <= 32 && (bits > 4 || !(is_from_gm || has_extended_api(call))))) {
    return;
  }
  const bool transposes = run.transposes && !is_from_gm && bits == 16;
  if (run.transposes && !transposes) {
    call.fault(Code::BadArgument, Severity::Warning,
               "ifTranspose does nothing here: it takes only 16-bit elements in L1",
               is_from_gm ? "" : "use LoadDataWithTranspose");
  }
  if (has_extended_api(call)) return load_run_as_window(call, ends, run, transposes);
  const bool descends = run.descends && space_of(ends.dst) == Space::L1;
  const int64_t src_stride = descends ? -int64_t{run.src_stride} : run.src_stride;
  const int64_t dst_stride = int64_t{run.dst_gap} + 1;
  transposes ? transpose_squares(call, ends, {run.first, run.count, src_stride, dst_stride}, Form::Transposed)
             : move_grid(call, ends, {run.first, 1, run.count, src_stride, dst_stride});
}

void load_window(const Ends& ends, const Window& window) {
  const ApiCall call(ends.api);
  if (!on_cube_core(call)) return;
  will_write(call, ends.dst);
  const bool is_from_gm = ends.src.location == Location::GM;
  const int64_t most = is_from_gm ? 4095 : kMostFractals;
  if (!has_form(call, has_extended_api(call), "LoadData2DParamsV2") || !has_load_path(call, ends) ||
      !takes_type(call, ends.src.type, bits_of(ends.src.type) <= 32) ||
      !in_range(call, "mStep", window.m_count, 0, most) || !in_range(call, "kStep", window.k_count, 0, most) ||
      window.m_count == 0 || window.k_count == 0) {
    return;
  }
  const FractalGrid grid{window.k_first * std::abs(int64_t{window.src_stride}) + window.m_first, window.m_count,
                         window.k_count, window.src_stride, window.dst_stride};
  if (!window.transposes || is_from_gm) return move_grid(call, ends, grid);
  const bool is_wide = bits_of(ends.src.type) == 32;
  const int64_t fractals = fractals_in_square(ends.src.type);
  const int64_t count = is_wide ? window.k_count : window.m_count;
  if (call.require(count % fractals == 0, "{} is {}, but to transpose {} it must be a multiple of {}",
                   is_wide ? "kStep" : "mStep", count, name_of(ends.src.type), fractals)) {
    transpose_grid(call, ends, grid);
  }
}

void load_scales(const Ends& ends, const Window& window) {
  const ApiCall call(ends.api);
  if (!on_cube_core(call) || !has_form(call, has_extended_api(call), "MX scales") ||
      !lies_in(call, ends.dst, "dst", {Space::L0A, Space::L0B}) ||
      !lies_in(call, ends.src, "the scales", {Space::L1}) || window.m_count == 0 || window.k_count == 0) {
    return;
  }
  const Place store = call.core().memory().start_of(ends.dst.location == Location::L0A ? Space::ScaleA : Space::ScaleB);
  Bursts bursts{store + place_of(call, ends.dst, "dst").offset / kBytesPerScaleByte,
                place_of(call, ends.src, "the scales") +
                    (int64_t{window.m_first} * window.src_stride + window.k_first) * kBlockBytes,
                window.k_count * kBlockBytes};
  bursts.repeat({window.m_count, window.dst_stride * kBlockBytes, window.src_stride * kBlockBytes});
  issue_move(call, Pipe::MTE1, cost_of_move(ends, bursts.bytes * window.m_count), bursts);
}

void load_squares(const Ends& ends, const SquareRun& run) {
  const ApiCall call(ends.api);
  if (!on_cube_core(call)) return;
  will_write(call, ends.dst);
  const uint32_t bits = bits_of(ends.src.type);
  const bool is_left = ends.dst.location == Location::L0A;
  if (!has_path(call, ends,
                space_of(ends.src) == Space::L1 &&
                    (ends.dst.location == Location::L0B || (is_left && !has_extended_api(call)))) ||
      !has_form(call, !run.counts_fractals || has_extended_api(call), "LoadData2dTransposeParamsV2") ||
      !takes_type(call, ends.src.type, bits <= 32 && (bits > 4 || !is_left)) || run.count == 0) {
    return;
  }
  // The page says that a repeat then takes four fractals, and does not say how they lie.
  if (run.counts_fractals && bits == 32) call.unsupported("LoadData2dTransposeParamsV2 with elements of 32 bits");
  const int64_t unit = run.counts_fractals ? 1 : fractals_in_square(ends.src.type);
  transpose_squares(call, ends,
                    {run.first * unit, run.count, run.src_stride * (run.descends ? -unit : unit),
                     int64_t{run.dst_gap} + 1, int64_t{run.src_fractal_gap} + 1, int64_t{run.dst_fractal_gap} + 1},
                    Form::Squares);
}

void load_sparse(const Ends& ends, const Operand& index, uint32_t first, uint32_t count) {
  const ApiCall call(ends.api);
  if (!on_cube_core(call)) return;
  will_write(call, ends.dst);
  if (!has_form(call, !has_extended_api(call), "sparse products") ||
      !has_path(call, ends, space_of(ends.src) == Space::L1 && ends.dst.location == Location::L0B) ||
      !lies_in(call, index, "idx", {Space::L1}) || count == 0) {
    return;
  }
  Bursts values = burst_between(call, ends, count * kFractalBytes);
  values.from.offset += first * kFractalBytes;
  const Bursts indices{call.core().memory().start_of(Space::SparseIndex) + values.to.offset / kBytesPerIndexByte,
                       place_of(call, index, "idx") + first * kFractalBytes / kBytesPerIndexByte,
                       values.bytes / kBytesPerIndexByte};
  Transfer transfer(Pipe::MTE1, cost_of_move(ends, values.bytes, Form::Sparse));
  for (const Bursts& part : {indices, values}) {
    transfer.reads_from(part);
    transfer.writes_to(part);
    transfer.add(part);
  }
  call.issue(std::move(transfer));
}

}  // namespace ascsim::abi::cube
