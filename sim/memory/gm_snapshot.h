#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "sim/memory/global_memory.h"

namespace ascsim {

// What the live allocations hold, in the order of GlobalMemory::live(). It is good until that list changes.
struct GmSnapshot {
  std::vector<std::vector<std::byte>> contents;

  static GmSnapshot of(const GlobalMemory& gm) {
    GmSnapshot snapshot;
    for (const GlobalMemory::Allocation* allocation : gm.live()) {
      snapshot.contents.emplace_back(allocation->data, allocation->data + allocation->size);
    }
    return snapshot;
  }

  void restore(GlobalMemory& gm) const {
    for (size_t i = 0; i < contents.size(); ++i) std::copy(contents[i].begin(), contents[i].end(), gm.live()[i]->data);
  }
};

}  // namespace ascsim
