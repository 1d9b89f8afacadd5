#include "sim/simt/thread_log.h"

#include <fmt/core.h>

#include <algorithm>

namespace ascsim {
namespace {

bool belongs_with(const ThreadEvent& line, const ThreadEvent& event) {
  const ScalarAccess& a = line.access;
  const ScalarAccess& b = event.access;
  return a.site == b.site && a.kind == b.kind && a.buffer == b.buffer && a.space == b.space &&
         a.bytes.size() == b.bytes.size() && a.traits == b.traits && line.kind == event.kind &&
         line.changed == event.changed;
}

}  // namespace

struct ThreadLog::SpareTables final : BlockState {
  std::unique_ptr<Tables> tables;
};

ThreadLog::ThreadLog(Core& core, const Issue& call, std::array<uint32_t, 3> shape)
    : core_(core), call_(call), shape_(shape), tables_(std::move(core.pass().shared_states.get<SpareTables>().tables)) {
  if (tables_ == nullptr) tables_ = std::make_unique<Tables>();
}

void ThreadLog::stop_at_limit() const {
  core_.stop_launch(Stop::Reason::Limit, fmt::format("the threads of one SIMT call made more than {} accesses with no "
                                                     "barrier between; if they do not loop for ever, use more blocks",
                                                     kMostEventsInPhase));
}

uint32_t ThreadLog::add(const ThreadEvent& event) {
  const uint32_t line = line_for(event);
  const int64_t offset = event.access.bytes.begin;
  event.kind == ThreadEvent::Kind::Access ? add(line, offset, event.thread) : add_entry(line, offset, event.thread);
  return line;
}

uint32_t ThreadLog::line_for(const ThreadEvent& event) {
  const auto matches = [&](const ThreadEvent& line) { return belongs_with(line, event); };
  uint32_t& index = recent_lines_[(event.access.site * 2 + (event.changed ? 1 : 0)) % recent_lines_.size()];
  if (index < lines_.size() && matches(lines_[index])) return index;
  index = std::find_if(lines_.begin(), lines_.end(), matches) - lines_.begin();
  if (index == lines_.size()) lines_.push_back(event);
  if (index == tables_->offsets.size()) tables_->offsets.emplace_back();
  return index;
}

// Returns whether any line wrote a byte twice.
bool ThreadLog::gather_accesses() {
  accesses_.clear();
  line_of_access_.clear();
  bool writes_twice = false;
  for (uint32_t line = 0; line < lines_.size(); ++line) {
    if (tables_->offsets[line].empty()) continue;
    const ScalarAccess& first = lines_[line].access;
    OffsetSet::Covered covered = tables_->offsets[line].take(first.bytes.size(), tables_->bitmap);
    writes_twice = writes_twice || (covered.any_twice && first.kind == AccessKind::Write);
    accesses_.push_back({first.space, first.kind, first.buffer, std::move(covered.bytes), first.element_bytes,
                         first.traits, first.site});
    line_of_access_.push_back(line);
  }
  return writes_twice;
}

void ThreadLog::announce_phase(const ThreadCoverage* coverage) {
  if (tables_->phase.empty()) return;
  core_.announce(&Observer::on_threads, ThreadPhase{call_, shape_, lines_, tables_->phase, coverage});
  tables_->phase.clear();
}

void ThreadLog::announce_step() {
  core_.announce_own_work(call_, {.kind = CostClass::Threads}, accesses_, *this);
  call_.was_held = false;
  call_.instructions = 0;
}

void ThreadLog::end_phase() {
  is_divided_ = true;
  announce_phase(nullptr);
}

void ThreadLog::end_step() {
  is_divided_ = true;
  gather_accesses();
  announce_step();
}

void ThreadLog::end_call() {
  const bool writes_twice = gather_accesses();
  const ThreadCoverage coverage{accesses_, writes_twice};
  announce_phase(is_divided_ ? nullptr : &coverage);
  announce_step();
  core_.pass().shared_states.get<SpareTables>().tables = std::move(tables_);
}

}  // namespace ascsim
