#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "hazard/finding.h"

namespace ascsim::hazard {

// The findings so far, merged by code, hazard and sites.
class FindingLog {
 public:
  struct Key {
    Code code;
    std::optional<Hazard> hazard;
    SiteId first;
    SiteId second;

    // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the defaulted comparison.
    friend auto operator<=>(const Key&, const Key&) = default;
  };

  explicit FindingLog(bool keeps_notes) : keeps_notes_(keeps_notes) {}

  void add_listener(FindingListener& listener) { listeners_.push_back(&listener); }
  void begin_launch();
  const std::vector<Finding>& findings() const { return findings_; }
  // For each finding, the worst of its occurrences in the latest launch.
  const std::vector<std::optional<Severity>>& severities_in_launch() const { return severities_in_launch_; }

  // Counts an occurrence. describe() gives its Finding, and is called only for one that will be shown.
  template <class Describe>
  void add(const Key& key, Severity severity, Describe&& describe) {
    if (!merge(key, severity)) show(key, severity, describe());
  }
  void add(const Fault& fault);

 private:
  bool merge(const Key& key, Severity severity);
  void show(const Key& key, Severity severity, Finding finding);

  bool keeps_notes_;
  uint32_t launches_ = 0;
  std::vector<Finding> findings_;
  std::vector<std::optional<Severity>> severities_in_launch_;
  std::map<Key, size_t> indices_;
  std::vector<FindingListener*> listeners_;
};

}  // namespace ascsim::hazard
