#include "sim/timing/units.h"

#include <algorithm>
#include <utility>

namespace ascsim::timing {
namespace {

// A long transfer asks for the shared bandwidth a slice at a time, so that transfers under way share it fairly.
constexpr uint64_t kSliceBytes = 8192;

constexpr size_t kStepsAhead = 3;
// Of one core, in steps: about six turns.
constexpr size_t kLongestBacklog = 12'000;
constexpr Cycle kPauseCycles = 4096;

template <class T>
void append(boost::circular_buffer<T>& buffer, const T& value) {
  if (buffer.full()) buffer.set_capacity(std::max<size_t>(16, 2 * buffer.capacity()));
  buffer.push_back(value);
}

bool signals_other_cores(const TimedStep& step) {
  return step.sync.kind == SyncKind::CrossCore && step.signals != kNoTokenRef;
}

}  // namespace

Unit::Unit(const sc_core::sc_module_name& name, Launch& launch, Pipe pipe, Cycle& lag)
    : sc_module(name), launch_(launch), pipe_(pipe), lag_(lag) {
  SC_METHOD(resume);
  sensitive << resumed_;
  dont_initialize();
}

void Unit::reset() {
  steps_.clear();
  held_.clear();
  lag_ = clock_ = drained_at_ = busy_cycles_ = finished_steps_ = 0;
  started_ = reached_ = std::nullopt;
  waited_for_ = WaitReason::None;
  awaited_.reset();
  stalled_ = resumes_in_past_ = false;
  asleep_ = true;
}

void Unit::wake() {
  if (!asleep_) return;
  asleep_ = false;
  resumed_.notify(sc_core::SC_ZERO_TIME);
}

void Unit::wake_if_stalled_on(WaitReason reason) {
  if (stalled_ && waited_for_ == reason) wake();
}

void Unit::resume() {
  if (launch_.failure) return;
  try {
    const Cycle time = now();
    if (time >= launch_.next_progress) launch_.report_progress(time);
    if (!resumes_in_past_) clock_ = std::max(clock_, time);
    advance();
  } catch (...) {
    launch_.failure = std::current_exception();
  }
}

TimedStep& Unit::accept(const Issue& issue, SpanKind kind) {
  if (issue.was_held && kind != SpanKind::Issue && !held_.empty()) {
    TimedStep& step = steps_[held_.front() - finished_steps_];
    held_.pop_front();
    --launch_.held_steps;
    step.state = TimedStep::State::Known;
    step.round = launch_.round;
    wake();
    return step;
  }
  if (steps_.empty() && pipe_ == Pipe::S) wake();
  // Copying a constant is much cheaper than building a step on the stack and copying that.
  static constexpr TimedStep kBlank{};
  append(steps_, kBlank);
  TimedStep& step = steps_.back();
  step.issue = issue;
  step.kind = kind;
  step.last_sequence = issue.sequence;
  step.round = launch_.round;
  return step;
}

TimedStep& Unit::hold(const Issue& issue, SpanKind kind) {
  Issue first_time = issue;
  first_time.was_held = false;
  TimedStep& step = accept(first_time, kind);
  step.issue.was_held = true;
  step.state = TimedStep::State::Held;
  append(held_, finished_steps_ + steps_.size() - 1);
  ++launch_.held_steps;
  return step;
}

void Unit::abandon_held() {
  if (held_.empty()) return;
  for (const uint64_t position : held_) steps_[position - finished_steps_].state = TimedStep::State::Abandoned;
  launch_.held_steps -= held_.size();
  held_.clear();
  wake();
}

void Unit::report_stuck(Cycle end) {
  if (!stalled_) return;
  clock_ = end;
  steps_.front().state = TimedStep::State::Abandoned;
  finish(steps_.front(), end, end, 0);
}

bool Unit::catch_up() {
  const Cycle time = now();
  if (clock_ <= time) return true;
  resumed_.notify(sc_core::sc_time::from_value(clock_ - time));
  return false;
}

bool Unit::stall(const TimedStep& step, WaitReason reason) {
  waited_for_ = reason;
  if (!stalled_) {
    for (TimelineObserver* observer : launch_.observers) observer->on_stall(span_of(step));
  }
  stalled_ = true;
  sleep();
  return false;
}

bool Unit::pass_held(const TimedStep& step) {
  if (step.state != TimedStep::State::Held) return true;
  const bool drains = step.kind == SpanKind::Sync && !step.sync.waits && !step.sync.signals;
  return stall(step, drains ? WaitReason::Drain : WaitReason::Token);
}

bool Unit::pass_sync(const TimedStep& step) { return pass_tokens(step) && (!signals_other_cores(step) || catch_up()); }

const Signal* Unit::await(TokenRef ref, const TimedStep& step) {
  const Signal* signal = launch_.tokens.raised(ref);
  if (signal == nullptr) {
    launch_.tokens.wake_when_raised(ref, *this);
    stall(step, WaitReason::Token);
  } else if (!awaited_ || signal->raised_at > awaited_->raised_at) {
    awaited_ = *signal;
  }
  return signal;
}

bool Unit::pass_tokens(const TimedStep& step) {
  for (const TokenRef ref : step.waits) {
    if (ref == kNoTokenRef) break;
    const Signal* signal = await(ref, step);
    if (signal == nullptr) return false;
    wait_until(signal->raised_at, WaitReason::Token);
    // Waiting for another core brings this one back into step.
    if (lag_ != 0 && signal->core != step.issue.core && clock_ > now()) lag_ -= std::min(lag_, clock_ - now());
  }
  return true;
}

void Unit::reach(Cycle earliest) {
  if (reached_) return;
  clock_ = std::max(clock_, earliest);
  reached_ = clock_;
}

void Unit::wait_until(Cycle cycle, WaitReason reason) {
  if (cycle <= clock_) return;
  clock_ = cycle;
  waited_for_ = reason;
}

void Unit::finish_sync(const TimedStep& step) {
  const SyncProfile& profile = launch_.profile->sync;
  const Cycle start = clock_;
  const bool cross_core = signals_other_cores(step);
  Cycle done = clock_ = start + profile.step;
  for (const TokenRef ref : step.waits) {
    if (ref != kNoTokenRef) launch_.tokens.release(ref);
  }
  if (step.signals != kNoTokenRef) {
    const Cycle raised =
        std::max(start, drained_at_) + (cross_core ? profile.cross_core_latency : profile.flag_latency);
    launch_.tokens.raise(step.signals, {step.issue.core, pipe_, step.issue.block, step.issue.sequence, start, raised});
    done = std::max(done, raised);
  }
  // A core that this signal frees may not say so before its next turn, and must not hear of it late.
  const bool look_ahead = cross_core && launch_.held_steps != 0 && step.round == launch_.round;
  finish(step, start, done, pipe_ == Pipe::S ? Cycle{profile.step} : 0);
  if (look_ahead) launch_.await_round();
}

void Unit::finish(const TimedStep& step, Cycle start, Cycle done, Cycle busy) {
  if (step.kind == SpanKind::Issue ? launch_.tells_of_issues : !launch_.observers.empty()) {
    Span span = span_of(step);
    span.start = start;
    span.end = clock_;
    span.done = done;
    span.busy = busy;
    if (start == span.reached) span.waited_for = WaitReason::None;
    for (TimelineObserver* observer : launch_.observers) observer->on_span(span);
  }
  busy_cycles_ += busy;
  if (--steps_.front().count == 0) {
    steps_.pop_front();
    ++finished_steps_;
  }
  // Hundreds of units take turns, which hides from the host that each reads its steps in order.
  if (steps_.size() > 2 * kStepsAhead) {
    launch_.tokens.prefetch(steps_[kStepsAhead]);
    const TimedStep& later = steps_[2 * kStepsAhead];
    __builtin_prefetch(&later);
    __builtin_prefetch(&later.price);
    __builtin_prefetch(&later.waits);
  }
  started_ = reached_ = std::nullopt;
  waited_for_ = WaitReason::None;
  awaited_.reset();
  stalled_ = resumes_in_past_ = false;
}

Span Unit::span_of(const TimedStep& step) const {
  const Cycle reached = reached_.value_or(clock_);
  return {.issue = step.issue,
          .pipe = pipe_,
          .kind = step.kind,
          .last_sequence = step.last_sequence,
          .issued = pipe_ == Pipe::S ? reached : step.issued,
          .reached = reached,
          .waited_for = waited_for_,
          .stuck = step.state == TimedStep::State::Abandoned,
          .sync = step.sync,
          .awaited = awaited_};
}

PipeUnit::PipeUnit(const sc_core::sc_module_name& name, Launch& launch, Pipe pipe, Cycle& lag, ScalarUnit& scalar)
    : Unit(name, launch, pipe, lag), scalar_(scalar) {}

void PipeUnit::reset() {
  Unit::reset();
  queued_ = 0;
  requests_sent_at_ = INT64_MIN;
  work_started_at_ = trails_until_ = 0;
  free_from_.assign(launch_.profile->pipes[pipe_].queue_depth, 0);
}

std::optional<Cycle> PipeUnit::room_at() const {
  if (free_from_.empty()) return std::nullopt;
  return free_from_.front();
}

void PipeUnit::enqueue(Cycle cycle) {
  steps_[queued_].issued = cycle;
  if (steps_[queued_].takes_room_in_queue()) free_from_.pop_front();
  if (queued_++ == 0) wake();
}

void PipeUnit::advance() {
  for (; queued_ != 0; --queued_) {
    if (!run(steps_.front())) return;
  }
  scalar_.wake_if_stalled_on(WaitReason::Drain);
  sleep();
}

bool PipeUnit::run(TimedStep& step) {
  reach(step.issued);
  if (!pass_held(step)) return false;
  if (step.kind == SpanKind::Sync) return run_sync(step);
  if (step.price.comes_later || step.price.l2_bytes != 0) return transfer(step);
  const Cycle start = clock_;
  leave_queue(step);
  clock_ += step.price.cycles;
  finish_work(step, start);
  return true;
}

bool PipeUnit::run_sync(TimedStep& step) {
  if (step.is_unit_flag()) return run_unit_flag(step);
  if (step.sync.kind == SyncKind::Barrier) wait_until(drained_at_, WaitReason::Drain);
  if (!pass_sync(step)) return false;
  leave_queue(step);
  finish_sync(step);
  return true;
}

// The instruction after a wait starts just behind the one that flips the flags, and cannot end before it. FIX flips a
// flag when it has read the fractal, and M when it has written it.
bool PipeUnit::run_unit_flag(const TimedStep& step) {
  const Cycle flag_latency = launch_.profile->sync.flag_latency;
  const Cycle product_latency = launch_.profile->cube.product_latency;
  if (const TokenRef ref = step.waits[0]; ref != kNoTokenRef) {
    // A copy's end is known only once it has come. M shares nothing with other cores, so it can start in the past.
    resumes_in_past_ = pipe_ == Pipe::M;
    const Signal* flip = await(ref, step);
    if (flip == nullptr) return false;
    wait_until(flip->set_at + flag_latency + (flip->pipe == Pipe::M ? product_latency : 0), WaitReason::Token);
    trails_until_ = std::max(trails_until_, flip->raised_at + flag_latency);
    launch_.tokens.release(ref);
  }
  Cycle done = clock_;
  if (step.signals != kNoTokenRef) {
    if (pipe_ == Pipe::M) done = drained_at();
    const Issue& issue = step.issue;
    launch_.tokens.raise(step.signals, {issue.core, pipe_, issue.block, issue.sequence, work_started_at_, done});
  }
  finish(step, clock_, done, 0);
  return true;
}

void PipeUnit::start_transfer(TimedStep& step) {
  started_ = clock_;
  leave_queue(step);
  if (!step.price.comes_later) return;
  const Price besides = step.price;
  step.price = launch_.transfers->start(step.issue.core, pipe_);
  // A pipe that has been idle for one latency can open all its requests at once.
  const int64_t idle_since = static_cast<int64_t>(clock_) - step.price.latency;
  requests_sent_at_ = std::max(requests_sent_at_, idle_since) + step.price.request_cycles;
  step.price.cycles += besides.cycles;
  step.price.latency += besides.latency;
}

bool PipeUnit::transfer(TimedStep& step) {
  Price& left = step.price;
  while (left.comes_later || left.l2_bytes != 0) {
    if (!catch_up()) return false;
    if (!started_) start_transfer(step);
    Price slice = left;
    if (left.l2_bytes > kSliceBytes) {
      slice = {.cycles = left.cycles * kSliceBytes / left.l2_bytes,
               .l2_bytes = kSliceBytes,
               .hbm_bytes = left.hbm_bytes * kSliceBytes / left.l2_bytes};
    }
    clock_ = std::max({clock_ + slice.cycles, launch_.l2.reserve(clock_ + lag_, slice.l2_bytes) - lag_,
                       launch_.hbm.reserve(clock_ + lag_, slice.hbm_bytes) - lag_});
    left.cycles -= slice.cycles;
    left.l2_bytes -= slice.l2_bytes;
    left.hbm_bytes -= slice.hbm_bytes;
  }
  clock_ = std::max(static_cast<int64_t>(clock_), requests_sent_at_);
  const double load = left.waits_for_hbm ? launch_.hbm.load() : 0;
  left.latency += static_cast<uint32_t>(load * launch_.profile->memory.loaded_latency);
  finish_work(step, started_.value_or(clock_));
  return true;
}

void PipeUnit::finish_work(const TimedStep& step, Cycle start) {
  clock_ = std::max({clock_, trails_until_, launch_.profile->launch.start + step.price.since_launch});
  work_started_at_ = start;
  const Cycle done = clock_ + step.price.latency;
  const Cycle counted_until = std::max(start, drained_at_);
  drained_at_ = std::max(drained_at_, done);
  finish(step, start, done, drained_at_ - counted_until);
}

void PipeUnit::leave_queue(const TimedStep& step) {
  if (!step.takes_room_in_queue()) return;
  if (free_from_.empty()) scalar_.wake_if_stalled_on(WaitReason::QueueFull);
  free_from_.push_back(clock_);
}

ScalarUnit::ScalarUnit(const sc_core::sc_module_name& name, Launch& launch, Cycle& lag, const PerPipe<PipeUnit*>& pipes)
    : Unit(name, launch, Pipe::S, lag), pipes_(pipes) {}

void ScalarUnit::reset() {
  Unit::reset();
  issues_.clear();
  blocks_left_ = true;
}

void ScalarUnit::add_issue(const Issue& issue, uint64_t cycles) {
  append(issues_, {cycles, issue.pipe});
  if (steps_.empty() || steps_.back().kind != SpanKind::Issue) {
    accept(issue, SpanKind::Issue);
  } else {
    ++steps_.back().count;
  }
}

void ScalarUnit::add_scalar_work(const Issue& issue, uint64_t cycles, bool is_step) {
  if (!is_step && cycles == 0) return;
  if (std::exchange(batch_closed_, false) || steps_.empty() || steps_.back().kind != SpanKind::Scalar) {
    Issue first = issue;
    first.was_held = false;
    if (!is_step) first.api = "scalar code";
    accept(first, SpanKind::Scalar).last_sequence = std::max<uint64_t>(issue.sequence, 1) - 1;
  }
  TimedStep& batch = steps_.back();
  batch.price.cycles += cycles;
  if (is_step) batch.last_sequence = issue.sequence;
}

void ScalarUnit::add_apart(const Issue& issue, Price price) {
  accept(issue, SpanKind::Scalar).price = price;
  batch_closed_ = true;
}

void ScalarUnit::advance() {
  while (!steps_.empty() || refill()) {
    if (!run(steps_.front())) return;
  }
}

// Timing waits for a round no sooner than simulated time needs it, which is what keeps memory flat.
bool ScalarUnit::refill() {
  if (blocks_left_ && !catch_up()) return false;
  // A slower core's backlog would grow for ever. This core's time stands still while that one works some of it off,
  // which it can unless a step is held.
  if (blocks_left_ && launch_.held_steps == 0 && now() != 0 && launch_.longest_backlog() > kLongestBacklog) {
    lag_ += std::min(now(), kPauseCycles);
    return catch_up();
  }
  while (blocks_left_ && launch_.await_round()) {
    if (!steps_.empty()) return true;
    // With nothing new to say and a pipe held, the core waits for others: more rounds would only pile up their steps.
    const auto is_held = [](const PipeUnit* pipe) { return pipe != nullptr && pipe->has_held(); };
    if (std::any_of(pipes_.begin(), pipes_.end(), is_held)) break;
  }
  sleep();
  return false;
}

bool ScalarUnit::run(TimedStep& step) {
  const LaunchProfile& dispatch = launch_.profile->launch;
  const Placement& placement = launch_.placement;
  reach(dispatch.start + Cycle{dispatch.per_core} * (placement.cores / placement.mix.cores()) +
        (Cycle{placement.launch_block_of(step.issue.block)} + 1) * dispatch.per_block);
  switch (step.kind) {
    case SpanKind::Issue: return issue(step);
    case SpanKind::Sync: return run_sync(step);
    case SpanKind::BlockEnd: return end_block(step);
    default: finish_busy(step); return true;
  }
}

bool ScalarUnit::issue(TimedStep& step) {
  PipeUnit& pipe = *pipes_[issues_.front().pipe];
  step.issue = pipe.next_to_enqueue().issue;
  step.last_sequence = step.issue.sequence;
  step.price.cycles = issues_.front().cycles;
  const std::optional<Cycle> room = pipe.next_to_enqueue().takes_room_in_queue() ? pipe.room_at() : 0;
  if (!room) return stall(step, WaitReason::QueueFull);
  wait_until(*room, WaitReason::QueueFull);
  finish_busy(step);
  issues_.pop_front();
  pipe.enqueue(clock_);
  return true;
}

bool ScalarUnit::run_sync(TimedStep& step) {
  if (!pass_held(step)) return false;
  if (step.sync.kind == SyncKind::BarrierAll && !drain(step)) return false;
  if (step.sync.kind == SyncKind::ResultWait && !drain(step, Pipe::V)) return false;
  if (!pass_sync(step)) return false;
  finish_sync(step);
  return true;
}

bool ScalarUnit::end_block(const TimedStep& step) {
  if (!drain(step)) return false;
  blocks_left_ = launch_.placement.block_after(step.issue.block) < launch_.placement.blocks;
  finish_busy(step);
  if (blocks_left_) clock_ += launch_.profile->launch.turnaround;
  return true;
}

bool ScalarUnit::drain(const TimedStep& step, std::optional<Pipe> only) {
  if (!only) wait_until(drained_at_, WaitReason::Drain);
  for (const Pipe pipe : kPipes) {
    if (pipes_[pipe] == nullptr || (only && pipe != *only)) continue;
    if (!pipes_[pipe]->idle()) return stall(step, WaitReason::Drain);
    wait_until(pipes_[pipe]->drained_at(), WaitReason::Drain);
  }
  return true;
}

void ScalarUnit::finish_busy(const TimedStep& step) {
  const Cycle start = clock_;
  clock_ += step.price.cycles;
  drained_at_ = std::max(drained_at_, clock_ + step.price.latency);
  finish(step, start, clock_ + step.price.latency, step.price.cycles);
}

}  // namespace ascsim::timing
