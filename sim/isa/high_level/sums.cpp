// Sums, means and products along an axis, running sums, and progressions.
#include <array>

#include "sim/arith/arith.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/folds.h"
#include "sim/isa/high_level/composite.h"
#include "sim/isa/sync/flags.h"

namespace ascsim::high_level {
namespace {

using abi::RowFold;

double folded(RowFold fold, double so_far, double value) {
  switch (fold) {
    case RowFold::ReduceProd: return so_far * value;
    case RowFold::ReduceAny: return std::max(so_far, value);
    case RowFold::ReduceAll: return std::min(so_far, value);
    default: return so_far + value;
  }
}

void fold_values(RowFold fold, bool along_rows, const Matrix& dst, const Matrix& src) {
  if (fold == RowFold::Sum) {  // documented to be a tree, which rounds as ReduceSum's does
    for (int64_t r = 0; r < src.rows; ++r)
      dst.set_bits(r, 0, tree_sum(src.type, src.at(r).data(), src.columns, dst.saturates));
    return;
  }
  const Values x = src.read();
  const int64_t count = along_rows ? src.columns : src.rows;
  Values results(dst.rows, dst.columns);
  for (int64_t i = 0; i < dst.rows * dst.columns; ++i) {
    const auto element = [&](int64_t k) { return along_rows ? x(i, k) : x(k, i); };
    double result = element(0);
    for (int64_t k = 1; k < count; ++k) result = folded(fold, result, element(k));
    results(i, i) = fold <= RowFold::ReduceMean ? result / static_cast<double>(count) : result;
  }
  dst.write(results);
}

scratch::Sizes fold_scratch(const abi::FoldCall& arguments, scratch::Rows x) {
  if (!arguments.along_rows) return scratch::of_column_folds(x, arguments.reuses_source);
  const bool has_repeats = x.columns * x.size > scratch::kRepeat;
  switch (arguments.fold) {
    case RowFold::Sum: return has_repeats ? scratch::of_sum(x.columns, x.size) : scratch::Sizes{};
    case RowFold::Mean: return has_repeats ? scratch::of_mean(x.columns, x.size, x.size) : scratch::Sizes{};
    case RowFold::MeanInFloat: return scratch::of_mean(x.columns, x.size, scratch::kFloat);
    case RowFold::ReduceMean: return scratch::of_row_sums(x, arguments.reuses_source);
    case RowFold::ReduceProd: return scratch::of_row_products(x, arguments.reuses_source);
    default: return scratch::of_row_truths(x, arguments.reuses_source);
  }
}

void running_sums(const Matrix& dst, const Matrix& last_row, const Matrix& src, bool along_rows) {
  Values x = src.read();
  for (int64_t r = along_rows ? 0 : 1; r < src.rows; ++r) {
    for (int64_t c = along_rows ? 1 : 0; c < src.columns; ++c) x(r, c) += along_rows ? x(r, c - 1) : x(r - 1, c);
  }
  dst.write(x);
  if (last_row.is_in_memory()) last_row.store(0, 0, x.row(src.rows - 1));
}

void trace_running_sums(Dataflow& flow, const Matrix& to, const Matrix& src, bool along_rows) {
  for (int64_t r = 0; r < to.rows; ++r) {
    const int64_t row = src.rows - to.rows + r;
    for (int64_t k = 0; k < (along_rows ? src.columns : row + 1); ++k) {
      if (along_rows) {
        flow.mix(to.at(r, k), (src.columns - k) * src.size(), src.at(row, k), src.size());
      } else {
        flow.lanes(to.at(r), to.bits(), src.at(k), src.bits(), src.columns);
      }
    }
  }
}

struct Progression {
  Matrix first;
  Matrix step;

  // Fills `to` with the terms from `index` on.
  void write(const Matrix& to, int64_t index) const {
    if (arith::is_integer(to.type)) {
      for (int64_t i = 0; i < to.columns; ++i) to.set_bits(0, i, *first.scalar + *step.scalar * (index + i));
      return;
    }
    const double start = first.read()(0), distance = step.read()(0);
    Values terms(1, to.columns);
    for (int64_t i = 0; i < to.columns; ++i) terms(0, i) = start + distance * static_cast<double>(index + i);
    to.write(terms);
  }
};

}  // namespace
}  // namespace ascsim::high_level

namespace ascsim::abi {

using namespace high_level;

void fold_matrix(const FoldCall& arguments) {
  constexpr std::array kNames{"Sum", "Mean", "Mean", "ReduceMean", "ReduceProd", "ReduceAny", "ReduceAll"};
  const RowFold fold = arguments.fold;
  const ApiCall call(kNames[static_cast<size_t>(fold)]);
  call.will_write(arguments.dst.operand.start);
  const ElementType type = arguments.src.operand.type;
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const bool takes_pattern = fold >= RowFold::ReduceMean;
  const Types types = !takes_pattern               ? kFloats
                      : fold >= RowFold::ReduceAny ? kOnlyFloat | Types{ElementType::Uint8}
                                                   : kOnlyFloat;
  RowShape shape = arguments.shape;
  if (!accepts(call, type, types, types) ||
      !call.require(!takes_pattern || in_registers || shape.pitch == 0, "srcInnerPad must be true on 910b")) {
    return;
  }
  // As for ReduceSum, 950 takes the rows as packed.
  if (shape.pitch == 0)
    shape.pitch = in_registers ? shape.columns : scratch::round_up(shape.columns, 32 / bytes_of(type));
  if (!has_work(call, shape, type, takes_pattern ? 1 : kBlockBytes)) return;

  const bool along_rows = arguments.along_rows;
  const bool ends_open = fold == RowFold::Mean || fold == RowFold::MeanInFloat || fold == RowFold::ReduceProd;
  Composite composite(call,
                      {along_rows ? Passes{1, 0, 0, 1} : Passes{2}, ends_open ? Barriers::Between : Barriers::After},
                      shape, bytes_of(type));
  const Matrix src = composite.input(arguments.src, "src", shape);
  const Matrix dst =
      composite.output(arguments.dst, "dst", along_rows ? one_column(shape.rows) : one_row(shape.columns),
                       in_registers ? src.size() : kBlockBytes);
  if (along_rows) {
    composite.by_row(dst, {src});
  } else {
    composite.by_lane(dst, {src});
  }
  composite.check_overlap(dst, src, Overlap::Forbidden);
  composite.uses_scratch(arguments.work, fold_scratch(arguments, {shape.rows, shape.columns, src.size()}));
  if (arguments.reuses_source) composite.overwrites(src);
  composite.run([=] { fold_values(fold, along_rows, dst, src); });
}

void sum_of_xors(const FunctionCall& arguments) {
  const ApiCall call("ReduceXorSum");
  call.will_write(arguments.dst.operand.start);
  const RowShape shape = one_row(arguments.count);
  constexpr Types kInt16{ElementType::Int16};
  if (!accepts(call, arguments.dst.operand.type, kInt16, kInt16) || !has_work(call, shape, ElementType::Int16)) return;
  Composite composite(call, {{6, 0, 0, 1}}, shape);
  const Matrix left = composite.input(arguments.sources[0], "src0", shape);
  const Matrix right = composite.input(arguments.sources[1], "src1", shape);
  const Matrix dst = composite.output(arguments.dst, "dst", one_row(1));
  composite.by_row(dst, {left, right});
  if (!call.chip().features.high_level_uses_registers) {
    composite.uses_scratch(arguments.work, scratch::of_xor_sum(shape.columns, dst.size(), arguments.reuses_source));
    if (arguments.reuses_source) composite.overwrites(left);
  }
  composite.run([=] {
    Values sum(1, 1);
    for (int64_t i = 0; i < left.columns; ++i) sum(0) += static_cast<int16_t>(left.bits_at(0, i) ^ right.bits_at(0, i));
    dst.write(sum);
  });
}

void cumulative_sum(const Argument& dst, const Argument& last_row, const Argument& src, const WorkArea& work,
                    RowShape shape, bool along_rows) {
  const ApiCall call("CumSum");
  will_write(call, {&dst, &last_row});
  if (!accepts(call, src.operand.type, kFloats, kFloats) || !has_work(call, shape, src.operand.type)) return;
  // Each addition waits for the one before.
  const uint32_t additions = along_rows ? shape.columns : shape.rows;
  Composite composite(call, {.passes = {.arithmetic = 6, .drains = additions}}, shape);
  const Matrix from = composite.input(src, "src", shape);
  const Matrix to = composite.output(dst, "dst", shape);
  const Matrix last = composite.output(last_row, "lastRow", one_row(shape.columns));
  composite.traces([=](Dataflow& flow) {
    trace_running_sums(flow, to, from, along_rows);
    trace_running_sums(flow, last, from, along_rows);
  });
  composite.check_overlap(to, from, Overlap::SameOrDisjoint);
  composite.uses_scratch(work, scratch::of_cumulative_sum({shape.rows, shape.columns, from.size()}, along_rows));
  composite.run([=] { running_sums(to, last, from, along_rows); });
}

void arange(const char* api, const Argument& dst, uint64_t first_bits, uint64_t step_bits, int32_t count) {
  const ApiCall call(api);
  call.will_write(dst.operand.start);
  const ElementType type = dst.operand.type;
  constexpr Types kOnBoth = kFloats | Types{ElementType::Int16, ElementType::Int32};
  if (!accepts(call, type, kOnBoth, kOnBoth | Types{ElementType::Int64}) ||
      !in_range(call, "count", count, call.chip().ub_bytes()) ||
      !call.require(count > 0, "the count is 0, but must be positive")) {
    return;
  }
  const Progression terms{{.type = type, .scalar = first_bits}, {.type = type, .scalar = step_bits}};
  auto lanes = static_cast<uint32_t>(count);
  uint32_t seeded = 0;
  if (!call.chip().features.high_level_uses_registers) {  // the scalar unit writes the first block, and V adds whole
                                                          // blocks to it
    const uint32_t per_block = kBlockBytes / bytes_of(type);
    seeded = std::min(lanes, per_block);
    std::array<std::byte, kBlockBytes> seed{};
    terms.write({{.base = seed.data()}, type, 1, seeded, seeded}, 0);
    const Place start = call.local(dst.operand.start, "dst", lanes > seeded ? kBlockBytes : bytes_of(type));
    if (lanes == seeded) issue_flag_pair(call, Pipe::V, Pipe::S);
    for (size_t at = 0; at < size_t{seeded} * bytes_of(type); at += bytes_of(type)) {
      call.store(start + static_cast<int64_t>(at), &seed[at], bytes_of(type));
    }
    issue_flag_pair(call, Pipe::S, Pipe::V);
    if (lanes == seeded) return;
    lanes = scratch::round_up(lanes, per_block);
  }
  Argument rest = dst;
  rest.operand.start.address += size_t{seeded} * bytes_of(type);
  const auto additions = static_cast<uint32_t>(seeded == 0 ? 0 : 7 + lanes * bytes_of(type) / kRepeatBytes);
  Composite composite(call, {{.arithmetic = 1, .drains = additions}, Barriers::BeforeAndAfter}, one_row(lanes),
                      bytes_of(type));
  composite.input(dst, "dst", one_row(seeded));
  const Matrix to = composite.output(rest, "dst", one_row(lanes - seeded));
  composite.run([=] { terms.write(to, seeded); });
}

}  // namespace ascsim::abi
