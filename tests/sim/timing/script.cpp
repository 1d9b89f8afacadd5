#include "tests/sim/timing/script.h"

#include <gtest/gtest.h>

#include <stdexcept>
#include <systemc>
#include <utility>

namespace ascsim::testing {
namespace {

class AllChanged final : public WriteLog {
  bool changed(const Access& /*write*/, ByteRange /*range*/) const override { return true; }
};

int systemc_complaints() {
  using sc_core::sc_report_handler;
  return sc_report_handler::get_count(sc_core::SC_WARNING) + sc_report_handler::get_count(sc_core::SC_ERROR);
}

TimingModel model_of(Chip chip, bool sets_up) {
  TimingProfile profile = *chip.timing;
  if (!sets_up) profile.launch.set_up = profile.launch.per_core = 0;
  chip.timing = &profile;
  return TimingModel(chip);
}

}  // namespace

Script::Script(const Chip& chip, BlockId blocks, CoreId cores, bool sets_up)
    : launch{.kernel = "kernel",
             .blocks = blocks,
             .cores = cores,
             .vector_kind = chip.vector_core(),
             .cube_kind = chip.cube_core()},
      model_(model_of(chip, sets_up)),
      blocks_(blocks) {
  model_.add_observer(*this);
  block(0);
}

Script& Script::block(BlockId id) {
  position_.block = id;
  position_.core = static_cast<CoreId>(id % launch.cores);
  if (std::exchange(blocks_.at(id).begun, true)) return *this;
  return then([this, core = position_.core, id] { model_.on_block_begin(core, id); });
}

Script& Script::with(CoreMix mix) {
  launch.mix = mix;
  return *this;
}

Script& Script::at(SiteId site) {
  position_.site = site;
  return *this;
}

Script& Script::code(uint32_t instructions) {
  position_.instructions = instructions;
  return *this;
}

Script& Script::next_round() {
  rounds_.emplace_back();
  return *this;
}

Script& Script::then(std::function<void()> action) {
  rounds_.back().push_back(std::move(action));
  return *this;
}

Issue Script::next_issue(const char* api, Pipe pipe) {
  Issue issue = position_;
  position_.instructions = 0;
  issue.api = api;
  issue.pipe = pipe;
  issue.sequence = ++blocks_[issue.block].sequence;
  return issue;
}

Script& Script::announce(const Issue& issue, const std::optional<SyncStep>& sync,
                         const std::function<void(Issue)>& run) {
  if (!holding_) return then([=] { run(issue); });
  Issue again = issue;
  again.was_held = true;
  blocks_[issue.block].held.emplace_back([=] { run(again); });
  return then([this, issue, sync] { model_.on_held(issue, sync ? &*sync : nullptr); });
}

Script& Script::held(const std::function<void()>& steps) {
  holding_ = true;
  steps();
  holding_ = false;
  return *this;
}

Script& Script::release() {
  for (auto& step : std::exchange(blocks_[position_.block].held, {})) then(std::move(step));
  return *this;
}

Script& Script::work(const char* api, Pipe pipe, Cost cost, const std::vector<Access>& accesses) {
  return announce(next_issue(api, pipe), {}, [this, cost, accesses](Issue issue) {
    model_.on_work({issue, cost, accesses, AllChanged()});
  });
}

Script& Script::vector(const char* api, Cost cost, int inputs) {
  return work(api, Pipe::V, cost, std::vector<Access>(inputs));
}

Script& Script::load(BufferId buffer, const Footprint& bytes, AccessTraits traits) {
  return work("load", Pipe::MTE2, {CostClass::Transfer}, {{Space::GM, AccessKind::Read, buffer, bytes, 1, traits}});
}

Script& Script::store(BufferId buffer, const Footprint& bytes, AccessTraits traits) {
  return work("store", Pipe::MTE3, {CostClass::Transfer}, {{Space::GM, AccessKind::Write, buffer, bytes, 1, traits}});
}

Script& Script::scalar(const ScalarAccess& access) {
  return announce(next_issue("GetValue", Pipe::S), {}, [this, access](Issue issue) {
    model_.on_scalar({issue, access});
  });
}

Script& Script::sync(const char* api, Pipe pipe, SyncStep step) {
  step.issue = next_issue(api, pipe);
  SyncStep without_tokens = step;
  without_tokens.waits.clear();
  without_tokens.signals = kNoToken;
  return announce(step.issue, without_tokens, [this, step](Issue issue) mutable {
    step.issue = issue;
    model_.on_sync(step);
  });
}

Script& Script::set(Pipe from, Pipe to, TokenId token) {
  return sync("SetFlag", from, {.signals = token, .from = from, .to = to});
}

Script& Script::wait(Pipe from, Pipe to, TokenId token) {
  return sync("WaitFlag", to, {.waits = {token}, .from = from, .to = to});
}

Script& Script::barrier(Pipe pipe) {
  return sync("PipeBarrier", pipe, {.kind = pipe == Pipe::S ? SyncKind::BarrierAll : SyncKind::Barrier});
}

Script& Script::end_block(bool completed) {
  return then([this, last = next_issue("", Pipe::S), completed] { model_.on_block_end(last, completed); });
}

LaunchTiming Script::run() {
  next_round_ = 0;
  progress = 0;
  spans_.clear();
  lanes_.assign(launch.cores, {});
  model_.on_launch_begin(launch);
  try {
    do {
      model_.consume();
    } while (run_round());
  } catch (...) {
    model_.abandon();
    throw;
  }
  const LaunchTiming timing = model_.finish();
  model_.on_launch_end();
  EXPECT_EQ(next_round_, rounds_.size());
  EXPECT_EQ(systemc_complaints(), 0);
  return timing;
}

bool Script::run_round() {
  for (const auto& action : rounds_.at(next_round_)) action();
  return ++next_round_ < rounds_.size();
}

void Script::on_stall(const Span& span) {
  EXPECT_GE(span.reached, progress);
  EXPECT_FALSE(std::exchange(lanes_[span.issue.core][span.pipe].stalled, true));
}

void Script::on_span(const Span& span) {
  Lane& lane = lanes_[span.issue.core][span.pipe];
  const std::array times{span.issued, span.reached, span.start, span.end, span.done};
  EXPECT_TRUE(std::is_sorted(times.begin(), times.end())) << span.issue.api;
  EXPECT_GE(span.reached, lane.free_at) << span.issue.api;
  EXPECT_GE(lane.stalled ? span.start : span.reached, progress) << span.issue.api;
  EXPECT_EQ(span.waited_for == WaitReason::None, span.reached == span.start) << span.issue.api;
  lane = {.free_at = span.end};
  spans_.push_back(span);
}

std::vector<Span> Script::spans(std::string_view api) const {
  std::vector<Span> found = spans_;
  std::erase_if(found, [&](const Span& span) { return span.kind == SpanKind::Issue || span.issue.api != api; });
  return found;
}

std::vector<Span> Script::spans(SpanKind kind) const {
  std::vector<Span> found = spans_;
  std::erase_if(found, [&](const Span& span) { return span.kind != kind; });
  return found;
}

Span Script::span(std::string_view api) const {
  const std::vector<Span> found = spans(api);
  if (found.size() != 1) throw std::logic_error(std::to_string(found.size()) + " spans of " + std::string(api));
  return found.front();
}

}  // namespace ascsim::testing
