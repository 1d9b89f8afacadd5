#include "compile/language/refusal.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <string_view>
#include <tuple>

namespace ascsim::tool {
namespace {

// The device's build drops the condition of an `ASSERT`, and may or may not keep its tiling data in GM.
bool depends_on_build(std::string_view line) {
  return line.find("ascsim_debug_assert") != std::string_view::npos ||
         line.find("__tiling_data_ptr__") != std::string_view::npos;
}

}  // namespace

std::string describe_refusals(const std::vector<Refusal>& refusals, const QualifiedSource& source) {
  constexpr size_t kMostShown = 20;
  constexpr size_t kLongestLine = 200;
  std::set<std::tuple<std::string, int, std::string>> distinct;
  for (const Refusal& refusal : refusals) {
    if (!depends_on_build(source.line_at(refusal.place)))
      distinct.emplace(refusal.place.file, refusal.place.line, refusal.rule);
  }
  std::string text;
  size_t shown = 0;
  for (const auto& [file, line, rule] : distinct) {
    if (++shown > kMostShown) return text + fmt::format("and {} more\n", distinct.size() - kMostShown);
    text += fmt::format("{}:{}: error: {}\n", file, line, rule);
    std::string_view code = source.line_at({file, line});
    code.remove_prefix(std::min(code.find_first_not_of(' '), code.size()));
    // What the rewrite added would only confuse.
    if (code.size() <= kLongestLine && code.find("ascsim") == std::string_view::npos)
      text += fmt::format("    {}\n", code);
  }
  return text;
}

}  // namespace ascsim::tool
