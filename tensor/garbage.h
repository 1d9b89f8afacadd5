// Tolerances allow rounding, never garbage. This says which wrong elements no standard of comparison may pass.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>

#include "sim/events/footprint.h"
#include "tensor/tensor.h"

namespace ascsim::tool {

// |actual - expected|. It is 0 for two NaNs or equal infinities, and infinite for any other pair that is not finite.
Number error_between(Number actual, Number expected);

// Whether any of `bytes` lies in one of the sorted ranges.
bool is_unwritten(std::span<const ByteRange> unwritten, ByteRange bytes);
bool is_unwritten(std::span<const ByteRange> unwritten, DType dtype, int64_t position);

// How large a tensor's values are: the power of two at or below the 99th percentile of the finite magnitudes, zeros
// apart, or 0 if there are none. Cancellation leaves errors in proportion to this, however small the result.
Number scale_of(const Tensor& tensor);

struct ComparedElement {
  Number actual = 0;
  Number expected = 0;
  Number allowed_error = 0;
  bool is_unwritten = false;
};

enum class Garbage : uint8_t { None, Unwritten, NotFinite, FarOff };

// `scale` is that of the expected tensor.
Garbage garbage_in(const ComparedElement& element, Number scale);

class GarbageTally {
 public:
  void add(Garbage garbage);
  int64_t count(Garbage kind) const { return counts_.contains(kind) ? static_cast<int64_t>(counts_.at(kind)) : 0; }
  bool empty() const { return counts_.empty(); }
  // "6 of 64 elements wrong beyond any tolerance: 6 never written". Empty if there is no garbage.
  std::string text(uint64_t elements) const;

 private:
  std::map<Garbage, uint64_t> counts_;
};

// Stands for the value of an unwritten element in reports.
inline constexpr const char* kUnwrittenText = "unwritten";

}  // namespace ascsim::tool
