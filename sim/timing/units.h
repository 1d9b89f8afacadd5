// The SystemC modules of one core. They know time, queues and tokens, and no instruction by name.
#pragma once

#include <boost/circular_buffer.hpp>
#include <optional>
#include <systemc>
#include <vector>

#include "sim/timing/launch.h"

namespace ascsim::timing {

// Runs one pipe's steps in order, as an SC_METHOD. Its own clock runs ahead of SystemC's for as long as nothing that
// it does can depend on the order of time: it goes back to the kernel only to use what cores share, or to wait.
//
// The invariant is that what cores share (bandwidth, L2, cross-core tokens) is used in order of time: a unit calls
// catch_up() first, which returns only once SystemC's time has reached the unit's clock. All else is a maximum of
// times that are already known (the step's issue, its tokens, the pipe's earlier work), and comes out the same in
// whichever order units run. A step that has to wait stays first in `steps_` and is tried again from its start.
class Unit : public sc_core::sc_module, public Sleeper {
 public:
  SC_HAS_PROCESS(Unit);
  Unit(const sc_core::sc_module_name& name, Launch& launch, Pipe pipe, Cycle& lag);

  virtual void reset();
  void wake() final;

  // The step to fill in: a new last one or, if it was held, the place that hold() kept for it.
  TimedStep& accept(const Issue& issue, SpanKind kind);
  TimedStep& hold(const Issue& issue, SpanKind kind);
  void abandon_held();
  bool has_held() const { return !held_.empty(); }

  Pipe pipe() const { return pipe_; }
  Cycle drained_at() const { return std::max(clock_, drained_at_); }
  Cycle busy_cycles() const { return busy_cycles_; }
  // Since when the unit has been doing something that observers have not heard of.
  Cycle unreported_since() const {
    return std::min(now(), (stalled_ && !resumes_in_past_ ? started_ : reached_).value_or(now()));
  }
  size_t backlog() const { return steps_.size(); }
  // Tells observers of the wait that the launch ended in, if any.
  void report_stuck(Cycle end);

 protected:
  // Times steps until it has to wait.
  virtual void advance() = 0;

  // Each of these returns false if the unit must wait. It is woken later, and tries the same step again.
  bool catch_up();
  bool stall(const TimedStep& step, WaitReason reason);
  bool pass_held(const TimedStep& step);
  bool pass_sync(const TimedStep& step);
  // Null if the unit must wait.
  const Signal* await(TokenRef ref, const TimedStep& step);

  Cycle now() const { return simcontext()->time_stamp().value() - launch_.origin - lag_; }
  void reach(Cycle earliest);
  void wait_until(Cycle cycle, WaitReason reason);
  void sleep() { asleep_ = true; }
  void wake_if_stalled_on(WaitReason reason);
  // Both end the first step and drop it.
  void finish_sync(const TimedStep& step);
  void finish(const TimedStep& step, Cycle start, Cycle done, Cycle busy);

  Launch& launch_;
  const Pipe pipe_;
  Cycle& lag_;  // how far the core's time is behind SystemC's
  boost::circular_buffer<TimedStep> steps_;
  Cycle clock_ = 0;
  Cycle drained_at_ = 0;
  std::optional<Cycle> started_;  // set only while a step takes several wake-ups
  bool resumes_in_past_ = false;  // the first step may start before the time at which the unit is woken

 private:
  void resume();
  bool pass_tokens(const TimedStep& step);
  Span span_of(const TimedStep& step) const;

  sc_core::sc_event resumed_;
  bool asleep_ = false;
  Cycle busy_cycles_ = 0;
  uint64_t finished_steps_ = 0;
  boost::circular_buffer<uint64_t> held_;  // positions in the unit's stream of steps

  // Of the first step.
  std::optional<Cycle> reached_;
  WaitReason waited_for_ = WaitReason::None;
  bool stalled_ = false;
  std::optional<Signal> awaited_;
};

class ScalarUnit;

// Any pipe but S, with its issue queue.
class PipeUnit final : public Unit {
 public:
  PipeUnit(const sc_core::sc_module_name& name, Launch& launch, Pipe pipe, Cycle& lag, ScalarUnit& scalar);

  void reset() override;

  // From when the queue has room for one more step. Nothing while that is not known yet.
  std::optional<Cycle> room_at() const;
  // Puts the next announced step into the queue.
  void enqueue(Cycle cycle);
  const TimedStep& next_to_enqueue() const { return steps_[queued_]; }
  bool idle() const { return queued_ == 0; }

 private:
  void advance() override;
  bool run(TimedStep& step);
  bool run_sync(TimedStep& step);
  bool run_unit_flag(const TimedStep& step);
  bool transfer(TimedStep& step);
  void start_transfer(TimedStep& step);
  void finish_work(const TimedStep& step, Cycle start);
  void leave_queue(const TimedStep& step);

  ScalarUnit& scalar_;
  size_t queued_ = 0;                        // the first so many of steps_ have been issued
  boost::circular_buffer<Cycle> free_from_;  // one entry for each free place of the queue, oldest first
  int64_t requests_sent_at_ = 0;             // the earliest that the limit on open requests allows
  Cycle work_started_at_ = 0;                // of the last instruction
  Cycle trails_until_ = 0;  // the next one cannot end before this, since it follows another fractal by fractal
};

// S: runs scalar code, and issues to the pipes. When it runs out of steps it waits for the next round.
class ScalarUnit final : public Unit {
 public:
  ScalarUnit(const sc_core::sc_module_name& name, Launch& launch, Cycle& lag, const PerPipe<PipeUnit*>& pipes);

  void reset() override;
  // Appends scalar work to the batch at the end of the stream. `is_step` is false for the code before a step.
  void add_scalar_work(const Issue& issue, uint64_t cycles, bool is_step);
  // The issue of the step that its pipe accepts next.
  void add_issue(const Issue& issue, uint64_t cycles);
  // A step that shares its span with no other.
  void add_apart(const Issue& issue, Price price);

  using Unit::wake_if_stalled_on;
  std::optional<Cycle> clock_if_idle() const { return steps_.empty() ? std::optional(clock_) : std::nullopt; }

 private:
  struct PendingIssue {
    uint64_t cycles;
    Pipe pipe;
  };

  void advance() override;
  bool refill();
  bool run(TimedStep& step);
  bool issue(TimedStep& step);
  bool run_sync(TimedStep& step);
  bool end_block(const TimedStep& step);
  bool drain(const TimedStep& step, std::optional<Pipe> only = {});
  void finish_busy(const TimedStep& step);

  const PerPipe<PipeUnit*>& pipes_;  // null for S, and for those that the core lacks
  boost::circular_buffer<PendingIssue> issues_;
  bool blocks_left_ = true;
  bool batch_closed_ = false;
};

}  // namespace ascsim::timing
