// How traces name and order the cores of a launch, and their pipes.
#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "sim/events/observer.h"

namespace ascsim::tool {

// Launches that use the same core share its signals, unless only one of them has cube cores.
struct TracedCore {
  enum class Kind : uint8_t { OfVectorLaunch, Cube, Vector };

  Kind kind = Kind::OfVectorLaunch;
  CoreId index = 0;  // within its kind

  static TracedCore of(const Placement& placement, CoreId core);

  std::string_view kind_name() const;  // "core", "AIC" or "AIV"
  std::string title() const;           // "core 3" or "AIC 3"
  std::string identifier() const;      // "core3" or "aic3"

  friend auto operator<=>(const TracedCore&, const TracedCore&) = default;
};

// A cube core and its vector cores have one number.
CoreId ai_core_of(const Placement& placement, CoreId core);
// Each cube core comes just before its vector cores.
std::vector<CoreId> cores_as_shown(const Placement& placement);
std::vector<Pipe> pipes_as_shown(const CoreKind& kind);

}  // namespace ascsim::tool
