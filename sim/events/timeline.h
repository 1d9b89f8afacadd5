#pragma once

#include <cstdint>
#include <optional>

#include "sim/events/launch_result.h"
#include "sim/events/observer.h"

namespace ascsim {

// Counts from the start of a launch.
using Cycle = uint64_t;

enum class SpanKind : uint8_t {
  Scalar,    // on S: a run of scalar code and scalar accesses, named after the first access
  Issue,     // on S: hands a step to the queue of `issue.pipe`, which has it from `end` on
  Work,      // an instruction of any pipe but S
  Sync,      // a flag, mutex or barrier, on any pipe
  BlockEnd,  // on S: the block is over once its pipes have drained
};

enum class WaitReason : uint8_t {
  None,
  Token,      // a flag, a mutex or other cores: `sync` says which
  Drain,      // a barrier or the end of a block, for earlier work
  QueueFull,  // S, for room in the queue of `issue.pipe`
};

// The fields of a SyncStep that tell which flag, mutex or barrier it is.
struct SyncLabel {
  SyncKind kind = SyncKind::Flag;
  Pipe from = Pipe::S;
  Pipe to = Pipe::S;
  uint8_t id = 0;
  bool waits = false;
  bool signals = false;
  uint8_t mode = kNoMode;
};

// Where a token came from: the tail of a set-to-wait arrow. Of several signals, the last to take effect.
// A unit flag rises a fractal at a time, so its two times are the start and the end of the instruction that flips it.
struct Signal {
  CoreId core = 0;
  Pipe pipe = Pipe::S;
  BlockId block = 0;
  uint64_t sequence = 0;
  Cycle set_at = 0;     // `start` of the signalling span
  Cycle raised_at = 0;  // once that pipe's earlier work had finished
};

// One step on one pipe: issued <= reached <= start <= end <= done.
//   [issued, start)   in the pipe's queue, so these intervals give the queue's depth
//   [reached, start)  first in the queue, and waiting for `waited_for`
//   [start, end)      holds the pipe; from `reached` to `end`, the spans of a pipe never overlap
//   [end, done)       still in flight while the pipe goes on
struct Span {
  Issue issue{};        // for a Scalar span, that of its first step
  Pipe pipe = Pipe::S;  // where the time is spent: issue.pipe, except in an Issue span
  SpanKind kind = SpanKind::Work;
  uint64_t last_sequence = 0;  // a Scalar span covers issue.sequence to this, which can be no step at all

  Cycle issued = 0;
  Cycle reached = 0;
  Cycle start = 0;
  Cycle end = 0;
  Cycle done = 0;
  Cycle busy = 0;  // its share of the pipe's busy time: overlapping spans count a cycle once, and queued syncs none

  WaitReason waited_for = WaitReason::None;
  bool stuck = false;  // it never ran, and waited until its block or the launch ended
  SyncLabel sync{};    // of a Sync span
  std::optional<Signal> awaited{};
};

// The timed view of a launch. It lags the Observer stream: a step is announced there before it is timed here.
class TimelineObserver {
 public:
  virtual ~TimelineObserver() = default;

  // Half of all spans are S issuing a step. They are left out if no observer needs them.
  virtual bool needs_issues() const { return true; }

  virtual void on_timeline_begin(const LaunchInfo& /*launch*/, double /*clock_hz*/) {}

  // In order of time within one pipe of one core. Pipes and cores run ahead of one another, so a wait can come before
  // the set that released it. Steps that were queued behind a stuck one may never come.
  virtual void on_span(const Span& /*span*/) {}

  // The next two serve writers that must stream in order of time.
  // A wait has begun whose end is not known yet. Fields up to `reached`, `waited_for` and `sync` are valid; the whole
  // span follows later.
  virtual void on_stall(const Span& /*span*/) {}
  // Nothing more will be said of the time before `cycle`: spans still to come start at or after it, and have
  // reached their pipe at or after it unless on_stall has told of them.
  virtual void on_progress(Cycle /*cycle*/) {}

  virtual void on_timeline_end(const LaunchTiming& /*timing*/) {}
};

}  // namespace ascsim
