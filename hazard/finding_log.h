#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "hazard/finding.h"
#include "sim/events/observer.h"

namespace ascsim::hazard {

// The findings so far, merged by code, hazard, sites and buffers.
class FindingLog {
 public:
  struct Key {
    Code code;
    std::optional<Hazard> hazard;
    SiteId first;
    SiteId second;
    BufferId first_buffer = kNoBuffer;
    BufferId second_buffer = kNoBuffer;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  explicit FindingLog(bool keeps_notes) : keeps_notes_(keeps_notes) {}

  void add_listener(FindingListener& listener) { listeners_.push_back(&listener); }
  void keep_notes(bool keeps) { keeps_notes_ = keeps; }
  void clear();
  void begin_launch(const LaunchInfo& launch);
  const std::vector<Finding>& findings() const { return findings_; }
  // For each finding, the worst of its occurrences in the latest launch.
  const std::vector<std::optional<Severity>>& severities_in_launch() const { return severities_in_launch_; }

  // Counts an occurrence. describe() gives its Finding, and is called only for one that will be shown.
  template <class Describe>
  void add(Key key, Severity severity, Describe&& describe) {
    key.first_buffer = representative_of(key.first_buffer);
    key.second_buffer = representative_of(key.second_buffer);
    if (!merge(key, severity)) show(key, severity, latest_launch(), describe());
  }
  void add(const Fault& fault) { add(fault, latest_launch()); }
  void add(const Fault& fault, uint32_t launch);
  // For what can be known only later. Null if the finding is not shown.
  Finding* find(Key key);

  // The first buffer seen of those that the source does not tell apart: the slots of one declaration in UB, whatever
  // their size in each block, or the allocations that launches have passed under one name.
  BufferId representative_of(BufferId buffer);

 private:
  uint32_t latest_launch() const { return launches_ == 0 ? 0 : launches_ - 1; }
  bool merge(const Key& key, Severity severity);
  void show(const Key& key, Severity severity, uint32_t launch, Finding finding);

  bool keeps_notes_;
  const std::deque<BufferInfo>* buffers_ = nullptr;
  std::map<std::pair<SiteId, std::string>, BufferId> first_buffers_;  // by declaration or name
  std::vector<BufferId> representatives_;                             // by buffer, for this launch
  uint32_t launches_ = 0;
  std::vector<Finding> findings_;
  std::vector<std::optional<Severity>> severities_in_launch_;
  std::map<Key, size_t> indices_;
  std::vector<FindingListener*> listeners_;
};

}  // namespace ascsim::hazard
