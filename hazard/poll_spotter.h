#pragma once

#include <set>
#include <vector>

#include "hazard/record.h"

namespace ascsim::hazard {

inline constexpr int64_t kCacheLineBytes = 64;

// Recognises hand-written polling of GM or SSBuffer by the form of the read, since the first one may already succeed.
class PollSpotter {
 public:
  // A larger write is data, not a flag that another block waits for.
  static constexpr int64_t kLargestFlagBytes = 512;

  void begin_launch(CoreId cores) {
    cores_.resize(cores);
    polling_copies_.clear();
  }
  void begin_block(CoreId core) { cores_[core] = {}; }

  void on_cache(const CacheStep& step) { cores_[step.issue.core].invalidated = step; }

  // Call for every access to those. Returns whether it has the form of a poll.
  bool on_access(const Issue& issue, const ScalarAccess& access, bool changed) {
    Core& core = cores_[issue.core];
    const bool reads = access.kind == AccessKind::Read;
    const bool repeats =
        reads && core.read_site == issue.site && core.read_buffer == access.buffer && core.read_bytes == access.bytes;
    core.read_site = issue.site;
    core.read_buffer = reads ? access.buffer : kNoBuffer;
    core.read_bytes = access.bytes;
    if (access.traits.by_threads) {
      // The access of one thread, which the machine sets apart once a fence makes it a possible flag.
      const bool is_single = access.bytes.size() == access.element_bytes;
      return is_single && access.kind != AccessKind::Write && !access.traits.float_add &&
             (access.traits.is_volatile || access.traits.bypasses_cache);
    }
    if (issue.pipe != Pipe::S) {
      if (repeats) polling_copies_.insert(issue.site);
      return reads && (access.traits.is_volatile || polling_copies_.contains(issue.site));
    }
    const bool refreshed = access.space == Space::GM && take_invalidation(core, access);
    if (access.kind == AccessKind::Atomic) return !changed && !access.traits.float_add;
    return reads && (repeats || refreshed || access.traits.is_volatile || access.traits.bypasses_cache);
  }

 private:
  struct Core {
    SiteId read_site = kNoSite;  // of the last GM access, if it was a read
    BufferId read_buffer = kNoBuffer;
    ByteRange read_bytes;
    CacheStep invalidated;  // since the last scalar GM access
  };

  static bool take_invalidation(Core& core, const ScalarAccess& access) {
    CacheStep& step = core.invalidated;
    const bool covers = step.entire || (step.buffer == access.buffer &&
                                        step.bytes.begin / kCacheLineBytes == access.bytes.begin / kCacheLineBytes);
    step.entire = false;
    step.buffer = kNoBuffer;
    return covers;
  }

  std::vector<Core> cores_;
  // Unless its loop was recognised, a copy has no form but its repetition. One block's loop speaks for the others.
  std::set<SiteId> polling_copies_;
};

}  // namespace ascsim::hazard
