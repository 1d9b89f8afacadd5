#include "tensor/tolerance.h"

#include <fmt/core.h>

#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <utility>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

// The first name of each is ours. Cross-checking needs a third device, so the runner's default stands in for it.
constexpr std::array<std::pair<std::string_view, Standard>, 12> kStandardNames{{
    {"close", Standard::Close},
    {"mixed", Standard::Mixed},
    {"stat_rel_err", Standard::RelativeError},
    {"binary", Standard::Exact},
    {"quant", Standard::Quantised},
    {"requant", Standard::Requantised},
    {"isclose", Standard::Close},
    {"mix_tolerance", Standard::Mixed},
    {"cross_check", Standard::Mixed},
    {"benchmarkcomparestandard", Standard::Mixed},
    {"binary_equal", Standard::Exact},
    {"bin", Standard::Exact},
}};

Tolerance default_tolerance(Standard standard, DType dtype) {
  const bool is_half = dtype == DType::Half;
  const bool is_bfloat = dtype == DType::Bfloat16;
  switch (standard) {
    case Standard::Close: {
      const double share = is_half || is_bfloat ? 1e-3 : 1e-4;
      return {share, 1e-8, standard, share};
    }
    case Standard::Mixed:
      if (is_half) return {0x1p-9, 0x1p-9, standard, 0.01, 0.1, 0x1p-9};
      if (is_bfloat) return {0x1p-6, 0x1p-6, standard, 0.01, 1, 0x1p-6};
      return {0x1p-10, 0x1p-16, standard, 0.01, 0.01, 0x1p-18};
    case Standard::RelativeError: return {is_half ? 0x1p-10 : is_bfloat ? 0x1p-7 : 0x1p-13, 0, standard};
    case Standard::Quantised: return {0, 1, standard};
    case Standard::Requantised: return {0, 0, standard, 1e-3};
    default: return {0, 0, standard};
  }
}

void apply_declared(const DeclaredTolerance& declared, Tolerance& tolerance) {
  const auto number = [&](const char* key, double fallback) {
    return declared.settings.contains(key) ? declared.settings.at(key).value_or(fallback) : fallback;
  };
  tolerance.rtol = number(tolerance.standard == Standard::RelativeError ? "threshold" : "rtol", tolerance.rtol);
  tolerance.atol = number("atol", tolerance.atol);
  tolerance.share = number("ptol", tolerance.share);
  if (declared.settings.contains("required_matched_ratio")) tolerance.share = 1 - number("required_matched_ratio", 1);
  if (declared.settings.contains("max_abs_error_limit")) tolerance.rounding = 0;
  tolerance.error_limit = number("max_abs_error_limit", tolerance.error_limit);
}

Standard standard_for(DType dtype, const StatedTolerance& stated, const std::optional<std::string>& declared,
                      std::optional<Standard> chosen) {
  if (!is_floating(dtype)) {
    if (declared == "quant") return Standard::Quantised;
    return stated.atol >= 1 ? Standard::Close : Standard::Exact;
  }
  if (abi::bits_of(dtype) == 4 || dtype == DType::Fp8E8m0 || chosen == Standard::Exact) return Standard::Exact;
  if (abi::bits_of(dtype) == 8) return Standard::Requantised;
  if (chosen) return *chosen;
  if (stated != StatedTolerance{}) return Standard::Close;
  return declared ? standard_named(*declared) : Standard::Mixed;
}

std::optional<Standard> find_standard(std::string_view name) {
  for (const auto& [known, standard] : kStandardNames) {
    if (boost::algorithm::iequals(known, name)) return standard;
  }
  return std::nullopt;
}

}  // namespace

Standard standard_named(std::string_view name) {
  if (const std::optional<Standard> standard = find_standard(name)) return *standard;
  throw InputError(
      fmt::format("`{}` is no standard of comparison; there are close, mixed, stat_rel_err and binary", name));
}

std::string_view standard_name(Standard standard) {
  for (const auto& [name, known] : kStandardNames) {
    if (known == standard) return name;
  }
  return {};
}

Tolerance tolerance_for(DType dtype, const StatedTolerance& stated, const DeclaredTolerance& declared,
                        std::optional<Standard> chosen) {
  const Standard standard = standard_for(dtype, stated, declared.standard, chosen);
  Tolerance tolerance = default_tolerance(standard, dtype);
  if (declared.standard && find_standard(*declared.standard) == standard) apply_declared(declared, tolerance);
  if (standard == Standard::Close) {
    tolerance.rtol = is_floating(dtype) ? stated.rtol.value_or(tolerance.rtol) : 0;
    tolerance.atol = stated.atol.value_or(tolerance.atol);
  }
  if (standard == Standard::Close || standard == Standard::Requantised) {
    tolerance.share = stated.share.value_or(tolerance.share);
  }
  tolerance.has_default_atol = is_floating(dtype) && tolerance.atol == default_tolerance(Standard::Mixed, dtype).atol;
  return tolerance;
}

}  // namespace ascsim::tool
