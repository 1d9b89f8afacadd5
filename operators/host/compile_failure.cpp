#include "operators/host/compile_failure.h"

#include <fmt/core.h>

#include <algorithm>
#include <initializer_list>
#include <sstream>

#include "base/input_error.h"
#include "compile/compiler.h"

namespace ascsim::tool {
namespace {

constexpr int kMostErrorsShown = 3;

bool mentions_any(const std::string& text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return text.find(part) != std::string::npos; });
}

// Each error with its source line and caret, but without its notes.
std::string first_errors_in(const std::string& diagnostics) {
  std::string shown;
  int errors = 0;
  bool is_shown = true;
  std::istringstream lines(diagnostics);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("In file included from")) {
      // Only the first of a chain, which is the source.
      if (shown.empty()) shown += '\n' + line;
      is_shown = false;
    } else if (mentions_any(line, {": note: ", " generated.", "too many errors"})) {
      is_shown = false;
    } else if (mentions_any(line, {"error: "})) {
      is_shown = ++errors <= kMostErrorsShown;
    }
    if (is_shown) shown += '\n' + line;
  }
  return shown;
}

std::string place_of_first_error(const std::string& errors) {
  const size_t start = errors.rfind('\n', errors.find("error: ")) + 1;
  return errors.substr(start, errors.find(": ", start) - start);
}

}  // namespace

void reject_host_code(const HostLayout& layout, const std::string& diagnostics) {
  const std::string errors = first_errors_in(diagnostics);
  const std::string place = place_of_first_error(errors);
  if (mentions_any(errors, {"matmul_tiling", "TCubeTiling", "MatmulApiTiling", "MultiCoreMatmulTiling"})) {
    throw UnsupportedSource(fmt::format("{}: ascsim does not model Matmul tiling, which needs the cube unit", place));
  }
  if (mentions_any(errors, {"'nlohmann/json.hpp' file not found"})) {
    throw InputError(fmt::format("{}: the host code needs nlohmann/json.hpp; install nlohmann-json3-dev", place));
  }
  if (!layout.opbase() &&
      mentions_any(errors, {"error: 'log/", "error: 'util/", "error: 'op_common/", "error: 'atvoss/",
                            "error: 'infershape_", "error: 'op_host/infershape_"})) {
    throw InputError(
        fmt::format("{}: this header belongs to opbase, and no checkout of that is beside this one or under its "
                    "third_party; name one with --opbase or ASCSIM_OPBASE",
                    place));
  }
  throw InputError(fmt::format("the host code of {} does not compile:{}", layout.type(), errors));
}

}  // namespace ascsim::tool
