#include "tests/hazard/script.h"

#include <fmt/core.h>

#include <utility>

namespace ascsim::testing {
namespace {

constexpr TokenId kCrossCoreToken = 50;
constexpr BlockId kIdle = UINT32_MAX;

class FixedWriteLog final : public WriteLog {
 public:
  explicit FixedWriteLog(bool changes) : changes_(changes) {}
  bool changed(const Access& /*write*/, ByteRange /*range*/) const override { return changes_; }

 private:
  bool changes_;
};

Access access_of(AccessKind kind, Bytes bytes, AccessTraits traits) {
  return {bytes.space, kind, bytes.buffer, Footprint(bytes.range), 4, traits};
}

TokenId token_of(const SyncStep& flag) {
  return static_cast<TokenId>(100 + flag.issue.core * 16 + index_of(flag.from) * 4 + index_of(flag.to));
}

}  // namespace

Access reads(Bytes bytes, AccessTraits traits) { return access_of(AccessKind::Read, bytes, traits); }
Access writes(Bytes bytes, AccessTraits traits) { return access_of(AccessKind::Write, bytes, traits); }
Access updates(Bytes bytes, AccessTraits traits) { return access_of(AccessKind::Atomic, bytes, traits); }

Script::Script(const Launch& launch)
    : launch_(launch),
      buffers_{{}, {Space::UB, {0, 1024}}, {Space::UB, {0, 1024}}, {Space::GM, {0, kTensorBytes}}},
      checker_(launch.options) {
  if (launch_.cores == 0) launch_.cores = static_cast<CoreId>(launch_.blocks);
  begin_launch();
}

void Script::begin_launch() {
  const CoreKind kind{.pipes = set_of({Pipe::S, Pipe::V, Pipe::MTE2, Pipe::MTE3}),
                      .memories = memories_of({{Space::UB, {1 << 16}}, {Space::Register, {kResultRegisterFileBytes}}})};
  LaunchInfo info{"k", launch_.blocks, launch_.cores, kind, launch_.flushes_cache_at_exit, &buffers_};
  info.vector_kind.ordered_pipes[Pipe::V] = launch_.orders_vectors;
  checker_.on_launch_begin(info);
  running_.assign(launch_.cores, kIdle);
  in(0);
}

Script& Script::in(BlockId block) {
  block_ = block;
  const auto core = static_cast<CoreId>(block % launch_.cores);
  if (std::exchange(running_[core], block) != block) checker_.on_block_begin(core, block);
  return *this;
}

Script& Script::at(SiteId site) {
  next_site_ = site;
  return *this;
}

Script& Script::unchanged() {
  changes_ = false;
  return *this;
}

void Script::end_block() { checker_.on_block_end(issue(Pipe::S), true); }

Issue Script::issue(Pipe pipe, const char* api) {
  const SiteId site = next_site_ != kNoSite ? std::exchange(next_site_, kNoSite) : ++sites_;
  return {static_cast<CoreId>(block_ % launch_.cores), pipe, false, block_, ++sequence_, site, 0, api};
}

SiteId Script::announce(const Issue& issue, const std::function<void(const Issue&)>& run) {
  if (issue.pipe == Pipe::S || issue.pipe != held_pipe_) {
    run(issue);
    return issue.site;
  }
  checker_.on_held(issue, nullptr);
  Issue later = issue;
  later.was_held = true;
  held_.emplace_back([run, later] { run(later); });
  return issue.site;
}

void Script::release() {
  held_pipe_ = Pipe::S;
  for (const auto& run : std::exchange(held_, {})) run();
}

SiteId Script::announce(SyncStep step) {
  return announce(step.issue, [this, step](const Issue& issue) mutable {
    step.issue = issue;
    checker_.on_sync(step);
  });
}

void Script::insert(const std::vector<SyncEdge>& edges) {
  for (const SyncEdge edge : edges) {
    if (edge.from == edge.to) {
      sync(SyncKind::Barrier, edge.to);
      continue;
    }
    set(edge.from, edge.to);
    if (edge.to == Pipe::S && edge.from == held_pipe_) release();
    wait(edge.from, edge.to);
  }
}

SiteId Script::work(Pipe pipe, const std::vector<Access>& accesses) {
  Issue step = issue(pipe);
  std::vector<SyncEdge> edges;
  checker_.before_work(step, accesses, edges);
  insert(edges);
  step.sequence = ++sequence_;
  return announce(step, [this, accesses, changes = std::exchange(changes_, true)](const Issue& issue) {
    checker_.on_work({issue, {}, accesses, FixedWriteLog(changes)});
  });
}

SiteId Script::scalar(const Access& access) {
  ScalarStep step{issue(Pipe::S),
                  {access.space, access.kind, access.buffer, access.bytes.hull(), 4, access.traits},
                  std::exchange(changes_, true)};
  std::vector<SyncEdge> edges;
  checker_.before_scalar(step.issue, step.access, edges);
  insert(edges);
  step.issue.sequence = ++sequence_;
  checker_.on_scalar(step);
  return step.issue.site;
}

SiteId Script::flush(Bytes bytes) {
  const CacheStep step{issue(Pipe::S), false, bytes.buffer, bytes.range};
  checker_.on_cache(step);
  return step.issue.site;
}

SyncStep Script::flag_step(Pipe pipe, Pipe from, Pipe to, const char* queue_call) {
  const bool by_queue = queue_call != nullptr;
  return {.issue = issue(pipe, by_queue ? queue_call : "Flag"), .from = from, .to = to, .by_queue = by_queue};
}

SiteId Script::set(Pipe from, Pipe to, const char* queue_call) {
  SyncStep step = flag_step(from, from, to, queue_call);
  step.signals = token_of(step);
  return announce(step);
}

SiteId Script::wait(Pipe from, Pipe to, const char* queue_call) {
  SyncStep step = flag_step(to, from, to, queue_call);
  step.waits.push_back(token_of(step));
  return announce(step);
}

SiteId Script::flag(Pipe from, Pipe to) {
  set(from, to);
  return wait(from, to);
}

SiteId Script::sync(SyncKind kind, Pipe pipe) { return announce({.issue = issue(pipe), .kind = kind}); }

SiteId Script::store_barrier(Space space) {
  return announce({.issue = issue(Pipe::S),
                   .kind = SyncKind::StoreBarrier,
                   .covers_ub = space == Space::UB,
                   .covers_gm = space == Space::GM});
}

SiteId Script::mutex(Pipe pipe, TokenId waits, TokenId signals, bool blocks) {
  SyncStep step{.issue = issue(pipe), .kind = SyncKind::Mutex, .waits_hold_pipe = blocks, .signals = signals};
  if (waits != kNoToken) step.waits.push_back(waits);
  return announce(step);
}

SiteId Script::cross_core_set(Pipe pipe, bool first) {
  return announce({.issue = issue(pipe, "CrossCoreSetFlag"),
                   .kind = SyncKind::CrossCore,
                   .signals = kCrossCoreToken,
                   .first_signal = first});
}

SiteId Script::cross_core_wait(Pipe pipe) {
  return announce({.issue = issue(pipe), .kind = SyncKind::CrossCore, .waits = {kCrossCoreToken}});
}

void Script::sync_all() {
  for (BlockId block = 0; block < launch_.blocks; ++block) {
    in(block).sync(SyncKind::BarrierAll);
    cross_core_set(Pipe::S, block == 0);
  }
  for (BlockId block = 0; block < launch_.blocks; ++block) in(block).cross_core_wait(Pipe::S);
}

std::vector<std::string> Script::verdicts() const {
  std::vector<std::string> lines;
  for (const hazard::Finding& finding : checker_.findings()) {
    std::string line = fmt::format("{} {}", hazard::name_of(finding.severity), hazard::name_of(finding.code));
    if (finding.hazard) line += fmt::format(" {}", hazard::name_of(*finding.hazard));
    if (finding.fix) line += " " + finding.fix->name();
    lines.push_back(line);
  }
  return lines;
}

std::string Script::note_at(SiteId site) const {
  for (const Remark& note : finding().notes) {
    if (note.site == site) return note.text;
  }
  return {};
}

}  // namespace ascsim::testing
