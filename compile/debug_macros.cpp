#include "compile/debug_macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "compile/checkout/dtype_macros.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kDebugMacros[] = {"__CCE_KT_TEST__", "ASCENDC_CPU_DEBUG", "__CCE_UT_TEST__"};
constexpr std::string_view kSyncWords[] = {"Sync",  "SetFlag", "WaitFlag", "Barrier",     "barrier",        "Mutex",
                                           "EnQue", "DeQue",   "MemBar",   "syncthreads", "CleanAndInvalid"};

// `ifdef` for `  # ifdef X`, and nothing for other lines.
std::string directive_of(const std::string& line) {
  const size_t hash = line.find_first_not_of(" \t");
  if (hash == std::string::npos || line[hash] != '#') return "";
  std::string word;
  std::istringstream(line.substr(hash + 1)) >> word;
  return word;
}

// From a conditional up to its `#endif`.
bool guards_sync(std::span<const std::string> lines) {
  int depth = 1;
  for (const std::string& line : lines.subspan(1)) {
    const std::string directive = directive_of(line);
    depth += static_cast<int>(directive.starts_with("if")) - static_cast<int>(directive.starts_with("endif"));
    if (depth == 0) break;
    const auto is_there = [&](std::string_view word) { return line.find(word) != std::string::npos; };
    if (std::any_of(std::begin(kSyncWords), std::end(kSyncWords), is_there)) return true;
  }
  return false;
}

}  // namespace

DebugMacroSpotter::DebugMacroSpotter(std::span<const std::string> defines) {
  for (const std::string_view macro : kDebugMacros) {
    if (defined_value(defines, macro)) defined_.insert(macro);
  }
}

void DebugMacroSpotter::read(const std::string& file, const std::string& text) {
  for (const std::string_view macro : kDebugMacros) {
    if (text.find(macro) == std::string::npos) continue;
    std::vector<std::string> lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line);
    for (size_t i = 0; i < lines.size(); ++i) {
      if (lines[i].find(macro) == std::string::npos) continue;
      const std::string directive = directive_of(lines[i]);
      if (directive == "define" && lines[i].find(fmt::format("define {}", macro)) != std::string::npos) {
        defined_.insert(macro);
      }
      if (!directive.starts_with("if") && !directive.starts_with("elif")) continue;
      const Test test{fmt::format("{}:{}", file, i + 1), guards_sync(std::span(lines).subspan(i))};
      Test& known = tests_.emplace(macro, test).first->second;
      if (test.guards_sync && !known.guards_sync) known = test;
    }
  }
}

std::vector<std::string> DebugMacroSpotter::warnings() const {
  std::vector<std::string> warnings;
  for (const auto& [macro, test] : tests_) {
    if (!defined_.contains(macro)) continue;
    warnings.push_back(
        fmt::format("`{}` is defined, and {} tests it{}: the syncs checked may not be those of the device", macro,
                    test.place, test.guards_sync ? " around a sync" : ""));
  }
  return warnings;
}

}  // namespace ascsim::tool
