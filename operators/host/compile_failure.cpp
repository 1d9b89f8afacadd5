#include "operators/host/compile_failure.h"

#include <fmt/core.h>

#include <vector>

#include "base/input_error.h"
#include "compile/diagnostics.h"

namespace ascsim::tool {
namespace {

constexpr size_t kMostErrorsShown = 3;

// Each error with its source line and caret, but without its notes. What the linker says comes before them.
std::string first_errors_in(const std::vector<Diagnostic>& all) {
  std::string shown;
  size_t errors = 0;
  for (const Diagnostic& diagnostic : all) {
    if (diagnostic.level == Diagnostic::Level::Error ? ++errors > kMostErrorsShown : &diagnostic != all.data())
      continue;
    // Only the first of a chain of includes, which is the source.
    if (shown.empty()) shown = diagnostic.includes.substr(0, diagnostic.includes.find('\n') + 1);
    shown += diagnostic.shown;
  }
  return shown.empty() ? "" : '\n' + shown.substr(0, shown.size() - 1);
}

void require_libraries(const HostLayout& layout, const Diagnostic::Message& error) {
  if (!error.is(Topic::MissingHeader)) return;
  const std::string header = error.quoted();
  if (header == "nlohmann/json.hpp") {
    throw InputError(fmt::format("{}: the host code needs nlohmann/json.hpp; install nlohmann-json3-dev", error.place));
  }
  for (const char* start : {"log/", "util/", "op_common/", "atvoss/", "infershape_", "op_host/infershape_"}) {
    if (layout.opbase() || !header.starts_with(start)) continue;
    throw InputError(
        fmt::format("{}: this header belongs to opbase, and no checkout of that is beside this one or under its "
                    "third_party; name one with --opbase or ASCSIM_OPBASE",
                    error.place));
  }
}

}  // namespace

void reject_host_code(const HostLayout& layout, const std::string& diagnostics) {
  const std::string shown = first_errors_in(read_diagnostics(without_warnings(diagnostics)));
  const std::vector<Diagnostic> errors = read_diagnostics(diagnostics, Diagnostic::Level::Error);
  for (const Diagnostic& error : errors) require_libraries(layout, error.message);
  throw InputError(fmt::format("the host code of {} does not compile:{}",
                               layout.type().empty() ? layout.folder().path.filename().string() : layout.type(),
                               shown));
}

}  // namespace ascsim::tool
