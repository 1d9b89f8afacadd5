// When an output counts as equal to its reference. docs/system-tests.md has the rules and their defaults.
#pragma once

#include <cstdint>
#include <optional>

namespace ascsim::tool {

// As a table's row has it.
struct StatedTolerance {
  std::optional<double> rtol{};
  std::optional<double> atol{};
  std::optional<double> share{};  // of the elements, that may lie outside

  friend bool operator==(const StatedTolerance&, const StatedTolerance&) = default;
};

enum class Standard : uint8_t { Exact, Close, Mixed, RelativeError, Quantised, Requantised };

struct ToleranceRule {
  Standard standard = Standard::Exact;
  double rtol = 0;
  double atol = 0;
  double share = 0;
  double error_limit = 0;         // of Mixed, which no element may exceed
  double rounding = 0;            // an error of this share of the values' scale does not count against the limit
  bool has_default_atol = false;  // that of Mixed, which suits only values of about 1
};

}  // namespace ascsim::tool
