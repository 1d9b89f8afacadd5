#pragma once

#include <deque>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "sim/events/access.h"

namespace ascsim {

// Every buffer that reports may have to name. All cores declare the same UB buffers, and share their entries.
class BufferTable {
 public:
  BufferTable() { entries_.emplace_back(); }

  BufferId add(BufferInfo info) {
    if (!unused_.empty()) {
      const BufferId id = unused_.back();
      unused_.pop_back();
      entries_[id] = std::move(info);
      return id;
    }
    entries_.push_back(std::move(info));
    return static_cast<BufferId>(entries_.size() - 1);
  }

  BufferId intern(const BufferInfo& info) {
    const auto [entry, is_new] =
        interned_.try_emplace({info.site, info.space, info.bytes.begin, info.bytes.end, info.slot});
    if (is_new) entry->second = add(info);
    return entry->second;
  }

  // No report will name it any more.
  void recycle(BufferId id) { unused_.push_back(id); }
  void rename(BufferId id, std::string name) { entries_[id].name = std::move(name); }

  const BufferInfo& operator[](BufferId id) const { return entries_[id]; }
  const std::deque<BufferInfo>& entries() const { return entries_; }

 private:
  std::deque<BufferInfo> entries_;
  std::vector<BufferId> unused_;
  std::map<std::tuple<SiteId, Space, int64_t, int64_t, uint32_t>, BufferId> interned_;
};

}  // namespace ascsim
