#include "compile/debug_macros.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "compile/checkout/dtype_macros.h"
#include "source/lexer.h"
#include "source/sync_calls.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kDebugMacros[] = {"__CCE_KT_TEST__", "ASCENDC_CPU_DEBUG", "__CCE_UT_TEST__",
                                             "ASCSIM_PLAIN_CPP"};

// Kernels wrap syncs in helpers of their own, with names such as `SyncVToS`.
bool suggests_sync(const SourceToken& token) {
  const auto has = [&](std::string_view part) { return token.text.find(part) != std::string_view::npos; };
  return has("Sync") || has("Barrier") ||
         std::any_of(std::begin(kSyncApis), std::end(kSyncApis), [&](const SyncApi& api) { return has(api.name); });
}

// From the conditional that `lexer` has just read up to its `#endif`. A `#define` counts with all its text.
bool guards_sync(Lexer lexer) {
  for (int depth = 1; const std::optional<SourceToken> token = lexer.next();) {
    const std::string_view name = token->kind == SourceToken::Kind::Directive ? directive_name(*token) : "";
    depth += static_cast<int>(name.starts_with("if")) - static_cast<int>(name == "endif");
    if (depth == 0) break;
    if (token->kind != SourceToken::Kind::Comment && suggests_sync(*token)) return true;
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
    for (Lexer lexer(text); const std::optional<SourceToken> token = lexer.next();) {
      if (token->kind != SourceToken::Kind::Directive) continue;
      const std::vector<SourceToken> parts = parts_of(*token);
      const auto use = std::find_if(parts.begin(), parts.end(), [&](const auto& part) { return part.text == macro; });
      if (use == parts.end()) continue;
      if (parts[0].text == "define" && use == parts.begin() + 1) defined_.insert(macro);
      if (!parts[0].text.starts_with("if") && !parts[0].text.starts_with("elif")) continue;
      const Test test{fmt::format("{}:{}", file, token->line), guards_sync(lexer)};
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
