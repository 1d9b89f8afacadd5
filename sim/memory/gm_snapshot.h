#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "sim/memory/global_memory.h"

namespace ascsim {

// What the live allocations hold, in the order of GlobalMemory::live(). It is good until that list changes.
struct GmSnapshot {
  // Of one allocation: the chunks that differ from fresh memory, by their offsets.
  using Contents = std::map<int64_t, std::vector<std::byte>>;

  std::vector<Contents> contents;

  static GmSnapshot of(const GlobalMemory& gm);
  void restore(GlobalMemory& gm) const;
};

std::vector<std::byte> all_bytes(const GlobalMemory::Allocation& allocation, const GmSnapshot::Contents& contents);

}  // namespace ascsim
