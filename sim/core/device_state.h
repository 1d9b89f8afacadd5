#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "sim/code/scalar_code.h"
#include "sim/core/block_state.h"
#include "sim/core/debug_heap.h"
#include "sim/core/images.h"
#include "sim/core/requests.h"
#include "sim/core/site_table.h"
#include "sim/core/token.h"
#include "sim/events/launch_result.h"
#include "sim/events/observer.h"
#include "sim/memory/global_memory.h"
#include "sim/memory/origins.h"
#include "sim/memory/ub_arena.h"

namespace ascsim {

class Core;
class Reverser;
class SyncEditor;
class SystemClock;

// What lasts from one launch to the next.
struct DeviceState {
  explicit DeviceState(const DeviceOptions& device_options);
  ~DeviceState();

  const Chip& chip() const { return *options.chip; }
  Placement placement_of(const LaunchRequest& request) const;
  // Built on first use: most launches need few.
  Core& core(const Placement& placement, CoreId id);
  // Between launches. They are built anew, from the chip as it is then.
  void drop_cores();

  DeviceOptions options;
  UbArena ub_arena;
  Mapping stacks;
  BufferTable buffers;
  GlobalMemory gm{buffers};  // takes its share of the addresses that those two leave
  Origins origins;
  SiteTable sites;
  TokenPool tokens;
  Images images;
  ScalarCode scalar_code;
  DebugHeap debug_heap;
  BlockStates lasting_states;  // see kept_on_device()
  SyncEditor* sync_editor = nullptr;

 private:
  Core& vector_core(CoreId index);
  Core& cube_core(CoreId index);

  std::optional<Mapping> cube_stacks_;
  std::vector<std::unique_ptr<Core>> vector_cores_;
  std::vector<std::unique_ptr<Core>> cube_cores_;
};

// One run of a launch's blocks. The pass in program order gives the verdict and the cycles; a pass in another
// schedule gives only values, so it tracks no definedness and has no observers.
struct Pass {
  const LaunchRequest& request;
  Schedule schedule;
  std::span<Observer* const> observers;
  SyncPolicy* sync_policy;
  std::function<void(const Fault&)> report;

  Placement placement{};        // set by the Scheduler
  BlockStates shared_states{};  // what API families keep for all blocks together
  std::optional<Stop> stop{};
  uint64_t instructions = 0;
  uint64_t work = 0;
  bool lost_a_block = false;
  bool uses_threads = false;
  // Set for one round when nothing else can move: cores stop waiting for their held pipes to catch up.
  bool impatient = false;
  Reverser* reverser = nullptr;  // of a pass that reverses one race
  SystemClock* clock = nullptr;  // of a pass that is timed

  bool gives_verdict() const { return schedule.kind == Schedule::Kind::Program; }
};

}  // namespace ascsim
