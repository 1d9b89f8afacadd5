#include "sim/simt/thread_log.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace ascsim {
namespace {

constexpr size_t kMostEventsInPhase = size_t{1} << 26;

bool belongs_with(const ThreadEvent& line, const ThreadEvent& event) {
  const ScalarAccess& a = line.access;
  const ScalarAccess& b = event.access;
  return a.site == b.site && a.kind == b.kind && a.buffer == b.buffer && a.space == b.space &&
         a.bytes.size() == b.bytes.size() && a.traits == b.traits && line.kind == event.kind &&
         line.changed == event.changed;
}

}  // namespace

struct ThreadLog::SpareTables final : BlockState {
  Tables tables;
};

ThreadLog::ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape)
    : core_(core),
      call_(call),
      shape_(shape),
      gives_coverage_(core.device().options.takes_fast_paths),
      tables_(std::exchange(core.pass().shared_states.get<SpareTables>().tables, {})) {}

void ThreadLog::make_room() {
  const size_t events = tables_.events.size();
  if (events < kMostEventsInPhase)
    return tables_.events.reserve(std::clamp<size_t>(4 * events, 1024, kMostEventsInPhase));
  core_.stop_launch(Stop::Reason::Limit, fmt::format("the threads of one SIMT call made more than {} accesses with no "
                                                     "barrier between; if they do not loop for ever, use more blocks",
                                                     kMostEventsInPhase));
}

uint32_t ThreadLog::line_for(const ThreadEvent& event) {
  const auto matches = [&](const ThreadEvent& line) { return belongs_with(line, event); };
  uint32_t& index = recent_lines_[(event.access.site * 2 + (event.changed ? 1 : 0)) % recent_lines_.size()];
  if (index < lines_.size() && matches(lines_[index])) return index;
  index = std::find_if(lines_.begin(), lines_.end(), matches) - lines_.begin();
  if (index == lines_.size()) lines_.push_back(event);
  if (index == tables_.offsets.size()) tables_.offsets.emplace_back();
  return index;
}

std::span<const ThreadEntry> ThreadLog::list() {
  LargeVector<ThreadEntry>& entries = tables_.entries;
  if (!entries.empty()) return entries;
  struct Cursor {
    const OffsetRun* run;
    int64_t taken = 0;
  };
  std::vector<Cursor> cursors;
  cursors.reserve(lines_.size());
  for (LineOffsets& offsets : used_offsets()) cursors.push_back({offsets.list.runs().data() + offsets.phase_begin});
  entries.resize(tables_.events.size());
  for (size_t turn = 0, event = 0; turn < tables_.turns.size(); ++turn) {
    const size_t end = turn + 1 < tables_.turns.size() ? tables_.turns[turn + 1].first_event : entries.size();
    for (; event < end; ++event) {
      const uint32_t line = tables_.events[event];
      Cursor& cursor = cursors[line];
      entries[event] = {cursor.run->first + cursor.taken * cursor.run->stride, line, tables_.turns[turn].thread};
      if (++cursor.taken == cursor.run->count) cursor = {cursor.run + 1};
    }
  }
  return entries;
}

void ThreadLog::gather_accesses(Mark from) {
  accesses_.clear();
  line_of_access_.clear();
  writes_twice_ = false;
  for (uint32_t line = 0; line < lines_.size(); ++line) {
    LineOffsets& offsets = tables_.offsets[line];
    const std::span<const OffsetRun> runs = offsets.list.runs().subspan(offsets.*from);
    if (runs.empty() || lines_[line].kind != ThreadEvent::Kind::Access) continue;
    const ScalarAccess& first = lines_[line].access;
    OffsetCover::Covered covered = tables_.cover.cover(runs, first.bytes.size());
    writes_twice_ = writes_twice_ || (covered.any_twice && first.kind == AccessKind::Write);
    accesses_.push_back({first.space, first.kind, first.buffer, std::move(covered.bytes), first.element_bytes,
                         first.traits, first.site});
    line_of_access_.push_back(line);
  }
}

void ThreadLog::move_mark(Mark mark) {
  for (LineOffsets& offsets : used_offsets()) {
    offsets.*mark = offsets.list.runs().size();
    if (offsets.phase_begin != offsets.step_begin) continue;
    offsets.list.clear();
    offsets.phase_begin = offsets.step_begin = 0;
  }
}

void ThreadLog::announce_phase() {
  if (!tables_.events.empty()) {
    const ThreadCoverage coverage{accesses_, writes_twice_};
    core_.announce(&Observer::on_threads,
                   ThreadPhase{call_, shape_, lines_, *this, gives_coverage_ ? &coverage : nullptr});
  }
  tables_.events.clear();
  tables_.turns.clear();
  tables_.entries.clear();
  move_mark(&LineOffsets::phase_begin);
}

void ThreadLog::announce_step() {
  for (const Access& access : accesses_) {
    if (access.space == Space::GM && access.writes()) core_.memory().gm().note_write(access.buffer, access.bytes);
  }
  core_.announce_own_work(call_, {.kind = CostClass::Threads}, accesses_, *this);
  call_.was_held = false;
  call_.instructions = 0;
  move_mark(&LineOffsets::step_begin);
}

void ThreadLog::end_phase() {
  is_divided_ = true;
  gather_accesses(&LineOffsets::phase_begin);
  announce_phase();
}

void ThreadLog::end_step() {
  is_divided_ = true;
  gather_accesses(&LineOffsets::step_begin);
  announce_step();
}

void ThreadLog::end_call() {
  gather_accesses(&LineOffsets::phase_begin);
  announce_phase();
  if (is_divided_) gather_accesses(&LineOffsets::step_begin);
  announce_step();
  core_.pass().shared_states.get<SpareTables>().tables = std::move(tables_);
}

}  // namespace ascsim
