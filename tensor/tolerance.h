// When an output counts as equal to its reference. The standards but Plain are those of the vendor's test runner.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tensor/dtype.h"

namespace ascsim::tool {

// Plain is that of cases: every element within atol + rtol * |expected|.
enum class Standard : uint8_t { Plain, Exact, Close, Mixed, RelativeError, Quantised, Requantised };

// Takes the runner's names: "close", "mixed", "binary_equal". Throws an InputError that lists them.
Standard standard_named(std::string_view name);
// Empty for Plain.
std::string_view standard_name(Standard standard);

struct Tolerance {
  double rtol = 0;
  double atol = 0;
  Standard standard = Standard::Plain;
  double share = 0;               // of the elements, that may lie outside
  double error_limit = 0;         // of Mixed, which no element may exceed
  double rounding = 0;            // an error of this share of the values' scale does not count against the limit
  bool has_default_atol = false;  // that of Mixed, which suits only values of about 1
};

// As a table's row has it.
struct StatedTolerance {
  std::optional<double> rtol{};
  std::optional<double> atol{};
  std::optional<double> share{};

  friend bool operator==(const StatedTolerance&, const StatedTolerance&) = default;
};

// What a golden script's `tolerance` says for one dtype.
struct DeclaredTolerance {
  std::optional<std::string> standard{};
  std::map<std::string, std::optional<double>> settings{};  // with nothing for one that is no number
};

// Of an operator's output. The standard that the user has `chosen` comes first, then the row, then the script, as far
// as the dtype leaves a choice. Throws InputError.
Tolerance tolerance_for(DType dtype, const StatedTolerance& stated, const DeclaredTolerance& declared,
                        std::optional<Standard> chosen);

}  // namespace ascsim::tool
