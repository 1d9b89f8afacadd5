// Welford's running moments: one for each lane, and then those of all lanes together.
#include "sim/isa/high_level/composite.h"

namespace ascsim::abi {

using namespace high_level;

void welford_update(const WelfordUpdateCall& arguments) {
  const ApiCall call("WelfordUpdate");
  will_write(call, {&arguments.out.mean, &arguments.out.squares});
  const ElementType type = arguments.src.operand.type;
  if (!accepts(call, type, kFloats, kAllFloats) ||
      !accepts(call, arguments.in.mean.operand.type, kOnlyFloat, kOnlyFloat) ||
      !call.require(arguments.updated > 0, "abComputeLength is 0, but must be positive") ||
      !has_work(call, {1, arguments.updated, arguments.length}, type)) {
    return;
  }
  const RowShape moments = one_row(arguments.copies_rest ? arguments.length : arguments.updated);
  Composite composite(call, {{6}}, moments);
  const Matrix src = composite.input(arguments.src, "inputX", one_row(arguments.updated));
  const Matrix old_mean = composite.input(arguments.in.mean, "inputMean", moments);
  const Matrix old_squares = composite.input(arguments.in.squares, "inputVariance", moments);
  const Matrix mean = composite.output(arguments.out.mean, "outputMean", moments);
  const Matrix squares = composite.output(arguments.out.squares, "outputVariance", moments);
  composite.by_lane(mean.slice(0, src.columns), {src});
  composite.by_lane(mean, {old_mean});
  composite.by_lane(squares.slice(0, src.columns), {src, old_mean});
  composite.by_lane(squares, {old_squares});
  composite.check_overlap(mean, old_mean, Overlap::SameOrDisjoint);
  composite.check_overlap(squares, old_squares, Overlap::SameOrDisjoint);
  const bool in_registers = call.chip().features.high_level_uses_registers;
  composite.uses_scratch(
      arguments.work,
      scratch::of_welford_update({1, arguments.updated, src.size()}, arguments.reuses_source, in_registers),
      ScratchUse::Throughout);
  if (arguments.reuses_source && type == ElementType::Float && !in_registers) composite.overwrites(src);
  composite.run([=, reciprocal = arguments.reciprocal] {
    const Values x = src.read();
    Values means = old_mean.read(), sums = old_squares.read();
    for (int64_t c = 0; c < src.columns; ++c) {
      // In floats, step by step as on the device: the roundings build up over the calls.
      const auto sample = static_cast<float>(x(0, c)), before = static_cast<float>(means(0, c));
      const float after = before + (sample - before) * reciprocal;
      const float square = (sample - before) * (sample - after);
      means(0, c) = after;
      sums(0, c) += square;
    }
    mean.write(means);
    squares.write(sums);
  });
}

void welford_finalize(const WelfordFinalizeCall& arguments) {
  const ApiCall call("WelfordFinalize");
  will_write(call, {&arguments.out.mean, &arguments.out.squares});
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const bool has_counts = is_given(arguments.counts);
  const bool is_even = !has_counts && (arguments.tail.count == 0 || arguments.tail.length == 0);
  uint32_t length = arguments.length;
  if (in_registers && (has_counts || is_even)) length = arguments.head.length + (is_even ? 0 : arguments.tail.length);
  const RowShape shape = one_row(length);
  if (!has_work(call, shape, ElementType::Float)) return;

  Composite composite(call, {{7, 0, 0, 2}}, shape);
  const Matrix lane_means = composite.input(arguments.in.mean, "inputMean", shape);
  const Matrix lane_squares = composite.input(arguments.in.squares, "inputVariance", shape);
  const Matrix counts = composite.input(arguments.counts, "counts", shape);
  const uint32_t alignment = in_registers ? sizeof(float) : kBlockBytes;
  const Matrix mean = composite.output(arguments.out.mean, "outputMean", one_row(1), alignment);
  const Matrix variance = composite.output(arguments.out.squares, "outputVariance", one_row(1), alignment);
  composite.by_row(mean, {lane_means, counts});
  composite.by_row(variance, {lane_means, lane_squares, counts});
  scratch::Sizes sizes = scratch::of_welford_finalize(length, in_registers);
  if (in_registers) sizes.least = length * scratch::kFloat;
  composite.uses_scratch(arguments.work, sizes, ScratchUse::Throughout);
  composite.run([=] {
    const Values means = lane_means.read(), squares = lane_squares.read(), given = counts.read();
    const auto weight = [&](int64_t lane) -> double {
      if (has_counts) return given(0, lane);
      if (is_even) return arguments.rounds;
      return lane < arguments.head.length ? arguments.head.count : arguments.tail.count;
    };
    Values whole(1, 1), spread(1, 1);
    for (int64_t c = 0; c < length; ++c) {
      whole(0) += means(0, c) * (is_even ? arguments.length_reciprocal : weight(c) * arguments.total_reciprocal);
    }
    for (int64_t c = 0; c < length; ++c) {
      const double distance = means(0, c) - whole(0);
      spread(0) += (squares(0, c) + weight(c) * distance * distance) * arguments.variance_factor;
    }
    mean.write(whole);
    variance.write(spread);
  });
}

}  // namespace ascsim::abi
