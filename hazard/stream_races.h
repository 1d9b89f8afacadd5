// Races between the work of streams, and between that work and the host.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "hazard/finding.h"
#include "sim/events/tag_map.h"

namespace ascsim::hazard {

using StreamId = uint32_t;
// Work that has ended when its call returns. All the threads of a program count as this one stream.
inline constexpr StreamId kHostStream = 0;

// For each stream, how many of its tasks have ended. An event holds one.
using StreamProgress = std::map<StreamId, uint32_t>;

// A launch, a copy, a fill or a free; or one access of host code.
struct StreamTask {
  StreamId stream = kHostStream;
  std::string what{};  // the subject of a sentence: "the launch of add", "aclrtMemcpy"
  SiteId site = kNoSite;
  bool frees = false;
};

// An allocation that streams can reach: device memory, or pinned host memory.
struct StreamMemory {
  uint64_t id = 0;  // never reused
  int64_t size = 0;
  std::string_view name{};
  BufferId buffer = kNoBuffer;  // of device memory
};

// Hears of tasks in the order of the host's calls. A task follows the earlier ones of its stream, those that its stream
// has waited for, and those that the host had waited for when it made the call. Nothing else orders it.
//
// Each stream tags every byte with the number of its last task that read, wrote or atomically updated it. If that task
// precedes an access, so do the stream's earlier ones. The tags go once the host has waited for all of the stream.
class StreamRaces {
 public:
  // `origin` tells the reader which stream this is.
  StreamId add_stream(Remark origin);

  // One task at a time.
  void begin(StreamTask task);
  void touch(const StreamMemory& memory, AccessKind kind, ByteRange bytes);
  // Gives a finding for each stream that the task should have waited for. From now on it counts as having done so.
  std::vector<Finding> end();

  // What has ended once the stream's work so far has.
  const StreamProgress& progress_of(StreamId stream) const { return streams_[stream].clock; }
  void wait(StreamId waiter, const StreamProgress& progress);
  void wait_for_device();
  bool host_has_waited_for(const StreamProgress& progress) const;
  // Whether the host has waited for everything.
  bool is_idle() const { return busy_.empty(); }

 private:
  struct Stream {
    Remark origin{};
    StreamProgress clock{};
    std::vector<StreamTask> tasks{};  // since it was last idle
    uint32_t tasks_before = 0;
    std::unordered_map<uint64_t, std::map<AccessKind, TagMap>> last_tasks{};  // by memory
  };

  struct Race {
    uint32_t earlier_task;
    AccessKind earlier_kind;
    ScalarAccess later;
    std::string memory;
  };

  uint32_t ended_before(StreamId waiter, StreamId other) const;
  void compare_with(StreamId other, const StreamMemory& memory, AccessKind kind, ByteRange bytes);
  Finding describe(const Stream& other, const Race& race) const;

  std::deque<Stream> streams_{1};
  std::set<StreamId> busy_;
  StreamTask task_;
  uint32_t task_number_ = 0;
  std::map<StreamId, Race> races_;  // of the task
};

}  // namespace ascsim::hazard
