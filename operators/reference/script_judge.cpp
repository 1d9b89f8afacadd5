#include "operators/reference/script_judge.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "operators/reference/script_messages.h"
#include "operators/tables/stated_tensors.h"
#include "tensor/garbage.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// A script has tolerances of its own, so under it only an error of many times the values' scale is garbage.
constexpr Number kScriptErrorTimesScale = 16;

// A script sees only values, so each unwritten lane gets one that cannot pass for the expected one.
Tensor lanes_for_script(const WrittenOutput& output, const Shape& shape, const Tensor& expected) {
  const TensorType type = flat_lanes_of({.dtype = output.stated.dtype, .shape = shape});
  const DType dtype = type.dtype;
  Tensor lanes{type, {output.view.data.begin(), output.view.data.begin() + type.bytes()}};
  for (int64_t i = 0; i < std::min(lanes.size(), expected.size()); ++i) {
    if (!is_unwritten(output.view.unwritten, dtype, i) || (is_floating(dtype) && !std::isnan(expected[i]))) continue;
    const bool is_high = expected[i] > (largest_value(dtype) + lowest_value(dtype)) / 2;
    lanes.set_bits(i, encode(dtype, is_high ? lowest_value(dtype) : largest_value(dtype)));
  }
  return lanes;
}

// Gives garbage its expected value.
GarbageTally remove_garbage(Tensor& lanes, const TensorView& view, const Tensor& expected) {
  GarbageTally tally;
  const Number scale = scale_of(expected);
  for (int64_t i = 0; i < std::min(lanes.size(), expected.size()); ++i) {
    const uint64_t rounded = encode(lanes.type.dtype, expected[i]);
    const bool is_fresh = is_unwritten(view.unwritten, lanes.type.dtype, i);
    if (lanes.bits(i) == rounded && !is_fresh) continue;
    const Number allowed = kScriptErrorTimesScale * std::max({scale, std::fabs(expected[i]), Number{1}});
    const Garbage garbage = garbage_in({lanes[i], expected[i], allowed, is_fresh}, scale);
    if (garbage != Garbage::None) lanes.set_bits(i, rounded);
    tally.add(garbage);
  }
  return tally;
}

// How many more of the written floats are not finite, or vast, than of the expected ones. A script may take the
// elements in any order, so their places do not count.
int64_t surplus_of_wild_values(const Tensor& actual, const Tensor& expected, int64_t unwritten) {
  if (!is_floating(actual.type.dtype)) return 0;
  const Number vast = kScriptErrorTimesScale * kScriptErrorTimesScale * std::max<Number>(scale_of(expected), 1);
  const auto count = [&](const Tensor& lanes, Number limit) {
    int64_t wild = 0;
    for (int64_t i = 0; i < lanes.size(); ++i) wild += std::fabs(lanes[i]) <= limit ? 0 : 1;
    return wild;
  };
  // The margin lets a value round across the limit, or to infinity.
  return count(actual, vast) - unwritten - count(expected, std::min(vast, largest_value(actual.type.dtype)) / 2);
}

Shape shape_for_script(const WrittenOutput& output) {
  const bool fits = output.shape &&
                    std::all_of(output.shape->begin(), output.shape->end(), [](int64_t n) { return n >= 0; }) &&
                    elements_of(*output.shape) <= elements_of(output.stated.shape);
  return fits ? *output.shape : output.stated.shape;
}

Json replied_item(const Json& reply, const char* key, size_t index) { return replied<Json>(reply, key).at(index); }

// By the standard, on what `pre_compare` made of both sides.
OutputReport report_on_prepared(const WrittenOutput& output, const Json& reply, size_t index) {
  const ExpectedValues actual = replied_values(replied_item(reply, "actuals", index));
  StatedTensor prepared{.dtype = actual.dtype, .shape = actual.shape};
  prepared.expected = replied_values(replied_item(reply, "goldens", index));
  prepared.expected.tolerance = output.stated.expected.tolerance;
  const Tensor lanes = load_lanes(actual);
  return check_output({output.name, prepared, {.data = lanes.data}});
}

}  // namespace

ScriptJudge::ScriptJudge(Json request, double seconds) : request_(std::move(request)), seconds_(seconds) {
  request_["task"] = "compare";
}

Json ScriptJudge::ask(const Json& actuals, const Json& goldens, const fs::path& folder) {
  Json request = request_;
  request.update({{"folder", folder.string()}, {"actuals", actuals}, {"goldens", goldens}});
  return process_.ask(request, seconds_);
}

OutputReport ScriptJudge::judge(const std::vector<WrittenOutput>& outputs, size_t index) {
  // Reruns of one case may be judged side by side.
  const fs::path folder = fs::path(replied<std::string>(request_, "folder")) / fmt::format("judged-{}", getpid());
  Json actuals;
  Json goldens;
  Json without_garbage;
  GarbageTally garbage;
  for (size_t i = 0; i < outputs.size(); ++i) {
    const StatedTensor& stated = outputs[i].stated;
    const Shape shape = shape_for_script(outputs[i]);
    const Tensor expected = load_lanes(stated.expected);
    Tensor lanes = lanes_for_script(outputs[i], shape, expected);
    actuals.push_back(
        for_script(ExpectedValues{save_lanes(lanes, folder / fmt::format("actual{}.bin", i)), stated.dtype, shape}));
    goldens.push_back(for_script(stated.expected));
    if (i != index) continue;
    garbage = remove_garbage(lanes, outputs[i].view, expected);
    if (!garbage.empty())
      without_garbage = for_script(ExpectedValues{save_lanes(lanes, folder / "clean.bin"), stated.dtype, shape});
  }

  const WrittenOutput& output = outputs[index];
  const Json reply = ask(actuals, goldens, folder);
  if (reply.contains("error")) {
    OutputReport report = check_output(output);
    report.fault = "the script's comparison failed on it: " + replied<std::string>(reply, "error");
    return report;
  }
  OutputReport report = report_on_prepared(output, reply, index);
  if (!reply.contains("verdicts")) return report;

  const Json verdict = replied_item(reply, "verdicts", index);
  report.standard = "script";
  report.fault.clear();
  if (!replied<bool>(verdict, "pass")) {
    report.allowed_mismatches = 0;
    report.fault = "the script's `compare` fails it: " + replied<std::string>(verdict, "text");
    return report;
  }
  report.allowed_mismatches = report.mismatches;
  if (garbage.empty()) return report;
  if (surplus_of_wild_values(load_lanes(replied_values(replied_item(reply, "actuals", index))),
                             load_lanes(replied_values(replied_item(reply, "goldens", index))),
                             garbage.count(Garbage::Unwritten)) > 0) {
    report.fault = garbage.text(report.elements);
    return report;
  }
  // If the script's score changes once the garbage is gone, it has counted the garbage, and let it pass.
  actuals[index] = without_garbage;
  const Json second = ask(actuals, goldens, folder);
  if (!second.contains("verdicts")) return report;
  const Json clean = replied_item(second, "verdicts", index);
  if (replied<bool>(clean, "pass") &&
      replied<std::string>(clean, "precision") != replied<std::string>(verdict, "precision")) {
    report.fault = garbage.text(report.elements);
  }
  return report;
}

}  // namespace ascsim::tool
