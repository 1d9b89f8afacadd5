#include "compile/language/overloads.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool {
namespace {

using rewrite::Index;

// The name of the device function that is declared on a line.
std::optional<Index> device_function_at(const QualifiedSource& unit, const ir::Place& line) {
  const rewrite::Source& source = unit.source();
  for (const QualifiedSource::Function& function : unit.functions()) {
    if (!function.qualifiers.is_device_only()) continue;
    Index at = function.head.begin;
    while (at < function.head.end && (source[at] != "(" || source.is_attribute_word(at - 1))) at = source.after(at);
    const ir::Place place = unit.place_of(at - 1);
    if (place.line == line.line && place.file == line.file && source.is_word(at - 1)) return at - 1;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> rename_on_device(const QualifiedSource& unit, const ir::Place& first,
                                            const ir::Place& second) {
  const std::optional<Index> at_first = device_function_at(unit, first);
  const std::optional<Index> at_second = device_function_at(unit, second);
  if (at_first.has_value() == at_second.has_value() || !unit.is_users(first.file)) return std::nullopt;
  const Index declared = at_first ? *at_first : at_second.value_or(0);
  rewrite::Source source = unit.source();
  constexpr std::string_view kSuffix = "_on_device";
  if (source[declared].ends_with(kSuffix)) return std::nullopt;
  const bool is_member = source.scope_at(declared) == rewrite::Source::Scope::Class;
  for (const QualifiedSource::Function& function : unit.functions()) {
    if (!function.qualifiers.is_device_only()) continue;
    for (Index at = function.head.begin; at < std::min(function.end, source.size()); ++at) {
      const bool is_another = source[at - 1] == "::" ? source.is_any(at - 2, {"AscendC", "std"})
                                                     : source.is_any(at - 1, {".", "->"}) && !is_member;
      if (source[at] == source[declared] && !is_another) source.replace(at, fmt::format("{}{}", source[at], kSuffix));
    }
  }
  rewrite::rewrite_qualifiers(source);
  return source.edited();
}

}  // namespace ascsim::tool
