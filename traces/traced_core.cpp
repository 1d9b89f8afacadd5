#include "traces/traced_core.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "report/report.h"

namespace ascsim::tool {

TracedCore TracedCore::of(const Placement& placement, CoreId core) {
  if (placement.mix.cube == 0) return {Kind::OfVectorLaunch, core};
  return {placement.is_cube_core(core) ? Kind::Cube : Kind::Vector, placement.index_of_core(core)};
}

std::string_view TracedCore::kind_name() const {
  return std::array{"core", "AIC", "AIV"}.at(static_cast<size_t>(kind));
}

std::string TracedCore::title() const { return fmt::format("{} {}", kind_name(), index); }

std::string TracedCore::identifier() const {
  return fmt::format("{}{}", std::array{"core", "aic", "aiv"}.at(static_cast<size_t>(kind)), index);
}

CoreId ai_core_of(const Placement& placement, CoreId core) {
  return static_cast<CoreId>(placement.is_cube_core(core) ? placement.index_of_core(core)
                                                          : core / placement.mix.vector);
}

std::vector<CoreId> cores_as_shown(const Placement& placement) {
  std::vector<CoreId> cores;
  for (uint32_t group = 0; group < placement.cores / placement.mix.cores(); ++group) {
    if (placement.mix.cube != 0) cores.push_back(placement.vector_cores() + group);
    for (CoreId sub = 0; sub < placement.mix.vector; ++sub) cores.push_back(group * placement.mix.vector + sub);
  }
  return cores;
}

std::vector<Pipe> pipes_as_shown(const CoreKind& kind) {
  if (!kind.is_cube) return {kVectorCorePipes.begin(), kVectorCorePipes.end()};
  std::vector<Pipe> pipes;
  std::copy_if(kPipesAsShown.begin(), kPipesAsShown.end(), std::back_inserter(pipes),
               [&](Pipe pipe) { return kind.pipes[pipe]; });
  return pipes;
}

}  // namespace ascsim::tool
