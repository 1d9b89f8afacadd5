// The largest or smallest values of each row, and where they lie.
#include <algorithm>
#include <cmath>

#include "sim/isa/cross_lane/folds.h"
#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

struct Ranking {
  bool largest;
  uint32_t no_index;  // what the rows that are finished get
  Matrix src;
  Matrix src_indices;
  Matrix finished;
  Matrix values;
  Matrix indices;

  // NaN comes first in either direction, and of equal values the earlier.
  void operator()() const {
    const Values numbers = src.read();
    std::vector<std::pair<uint64_t, int64_t>> order(src.columns);
    for (int64_t r = 0; r < src.rows; ++r) {
      for (int64_t c = 0; c < src.columns; ++c) {
        const uint64_t key = sort_key(src.type, src.at(r, c).data());
        order[c] = {std::isnan(numbers(r, c)) ? 0 : largest ? ~key : key, c};
      }
      std::partial_sort(order.begin(), order.begin() + values.columns, order.end());
      const bool is_finished = finished.is_present() && finished.bits_at(r, 0) != 0;
      for (int64_t i = 0; i < values.columns; ++i) {
        const int64_t column = order[i].second;
        const uint64_t index = src_indices.is_present() ? src_indices.bits_at(r % src_indices.rows, column) : column;
        values.set_bits(r, i, src.bits_at(r, column));
        indices.set_bits(r, i, is_finished ? no_index : index);
      }
    }
  }
};

// Sort32, then merges of four lists at a time, at about 4 cycles for 8 records; or a histogram of each byte.
Passes passes_of(const abi::TopKCall& arguments, uint32_t size) {
  if (arguments.by_radix) return {static_cast<uint16_t>(16 * size)};
  uint16_t levels = 1;
  for (uint32_t sorted = 32; sorted < arguments.shape.pitch; sorted *= 4) ++levels;
  return {.arithmetic = 4, .divisions = static_cast<uint16_t>(8 * levels)};
}

}  // namespace
}  // namespace ascsim::high_level

void ascsim::abi::top_k(const TopKCall& arguments) {
  using namespace high_level;
  const ApiCall call("TopK");
  will_write(call, {&arguments.values, &arguments.indices});
  const ElementType type = arguments.src.operand.type;
  const RowShape given = arguments.shape;
  if (!accepts(call, type, arguments.by_radix ? Types{} : kFloats,
               arguments.by_radix ? cross_lane::kNumbers : kFloats) ||
      !call.require(given.pitch % 32 == 0 && (!arguments.is_small || given.pitch == 32),
                    "inner is {}, but must be a multiple of 32, and 32 for TOPK_NSMALL", given.pitch) ||
      !call.require(arguments.k >= 1 && arguments.k <= int64_t{given.columns}, "k is {}, but must be from 1 to n, {}",
                    arguments.k, given.columns) ||
      !has_work(call, given, type)) {
    return;
  }
  const RowShape shape = arguments.by_radix ? given : with_padding(given);
  const auto k = static_cast<uint32_t>(arguments.k);
  const auto results_of = [&](uint32_t size) {
    return RowShape{shape.rows, k, arguments.is_small ? k : scratch::round_up(k, scratch::kBlock / size)};
  };
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const bool has_indices = is_given(arguments.src_indices);
  // The scalar unit reads the flags, and on 910b writes the first indices.
  const bool uses_scalar_unit = is_given(arguments.finished) || (!in_registers && !has_indices);
  Composite composite(call, {passes_of(arguments, bytes_of(type)), Barriers::Before, uses_scalar_unit}, shape);
  const Ranking ranking{
      arguments.largest,
      given.columns,
      composite.input(arguments.src, "src", shape),
      composite.input(arguments.src_indices, "srcIndex", arguments.is_small ? shape : one_row(shape.columns)),
      composite.input(arguments.finished, "finish", one_column(shape.rows), 1),
      composite.output(arguments.values, "dstValue", results_of(bytes_of(type))),
      composite.output(arguments.indices, "dstIndex", results_of(sizeof(int32_t)))};
  composite.by_row(ranking.values, {ranking.src});
  composite.by_row(ranking.indices,
                   {ranking.src, ranking.src_indices.slice(0, has_indices ? given.columns : 0), ranking.finished});
  composite.check_overlap(ranking.values, ranking.src, Overlap::Forbidden);
  const scratch::Rows x{shape.rows, shape.pitch, bytes_of(type)};
  composite.uses_scratch(arguments.work,
                         arguments.by_radix
                             ? scratch::exactly(scratch::of_radix_select(x, arguments.is_small, has_indices, false))
                             : scratch::of_top_k(x, arguments.is_small, has_indices, arguments.largest, in_registers));
  if (arguments.reuses_source && arguments.by_radix) composite.overwrites(ranking.src);
  composite.run(ranking);
}
