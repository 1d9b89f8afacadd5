#include "hazard/launch_accesses.h"

#include <algorithm>

namespace ascsim::hazard {

LaunchAccesses::OpenRun& LaunchAccesses::run_for(BufferId buffer, AccessKind kind) {
  OpenRun& run = runs_[(size_t{buffer} * 3 + static_cast<size_t>(kind)) % runs_.size()];
  if (run.buffer == buffer && run.kind == kind) return run;
  races_.touch(run.memory, run.kind, run.bytes);
  return run = {buffer, kind, memory_of_(buffer)};
}

void LaunchAccesses::extend(OpenRun& run, ByteRange bytes) {
  if (bytes.begin >= run.bytes.begin && bytes.begin <= run.bytes.end) {
    run.bytes.end = std::max(run.bytes.end, bytes.end);
  } else {
    races_.touch(run.memory, run.kind, std::exchange(run.bytes, bytes));
  }
}

void LaunchAccesses::on_work(const WorkStep& step) {
  for (const Access& access : step.accesses) {
    if (access.space != Space::GM || access.bytes.empty()) continue;
    OpenRun& run = run_for(access.buffer, access.kind);
    if (run.memory.size != 0) access.bytes.for_each([&](ByteRange bytes) { extend(run, bytes); });
  }
}

void LaunchAccesses::on_scalar(const ScalarStep& step) {
  if (step.access.space == Space::GM) extend(run_for(step.access.buffer, step.access.kind), step.access.bytes);
}

void LaunchAccesses::on_launch_end() {
  for (OpenRun& run : runs_) {
    races_.touch(run.memory, run.kind, run.bytes);
    run = {};
  }
}

}  // namespace ascsim::hazard
