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
  SiteId capture(const void* frame, AddressRange stack, uintptr_t leaf = 0) {
    // Code runs in loops, so a call mostly follows the one that it followed last time.
    const Guess& guess = chains_[last_].successor;
    if (leaf == 0 && leads_through(guess.addresses, reinterpret_cast<uintptr_t>(frame), stack))
      return last_ = guess.site;
    const SiteId site = look_up(frame, stack, leaf);
    chains_[last_].successor = {site, addresses(site)};
    return last_ = site;
  }
  // For a chain that was found some other way, innermost first.
  SiteId intern(std::span<const uintptr_t> addresses);
  SiteId end() const { return static_cast<SiteId>(chains_.size()); }
  std::span<const uintptr_t> addresses(SiteId site) const { return chains_[site].addresses; }

  // Whether capture() would find these addresses.
  static bool leads_through(std::span<const uintptr_t> addresses, uintptr_t frame, AddressRange stack) {
    for (const uintptr_t address : addresses) {
      if (!stack.contains(frame)) return false;
      const auto* record = reinterpret_cast<const uintptr_t*>(frame);
      if (record[1] - 1 != address) return false;
      frame = record[0];
    }
    return !addresses.empty() && !stack.contains(frame);
  }

 private:
  struct Guess {
    SiteId site = kNoSite;
    std::span<const uintptr_t> addresses{};
  };

  struct Chain {
    uint64_t hash = 0;
    std::vector<uintptr_t> addresses;
    Guess successor{};
  };

  SiteId look_up(const void* frame, AddressRange stack, uintptr_t leaf);
  SiteId& bucket_for(uint64_t hash, std::span<const uintptr_t> addresses);
  SiteId add(uint64_t hash, std::span<const uintptr_t> addresses);

  SiteId last_ = kNoSite;
  std::vector<Chain> chains_;
  std::vector<SiteId> buckets_;  // open addressing: this is on the path of every scalar access
};

}  // namespace ascsim
