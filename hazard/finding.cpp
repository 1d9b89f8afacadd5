#include "hazard/finding.h"

#include <fmt/core.h>

#include <array>

namespace ascsim::hazard {

// No default case, so that the compiler reports a code without a name.
std::string_view name_of(Code code) {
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
  }
  return {};
}

std::string_view name_of(Severity severity) {
  constexpr std::array<std::string_view, 3> kNames{"note", "warning", "error"};
  return kNames[static_cast<size_t>(severity)];
}

std::string_view name_of(Hazard hazard) {
  constexpr std::array<std::string_view, 3> kNames{"RAW", "WAR", "WAW"};
  return kNames[static_cast<size_t>(hazard)];
}

std::string name_of(const Mend& mend) {
  switch (mend.kind) {
    case Mend::Kind::Flag: return fmt::format("{}_{}", ascsim::name_of(mend.from), ascsim::name_of(mend.to));
    case Mend::Kind::Barrier: return fmt::format("PipeBarrier<PIPE_{}>", ascsim::name_of(mend.from));
    case Mend::Kind::LocalMemBar: return "LocalMemBar";
    case Mend::Kind::SyncThreads: return "asc_syncthreads";
    case Mend::Kind::SyncAll: return "SyncAll";
    case Mend::Kind::CacheFlush: return "DataCacheCleanAndInvalid";
  }
  return {};
}

std::optional<Code> code_named(std::string_view name) {
  for (uint8_t value = 0;; ++value) {
    const std::string_view known = name_of(static_cast<Code>(value));
    if (known.empty()) return std::nullopt;
    if (known == name) return static_cast<Code>(value);
  }
}

}  // namespace ascsim::hazard
