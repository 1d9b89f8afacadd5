#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "hazard/finding_log.h"
#include "sim/events/observer.h"
#include "sim/events/tag_map.h"

namespace ascsim::hazard {

// A write into UB that no buffer owns is a warning (O70). This makes it an error once something reads those bytes.
class StrayWrites {
 public:
  explicit StrayWrites(FindingLog& log) : log_(log) {}

  void begin_launch(const LaunchInfo& launch);
  void begin_block(CoreId core) { cores_[core].faults.clear(); }
  void on_fault(const Fault& fault);

  // The two below are needed only where this holds.
  bool watches(CoreId core) const { return !cores_[core].faults.empty(); }
  void on_work(const WorkStep& step);
  void on_scalar(const ScalarStep& step);

 private:
  struct Strays {
    std::vector<Fault> faults;  // one for each site and buffer
    TagMap writers;             // for each byte, one more than the index of the fault that wrote it last
  };

  TagMap::Tag tag_of(const Issue& issue, BufferId buffer) const;
  void read(const Issue& issue, ByteRange bytes);
  void write(const Issue& issue, BufferId buffer, ByteRange bytes);

  FindingLog& log_;
  const std::deque<BufferInfo>* buffers_ = nullptr;
  ByteRange ub_;
  std::vector<Strays> cores_;
};

}  // namespace ascsim::hazard
