#include "tensor/garbage.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "base/text.h"

namespace ascsim::tool {
namespace {

// An element is far off if its error is over both of these.
constexpr Number kFarTimesTolerance = 4;
constexpr Number kFarShareOfScale = 0.125;

const char* description_of_garbage(Garbage garbage) {
  if (garbage == Garbage::Unwritten) return "never written";
  return garbage == Garbage::NotFinite ? "with a NaN or an infinity that differs" : "far from the expected value";
}

}  // namespace

Number error_between(Number actual, Number expected) {
  if (std::isfinite(actual) && std::isfinite(expected)) return std::fabs(actual - expected);
  const bool same = actual == expected || (std::isnan(actual) && std::isnan(expected));
  return same ? 0 : std::numeric_limits<Number>::infinity();
}

bool is_unwritten(std::span<const ByteRange> unwritten, ByteRange bytes) {
  const auto next = std::partition_point(unwritten.begin(), unwritten.end(),
                                         [&](const ByteRange& range) { return range.end <= bytes.begin; });
  return next != unwritten.end() && next->begin < bytes.end;
}

bool is_unwritten(std::span<const ByteRange> unwritten, DType dtype, int64_t position) {
  const int64_t bits = abi::bits_of(dtype);
  return is_unwritten(unwritten, {position * bits / 8, ((position + 1) * bits + 7) / 8});
}

Number scale_of(const Tensor& tensor) {
  std::map<int, uint64_t> by_exponent;
  uint64_t total = 0;
  for (int64_t i = 0, size = tensor.size(); i < size; ++i) {
    const Number value = tensor[i];
    if (value == 0 || !std::isfinite(value)) continue;
    ++by_exponent[std::ilogb(value)];
    ++total;
  }
  uint64_t seen = 0;
  for (const auto& [exponent, count] : by_exponent) {
    seen += count;
    if (seen >= total - total / 100) return std::ldexp(Number{1}, exponent);
  }
  return 0;
}

Garbage garbage_in(const ComparedElement& element, Number scale) {
  if (element.is_unwritten) return Garbage::Unwritten;
  const Number error = error_between(element.actual, element.expected);
  if (std::isinf(error)) return Garbage::NotFinite;
  const bool is_far = error > kFarTimesTolerance * element.allowed_error &&
                      error > kFarShareOfScale * std::max(std::fabs(element.expected), scale);
  return is_far ? Garbage::FarOff : Garbage::None;
}

void GarbageTally::add(Garbage garbage) {
  if (garbage != Garbage::None) ++counts_[garbage];
}

std::string GarbageTally::text(uint64_t elements) const {
  if (empty()) return {};
  uint64_t total = 0;
  std::vector<std::string> kinds;
  for (const auto& [garbage, count] : counts_) {
    total += count;
    kinds.push_back(fmt::format("{} {}", with_separators(count), description_of_garbage(garbage)));
  }
  return fmt::format("{} of {} wrong beyond any tolerance: {}", with_separators(total), counted(elements, "element"),
                     fmt::join(kinds, ", "));
}

}  // namespace ascsim::tool
