#include "compile/diagnosis.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <set>

#include "base/input_error.h"
#include "compile/checkout/dtype_macros.h"
#include "compile/diagnostics.h"
#include "compile/preprocessor.h"
#include "compile/unmodelled_parts.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

void require_googletest(const std::string& diagnostics) {
  const bool lacks_tests = tells_of(diagnostics, Topic::MissingGoogleTest);
  if (!lacks_tests && !tells_of(diagnostics, Topic::MissingGoogleMock)) return;
  throw InputError(fmt::format("the source needs GoogleTest, which the compiler does not find; on Debian, install {}",
                               lacks_tests ? "libgtest-dev" : "libgmock-dev"));
}

void require_opbase(const Diagnostic::Message& error, const CompileOptions& options) {
  const auto is_of_opbase = [&](std::string_view folder) { return error.quoted().starts_with(folder); };
  if (!error.is(Topic::MissingHeader) || options.staged.empty() || options.staged.contains("common/atvoss")) return;
  if (!is_of_opbase("atvoss/") && !is_of_opbase("op_kernel/") && !is_of_opbase("op_common/")) return;
  throw InputError(fmt::format(
      "{}: `{}` belongs to opbase, and no checkout of that is beside this one or under its third_party; name one "
      "with --opbase or ASCSIM_OPBASE",
      error.place, error.quoted()));
}

// Where the operator's arguments are known, other names that look like these macros are the source's own.
bool is_dtype_macro(std::string_view name, const CompileOptions& options) {
  const std::optional<std::string> argument = argument_of_macro(name);
  if (!argument) return false;
  const std::vector<std::string> known = options.names.arguments();
  return known.empty() ? !name.starts_with("FORMAT_") : std::find(known.begin(), known.end(), *argument) != known.end();
}

[[noreturn]] void reject_missing_macros(std::string_view place, const std::set<std::string>& macros) {
  std::set<std::string> flags;
  for (const std::string& macro : macros) {
    flags.insert(
        fmt::format("--dtype {}=DTYPE", boost::algorithm::to_lower_copy(argument_of_macro(macro).value_or(""))));
  }
  throw InputError(fmt::format("{}: the kernel is compiled for given dtypes, and needs {}; pass {}", place,
                               fmt::join(macros, ", "), fmt::join(flags, " ")));
}

void require_dtype_macros(const Diagnostic::Message& error, const CompileOptions& options,
                          std::span<const std::string> units) {
  if (!is_dtype_macro(error.quoted(), options)) return;
  std::set<std::string> missing = {error.quoted()};
  for (const std::string& unit : units) {
    const rewrite::Source source(unit);
    for (rewrite::Index at = 0; at < source.size(); ++at) {
      if (is_dtype_macro(source[at], options)) missing.emplace(source[at]);
    }
  }
  reject_missing_macros(error.place, missing);
}

}  // namespace

void require_tested_macros(const std::string& warnings, const CompileOptions& options) {
  if (options.names.arguments().empty() || options.is_unit_suite) return;
  std::set<std::string> missing;
  std::string place;
  for (const Diagnostic& warning : read_diagnostics(warnings, Diagnostic::Level::Warning)) {
    if (!is_dtype_macro(warning.message.quoted(), options)) continue;
    if (missing.empty()) place = warning.message.place;
    missing.insert(warning.message.quoted());
  }
  if (!missing.empty()) reject_missing_macros(place, missing);
}

void reject_source(const std::string& diagnostics, const CompileOptions& options, std::span<const std::string> units) {
  require_googletest(diagnostics);
  const std::vector<Diagnostic> errors = read_diagnostics(diagnostics, Diagnostic::Level::Error);
  require_modelled_parts(errors);
  for (const Diagnostic& error : errors) {
    require_opbase(error.message, options);
    require_dtype_macros(error.message, options, units);
  }
  const std::string shown = with_rules_at_calls(diagnostics, Preprocessor::is_user_file);
  throw InputError("the source does not compile:\n" + shown.substr(0, shown.find_last_not_of('\n') + 1));
}

}  // namespace ascsim::tool
