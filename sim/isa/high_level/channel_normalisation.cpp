// BatchNorm and GroupNorm.
#include <cmath>

#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

struct ChannelOperands {
  Matrix src;
  Matrix gamma;
  Matrix beta;
  Matrix mean;
  Matrix variance;
  Matrix dst;
};

ChannelOperands channel_operands(Composite& composite, const abi::ChannelNormalisationCall& arguments,
                                 abi::RowShape data, abi::RowShape weights, abi::RowShape statistics) {
  return {composite.input(arguments.src, "inputX", data),
          composite.input(arguments.gamma, "gamma", weights),
          composite.input(arguments.beta, "beta", weights),
          composite.output(arguments.mean, "outputMean", statistics),
          composite.output(arguments.variance, "outputVariance", statistics),
          composite.output(arguments.dst, "output", data)};
}

void normalise_columns(const ChannelOperands& operands, double reciprocal, double epsilon) {
  const Values scale = operands.gamma.read();
  const Values offset = operands.beta.read();
  Values x = operands.src.read();
  Values means(1, x.columns());
  Values variances = means;
  for (int64_t c = 0; c < x.columns(); ++c) {
    for (int64_t r = 0; r < x.rows(); ++r) means(0, c) += x(r, c) * reciprocal;
    for (int64_t r = 0; r < x.rows(); ++r) variances(0, c) += std::pow(x(r, c) - means(0, c), 2) * reciprocal;
    const double factor = 1 / std::sqrt(variances(0, c) + epsilon);
    for (int64_t r = 0; r < x.rows(); ++r) x(r, c) = (x(r, c) - means(0, c)) * factor * scale(r) + offset(r);
  }
  operands.dst.write(x);
  operands.mean.write(means);
  operands.variance.write(variances);
}

// A row is a group: several channels, each `channel.pitch` long. Both chips add the padding into the mean.
void normalise_groups(const ChannelOperands& operands, abi::RowShape channel, double reciprocal, double epsilon) {
  const Values scale = operands.gamma.read();
  const Values offset = operands.beta.read();
  Values x = operands.src.read();
  Values means(x.rows(), 1);
  Values variances = means;
  for (int64_t r = 0; r < x.rows(); ++r) {
    for (const double value : x.row(r)) means(r) += value * reciprocal;
    for (int64_t c = 0; c < x.columns(); ++c) {
      if (c % channel.pitch < channel.columns) variances(r) += std::pow(x(r, c) - means(r), 2) * reciprocal;
    }
    const double factor = 1 / std::sqrt(variances(r) + epsilon);
    for (int64_t c = 0; c < x.columns(); ++c) {
      const int64_t weight = (r * x.columns() + c) / channel.pitch % scale.columns();
      x(r, c) = (x(r, c) - means(r)) * factor * scale(0, weight) + offset(0, weight);
    }
  }
  operands.dst.write(x);
  operands.mean.write(means);
  operands.variance.write(variances);
}

}  // namespace
}  // namespace ascsim::high_level

namespace ascsim::abi {

using namespace high_level;

void batch_norm(const ChannelNormalisationCall& arguments, bool is_basic_block) {
  const ApiCall call("BatchNorm");
  will_write(call, {&arguments.dst, &arguments.mean, &arguments.variance});
  const RowShape shape = arguments.shape;
  const ElementType type = arguments.src.operand.type;
  if (!accepts(call, type, kFloats, kFloats) || !has_work(call, shape, type)) return;
  const bool in_registers = call.chip().features.high_level_uses_registers;
  Composite composite(call, {{10, 1, 1}, Barriers::After, !in_registers}, shape);
  const ChannelOperands operands =
      channel_operands(composite, arguments, shape, one_column(shape.rows), one_row(shape.columns));
  composite.by_lane(operands.mean, {operands.src});
  composite.by_lane(operands.variance, {operands.src});
  composite.by_row(operands.dst, {operands.gamma, operands.beta});
  composite.traces([src = operands.src, dst = operands.dst](Dataflow& flow) {
    for (int64_t to = 0; to < dst.rows; ++to) {
      for (int64_t from = 0; from < src.rows; ++from)
        flow.lanes(dst.at(to), dst.bits(), src.at(from), src.bits(), dst.columns);
    }
  });
  composite.check_overlap(operands.dst, operands.src, Overlap::SameOrDisjoint);
  // 950 keeps only the means and the variances there.
  composite.uses_scratch(arguments.work,
                         in_registers
                             ? scratch::exactly(2 * shape.columns * scratch::kFloat)
                             : scratch::of_batch_norm({shape.rows, shape.columns, bytes_of(type)}, is_basic_block));
  composite.run([operands, reciprocal = arguments.reciprocal, epsilon = arguments.epsilon] {
    normalise_columns(operands, reciprocal, epsilon);
  });
}

void group_norm(const ChannelNormalisationCall& arguments) {
  const ApiCall call("GroupNorm");
  will_write(call, {&arguments.dst, &arguments.mean, &arguments.variance});
  const RowShape channel = arguments.shape;
  const ElementType type = arguments.src.operand.type;
  if (!accepts(call, type, kFloats, kFloats) || !has_work(call, channel, type) ||
      !call.require(arguments.group_rows > 0 && arguments.channels % arguments.group_rows == 0,
                    "{} channels make no groups of {}", arguments.channels, arguments.group_rows)) {
    return;
  }
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const uint32_t group = arguments.group_rows * channel.pitch;
  const RowShape shape{channel.rows / arguments.group_rows, group, group};
  Composite composite(call, {{7, 0, 0, 2}, Barriers::After, !in_registers}, shape);
  const ChannelOperands operands =
      channel_operands(composite, arguments, shape, one_row(arguments.channels), one_column(shape.rows));
  for (const Matrix& to : {operands.dst, operands.mean, operands.variance}) composite.by_row(to, {operands.src});
  composite.traces([operands, channel](Dataflow& flow) {
    const int64_t bytes = int64_t{channel.pitch} * operands.dst.size();
    for (int64_t row = 0; row < channel.rows; ++row) {
      for (const Matrix& weights : {operands.gamma, operands.beta}) {
        flow.mix(operands.dst.start + row * bytes, bytes, weights.at(0, row % weights.columns), weights.size());
      }
    }
  });
  const scratch::Rows x{shape.rows, group, bytes_of(type)};
  // 910b clears a dst of floats before it has finished with the source.
  const bool works_in_dst = !in_registers && x.is_float();
  composite.check_overlap(operands.dst, operands.src, works_in_dst ? Overlap::Forbidden : Overlap::SameOrDisjoint);
  const scratch::Sizes sizes = scratch::of_layer_norm(x, arguments.reuses_source);
  composite.uses_scratch(arguments.work, in_registers ? scratch::exactly(sizes.least) : sizes);
  if (arguments.reuses_source && works_in_dst) composite.overwrites(operands.src);
  composite.run([operands, channel, reciprocal = arguments.reciprocal, epsilon = arguments.epsilon] {
    normalise_groups(operands, channel, reciprocal, epsilon);
  });
}

}  // namespace ascsim::abi
