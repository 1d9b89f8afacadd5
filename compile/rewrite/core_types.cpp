// Makes a kernel say which cores it is for: by a qualifier, a task type, or a branch for cube cores.
#include <fmt/core.h>

#include "compile/rewrite/conditions.h"
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {
namespace {

// Nothing is added to a declaration.
void open_body_with(Source& source, Index qualifier, std::string_view statement) {
  Index body = qualifier + 1;
  while (body < source.size() && !source.is_any(body, {"{", ";", ")"})) body = source.after(body);
  if (source[body] == "{") source.insert_after(body, statement);
}

// Whether a condition that is one test of the core's type holds on cube cores.
std::optional<bool> holds_on_cube(const Source& source, Range condition) {
  std::string text;
  for (Index at = condition.begin; at < condition.end; ++at) {
    if (!source.is_any(at, {"(", ")", "::", "AscendC"})) text += source[at];
  }
  if (text == kOnCubeMarker || text == "g_coreType==AIC" || text == "g_coreType!=AIV") return true;
  if (text == fmt::format("!{}", kOnCubeMarker) || text == "g_coreType==AIV" || text == "g_coreType!=AIC") return false;
  return std::nullopt;
}

// False if `test` guards no cube code. What follows an early return is left to vector cores unless they took it.
bool announce_cube_branch(Source& source, Index test) {
  const std::optional<IfStatement> statement = if_statement_around(source, test);
  const std::optional<bool> on_cube = statement ? holds_on_cube(source, statement->condition) : std::nullopt;
  if (!statement || !on_cube) return false;
  if (!does_something(source, *on_cube ? statement->then : alternative_of(source, *statement))) return false;
  source.insert_after(statement->parenthesis, "::ascsim::rewritten::skip_cube_branch(); ");
  return true;
}

}  // namespace

void rewrite_core_types(Source& source, Build build) {
  const auto stating = [&](std::string_view arguments, char end) {
    return build == Build::Only ? "" : fmt::format(" ::ascsim::rewritten::states_type<{}>(){}", arguments, end);
  };
  bool has_cube_branch = false;
  for (const std::string_view name : {kOnCubeMarker, std::string_view("g_coreType")}) {
    for (const Index test : source.find_all(name))
      has_cube_branch |= build != Build::ForCubeCores && announce_cube_branch(source, test);
  }
  for (const Index marker : source.find_all(kOnCubeMarker))
    source.replace(marker, build == Build::ForCubeCores ? "true" : "false");
  for (const Index marker : source.find_all(kVectorKernelMarker)) {
    source.replace(marker, "");
    if (has_cube_branch) open_body_with(source, marker, " ::ascsim::abi::declare_vector_kernel();");
    open_body_with(source, marker, stating("0, 0, 0", ';'));
  }
  for (const Index marker : source.find_all(kMixMarker)) {
    const Range ratio{marker + 1, source.after(marker + 1)};
    open_body_with(source, marker, fmt::format(" ::ascsim::rewritten::declare_mix{};", source.spell(ratio)));
    open_body_with(source, marker,
                   stating(fmt::format("::ascsim::rewritten::type_of_mix{}, 0, 0", source.spell(ratio)), ';'));
    source.erase({marker, ratio.end});
  }
  for (const Index marker : source.find_all(kTaskTypeMarker)) {
    const Index end = source.after(marker + 1);
    source.erase({marker, end});
    source.insert_after(end - 1, stating(source.spell(marker + 2, end - 1), ','));
  }
}

}  // namespace ascsim::tool::rewrite
