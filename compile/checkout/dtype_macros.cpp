#include "compile/checkout/dtype_macros.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "base/input_error.h"

namespace ascsim::tool {
namespace {

constexpr std::pair<std::string_view, uint64_t> kFormatIds[] = {{"NCHW", 0},
                                                                {"NHWC", 1},
                                                                {"ND", 2},
                                                                {"NC1HWC0", 3},
                                                                {"FRACTAL_Z", 4},
                                                                {"CHWN", 14},
                                                                {"HWCN", 16},
                                                                {"NDHWC", 27},
                                                                {"FRACTAL_NZ", 29},
                                                                {"NCDHW", 30},
                                                                {"DHWCN", 31},
                                                                {"NDC1HWC0", 32},
                                                                {"FRACTAL_Z_3D", 33},
                                                                {"NC", 35},
                                                                {"NCL", 47},
                                                                {"NC1HWC0_C04", 12},
                                                                {"FRACTAL_Z_C04", 13},
                                                                {"FRACTAL_ZZ", 28},
                                                                {"CN", 34},
                                                                {"DHWNC", 36},
                                                                {"FRACTAL_NZ_C0_16", 50},
                                                                {"FRACTAL_NZ_C0_32", 51},
                                                                {"FRACTAL_NZ_C0_2", 52},
                                                                {"FRACTAL_NZ_C0_4", 53},
                                                                {"FRACTAL_NZ_C0_8", 54}};

// By their ids.
std::vector<const NamedDType*> kernel_dtypes() {
  std::vector<const NamedDType*> dtypes;
  for (const NamedDType& dtype : all_dtypes()) {
    if (!dtype.kernel_type.empty()) dtypes.push_back(&dtype);
  }
  std::sort(dtypes.begin(), dtypes.end(), [](const NamedDType* a, const NamedDType* b) { return a->id < b->id; });
  return dtypes;
}

std::string in_capitals(std::string_view text) { return boost::algorithm::to_upper_copy(std::string(text)); }

std::vector<std::string> macros_of_flag(const std::string& flag, std::span<const std::string> arguments) {
  const size_t equals = flag.find('=');
  const std::string value = flag.substr(equals + 1);
  const size_t colon = value.find(':');
  std::vector<std::string> named(arguments.begin(), arguments.end());
  if (equals != std::string::npos) {
    named = {in_capitals(flag.substr(0, equals))};
    if (!arguments.empty() && std::find(arguments.begin(), arguments.end(), named[0]) == arguments.end()) {
      throw InputError(fmt::format("the operator has no argument `{}`; it has {}", flag.substr(0, equals),
                                   boost::algorithm::to_lower_copy(fmt::format("{}", fmt::join(arguments, ", ")))));
    }
  }
  if (named.empty() || named[0].empty()) throw InputError("name the argument, as in x=float16");
  std::vector<std::string> macros;
  for (const std::string& argument : named) {
    const std::string format = colon == std::string::npos ? "ND" : value.substr(colon + 1);
    for (std::string& macro : dtype_macros(argument, value.substr(0, colon), format))
      macros.push_back(std::move(macro));
  }
  return macros;
}

}  // namespace

const NamedDType* find_kernel_dtype(std::string_view spelling) {
  if (const std::optional<DType> of_cases = plain_dtype(spelling)) spelling = dtype_name(*of_cases);
  for (const NamedDType* dtype : kernel_dtypes()) {
    if (spelling == dtype->name || spelling == dtype->kernel_type || spelling == dtype->macro) return dtype;
  }
  return nullptr;
}

const NamedDType* find_kernel_dtype(uint64_t id) {
  for (const NamedDType* dtype : kernel_dtypes()) {
    if (id == dtype->id) return dtype;
  }
  return nullptr;
}

std::optional<uint64_t> format_id(std::string_view name) {
  if (constexpr std::string_view kPrefix = "FORMAT_"; name.starts_with(kPrefix)) name.remove_prefix(kPrefix.size());
  for (const auto& [known, id] : kFormatIds) {
    if (name == known) return id;
  }
  return std::nullopt;
}

std::vector<std::string> dtype_macros(std::string_view argument, std::string_view dtype, std::string_view format) {
  std::vector<std::string_view> known;
  const NamedDType* found = find_kernel_dtype(dtype);
  if (found == nullptr) {
    for (const NamedDType* each : kernel_dtypes()) known.push_back(each->name);
    throw InputError(fmt::format("unknown dtype `{}`; the dtypes are {}", dtype, fmt::join(known, ", ")));
  }
  const std::string layout = in_capitals(format);
  if (!format_id(layout)) {
    for (const auto& each : kFormatIds) known.push_back(each.first);
    throw InputError(fmt::format("unknown format `{}`; the formats are {}", format, fmt::join(known, ", ")));
  }
  const std::string name = in_capitals(argument);
  return {fmt::format("DTYPE_{}={}", name, found->kernel_type), fmt::format("ORIG_DTYPE_{}={}", name, found->macro),
          fmt::format("FORMAT_{}={}{}", name, layout.starts_with("FORMAT_") ? "" : "FORMAT_", layout)};
}

std::vector<std::string> with_dtype_macros(const std::vector<std::string>& defines, std::span<const std::string> flags,
                                           std::span<const std::string> arguments) {
  std::vector<std::string> ordered(flags.begin(), flags.end());
  std::stable_partition(ordered.begin(), ordered.end(),
                        [](const std::string& flag) { return flag.find('=') == std::string::npos; });
  std::vector<std::string> all;
  for (const std::string& flag : ordered) {
    try {
      for (std::string& macro : macros_of_flag(flag, arguments)) all.push_back(std::move(macro));
    } catch (const InputError& error) {
      throw InputError(fmt::format("--dtype {}: {}", flag, error.what()));
    }
  }
  for (const std::string& define : defines) {
    const size_t equals = define.find('=');
    if (!define.starts_with("DTYPE_") || equals == std::string::npos) continue;
    const std::optional<std::string> argument = argument_of_macro(define.substr(0, equals));
    const NamedDType* dtype = find_kernel_dtype(define.substr(equals + 1));
    if (!argument || dtype == nullptr) continue;
    all.push_back(fmt::format("ORIG_DTYPE_{}={}", *argument, dtype->macro));
    if (!defined_value(all, "FORMAT_" + *argument)) all.push_back(fmt::format("FORMAT_{}=FORMAT_ND", *argument));
  }
  all.insert(all.end(), defines.begin(), defines.end());
  return all;
}

std::optional<std::string> argument_of_macro(std::string_view macro) {
  for (const std::string_view prefix : {"DTYPE_", "ORIG_DTYPE_", "FORMAT_"}) {
    if (macro.starts_with(prefix) && macro != prefix) return std::string(macro.substr(prefix.size()));
  }
  return std::nullopt;
}

std::optional<std::string> defined_value(std::span<const std::string> defines, std::string_view name) {
  std::optional<std::string> value;
  for (const std::string& define : defines) {
    if (define == name) value = "1";
    if (define.starts_with(name) && define[name.size()] == '=') value = define.substr(name.size() + 1);
  }
  return value;
}

}  // namespace ascsim::tool
