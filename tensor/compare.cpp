#include "tensor/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "tensor/garbage.h"

namespace ascsim::tool {
namespace {

constexpr size_t kWorstShown = 5;

struct Miss {
  Number excess;
  int64_t position;
  Number actual;
  Number expected;
  bool is_unwritten;
};

void keep_if_among_worst(std::vector<Miss>& worst, const Miss& miss) {
  const auto place =
      std::find_if(worst.begin(), worst.end(), [&](const Miss& kept) { return kept.excess < miss.excess; });
  worst.insert(place, miss);
  if (worst.size() > kWorstShown) worst.pop_back();
}

}  // namespace

OutputReport compare(const std::string& name, const TensorView& actual, const TensorSpec& expected,
                     Tolerance tolerance) {
  const DType dtype = actual.type.dtype;
  const int64_t width = abi::bytes_of(dtype);
  const int64_t count = actual.type.elements();
  OutputReport report{.name = name,
                      .dtype = std::string(dtype_name(dtype)),
                      .elements = static_cast<uint64_t>(count),
                      .rtol = tolerance.rtol,
                      .atol = tolerance.atol};
  std::vector<Miss> worst;
  const auto compare_element = [&](int64_t position, const std::byte* wanted_bytes) {
    const std::byte* got_bytes = &actual.data[position * width];
    const bool is_fresh = is_unwritten(actual.unwritten, {position * width, (position + 1) * width});
    if (!is_fresh && std::equal(got_bytes, got_bytes + width, wanted_bytes)) return;
    const Number got = load_element(dtype, got_bytes);
    const Number wanted = load_element(dtype, wanted_bytes);
    const Number error = is_fresh ? std::numeric_limits<Number>::infinity() : error_between(got, wanted);
    if (error == 0) return;
    if (std::isfinite(error)) report.max_abs_error = std::max(report.max_abs_error, static_cast<double>(error));
    const Number excess = std::isinf(error) ? error : error - (tolerance.atol + tolerance.rtol * std::fabs(wanted));
    if (excess <= 0) return;
    ++report.mismatches;
    keep_if_among_worst(worst, {excess, position, got, wanted, is_fresh});
  };
  for_each_piece(expected, [&](int64_t offset, std::span<const std::byte> piece) {
    if (piece.empty()) return;
    const bool is_written = !is_unwritten(actual.unwritten, {offset, offset + std::ssize(piece)});
    if (is_written && std::memcmp(&actual.data[offset], piece.data(), piece.size()) == 0) return;
    for (int64_t at = 0, position = offset / width; at < std::ssize(piece); at += width) {
      compare_element(position++, &piece[at]);
    }
  });
  for (const Miss& miss : worst) {
    report.worst.push_back({index_of(miss.position, actual.type.shape), element_text(dtype, miss.expected),
                            miss.is_unwritten ? kUnwrittenText : element_text(dtype, miss.actual)});
  }
  return report;
}

}  // namespace ascsim::tool
