#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "sim/events/cores.h"
#include "sim/events/fault.h"
#include "sim/events/step.h"
#include "sim/events/threads.h"

namespace ascsim {

struct WarpTrace;

struct LaunchInfo {
  std::string kernel;
  BlockId blocks = 1;  // as Placement counts them
  CoreId cores = 1;    // in use
  CoreKind vector_kind{};
  bool flushes_cache_at_exit = true;
  const std::deque<BufferInfo>* buffers = nullptr;  // grows as kernels declare more, and outlives the launch
  CoreMix mix{};
  CoreKind cube_kind{};

  Placement placement() const { return {blocks, cores, mix}; }
  const CoreKind& kind_of(CoreId core) const { return placement().is_cube_core(core) ? cube_kind : vector_kind; }
};

// The one event stream. Steps arrive after their effect, in an order that timing cannot touch: program order within
// a core, except that steps behind a wait that cannot pass yet are held until it does.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void on_launch_begin(const LaunchInfo& /*launch*/) {}
  virtual void on_block_begin(CoreId /*core*/, BlockId /*block*/) {}

  // The step was issued but cannot run yet. It comes again, with `was_held` set, unless the launch ends first.
  // `sync` is null for an instruction.
  virtual void on_held(const Issue& /*issue*/, const SyncStep* /*sync*/) {}
  virtual void on_work(const WorkStep& /*step*/) {}
  virtual void on_scalar(const ScalarStep& /*step*/) {}
  virtual void on_sync(const SyncStep& /*step*/) {}
  virtual void on_cache(const CacheStep& /*step*/) {}
  virtual void on_threads(const ThreadPhase& /*phase*/) {}
  // At each barrier of a SIMT call, and before its last WorkStep.
  virtual void on_warps(const Issue& /*call*/, const WarpTrace& /*trace*/) {}
  // Just before the function's WorkStep.
  virtual void on_registers(const Issue& /*call*/, const RegisterTrace& /*trace*/) {}
  virtual void on_fault(const Fault& /*fault*/) {}

  // `completed` is false for a block that a fault ended. One that is stuck or stopped never gets here.
  virtual void on_block_end(const Issue& /*last*/, bool /*completed*/) {}
  virtual void on_launch_end() {}
};

// A flag pair from one pipe to another, or a barrier where the two are the same.
struct SyncEdge {
  Pipe from;
  Pipe to;

  friend bool operator==(SyncEdge, SyncEdge) = default;
};

// The device compiler's auto-sync. The machine asks before it announces a step, and issues each edge appended.
class SyncPolicy {
 public:
  virtual ~SyncPolicy() = default;
  virtual void before_work(const Issue& issue, std::span<const Access> accesses, std::vector<SyncEdge>& edges) = 0;
  virtual void before_scalar(const Issue& issue, const ScalarAccess& access, std::vector<SyncEdge>& edges) = 0;
};

}  // namespace ascsim
