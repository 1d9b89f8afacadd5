#include "operators/reference/small_values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

#include "operators/tables/arguments.h"
#include "operators/tables/stated_tensors.h"
#include "tensor/garbage.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Of the expected values' scale, the most that atol may be.
constexpr Number kAtolShareOfScale = 0x1p-5;
// What intermediate results in float32 may lose, as in 1 + tanh(x).
constexpr Number kFloatNoise = 0x1p-20;
// A kernel rounds more than once.
constexpr Number kRoundings = 4;

bool is_rounded(const StatedTensor& input) {
  const DType dtype = named_dtype(input.dtype).lane;
  return is_floating(dtype) && abi::bits_of(dtype) >= 16;
}

Number input_scale_of(const SystemCase& call) {
  Number scale = 0;
  for (const StatedTensor* input : tensors_of(call.inputs)) {
    if (is_rounded(*input)) scale = std::max(scale, scale_of(load_lanes(*input)));
  }
  return scale;
}

SystemCase with_moved_inputs(SystemCase call, std::mt19937_64& random, const fs::path& folder) {
  size_t files = 0;
  for (StatedTensor* input : tensors_of(call.inputs)) {
    if (!is_rounded(*input)) continue;
    Tensor lanes = load_lanes(*input);
    for (int64_t i = 0; i < lanes.size(); ++i) {
      if (lanes[i] == 0 || !std::isfinite(lanes[i])) continue;
      const uint64_t moved = random() % 2 == 0 ? lanes.bits(i) + 1 : lanes.bits(i) - 1;
      if (std::isfinite(decode(lanes.type.dtype, moved))) lanes.set_bits(i, moved);
    }
    input->file = save_lanes(lanes, folder / fmt::format("moved{}.bin", files++));
  }
  return call;
}

Number largest_change(const ExpectedValues& before, const ExpectedValues& after) {
  if (after.file.empty() || after.shape != before.shape) return INFINITY;
  const Tensor first = load_lanes(before);
  const Tensor second = load_lanes(after);
  Number largest = 0;
  for (int64_t i = 0; i < first.size(); ++i) {
    const Number change = std::fabs(first[i] - second[i]);
    if (std::isfinite(change)) largest = std::max(largest, change);
  }
  return largest;
}

struct SmallOutput {
  size_t index;
  Number scale;
  Number noise = 0;
};

// False if the script fails.
bool measure_noise(SystemCase& call, const GoldenRun& golden, const fs::path& folder, std::vector<SmallOutput>& small) {
  const std::vector<StatedTensor*> outputs = tensors_of(results_of(call));
  // In a few elements, the moves of one trial may cancel.
  const auto has_few = [&](const SmallOutput& output) { return elements_of(outputs[output.index]->shape) < 64; };
  const int trials = std::any_of(small.begin(), small.end(), has_few) ? 8 : 1;
  std::mt19937_64 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): a verdict must be the same each time
  for (int trial = 0; trial < trials; ++trial) {
    std::optional<SystemCase> moved = golden(with_moved_inputs(call, random, folder), folder);
    if (!moved) return false;
    const std::vector<StatedTensor*> changed = tensors_of(results_of(*moved));
    for (SmallOutput& output : small) {
      output.noise =
          std::max(output.noise, largest_change(outputs[output.index]->expected, changed[output.index]->expected));
    }
  }
  return true;
}

}  // namespace

void fit_atol_to_values(SystemCase& call, const GoldenRun& golden, const fs::path& folder) {
  const std::vector<StatedTensor*> outputs = tensors_of(results_of(call));
  std::vector<SmallOutput> small;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const ExpectedValues& expected = outputs[i]->expected;
    if (expected.file.empty() || !expected.tolerance.has_default_atol) continue;
    const Number scale = scale_of(load_lanes(expected));
    if (scale > 0 && scale * kAtolShareOfScale < expected.tolerance.atol) small.push_back({i, scale});
  }
  if (small.empty()) return;
  const Number input_scale = std::min<Number>(input_scale_of(call), 1);
  const bool is_measured = golden && measure_noise(call, golden, folder / "moved", small);
  for (const SmallOutput& output : small) {
    double& atol = outputs[output.index]->expected.tolerance.atol;
    const Number noise = is_measured ? kRoundings * output.noise : atol * input_scale;
    const Number fitted = std::max({output.scale * kAtolShareOfScale, noise, kFloatNoise * input_scale});
    atol = std::min(atol, static_cast<double>(fitted));
  }
}

}  // namespace ascsim::tool
