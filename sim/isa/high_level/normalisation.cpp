// LayerNorm and its relatives, and its gradients.
#include <array>
#include <cmath>

#include "sim/isa/high_level/composite.h"

namespace ascsim::high_level {
namespace {

using NormForm = abi::NormalisationCall::Form;

struct NormEffect {
  NormForm form;
  int64_t columns;  // without the padding
  double epsilon;
  double reciprocal;
  double alpha;
  Matrix src;
  Matrix residual;
  Matrix gamma;
  Matrix beta;
  Matrix mean;
  Matrix variance;
  Matrix rstd;
  Matrix dst;

  void operator()() const;
};

void NormEffect::operator()() const {
  const bool knows_moments = form == NormForm::Normalize;
  const Values added = residual.read();
  const Values scale = gamma.read(1);
  const Values offset = beta.read();
  Values x = src.read();
  Values means = knows_moments ? mean.read() : Values(src.rows, 1);
  Values variances = knows_moments ? variance.read() : means;
  Values factors(src.rows, 1);
  for (int64_t r = 0; r < src.rows; ++r) {
    for (int64_t c = 0; c < src.columns; ++c) x(r, c) = alpha * x(r, c) + added(r, c);
    if (!knows_moments) {
      for (int64_t c = 0; c < columns && form != NormForm::RmsNorm; ++c) means(r) += x(r, c) * reciprocal;
      for (int64_t c = 0; c < columns; ++c) variances(r) += (x(r, c) - means(r)) * (x(r, c) - means(r)) * reciprocal;
    }
    factors(r) = 1 / std::sqrt(variances(r) + epsilon);
    for (int64_t c = 0; c < src.columns; ++c) x(r, c) = (x(r, c) - means(r)) * factors(r) * scale(0, c) + offset(0, c);
  }
  dst.write(x);
  rstd.write(factors);
  if (knows_moments) return;
  mean.write(means);
  variance.write(variances);
}

bool has_legal_types(const ApiCall& call, const abi::NormalisationCall& arguments, bool is_separate) {
  const ElementType type = arguments.src.operand.type;
  const ElementType weights = (is_given(arguments.gamma) ? arguments.gamma : arguments.beta).operand.type;
  const bool has_weights = is_given(arguments.gamma) || is_given(arguments.beta);
  return accepts(call, type, kFloats, is_separate ? kAllFloats : kFloats) &&
         call.require(!has_weights || weights == type || weights == ElementType::Float,
                      "gamma and beta are {}, but must be {} or float", abi::name_of(weights), abi::name_of(type));
}

scratch::Sizes normalisation_scratch(const abi::NormalisationCall& arguments, scratch::Rows x, bool in_registers) {
  const uint32_t statistics = x.rows * scratch::kFloat;
  switch (arguments.form) {
    case NormForm::SeparateLayerNorm:
      if (!in_registers) return scratch::of_separate_layer_norm(x, true, false);
      // Whichever of the variance and the rstd is no output; the rstd lies behind the variance's place.
      return scratch::exactly(statistics + (is_given(arguments.rstd) ? 0 : scratch::round_up(statistics, 32)));
    case NormForm::Normalize: return scratch::of_normalize(x, scratch::kFloat, in_registers);
    case NormForm::RmsNorm: return in_registers ? scratch::Sizes{scratch::kFloat, statistics} : scratch::of_rms_norm(x);
    default: return in_registers ? scratch::Sizes{} : scratch::of_layer_norm(x, arguments.reuses_source);
  }
}

}  // namespace
}  // namespace ascsim::high_level

namespace ascsim::abi {

using namespace high_level;

void normalise(const NormalisationCall& arguments) {
  struct Description {
    const char* name;
    Passes passes;
  };
  constexpr std::array<Description, 5> kForms{{{"LayerNorm", {10, 0, 0, 2}},
                                               {"LayerNorm", {10, 0, 0, 2}},
                                               {"Normalize", {5}},
                                               {"RmsNorm", {5, 0, 0, 1}},
                                               {"DeepNorm", {12, 0, 0, 2}}}};
  const Description& description = kForms[static_cast<size_t>(arguments.form)];
  const ApiCall call(description.name);
  will_write(call, {&arguments.dst, &arguments.mean, &arguments.variance, &arguments.rstd});
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const bool knows_moments = arguments.form == NormForm::Normalize;
  const bool is_separate = knows_moments || arguments.form == NormForm::SeparateLayerNorm;
  if (!has_legal_types(call, arguments, is_separate) || !has_work(call, arguments.shape, arguments.src.operand.type))
    return;

  const bool masks_padding = in_registers && (is_separate || arguments.form == NormForm::RmsNorm);
  const RowShape shape = masks_padding ? arguments.shape : with_padding(arguments.shape);
  Composite composite(call, {description.passes, Barriers::After, !in_registers}, shape);
  // 950 loads and stores these one at a time.
  const auto statistic = [&](const Argument& argument, const char* name, bool is_input) {
    const uint32_t alignment = in_registers ? bytes_of(argument.operand.type) : kBlockBytes;
    return is_input ? composite.input(argument, name, one_column(shape.rows), alignment)
                    : composite.output(argument, name, one_column(shape.rows), alignment);
  };
  const NormEffect effect{arguments.form,
                          arguments.shape.columns,
                          arguments.epsilon,
                          arguments.reciprocal,
                          arguments.alpha,
                          composite.input(arguments.src, "src", shape),
                          composite.input(arguments.residual, "gx", shape),
                          composite.input(arguments.gamma, "gamma", one_row(shape.columns)),
                          composite.input(arguments.beta, "beta", one_row(shape.columns)),
                          statistic(arguments.mean, "mean", knows_moments),
                          statistic(arguments.variance, "variance", knows_moments),
                          statistic(arguments.rstd, "rstd", false),
                          composite.output(arguments.dst, "dst", shape)};
  composite.by_lane(effect.dst, {effect.src, effect.residual, effect.gamma, effect.beta});
  if (knows_moments) {
    composite.by_row(effect.dst, {effect.mean, effect.variance});
    composite.by_row(effect.rstd, {effect.variance});
  } else {
    for (const Matrix& to : {effect.dst, effect.mean, effect.variance, effect.rstd}) {
      composite.by_row(to, {effect.src.slice(0, effect.columns), effect.residual.slice(0, effect.columns)});
    }
  }
  // 950 keeps the partial sums of long rows in dst.
  const bool sums_in_dst = in_registers && arguments.form == NormForm::SeparateLayerNorm && effect.columns > 128;
  composite.check_overlap(effect.dst, effect.src, sums_in_dst ? Overlap::Forbidden : Overlap::SameOrDisjoint);
  const scratch::Rows x{shape.rows, shape.pitch, effect.src.size()};
  composite.uses_scratch(arguments.work, normalisation_scratch(arguments, x, in_registers));
  if (arguments.reuses_source && x.is_float() && !in_registers) composite.overwrites(effect.src);
  composite.run(effect);
}

void layer_norm_gradient(const LayerNormGradientCall& arguments) {
  const ApiCall call("LayerNormGrad");
  will_write(call, {&arguments.dx, &arguments.normalised});
  const ElementType type = arguments.x.operand.type;
  if (!accepts(call, type, kFloats, kFloats) || !has_work(call, arguments.shape, type)) return;
  const bool in_registers = call.chip().features.high_level_uses_registers;
  const RowShape shape = with_padding(arguments.shape);
  const int64_t columns = arguments.shape.columns;
  Composite composite(call, {{18, 2, 2, 3}, Barriers::After, !in_registers}, shape);
  const Matrix dy = composite.input(arguments.dy, "inputDy", shape);
  const Matrix x = composite.input(arguments.x, "inputX", shape);
  const Matrix variance = composite.input(arguments.variance, "inputVariance", one_column(shape.rows));
  const Matrix mean = composite.input(arguments.mean, "inputMean", one_column(shape.rows));
  const Matrix gamma = composite.input(arguments.gamma, "inputGamma", one_row(shape.columns));
  const Matrix dx = composite.output(arguments.dx, "outputPdX", shape);
  const Matrix normalised = composite.output(arguments.normalised, "resForGamma", shape);
  composite.by_lane(normalised, {x, mean, variance});
  composite.by_lane(dx, {dy, x, gamma, mean, variance});
  composite.by_row(dx, {dy.slice(0, columns), x.slice(0, columns), gamma.slice(0, columns)});
  const scratch::Rows rows{shape.rows, shape.pitch, x.size()};
  composite.uses_scratch(arguments.work, scratch::of_layer_norm_gradient(rows, arguments.reuses_source, in_registers));
  if (arguments.reuses_source && rows.is_float()) {
    composite.overwrites(dy);
    composite.overwrites(x);
  }
  composite.run([=, epsilon = arguments.epsilon] {
    const Values variances = variance.read(), means = mean.read(), scale = gamma.read();
    Values gradient = dy.read(), unit = x.read();
    for (int64_t r = 0; r < x.rows; ++r) {
      const double rstd = 1 / std::sqrt(variances(r) + epsilon);
      double sum = 0, projection = 0, bias = 0;
      for (int64_t c = 0; c < x.columns; ++c) {
        gradient(r, c) *= scale(0, c);
        unit(r, c) = (unit(r, c) - means(r)) * rstd;
        if (c >= columns) continue;
        sum += gradient(r, c) / static_cast<double>(columns);
        projection += gradient(r, c) * unit(r, c) / static_cast<double>(columns);
        bias += unit(r, c) / static_cast<double>(columns);  // zero if the mean is that of the row
      }
      for (int64_t c = 0; c < x.columns; ++c)
        gradient(r, c) = rstd * (gradient(r, c) - sum - projection * (unit(r, c) - bias));
    }
    dx.write(gradient);
    normalised.write(unit);
  });
}

void layer_norm_parameter_gradients(const Argument& dgamma, const Argument& dbeta, const Argument& normalised,
                                    const Argument& dy, const WorkArea& work, RowShape shape, bool reuses_source) {
  const ApiCall call("LayerNormGradBeta");
  will_write(call, {&dgamma, &dbeta});
  if (!accepts(call, dy.operand.type, kFloats, kFloats) || !has_work(call, shape, dy.operand.type)) return;
  shape = with_padding(shape);
  Composite composite(call, {{3}}, shape);
  const Matrix gradient = composite.input(dy, "inputDy", shape);
  const Matrix unit = composite.input(normalised, "resForGamma", shape);
  const Matrix of_gamma = composite.output(dgamma, "outputPdGamma", one_row(shape.columns));
  const Matrix of_beta = composite.output(dbeta, "outputPdBeta", one_row(shape.columns));
  composite.by_lane(of_gamma, {gradient, unit});
  composite.by_lane(of_beta, {gradient});
  if (!call.chip().features.high_level_uses_registers) {
    composite.uses_scratch(work, scratch::of_layer_norm_parameter_gradients({shape.rows, shape.pitch, unit.size()}));
    if (reuses_source && unit.type == ElementType::Float) composite.overwrites(gradient);
  }
  composite.run([=] {
    const Values gradients = gradient.read(), units = unit.read();
    Values gammas(1, unit.columns), betas = gammas;
    for (int64_t r = 0; r < unit.rows; ++r) {
      for (int64_t c = 0; c < unit.columns; ++c) {
        gammas(0, c) += gradients(r, c) * units(r, c);
        betas(0, c) += gradients(r, c);
      }
    }
    of_gamma.write(gammas);
    of_beta.write(betas);
  });
}

}  // namespace ascsim::abi
