#include "sim/timing/cube_prices.h"

#include <algorithm>
#include <bit>

namespace ascsim::timing {
namespace {

using CubeForm = CubeWork::Form;

constexpr uint64_t kFractalLines = 16;
constexpr uint64_t kFractalLineBits = 256;
constexpr uint64_t kWholeFractalBytes = kFractalLines * kFractalLineBits / 8;

constexpr uint64_t parts_of(uint64_t count, uint64_t each) { return (count + each - 1) / each; }

uint32_t bytes_per_cycle(const WorkStep& step, const CubeProfile& cube) {
  if (step.accesses.empty()) return cube.to_l0a_bytes;
  if (step.accesses.front().space == Space::UB) return cube.ub_bytes;
  switch (step.accesses.back().space) {
    case Space::L1:  // a fill
    case Space::L0A: return cube.to_l0a_bytes;
    case Space::L0B: return step.cost.cube.form == CubeForm::Squares ? cube.squares_to_l0b_bytes : cube.to_l0b_bytes;
    case Space::UB:
    case Space::SecondUB: return cube.ub_bytes;
    default: return cube.side_bytes;
  }
}

// The lines of a fractal are gathered from a run of L1 that grows with the stride, and once more for each row of the
// image that they span. Past the worst case they are read one by one.
uint64_t cycles_per_image_fractal(const CubeWork& work, uint32_t bytes_per_cycle, const CubeProfile& cube) {
  const uint64_t densest = kWholeFractalBytes / cube.to_l0a_bytes;
  const uint64_t gathering = densest * work.window_stride + (work.window_rows > 1 ? work.window_rows : 0);
  const uint64_t reading = std::has_single_bit(work.window_stride) ? std::min(gathering, kFractalLines) : kFractalLines;
  return reading + kWholeFractalBytes / bytes_per_cycle - densest;
}

}  // namespace

// Whole fractals are multiplied. A sparse product skips half of k.
Price price_of_product(const CubeWork& work, const CubeProfile& cube) {
  const uint64_t line = kFractalLineBits / work.element_bits;
  const uint64_t depth = parts_of(work.form == CubeForm::Sparse ? parts_of(work.k, 2) : work.k, line) * line;
  const bool is_plain_float = work.element_bits == 32 && work.form != CubeForm::Hf32;
  const uint64_t passes = depth / (is_plain_float ? uint64_t{cube.float_depth} : line);
  return {.cycles = parts_of(work.m, kFractalLines) * parts_of(work.n, kFractalLines) * passes + cube.product_start,
          .latency = cube.product_latency};
}

Price price_of_move(const WorkStep& step, const CubeProfile& cube) {
  const CubeWork& work = step.cost.cube;
  const uint32_t rate = bytes_per_cycle(step, cube);
  const uint64_t cycles = step.cost.kind == CostClass::ImageLoad
                              ? parts_of(work.bytes, kWholeFractalBytes) * cycles_per_image_fractal(work, rate, cube)
                              : parts_of(work.bytes, rate);
  return {.cycles = cycles + cube.move_start, .latency = cube.move_latency};
}

uint64_t cycles_of_layout_change(const CubeWork& work, const CubeProfile& cube) {
  return work.form == CubeForm::NdToNz || work.form == CubeForm::DnToNz ? parts_of(work.bytes, cube.to_nz_bytes) : 0;
}

uint64_t cycles_of_results(const CubeWork& work, const CubeProfile& cube) {
  const uint64_t cycles =
      std::max(parts_of(uint64_t{work.m} * work.n, cube.result_elements), parts_of(work.bytes, cube.result_bytes));
  return parts_of(work.form == CubeForm::ToDnWithGaps ? cycles * cube.gapped_result_cost : cycles,
                  work.to_both_cores ? 2 : 1);
}

}  // namespace ascsim::timing
