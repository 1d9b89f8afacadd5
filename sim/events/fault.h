#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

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
};

// In rising order. A note never fails a run; hazards that are notes are listed only under --strict.
enum class Severity : uint8_t { Note, Warning, Error };

// One side of a fault or a finding.
struct Party {
  Issue issue{};
  std::optional<ScalarAccess> access{};  // for a strided operand, its hull
  std::string role{};                    // what it does here, where the access does not say: "sets the flag here"
};

struct Remark {
  std::string text;
  SiteId site = kNoSite;
};

// Something that the machine refuses, or that it alone can see. Races are not among these: checkers find them.
struct Fault {
  Code code = Code::Crash;
  Severity severity = Severity::Error;
  std::string message{};  // stands alone, in lower case, with no full stop
  Party first{};
  std::optional<Party> second{};  // with two parties, the later one
  std::optional<Space> memory{};
  std::vector<Remark> notes{};
  std::string help{};
};

}  // namespace ascsim
