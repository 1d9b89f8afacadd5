// A core's steps: issuing, holding and running them.
#include <fmt/core.h>

#include <algorithm>

#include "sim/core/core.h"
#include "sim/core/schedules/reverser.h"

namespace ascsim {
namespace {

// Roughly what each costs the host, in basic blocks of kernel code.
constexpr int64_t kStepWork = 128;
constexpr int64_t kBytesPerUnitOfWork = 32;
// A product passes over its operands many times, so a cube kernel of ordinary size would otherwise look endless.
constexpr int64_t kCubeDiscount = 8;
// Far deeper than the device's queues: a pipe with this much held is stuck for good, and has stalled the issue.
constexpr size_t kMostHeld = 4096;
// The id that the device compiler keeps for the flags it inserts.
constexpr uint8_t kAutoSyncId = 7;

std::span<const Access> accesses_of(const Instruction& instruction) {
  return {instruction.accesses.data(), instruction.accesses.size()};
}

}  // namespace

Issue Core::stamp(Pipe pipe) {
  Issue issue = here(pipe);
  ++sequence_;
  const int64_t since = running.instructions - std::exchange(stamped_instructions_, running.instructions);
  issue.instructions = static_cast<uint32_t>(std::min<int64_t>(since, UINT32_MAX));
  return issue;
}

template <class Condition>
void Core::block_until(Condition&& holds) {
  while (!holds()) suspend(Turn::Blocked);
}

void Core::settle_pipe(Pipe pipe, bool effects_too) {
  block_until([&] { return held_[pipe].empty(); });
  if (effects_too && effect_order_) effect_order_->finish_pipe(pipe);
}

void Core::linger() {
  while (any_held() && !pass_->impatient) suspend(Turn::Lingered);
}

void Core::make_stale(Space space, ByteRange bytes) {
  // A held instruction may still have to read them.
  if (any_held() || !pass_->gives_verdict() || !memory_.is_private(space)) return;
  const UndefinedTag stale = device_.origins.tag_for({Undefined::Stale, Origin::Call::of(here(Pipe::S))});
  memory_.undefined(space, kNoBuffer)
      .update(bytes.intersection(memory_.extent(space, kNoBuffer)),
              [=](ByteRange, UndefinedTag tag) { return tag == kDefinedTag ? stale : tag; });
}

void Core::weigh(const Instruction& instruction) {
  ++pass_->instructions;
  scalar_.forget_poll();
  int64_t bytes = 0;
  for (const Access& access : instruction.accesses) {
    for (const Stripe& stripe : access.bytes.stripes()) bytes += (stripe.length + kBytesPerUnitOfWork) * stripe.count;
  }
  if (kind().is_cube) bytes /= kCubeDiscount;
  // An instruction that is refused for its size costs nothing.
  spend(kStepWork + std::min(bytes, 8 * device_.chip().ub_bytes()) / kBytesPerUnitOfWork);
}

void Core::refuse_in_threads() {
  if (scalar_.is_in_function()) {
    die({Code::BadArgument,
         Severity::Error,
         fmt::format("{} cannot be called inside a vector function", api_),
         {here(Pipe::V)}});
  }
  if (scalar_.pipe() == Pipe::S) return;
  die({Code::BadArgument,
       Severity::Error,
       fmt::format("{} cannot be called from a SIMT thread", api_),
       {here(Pipe::V)}});
}

bool Core::try_run(Instruction& instruction) {
  refuse_in_threads();
  const Pipe pipe = instruction.pipe;
  if (expects_poll_ && pipe == Pipe::MTE2) [[unlikely]] {
    expects_poll_ = false;
    for (Access& access : instruction.accesses) access.traits.is_volatile = access.space == Space::GM;
  }
  if (!kind_.pipes[pipe] || skips_call_) [[unlikely]]
    return true;
  weigh(instruction);
  const bool at_once = held_[pipe].empty() && !effect_order_ && !instruction.runs_itself;
  // The effect comes first where it can, since it may add to the footprint that auto-sync is asked about.
  if (at_once) executor_.run(instruction, here(pipe), /*tracked=*/true);
  apply_sync_policy([&](SyncPolicy& policy, std::vector<SyncEdge>& edges) {
    policy.before_work(here(pipe), accesses_of(instruction), edges);
  });
  if (!at_once) return false;
  ++steps_run_;
  announce(&Observer::on_work,
           WorkStep{stamp(pipe), instruction.cost, accesses_of(instruction), executor_, instruction.overlap});
  return true;
}

void Core::announce_own_work(const Issue& issue, const Cost& cost, std::span<const Access> accesses,
                             const WriteLog& writes) {
  // A rerun has inserted the syncs of this step already, when it was issued.
  if (!issue.was_held && held_[issue.pipe].empty() && !effect_order_) {
    apply_sync_policy(
        [&](SyncPolicy& policy, std::vector<SyncEdge>& edges) { policy.before_work(issue, accesses, edges); });
  }
  announce(&Observer::on_work, WorkStep{issue, cost, accesses, writes});
}

void Core::hold(std::unique_ptr<Instruction> instruction) {
  HeldStep step{stamp(instruction->pipe), std::move(instruction), std::nullopt};
  if (held_[step.issue.pipe].empty()) return run_held(step);
  push_held(std::move(step));
}

void Core::push_held(HeldStep step) {
  announce(&Observer::on_held, step.issue, step.sync ? &step.sync->step : nullptr);
  step.issue.was_held = true;
  step.issue.instructions = 0;
  if (step.sync) step.sync->step.issue = step.issue;
  std::deque<HeldStep>& steps = held_[step.issue.pipe];
  steps.push_back(std::move(step));
  ++held_count_;
  block_until([&] { return steps.size() < kMostHeld; });
}

void Core::run_held(HeldStep& step) {
  if (step.sync) return run(*step.sync);
  ++steps_run_;
  if (effect_order_) return effect_order_->add(std::move(step.instruction), step.issue);
  run_effect(*step.instruction, step.issue);
}

void Core::run_effect(Instruction& instruction, const Issue& issue) {
  if (instruction.runs_itself) return instruction.run_itself(*this, issue);
  // This instruction may be of an earlier call than the one that is being skipped.
  const bool skipped = std::exchange(skips_call_, false);
  if (pass_->reverser != nullptr && pass_->reverser->stops(issue, accesses_of(instruction), pass_->work)) {
    wait_at_turnstile();
  }
  executor_.run(instruction, issue, /*tracked=*/pass_->gives_verdict());
  announce(&Observer::on_work,
           WorkStep{issue, instruction.cost, accesses_of(instruction), executor_, instruction.overlap});
  skips_call_ = skipped;
}

void Core::drain() {
  for (bool moved = any_held(); moved;) {
    moved = false;
    for (std::deque<HeldStep>& steps : held_) {
      for (; !steps.empty() && (!steps.front().sync || can_pass(*steps.front().sync)); moved = true) {
        run_held(steps.front());
        steps.pop_front();
        --held_count_;
      }
    }
  }
}

bool Core::can_pass(const SyncOp& op) const {
  if (op.step.kind == SyncKind::BarrierAll) return !any_held();
  if (op.step.kind == SyncKind::ResultWait) return held_[Pipe::V].empty();
  return std::all_of(op.waits.begin(), op.waits.end(), [](const Token& token) { return token->ready(); });
}

void Core::run(SyncOp& op) {
  ++steps_run_;
  // First, since other cores may take turns while the effects that a signal publishes are made.
  if (effect_order_) effect_order_->add(op);
  if (op.signals) {
    op.step.first_signal = !std::exchange(op.signals->signalled, true);
    --op.signals->missing_signals;
  }
  announce(&Observer::on_sync, op.step);
}

void Core::issue(SyncOp op) {
  if (!op.step.by_auto_sync) refuse_in_threads();
  const Pipe pipe = op.step.issue.pipe;
  if (!kind_.pipes[pipe]) [[unlikely]]
    return;
  ++pass_->instructions;
  spend(kStepWork);
  Issue& issue = op.step.issue = stamp(pipe);
  if (op.signals) --op.signals->unissued_signals;
  if (!held_[pipe].empty() || !can_pass(op)) {
    if (pipe != Pipe::S) return push_held({issue, nullptr, std::move(op)});
    announce(&Observer::on_held, issue, &op.step);
    issue.was_held = true;
    issue.instructions = 0;
    scalar_wait_ = &op;
    block_until([&] { return can_pass(op); });
    scalar_wait_ = nullptr;
  }
  run(op);
  if (scalar_.pipe() == Pipe::S) drain();
}

void Core::issue_barrier(Pipe pipe) {
  // The device compiles it to nothing.
  if (!kind_.ordered_pipes[pipe] && !skips_call_) issue(SyncOp(SyncKind::Barrier, pipe));
}

void Core::insert_sync(SyncEdge edge) {
  const auto inserted = [&](SyncKind kind, Pipe pipe) {
    SyncOp op(kind, pipe);
    op.step.from = edge.from;
    op.step.to = edge.to;
    op.step.id = kAutoSyncId;
    op.step.by_auto_sync = true;
    return op;
  };
  if (edge.from == edge.to) return issue(inserted(SyncKind::Barrier, edge.to));
  const Token flag = device_.tokens.make();
  SyncOp set = inserted(SyncKind::Flag, edge.from);
  set.signal(flag);
  issue(std::move(set));
  SyncOp wait = inserted(SyncKind::Flag, edge.to);
  wait.wait_for(flag);
  issue(std::move(wait));
}

std::vector<const SyncOp*> Core::stuck_waits() const {
  std::vector<const SyncOp*> waits;
  if (scalar_wait_ != nullptr) waits.push_back(scalar_wait_);
  for (const std::deque<HeldStep>& steps : held_) {
    if (!steps.empty() && steps.front().sync) waits.push_back(&*steps.front().sync);
  }
  return waits;
}

}  // namespace ascsim
