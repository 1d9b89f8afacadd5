#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "sim/core/fiber.h"
#include "sim/events/site.h"

namespace ascsim {

class SiteTable {
 public:
  SiteTable() : chains_(1), buckets_(1024) {}

  // Follows frame pointers from `frame` for as long as they stay within `stack`. A `leaf` address, for code that
  // was interrupted rather than calling, comes first.
  SiteId capture(const void* frame, AddressRange stack, uintptr_t leaf = 0);
  std::span<const uintptr_t> addresses(SiteId site) const { return chains_[site].addresses; }

 private:
  struct Chain {
    uint64_t hash = 0;
    std::vector<uintptr_t> addresses;
  };

  SiteId& bucket_for(uint64_t hash, std::span<const uintptr_t> addresses);
  SiteId add(uint64_t hash, std::span<const uintptr_t> addresses);

  std::vector<Chain> chains_;
  std::vector<SiteId> buckets_;  // open addressing: this is on the path of every scalar access
};

}  // namespace ascsim
