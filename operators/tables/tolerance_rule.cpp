#include <fmt/core.h>

#include <array>
#include <cctype>
#include <utility>

#include "base/input_error.h"
#include "operators/tables/stated_types.h"
#include "operators/tables/tolerance.h"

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

ToleranceRule default_rule(Standard standard, DType lane) {
  const bool is_half = lane == DType::Half;
  const bool is_bfloat = lane == DType::Bfloat16;
  switch (standard) {
    case Standard::Close: {
      const double share = is_half || is_bfloat ? 1e-3 : 1e-4;
      return {standard, share, 1e-8, share};
    }
    case Standard::Mixed:
      if (is_half) return {standard, 0x1p-9, 0x1p-9, 0.01, 0.1, 0x1p-9};
      if (is_bfloat) return {standard, 0x1p-6, 0x1p-6, 0.01, 1, 0x1p-6};
      return {standard, 0x1p-10, 0x1p-16, 0.01, 0.01, 0x1p-18};
    case Standard::RelativeError: return {standard, is_half ? 0x1p-10 : is_bfloat ? 0x1p-7 : 0x1p-13};
    case Standard::Quantised: return {standard, 0, 1};
    case Standard::Requantised: return {standard, 0, 0, 1e-3};
    default: return {standard};
  }
}

void apply_declared(const Literal::Dict& declared, ToleranceRule& rule) {
  const auto number = [&](const char* key, double fallback) {
    const Literal* entry = find_entry(declared, key);
    return entry == nullptr ? fallback : static_cast<double>(entry->number().value_or(fallback));
  };
  rule.rtol = number(rule.standard == Standard::RelativeError ? "threshold" : "rtol", rule.rtol);
  rule.atol = number("atol", rule.atol);
  rule.share = number("ptol", rule.share);
  if (find_entry(declared, "required_matched_ratio") != nullptr) rule.share = 1 - number("required_matched_ratio", 1);
  if (find_entry(declared, "max_abs_error_limit") != nullptr) rule.rounding = 0;
  rule.error_limit = number("max_abs_error_limit", rule.error_limit);
}

Standard standard_for(const StatedTensor& output, const std::string* declared, std::optional<Standard> chosen) {
  const StatedType& type = stated_type(output.dtype);
  if (type.is_whole()) {
    if (declared != nullptr && *declared == "quant") return Standard::Quantised;
    return output.tolerance.atol >= 1 ? Standard::Close : Standard::Exact;
  }
  if (type.bits == 4 || type.lane == DType::Fp8E8m0 || chosen == Standard::Exact) return Standard::Exact;
  if (type.bits == 8) return Standard::Requantised;
  if (chosen) return *chosen;
  if (output.tolerance != StatedTolerance{}) return Standard::Close;
  return declared != nullptr ? standard_named(*declared) : Standard::Mixed;
}

std::optional<Standard> find_standard(std::string name) {
  for (char& c : name) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  for (const auto& [known, standard] : kStandardNames) {
    if (known == name) return standard;
  }
  return std::nullopt;
}

}  // namespace

Standard standard_named(std::string_view name) {
  if (const std::optional<Standard> standard = find_standard(std::string(name))) return *standard;
  throw InputError(
      fmt::format("`{}` is no standard of comparison; there are close, mixed, stat_rel_err and binary", name));
}

std::string_view standard_name(Standard standard) {
  for (const auto& [name, known] : kStandardNames) {
    if (known == standard) return name;
  }
  return {};
}

ToleranceRule rule_for(const StatedTensor& output, const Literal& declared, std::optional<Standard> chosen) {
  const auto* entries = declared.as<Literal::Dict>();
  const Literal* entry = entries != nullptr ? find_entry(*entries, "standard") : nullptr;
  const std::string* name = entry != nullptr ? entry->as<std::string>() : nullptr;
  const StatedType& type = stated_type(output.dtype);
  ToleranceRule rule = default_rule(standard_for(output, name, chosen), type.lane);
  if (name != nullptr && find_standard(*name) == rule.standard) apply_declared(*entries, rule);
  if (rule.standard == Standard::Close) {
    rule.rtol = type.is_whole() ? 0 : output.tolerance.rtol.value_or(rule.rtol);
    rule.atol = output.tolerance.atol.value_or(rule.atol);
  }
  if (rule.standard == Standard::Close || rule.standard == Standard::Requantised) {
    rule.share = output.tolerance.share.value_or(rule.share);
  }
  rule.has_default_atol = !type.is_whole() && rule.atol == default_rule(Standard::Mixed, type.lane).atol;
  return rule;
}

}  // namespace ascsim::tool
