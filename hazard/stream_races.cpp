#include "hazard/stream_races.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/range/adaptor/reversed.hpp>
#include <utility>

namespace ascsim::hazard {
namespace {

uint32_t tasks_ended(const StreamProgress& progress, StreamId stream) {
  const auto found = progress.find(stream);
  return found == progress.end() ? 0 : found->second;
}

std::string_view verb_of_task(const StreamTask& task, AccessKind kind) {
  if (task.frees) return "free";
  return kind == AccessKind::Read ? "read" : "write";
}

FaultAccess access_of_task(const StreamTask& task, ScalarAccess touched, std::string_view memory) {
  return {{.site = task.site, .api = kHostCode},
          touched.buffer == kNoBuffer ? std::nullopt : std::optional(touched),
          fmt::format("{} {}s `{}` here", task.what, verb_of_task(task, touched.kind), memory)};
}

}  // namespace

StreamId StreamRaces::add_stream(Remark origin) {
  streams_.push_back({std::move(origin)});
  return static_cast<StreamId>(streams_.size() - 1);
}

void StreamRaces::begin(StreamTask task) {
  task_ = std::move(task);
  races_.clear();
  if (task_.stream == kHostStream) return;
  Stream& own = streams_[task_.stream];
  own.tasks.push_back(task_);
  task_number_ = own.clock[task_.stream] = own.tasks_before + static_cast<uint32_t>(own.tasks.size());
  busy_.insert(task_.stream);
}

void StreamRaces::touch(const StreamMemory& memory, AccessKind kind, ByteRange bytes) {
  bytes = bytes.intersection({0, memory.size});
  if (bytes.empty()) return;
  for (const StreamId other : busy_) {
    if (other != task_.stream) compare_with(other, memory, kind, bytes);
  }
  if (task_.stream == kHostStream) return;
  streams_[task_.stream].last_tasks[memory.id].try_emplace(kind, memory.size).first->second.assign(bytes, task_number_);
}

uint32_t StreamRaces::ended_before(StreamId waiter, StreamId other) const {
  return std::max(tasks_ended(progress_of(waiter), other), tasks_ended(progress_of(kHostStream), other));
}

// Keeps the race with the stream's latest task, since waiting for that one fixes the others too.
void StreamRaces::compare_with(StreamId other, const StreamMemory& memory, AccessKind kind, ByteRange bytes) {
  const auto used = streams_[other].last_tasks.find(memory.id);
  if (used == streams_[other].last_tasks.end()) return;
  const auto known = races_.find(other);
  uint32_t latest = known != races_.end() ? known->second.earlier_task : ended_before(task_.stream, other);
  // Writes first: a task that updates in place is named for its write.
  for (const auto& entry : boost::adaptors::reverse(used->second)) {
    if (entry.first == kind && kind != AccessKind::Write) continue;
    Race* race = nullptr;
    entry.second.for_each(bytes, [&](ByteRange run, TagMap::Tag task) {
      if (race != nullptr && task == latest && race->later.bytes.end == run.begin) race->later.bytes.end = run.end;
      if (task <= latest) return;
      latest = task;
      race = &races_[other];
      *race = {task, entry.first, {Space::GM, kind, memory.buffer, run, 0}, std::string(memory.name)};
    });
  }
}

Finding StreamRaces::describe(const Stream& other, const Race& race) const {
  const StreamTask& earlier = other.tasks[race.earlier_task - other.tasks_before - 1];
  ScalarAccess earlier_bytes = race.later;
  earlier_bytes.kind = race.earlier_kind;
  const bool is_host = task_.stream == kHostStream;
  Finding finding{
      {.code = Code::StreamRace,
       .message = fmt::format("{} may {} `{}` before {}{} has {} it", task_.what, verb_of_task(task_, race.later.kind),
                              race.memory, earlier.what, is_host ? "" : " on another stream",
                              earlier_bytes.writes() ? "written" : "read"),
       .first = access_of_task(earlier, earlier_bytes, race.memory),
       .second = access_of_task(task_, race.later, race.memory),
       .memory = race.later.buffer == kNoBuffer ? std::nullopt : std::optional(Space::GM),
       .notes = {other.origin},
       .help = is_host ? "make the host wait: add `aclrtSynchronizeStream(earlier)` before this call or access, where "
                         "`earlier` is that stream"
                       : "make this stream wait: add `aclrtRecordEvent(event, earlier)` and "
                         "`aclrtStreamWaitEvent(stream, event)` before this call, where `earlier` is that stream"}};
  finding.hazard = !earlier_bytes.writes() ? Hazard::WAR : race.later.writes() ? Hazard::WAW : Hazard::RAW;
  finding.conflict = race.later.bytes;
  return finding;
}

std::vector<Finding> StreamRaces::end() {
  std::vector<Finding> findings;
  findings.reserve(races_.size());
  for (const auto& [other, race] : races_) findings.push_back(describe(streams_[other], race));
  for (const auto& [other, race] : races_) wait(task_.stream, progress_of(other));
  races_.clear();
  return findings;
}

void StreamRaces::wait(StreamId waiter, const StreamProgress& progress) {
  StreamProgress& clock = streams_[waiter].clock;
  for (const auto& [stream, count] : progress) {
    if (count > ended_before(waiter, stream)) clock[stream] = count;
  }
  if (waiter != kHostStream) return;
  std::erase_if(busy_, [&](StreamId id) {
    Stream& stream = streams_[id];
    if (tasks_ended(clock, id) < stream.clock[id]) return false;
    stream.tasks_before = stream.clock[id];
    stream.tasks.clear();
    stream.last_tasks.clear();
    return true;
  });
}

void StreamRaces::wait_for_device() {
  StreamProgress all;
  for (const StreamId stream : busy_) all[stream] = streams_[stream].clock[stream];
  wait(kHostStream, all);
}

bool StreamRaces::host_has_waited_for(const StreamProgress& progress) const {
  return std::all_of(progress.begin(), progress.end(),
                     [&](const auto& entry) { return entry.second <= ended_before(kHostStream, entry.first); });
}

}  // namespace ascsim::hazard
