// SoftMax, its logarithmic and flash forms, and its gradient.
#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "sim/isa/high_level/composite.h"
#include "sim/isa/sync/flags.h"

namespace ascsim::high_level {
namespace {

using SoftmaxForm = abi::SoftmaxCall::Form;

struct Statistics {
  Matrix sum;
  Matrix max;
  Matrix mean;
};

struct SoftmaxEffect {
  SoftmaxForm form;
  int64_t columns;  // without the padding
  Matrix src;
  Statistics in;
  Matrix dst;
  Statistics out;
  Matrix rescale;
  Matrix own_max;
  int64_t round;
  int64_t pieces;
  double shift_factor;

  void operator()() const;
  double even_out_pieces(std::span<double> row) const;
};

// FlashV3 moves each piece of a row by the distance of its mean from the row's, and returns the latter. Of the first
// 512 columns each piece's mean takes 64 in a run; of each further 64 it takes 8.
double SoftmaxEffect::even_out_pieces(std::span<double> row) const {
  const int64_t length = columns / pieces;
  std::array<double, 8> means{};
  for (int64_t i = 0; i < columns; ++i) means[i < 512 ? i / 64 : i % 64 / 8] += row[i] / static_cast<double>(length);
  const double mean = std::accumulate(means.begin(), means.end(), 0.0) / static_cast<double>(pieces);
  for (int64_t i = 0; i < length * pieces; ++i) row[i] -= (mean - means[i / length]) * shift_factor;
  return mean;
}

void SoftmaxEffect::operator()() const {
  const bool updates = in.max.is_present();
  const Values old_sum = in.sum.read();
  const Values old_max = in.max.read(-INFINITY);
  const Values old_mean = in.mean.read();
  Values x = src.read();
  Values sum(src.rows, 1), max = sum, mean = sum, factor = sum, highest = sum;
  for (int64_t r = 0; r < src.rows; ++r) {
    const std::span<double> row = x.row(r);
    double shift = 0;  // of these columns, and of the earlier ones
    double old_shift = 0;
    if (form == SoftmaxForm::FlashV3) {
      const double own = even_out_pieces(row);
      mean(r) = updates ? old_mean(r) + (own - old_mean(r)) / static_cast<double>(round) : own;
      shift = (own - mean(r)) * shift_factor;
      old_shift = (old_mean(r) - mean(r)) * shift_factor;
    }
    highest(r) = *std::max_element(row.begin(), row.begin() + columns);
    max(r) = form == SoftmaxForm::Simple ? old_max(r) : std::max(highest(r) + shift, old_max(r) + old_shift);
    for (double& value : row) value = std::exp(value + shift - max(r));
    factor(r) = updates ? std::exp(old_max(r) + old_shift - max(r)) : 0;
    sum(r) = std::accumulate(row.begin(), row.begin() + columns, factor(r) * old_sum(r));
    if (form == SoftmaxForm::FlashV2 || form == SoftmaxForm::FlashV3) continue;
    const double divisor = form == SoftmaxForm::Simple ? old_sum(r) : sum(r);
    // The vendor's LogSoftMax takes the decimal logarithm.
    for (double& value : row) value = form == SoftmaxForm::Log ? std::log10(value / divisor) : value / divisor;
    factor(r) *= old_sum(r) / divisor;
  }
  dst.write(x);
  out.sum.write(sum);
  out.max.write(max);
  out.mean.write(mean);
  rescale.write(factor);
  own_max.write(highest);
}

// 910b also computes the padding; 950 masks it off.
abi::RowShape computed_rows(const ApiCall& call, abi::RowShape shape, uint32_t padded_rows) {
  return call.chip().features.high_level_uses_registers ? shape : abi::RowShape{padded_rows, shape.pitch, shape.pitch};
}

bool has_softmax_work(const ApiCall& call, const abi::Argument& src, abi::RowShape shape, uint32_t padded_rows) {
  return accepts(call, src.operand.type, kFloats, kFloats) &&
         call.require(shape.pitch > 0, "neither a SoftMaxShapeInfo nor the ShapeInfo of src gives the shape") &&
         call.require(shape.rows <= padded_rows, "oriSrcM is {}, but srcM only {}", shape.rows, padded_rows) &&
         has_work(call, {padded_rows, shape.columns, shape.pitch}, src.operand.type) && shape.rows > 0;
}

abi::RowShape statistic_shape(const abi::Argument& statistic, uint32_t rows, bool is_packed) {
  const uint32_t columns = is_packed ? 1 : kBlockBytes / abi::bytes_of(statistic.operand.type);
  return {rows, columns, columns};
}

scratch::Sizes softmax_scratch(const abi::SoftmaxCall& arguments, scratch::Rows x, bool in_registers) {
  const bool updates = is_given(arguments.rescale);
  const uint32_t size =
      abi::bytes_of(is_given(arguments.out.sum) ? arguments.out.sum.operand.type : ElementType::Float);
  switch (arguments.form) {
    case SoftmaxForm::Simple: return in_registers || x.is_float() ? scratch::Sizes{} : scratch::of_softmax(x, false);
    case SoftmaxForm::Flash: return scratch::of_flash(x, updates, in_registers);
    case SoftmaxForm::FlashV2:
      if (in_registers && !updates && x.columns > 16) return {};
      return scratch::of_flash_v2(x, size, updates, arguments.is_basic_block, arguments.packs_statistics, in_registers);
    case SoftmaxForm::FlashV3: return scratch::of_flash_v3(x, size, updates, in_registers);
    default: break;
  }
  if (!in_registers) return x.by_row(scratch::softmax_row({x.rows, x.columns, size}));
  // It keeps the exponentials of all rows, unless the source may hold them.
  const uint32_t exponentials = arguments.reuses_source && x.is_float() ? 0 : x.count();
  const uint32_t sums = is_given(arguments.out.sum) ? x.rows * scratch::kBlock / size : scratch::round_up(x.rows, 8);
  return {(sums + exponentials) * scratch::kFloat, (2 * sums + exponentials) * scratch::kFloat};
}

}  // namespace
}  // namespace ascsim::high_level

namespace ascsim::abi {

using namespace high_level;

void softmax(const SoftmaxCall& arguments) {
  struct Description {
    const char* name;
    Sequence sequence;
  };
  constexpr std::array<Description, 6> kForms{{{"SoftMax", {{5, 1, 1, 2}}},
                                               {"LogSoftMax", {{6, 2, 1, 2}}},
                                               {"SimpleSoftMax", {{1, 1, 1}, Barriers::Between}},
                                               {"SoftmaxFlash", {{7, 1, 1, 2}}},
                                               {"SoftmaxFlashV2", {{5, 1, 0, 2}}},
                                               {"SoftmaxFlashV3", {{9, 1, 0, 3}}}}};
  const Description& description = kForms[static_cast<size_t>(arguments.form)];
  const ApiCall call(description.name);
  will_write(call, {&arguments.dst, &arguments.out.sum, &arguments.out.max, &arguments.out.mean, &arguments.rescale,
                    &arguments.own_max});
  if (!has_softmax_work(call, arguments.src, arguments.shape, arguments.padded_rows)) return;
  if (arguments.form == SoftmaxForm::FlashV3 &&
      !call.require(arguments.pieces == 8 && arguments.shape.columns >= 512 && arguments.round > 0,
                    "splitMeanCnt is {}, oriSrcK {} and loopCnt {}, but they must be 8, at least 512, and at least 1",
                    arguments.pieces, arguments.shape.columns, arguments.round)) {
    return;
  }
  const RowShape shape = computed_rows(call, arguments.shape, arguments.padded_rows);
  Composite composite(call, description.sequence, shape);
  const auto given = [&](const Argument& statistic, const char* name) {
    return composite.input(statistic, name, statistic_shape(statistic, shape.rows, arguments.packs_statistics));
  };
  const auto result = [&](const Argument& statistic, const char* name) {
    return composite.output(statistic, name, statistic_shape(statistic, shape.rows, arguments.packs_statistics));
  };
  const SoftmaxEffect effect{
      arguments.form,
      arguments.shape.columns,
      composite.input(arguments.src, "src", shape),
      {given(arguments.in.sum, "inSum"), given(arguments.in.max, "inMax"), given(arguments.in.mean, "inMean")},
      composite.output(arguments.dst, "dst", shape),
      {result(arguments.out.sum, "sum"), result(arguments.out.max, "max"), result(arguments.out.mean, "mean")},
      result(arguments.rescale, "expMax"),
      result(arguments.own_max, "outReduceMax"),
      arguments.round,
      arguments.pieces,
      arguments.alpha / (1.0 - arguments.alpha)};

  const Matrix reduced = arguments.form == SoftmaxForm::Simple ? Matrix{} : effect.src.slice(0, effect.columns);
  const bool divides = arguments.form < SoftmaxForm::FlashV2;
  composite.by_lane(effect.dst, {effect.src});
  composite.by_row(effect.dst, {divides ? effect.in.sum : Matrix{}});
  composite.by_row(effect.out.sum, {effect.in.sum});
  composite.by_row(effect.own_max, {reduced});
  for (const Matrix& to : {effect.dst, effect.out.sum, effect.out.max, effect.out.mean, effect.rescale}) {
    composite.by_row(to, {reduced, effect.in.max, effect.in.mean});
  }
  composite.check_overlap(effect.dst, effect.src, Overlap::SameOrDisjoint);
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const scratch::Rows x{shape.rows, shape.pitch, effect.src.size()};
  composite.uses_scratch(arguments.work, softmax_scratch(arguments, x, in_registers));
  if (in_registers && arguments.reuses_source && x.is_float()) composite.overwrites(effect.src);
  composite.run(effect);
}

void softmax_gradient(const char* api, const SoftmaxGradientCall& arguments) {
  const ApiCall call(api);
  call.will_write(arguments.dst.operand.start);
  if (!has_softmax_work(call, arguments.src, arguments.shape, arguments.padded_rows)) return;
  const RowShape shape = computed_rows(call, arguments.shape, arguments.padded_rows);
  const bool sums_only = arguments.sums_only;
  const int64_t columns = arguments.shape.columns;
  Composite composite(call, {sums_only ? Passes{2, 0, 0, 1} : Passes{4, 0, 0, 1}}, shape);
  const Matrix src = composite.input(arguments.src, "src", shape);
  const Matrix gradient = composite.input(arguments.gradient, "grad", shape);
  const Matrix dst =
      composite.output(arguments.dst, "dst", sums_only ? statistic_shape(arguments.dst, shape.rows, false) : shape);
  composite.by_row(dst, {src.slice(0, columns), gradient.slice(0, columns)});
  if (!sums_only) composite.by_lane(dst, {src, gradient});
  const bool in_registers = call.chip().features.high_level_uses_registers;
  scratch::Sizes sizes = scratch::of_softmax_gradient({shape.rows, shape.pitch, src.size()}, sums_only, in_registers);
  if (in_registers) sizes.most = sizes.least;
  composite.uses_scratch(arguments.work, sizes);
  composite.run([=] {
    Values y = src.read();
    Values dy = gradient.read();
    Values sums(src.rows, 1);
    for (int64_t r = 0; r < src.rows; ++r) {
      for (int64_t c = 0; c < columns; ++c) sums(r) += y(r, c) * dy(r, c);
      for (int64_t c = 0; c < src.columns; ++c) y(r, c) *= dy(r, c) - sums(r);
    }
    dst.write(sums_only ? sums : y);
  });
}

bool adjust_softmax(const Argument& result, const Argument& max, uint32_t from, uint64_t to_bits, RowShape shape,
                    bool max_is_packed) {
  const ApiCall call("AdjustSoftMaxRes");
  if (!has_softmax_work(call, result, shape, shape.rows)) return false;
  const RowShape firsts{shape.rows, 1, statistic_shape(max, shape.rows, max_is_packed).pitch};
  Composite composite(call, {{2}}, shape, bytes_of(result.operand.type));
  const Matrix maxima = composite.input(max, "max", firsts);
  const Matrix before = composite.input(result, "softMaxRes", shape);
  const Matrix after = composite.output(result, "softMaxRes", shape);
  const uint64_t wanted = maxima.size() == 2 ? from & 0xFFFF : from;
  const auto matches = [=](int64_t row) { return maxima.bits_at(row, 0) == wanted; };
  composite.by_row(after, {maxima});
  composite.traces([=](Dataflow& flow) {
    for (int64_t row = 0; row < after.rows; ++row) {
      if (!matches(row)) flow.copy(after.at(row), before.at(row), after.row_bytes());
    }
  });
  const auto adjusted = std::make_shared<bool>(false);
  composite.run([=] {
    for (int64_t row = 0; row < after.rows; ++row) {
      if (!matches(row)) continue;
      *adjusted = true;
      for (int64_t column = 0; column < after.columns; ++column) after.set_bits(row, column, to_bits);
    }
  });
  issue_flag_pair(call, Pipe::V, Pipe::S);
  call.settle_vector_pipe();
  return *adjusted;
}

}  // namespace ascsim::abi
