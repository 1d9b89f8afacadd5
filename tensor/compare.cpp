#include "tensor/compare.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "tensor/garbage.h"

namespace ascsim::tool {
namespace {

// Tallies the elements of one output. It passes only if no more than the allowed share of them is outside the
// tolerance, none of those is garbage, and the output as a whole keeps the limit that its standard may add.
class Comparison {
 public:
  Comparison(DType dtype, DType expected_dtype, const Tolerance& tolerance, Number scale)
      : dtype_(dtype), expected_dtype_(expected_dtype), tolerance_(tolerance), scale_(scale) {}

  void add(int64_t position, uint64_t actual_bits, uint64_t expected_bits, bool is_unwritten) {
    const bool is_same_type = dtype_ == expected_dtype_;
    if (is_same_type && actual_bits == expected_bits && !is_unwritten) return;
    const Number actual = decode(dtype_, actual_bits);
    const Number expected = decode(expected_dtype_, expected_bits);
    // No kernel can do better than the expected value, rounded to the output's dtype.
    const uint64_t rounded_bits = is_same_type ? expected_bits : encode(dtype_, expected);
    const bool is_same = std::isnan(expected)  ? std::isnan(actual)
                         : is_floating(dtype_) ? actual_bits == rounded_bits
                                               : actual == expected;
    if (is_same && !is_unwritten) return;
    const Number error = is_unwritten ? INFINITY : error_between(actual, expected);
    Number badness = error;
    if (std::isfinite(error)) {
      largest_error_ = std::max(largest_error_, error);
      relative_sum_ += error / (std::fabs(expected) + kRelativeFloor);
      const Number rounding = tolerance_.rounding * std::max(std::fabs(expected), scale_);
      is_over_limit_ = is_over_limit_ || error > std::max<Number>(tolerance_.error_limit, rounding);
      if (is_tolerated(error, expected, static_cast<int8_t>(actual_bits) - static_cast<int8_t>(rounded_bits))) return;
      if (tolerance_.standard == Standard::Plain) badness -= allowed_error(expected);
    }
    ++mismatches_;
    garbage_.add(garbage_in({actual, expected, allowed_error(expected), is_unwritten}, scale_));
    const auto is_milder = [&](const Miss& kept) { return kept.badness < badness; };
    worst_.insert(std::find_if(worst_.begin(), worst_.end(), is_milder),
                  {badness, position, actual, expected, is_unwritten});
    if (worst_.size() > kWorstKept) worst_.pop_back();
  }

  void conclude(const Shape& shape, OutputReport& report) const {
    report.mismatches = mismatches_;
    report.max_abs_error = static_cast<double>(largest_error_);
    // The nudge keeps 0.001 of 1,000 from rounding down to 0.
    const double allowed = std::min(tolerance_.share, 1.0) * static_cast<double>(report.elements) * (1 + 1e-12);
    report.allowed_mismatches = static_cast<uint64_t>(allowed);
    for (const Miss& miss : worst_) {
      report.worst.push_back({index_of(miss.position, shape), element_text(dtype_, miss.expected),
                              miss.is_unwritten ? kUnwrittenText : element_text(dtype_, miss.actual)});
    }
    if (!report.passes()) return;
    const auto mean = static_cast<double>(relative_sum_ / std::max<uint64_t>(report.elements, 1));
    if (!garbage_.empty()) {
      report.fault = garbage_.text(report.elements);
    } else if (tolerance_.standard == Standard::RelativeError && mean >= tolerance_.rtol) {
      report.fault = fmt::format("the mean relative error is {:.3g}, and must be below {:.3g}", mean, tolerance_.rtol);
    } else if (tolerance_.standard == Standard::Mixed && is_over_limit_) {
      report.fault = fmt::format("an error is over the limit of {:g}", tolerance_.error_limit);
    }
  }

 private:
  static constexpr size_t kWorstKept = 5;
  static constexpr Number kRelativeFloor = 1e-7L;

  struct Miss {
    Number badness;
    int64_t position;
    Number actual;
    Number expected;
    bool is_unwritten;
  };

  Number allowed_error(Number expected) const {
    switch (tolerance_.standard) {
      case Standard::Exact: return 0;
      case Standard::RelativeError: return 10 * tolerance_.rtol * (std::fabs(expected) + kRelativeFloor);
      case Standard::Requantised: return std::fabs(expected) / 8;  // about one code
      default: return tolerance_.atol + tolerance_.rtol * std::fabs(expected);
    }
  }

  // `error` is finite.
  bool is_tolerated(Number error, Number expected, int code_distance) const {
    if (tolerance_.standard == Standard::Exact) return false;
    if (error == 0) return true;
    if (tolerance_.standard == Standard::Requantised) return std::abs(code_distance) <= 1;
    return error <= allowed_error(expected);
  }

  DType dtype_;
  DType expected_dtype_;
  Tolerance tolerance_;
  Number scale_;
  GarbageTally garbage_;
  bool is_over_limit_ = false;
  uint64_t mismatches_ = 0;
  Number largest_error_ = 0;
  Number relative_sum_ = 0;
  std::vector<Miss> worst_;
};

}  // namespace

OutputReport compare(const std::string& name, const TensorView& actual, const TensorSpec& expected,
                     const Tolerance& tolerance) {
  const DType dtype = actual.type.dtype;
  const DType expected_dtype = expected.type.dtype;
  const int64_t count = expected.type.elements();
  // Under Plain any mismatch fails, so garbage need not be told from rounding.
  const Number scale = tolerance.standard == Standard::Plain ? 0 : scale_of(load(expected));
  Comparison comparison(dtype, expected_dtype, tolerance, scale);
  for_each_piece(expected, [&](int64_t offset, std::span<const std::byte> piece) {
    const bool may_be_same =
        dtype == expected_dtype && !is_unwritten(actual.unwritten, {offset, offset + std::ssize(piece)});
    if (piece.empty() || (may_be_same && std::memcmp(&actual.data[offset], piece.data(), piece.size()) == 0)) return;
    const int64_t first = elements_in(offset, expected_dtype);
    const int64_t end = std::min(count, first + elements_in(std::ssize(piece), expected_dtype));
    for (int64_t i = first; i < end; ++i) {
      comparison.add(i, load_bits(dtype, actual.data.data(), i), load_bits(expected_dtype, piece.data(), i - first),
                     !may_be_same && is_unwritten(actual.unwritten, dtype, i));
    }
  });
  OutputReport report = blank_report(name, actual.type, tolerance);
  comparison.conclude(actual.type.shape, report);
  return report;
}

OutputReport blank_report(const std::string& name, const TensorType& type, const Tolerance& tolerance) {
  return {.name = name,
          .dtype = std::string(dtype_name(type.dtype)),
          .elements = static_cast<uint64_t>(elements_of(type.shape)),
          .rtol = tolerance.rtol,
          .atol = tolerance.atol,
          .standard = std::string(standard_name(tolerance.standard))};
}

}  // namespace ascsim::tool
