#include "operators/tables/tolerance.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <vector>

#include "base/input_error.h"
#include "base/input_file.h"
#include "operators/tables/stated_types.h"
#include "tensor/garbage.h"

namespace ascsim::tool {
namespace {

// Tallies the lanes of one output.
class OutputJudge {
 public:
  OutputJudge(const StatedType& type, const StatedType& expected_type, const ToleranceRule& rule, Number scale)
      : type_(type), expected_type_(expected_type), rule_(rule), scale_(scale) {}

  void add(int64_t position, uint64_t actual_bits, uint64_t expected_bits, bool is_unwritten) {
    const bool is_same_type = type_.lane == expected_type_.lane;
    if (is_same_type && actual_bits == expected_bits && !is_unwritten) return;
    const Number actual = type_.decode(actual_bits);
    const Number expected = expected_type_.decode(expected_bits);
    // No kernel can do better than the expected value, rounded to the output's dtype.
    const uint64_t rounded_bits = is_same_type ? expected_bits : type_.encode(expected);
    const bool is_same = std::isnan(expected) ? std::isnan(actual)
                         : type_.is_whole()   ? actual == expected
                                              : actual_bits == rounded_bits;
    if (is_same && !is_unwritten) return;
    const Number error = is_unwritten ? INFINITY : error_between(actual, expected);
    if (std::isfinite(error)) {
      largest_error_ = std::max(largest_error_, error);
      relative_sum_ += error / (std::fabs(expected) + kRelativeFloor);
      const Number rounding = rule_.rounding * std::max(std::fabs(expected), scale_);
      is_over_limit_ = is_over_limit_ || error > std::max<Number>(rule_.error_limit, rounding);
      if (is_tolerated(error, expected, static_cast<int8_t>(actual_bits) - static_cast<int8_t>(rounded_bits))) return;
    }
    ++mismatches_;
    garbage_.add(garbage_in({actual, expected, allowed_error(expected), is_unwritten}, scale_));
    const auto place = std::find_if(worst_.begin(), worst_.end(), [&](const Miss& kept) { return kept.error < error; });
    worst_.insert(place, {error, position, actual, expected, is_unwritten});
    if (worst_.size() > kWorstKept) worst_.pop_back();
  }

  // `shape` has as many elements as were added.
  void conclude(const Shape& shape, OutputReport& report) const {
    report.mismatches = mismatches_;
    report.max_abs_error = static_cast<double>(largest_error_);
    // The nudge keeps 0.001 of 1,000 from rounding down to 0.
    const double allowed = std::min(rule_.share, 1.0) * static_cast<double>(report.elements) * (1 + 1e-12);
    report.allowed_mismatches = static_cast<uint64_t>(allowed);
    for (const Miss& miss : worst_) {
      report.worst.push_back({index_of(miss.position, shape), text_of(miss.expected),
                              miss.is_unwritten ? kUnwrittenText : text_of(miss.actual)});
    }
    if (!report.passes()) return;
    const auto mean = static_cast<double>(relative_sum_ / std::max<uint64_t>(report.elements, 1));
    if (!garbage_.empty()) {
      report.fault = garbage_.text(report.elements);
    } else if (rule_.standard == Standard::RelativeError && mean >= rule_.rtol) {
      report.fault = fmt::format("the mean relative error is {:.3g}, and must be below {:.3g}", mean, rule_.rtol);
    } else if (rule_.standard == Standard::Mixed && is_over_limit_) {
      report.fault = fmt::format("an error is over the limit of {:g}", rule_.error_limit);
    }
  }

 private:
  static constexpr size_t kWorstKept = 5;
  static constexpr Number kRelativeFloor = 1e-7L;

  struct Miss {
    Number error;
    int64_t position;
    Number actual;
    Number expected;
    bool is_unwritten;
  };

  Number allowed_error(Number expected) const {
    switch (rule_.standard) {
      case Standard::Exact: return 0;
      case Standard::RelativeError: return 10 * rule_.rtol * (std::fabs(expected) + kRelativeFloor);
      case Standard::Requantised: return std::fabs(expected) / 8;  // about one code
      default: return rule_.atol + rule_.rtol * std::fabs(expected);
    }
  }

  // `error` is finite.
  bool is_tolerated(Number error, Number expected, int code_distance) const {
    if (rule_.standard == Standard::Exact) return false;
    if (error == 0) return true;
    return rule_.standard == Standard::Requantised ? std::abs(code_distance) <= 1 : error <= allowed_error(expected);
  }

  std::string text_of(Number value) const {
    if (type_.is_whole() && value == std::trunc(value)) return element_text(DType::Int64, value);
    return element_text(type_.lane == DType::Double ? DType::Double : DType::Float, value);
  }

  const StatedType& type_;
  const StatedType& expected_type_;
  ToleranceRule rule_;
  Number scale_;
  GarbageTally garbage_;
  bool is_over_limit_ = false;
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

Number scale_of(const StatedType& type, std::span<const std::byte> data, int64_t lanes) {
  ValueScale scale;
  for (int64_t i = 0; i < lanes; ++i) scale.add(type.decode(type.load_bits(data, i)));
  return scale.value();
}

bool is_unwritten_lane(const TensorView& tensor, const StatedType& type, int64_t lane) {
  if (tensor.unwritten.empty()) return false;
  const int64_t bits = abi::bits_of(type.lane);
  return is_unwritten(tensor.unwritten, {lane * bits / 8, ((lane + 1) * bits + 7) / 8});
}

OutputReport compare_output(const std::string& name, const StatedTensor& output, const TensorView& written,
                            const std::optional<Shape>& written_shape) {
  const std::span<const std::byte> actual = written.data;
  const ExpectedValues& expected = output.expected;
  const StatedType& type = stated_type(output.dtype);
  const StatedType& expected_type = stated_type(expected.dtype);
  const Shape expected_shape = shape_of_lanes(expected_type, expected.shape);
  const Shape shape = output.has_unknown_shape && !written_shape
                          ? expected_shape
                          : shape_of_lanes(type, written_shape.value_or(output.shape));
  const int64_t count = elements_of(expected_shape);
  OutputReport report{.name = name,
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
  OutputJudge judge(type, expected_type, expected.rule, scale_of(expected_type, wanted, count));
  for (int64_t i = 0; i < count; ++i) {
    judge.add(i, type.load_bits(actual, i), expected_type.load_bits(wanted, i), is_unwritten_lane(written, type, i));
  }
  judge.conclude(shape, report);
  return report;
}

}  // namespace ascsim::tool
