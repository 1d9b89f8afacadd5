#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/events/enum_table.h"
#include "sim/events/step.h"

namespace ascsim {

enum class Code : uint8_t {
  PipeRace,
  SamePipeRace,
  CoreRace,
  VfRace,
  SimtRace,
  StaleCache,
  Deadlock,
  FlagMisuse,
  QueueMisuse,
  OutOfBounds,
  Misaligned,
  Uninitialised,
  OperandOverlap,
  BadArgument,
  Assertion,
  Crash,
  RedundantSync,
  StreamRace,
};

// In rising order. A note never fails a run; hazards that are notes are listed only under --strict.
enum class Severity : uint8_t { Note, Warning, Error };

// No default case, so that the compiler reports a code without a name.
constexpr std::string_view name_of(Code code) {
  switch (code) {
    case Code::PipeRace: return "pipe-race";
    case Code::SamePipeRace: return "same-pipe-race";
    case Code::CoreRace: return "core-race";
    case Code::VfRace: return "vf-race";
    case Code::SimtRace: return "simt-race";
    case Code::StaleCache: return "stale-cache";
    case Code::Deadlock: return "deadlock";
    case Code::FlagMisuse: return "flag-misuse";
    case Code::QueueMisuse: return "queue-misuse";
    case Code::OutOfBounds: return "out-of-bounds";
    case Code::Misaligned: return "misaligned";
    case Code::Uninitialised: return "uninitialised";
    case Code::OperandOverlap: return "operand-overlap";
    case Code::BadArgument: return "bad-argument";
    case Code::Assertion: return "assertion";
    case Code::Crash: return "crash";
    case Code::RedundantSync: return "redundant-sync";
    case Code::StreamRace: return "stream-race";
  }
  return {};
}

inline constexpr auto kCodes = all_of_enum<Code>();

constexpr std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames{"note", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

// In place of the API of an access that is on no core.
inline constexpr const char* kHostCode = "host code";

// One side of a fault or a finding.
struct FaultAccess {
  Issue issue{};
  std::optional<ScalarAccess> touched{};  // for a strided operand, its hull
  std::string role{};                     // what it does here, where the access does not say: "sets the flag here"
  std::optional<uint16_t> thread{};       // within a SIMT call
};

struct Remark {
  std::string text;
  SiteId site = kNoSite;
};

// The one mistake behind several faults. Those of a launch that have the same cause are shown as one finding.
struct Cause {
  std::string what{};  // follows the buffer's name, if there is one: "is too small"
  BufferId buffer = kNoBuffer;
  SiteId site = kNoSite;  // if not the buffer's declaration

  static constexpr const char* kTooSmall = "is too small";
  static Cause too_small(BufferId buffer) { return buffer == kNoBuffer ? Cause{} : Cause{kTooSmall, buffer}; }
  static Cause is_full(Space space) { return {"the buffers do not fit in " + std::string(name_of(space))}; }
  static Cause ub_is_full() { return is_full(Space::UB); }
};

// Something that the machine refuses, or that it alone can see. Races are not among these: checkers find them.
struct Fault {
  Code code = Code::Crash;
  Severity severity = Severity::Error;
  std::string message{};  // stands alone, in lower case, with no full stop
  FaultAccess first{};
  std::optional<FaultAccess> second{};  // with two accesses, the later one
  std::optional<Space> memory{};
  std::vector<Remark> notes{};
  std::string help{};
  Cause cause{};
};

// Such a write is only a warning, unless its bytes are read later or the launch makes a SIMT call (O48, O70).
inline bool is_write_to_unowned_ub(const Fault& fault) {
  return fault.code == Code::OutOfBounds && fault.severity == Severity::Warning && fault.memory == Space::UB &&
         fault.first.touched && fault.first.touched->writes();
}

}  // namespace ascsim
