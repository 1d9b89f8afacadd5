#include "hazard/stray_writes.h"

#include <algorithm>

#include "hazard/record.h"

namespace ascsim::hazard {

void StrayWrites::begin_launch(const LaunchInfo& launch) {
  buffers_ = launch.buffers;
  ub_ = {0, launch.vector_kind.memories[Space::UB].whole()};
  cores_.clear();
  cores_.resize(launch.cores);
}

void StrayWrites::on_fault(const Fault& fault) {
  const Issue& issue = fault.first.issue;
  if (issue.core >= cores_.size()) return;
  Strays& strays = cores_[issue.core];
  if (is_write_to_unowned_ub(fault)) {
    if (strays.faults.empty()) strays.writers.reset(ub_.end, 0);
    if (tag_of(issue, fault.first.touched->buffer) == 0) strays.faults.push_back(fault);
  } else if (watches(issue.core) && fault.code == Code::OutOfBounds && fault.memory == Space::UB) {
    // What a scalar load reads outside its buffer is in no step.
    const FaultAccess& user = fault.second ? *fault.second : fault.first;
    if (user.touched && !user.touched->writes()) read(user.issue, user.touched->bytes);
  }
}

void StrayWrites::on_work(const WorkStep& step) {
  for (const bool writes : {false, true}) {
    for (const Access& access : step.accesses) {
      if (access.space != Space::UB || access.writes() != writes) continue;
      const Issue issue = issue_of(step.issue, access);
      access.bytes.for_each([&](ByteRange run) { writes ? write(issue, access.buffer, run) : read(issue, run); });
    }
  }
}

void StrayWrites::on_scalar(const ScalarStep& step) {
  const ScalarAccess& access = step.access;
  if (access.space != Space::UB) return;
  access.writes() ? write(step.issue, access.buffer, access.bytes) : read(step.issue, access.bytes);
}

TagMap::Tag StrayWrites::tag_of(const Issue& issue, BufferId buffer) const {
  const std::vector<Fault>& faults = cores_[issue.core].faults;
  const auto found = std::find_if(faults.begin(), faults.end(), [&](const Fault& fault) {
    return fault.first.issue.site == issue.site && fault.first.touched->buffer == buffer;
  });
  return found == faults.end() ? 0 : static_cast<TagMap::Tag>(found - faults.begin()) + 1;
}

void StrayWrites::read(const Issue& issue, ByteRange bytes) {
  Strays& strays = cores_[issue.core];
  strays.writers.for_each(bytes.intersection(ub_), [&](ByteRange, TagMap::Tag tag) {
    if (tag == 0 || strays.faults[tag - 1].severity == Severity::Error) return;
    Fault& fault = strays.faults[tag - 1];
    fault.severity = Severity::Error;
    fault.notes.push_back({"those bytes are in use: they are read here", issue.site});
    log_.add(fault);
  });
}

void StrayWrites::write(const Issue& issue, BufferId buffer, ByteRange bytes) {
  TagMap& writers = cores_[issue.core].writers;
  bytes = bytes.intersection(ub_);
  const TagMap::Tag tag = tag_of(issue, buffer);
  writers.assign(bytes, tag);
  if (tag != 0 && buffer != kNoBuffer) writers.assign(bytes.intersection((*buffers_)[buffer].bytes), 0);
}

}  // namespace ascsim::hazard
