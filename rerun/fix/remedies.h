// The syncs that might fix a race, and where each could go. Only a rerun tells which do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "rerun/fix/call_path.h"
#include "source/sync_code.h"

namespace ascsim::tool {

struct PlacedSync {
  // The order within a gap: a cache is written back before the sync that publishes it, and refreshed after.
  enum class Turn : uint8_t { WriteBack, WithinCore, AcrossCores, Refresh };

  Gap gap;
  Sync sync;
  Turn turn = Turn::WithinCore;
  std::string condition{};  // of an `if constexpr` to put around it
  // Of a cross-core flag whose halves are both new. They share this number, and get an id that the kernel leaves free.
  std::optional<size_t> pair{};
  std::string object{};  // of a wait for Matmul

  friend bool operator==(const PlacedSync&, const PlacedSync&) = default;
};

struct Remedy {
  std::vector<PlacedSync> syncs;
  bool is_last_resort = false;  // it lies in a shared helper or a macro, or in a loop that it could stand before
};

// Empty for a finding that no sync fixes.
std::optional<Sync> sync_for(const FindingReport& finding);

// The most natural first. `number` tells this race from the others.
std::vector<Remedy> remedies_for(const FindingReport& race, size_t number, PathFinder& paths, Outlines& sources);

// What to say of a finding for which sync_for() has nothing.
std::string why_no_sync_fixes(const FindingReport& finding);

}  // namespace ascsim::tool
