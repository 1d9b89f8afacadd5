#include "driver/system_test/tolerance.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "driver/data/input_file.h"
#include "driver/input_error.h"
#include "driver/system_test/stated_types.h"

namespace ascsim::driver {
namespace {

// Tallies the lanes of one output.
class OutputJudge {
 public:
  OutputJudge(const StatedType& type, const StatedType& expected_type, const ToleranceRule& rule)
      : type_(type), expected_type_(expected_type), rule_(rule) {}

  void add(int64_t position, uint64_t actual_bits, uint64_t expected_bits) {
    const bool is_same_type = type_.lane == expected_type_.lane;
    if (is_same_type && actual_bits == expected_bits) return;
    const Number actual = type_.decode(actual_bits);
    const Number expected = expected_type_.decode(expected_bits);
    if (std::isnan(actual) && std::isnan(expected)) return;
    // No kernel can do better than the expected value, rounded to the output's dtype.
    const uint64_t rounded_bits = is_same_type ? expected_bits : type_.encode(expected);
    if (type_.is_whole() ? actual == expected : actual_bits == rounded_bits && !std::isnan(expected)) return;
    const Number error = std::isfinite(actual) && std::isfinite(expected) ? std::fabs(actual - expected) : INFINITY;
    const Number relative = std::isinf(error) ? error : error / (std::fabs(expected) + 1e-7L);
    if (std::isfinite(error)) largest_error_ = std::max(largest_error_, error);
    relative_sum_ += relative;
    if (is_tolerated(error, relative, expected, static_cast<int8_t>(actual_bits) - static_cast<int8_t>(rounded_bits))) {
      return;
    }
    ++mismatches_;
    const auto place = std::find_if(worst_.begin(), worst_.end(), [&](const Miss& kept) { return kept.error < error; });
    worst_.insert(place, {error, position, actual, expected});
    if (worst_.size() > kWorstKept) worst_.pop_back();
  }

  // `shape` has as many elements as were added.
  void conclude(const Shape& shape, traces::OutputReport& report) const {
    report.mismatches = mismatches_;
    report.max_abs_error = static_cast<double>(largest_error_);
    // The nudge keeps 0.001 of 1,000 from rounding down to 0.
    const double allowed = std::min(rule_.share, 1.0) * static_cast<double>(report.elements) * (1 + 1e-12);
    report.allowed_mismatches = static_cast<uint64_t>(allowed);
    for (const Miss& miss : worst_) {
      report.worst.push_back({index_of(miss.position, shape), text_of(miss.expected), text_of(miss.actual)});
    }
    if (!report.passes()) return;
    const auto mean = static_cast<double>(relative_sum_ / std::max<uint64_t>(report.elements, 1));
    if (rule_.standard == Standard::RelativeError && mean >= rule_.rtol) {
      report.fault = fmt::format("the mean relative error is {:.3g}, and must be below {:.3g}", mean, rule_.rtol);
    }
    if (rule_.standard == Standard::Mixed && !worst_.empty() && std::isinf(worst_[0].error)) {
      report.fault = "its NaNs or infinities are not those expected";
    } else if (rule_.standard == Standard::Mixed && largest_error_ > rule_.error_limit) {
      report.fault = fmt::format("an error is over the limit of {:g}", rule_.error_limit);
    }
  }

 private:
  static constexpr size_t kWorstKept = 5;

  struct Miss {
    Number error;
    int64_t position;
    Number actual;
    Number expected;
  };

  bool is_tolerated(Number error, Number relative, Number expected, int code_distance) const {
    switch (rule_.standard) {
      case Standard::Exact: return false;
      case Standard::RelativeError: return relative < 10 * rule_.rtol;
      case Standard::Requantised: return error == 0 || std::abs(code_distance) <= 1;
      default: return std::isfinite(error) && error <= rule_.atol + rule_.rtol * std::fabs(expected);
    }
  }

  std::string text_of(Number value) const {
    if (type_.is_whole() && value == std::trunc(value)) return element_text(DType::Int64, value);
    return element_text(type_.lane == DType::Double ? DType::Double : DType::Float, value);
  }

  const StatedType& type_;
  const StatedType& expected_type_;
  ToleranceRule rule_;
  uint64_t mismatches_ = 0;
  Number largest_error_ = 0;
  Number relative_sum_ = 0;
  std::vector<Miss> worst_;
};

Shape shape_of_lanes(const StatedType& type, Shape shape) {
  if (type.bits == 1) return {type.lanes_in(elements_of(shape))};
  if (type.is_complex()) shape.push_back(2);
  return shape;
}

}  // namespace

traces::OutputReport compare_output(const std::string& name, const StatedTensor& output,
                                    std::span<const std::byte> actual, const std::optional<Shape>& written_shape) {
  const ExpectedValues& expected = output.expected;
  const StatedType& type = stated_type(output.dtype);
  const StatedType& expected_type = stated_type(expected.dtype);
  const Shape expected_shape = shape_of_lanes(expected_type, expected.shape);
  const Shape shape = output.has_unknown_shape && !written_shape
                          ? expected_shape
                          : shape_of_lanes(type, written_shape.value_or(output.shape));
  const int64_t count = elements_of(expected_shape);
  traces::OutputReport report{.name = name,
                              .dtype = output.dtype,
                              .elements = static_cast<uint64_t>(count),
                              .rtol = expected.rule.rtol,
                              .atol = expected.rule.atol,
                              .standard = std::string(standard_name(expected.rule.standard))};
  if (elements_of(shape) != count || count * abi::bits_of(type.lane) > std::ssize(actual) * 8) {
    report.fault = fmt::format("its shape is [{}], and [{}] is expected",
                               fmt::join(written_shape.value_or(output.shape), ", "), fmt::join(expected.shape, ", "));
    return report;
  }
  const std::string bytes = read_input(expected.file, kMaxTensorBytes);
  if (std::ssize(bytes) != bytes_of({.dtype = expected.dtype, .shape = expected.shape})) {
    throw InputError(fmt::format("{} does not hold {}[{}]", expected.file.string(), expected.dtype,
                                 fmt::join(expected.shape, ", ")));
  }
  const std::span<const std::byte> wanted = std::as_bytes(std::span(bytes));
  OutputJudge judge(type, expected_type, expected.rule);
  for (int64_t i = 0; i < count; ++i) judge.add(i, type.load_bits(actual, i), expected_type.load_bits(wanted, i));
  judge.conclude(shape, report);
  return report;
}

}  // namespace ascsim::driver
