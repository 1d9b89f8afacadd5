#include "sim/core/site_table.h"

#include <array>

namespace ascsim {
namespace {

constexpr size_t kMaxFrames = 48;

bool same(std::span<const uintptr_t> a, std::span<const uintptr_t> b) {
  if (a.size() != b.size()) return false;
  uintptr_t difference = 0;
  for (size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

}  // namespace

SiteId SiteTable::look_up(const void* frame, AddressRange stack, uintptr_t leaf) {
  std::array<uintptr_t, kMaxFrames> addresses;
  size_t count = 0;
  uint64_t hash = leaf;
  if (leaf != 0) addresses[count++] = leaf;
  for (auto at = reinterpret_cast<uintptr_t>(frame); count < kMaxFrames && stack.contains(at) && at % sizeof at == 0;) {
    const auto* record = reinterpret_cast<const uintptr_t*>(at);
    // One back from the return address lies within the call, and so on its line.
    addresses[count++] = record[1] - 1;
    hash = hash * 33 + record[1];
    if (record[0] <= at) break;
    at = record[0];
  }
  hash = hash * 0x9E3779B97F4A7C15 >> 32;
  const SiteId known = bucket_for(hash, {addresses.data(), count});
  return known != kNoSite ? known : add(hash, {addresses.data(), count});
}

inline SiteId& SiteTable::bucket_for(uint64_t hash, std::span<const uintptr_t> addresses) {
  for (size_t probe = hash;; ++probe) {
    SiteId& site = buckets_[probe & (buckets_.size() - 1)];
    if (site == kNoSite || same(chains_[site].addresses, addresses)) return site;
  }
}

SiteId SiteTable::intern(std::span<const uintptr_t> addresses) {
  uint64_t hash = 0;
  for (const uintptr_t address : addresses) hash = hash * 33 + address + 1;
  hash = hash * 0x9E3779B97F4A7C15 >> 32;
  const SiteId known = bucket_for(hash, addresses);
  return known != kNoSite ? known : add(hash, addresses);
}

SiteId SiteTable::add(uint64_t hash, std::span<const uintptr_t> addresses) {
  if (chains_.size() * 2 > buckets_.size()) {
    buckets_.assign(buckets_.size() * 2, kNoSite);
    for (SiteId site = 1; site < chains_.size(); ++site) bucket_for(chains_[site].hash, chains_[site].addresses) = site;
  }
  chains_.push_back({hash, {addresses.begin(), addresses.end()}});
  return bucket_for(hash, addresses) = static_cast<SiteId>(chains_.size() - 1);
}

}  // namespace ascsim
