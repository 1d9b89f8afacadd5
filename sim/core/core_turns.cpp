// A core's life from the scheduler's side: blocks, turns and the ways that they end.
#include <fmt/core.h>

#include <cstring>
#include <exception>
#include <span>

#include "ascsim/abi/core.h"
#include "ascsim/abi/simt.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/core/scheduler.h"
#include "sim/core/schedules/reverser.h"
#include "sim/memory/memory_limits.h"

namespace ascsim {

abi::CoreIdentity abi::running_core;

namespace {
// A blocked core's pipes do run on the device. After this many turns its put-off effects are made, in case another
// core polls for one of them.
constexpr int kPatience = 4;
// Describing a fault costs the host about this many basic blocks, and a runaway loop may make one each time round.
constexpr int64_t kFaultWork = 512;
}  // namespace

Core::Core(DeviceState& device, const CoreKind& kind, std::byte* ub, std::byte* ssbuffer, AddressRange stack)
    : device_(device),
      kind_(kind),
      fiber_(stack),
      memory_(kind.memories, ub, device.gm, device.buffers, ssbuffer),
      flow_(memory_, device.origins, [this](const Fault& fault) { report(fault); }),
      executor_(memory_, flow_, [this](const Fault& fault) { report(fault); }) {}

void Core::take_seat(const Placement& placement, CoreId id) {
  id_ = id;
  for (const Space space : {Space::L1, Space::SSBuffer, Space::FirstUB, Space::SecondUB}) {
    memory_.connect(space, device_.core(placement, placement.owner_of(id, space)).memory_);
  }
}

void Core::begin_block(Pass& pass, BlockId block) {
  pass_ = &pass;
  block_ = block;
  api_ = "";
  pin_call({});
  is_idle_ = false;
  site_ = kNoSite;
  skips_call_ = false;
  expects_poll_ = false;
  sequence_ = 0;
  stamped_instructions_ = 0;
  idle_turns_ = 0;
  paused_ = {.core = this, .own_stack = fiber_.stack(), .code = &device_.scalar_code};
  device_.ub_arena.keep_private();
  memory_.reset();
  if (pass.reverser != nullptr) Reverser::leave_stale_data(memory_, block);
  scalar_.reset();
  block_locals_ = device_.images.initial_block_locals();
  if (!pass.gives_verdict()) {
    effect_order_.emplace([this](Instruction& instruction, const Issue& issue) { run_effect(instruction, issue); },
                          pass.schedule, block, kind_.ordered_pipes, pass.reverser);
  }
  fiber_.start(&run_block, this);
  announce(&Observer::on_block_begin, id_, block);
}

void Core::drop_block() {
  for (std::deque<HeldStep>& steps : held_) steps.clear();
  held_count_ = 0;
  scalar_wait_ = nullptr;
  states_.clear();
  effect_order_.reset();
  pass_ = nullptr;
}

Core::Turn Core::take_turn(int64_t quantum) {
  const LaunchRequest& request = pass_->request;
  const Placement& placement = pass_->placement;
  abi::running_core = {.block_index = placement.index_of_block(block_),
                       .block_count = request.blocks,
                       .tiling_key = request.tiling_key,
                       .ub = memory_.ub_address(),
                       .ub_bytes = static_cast<uint32_t>(device_.chip().ub_bytes()),
                       .is_cube = kind_.is_cube,
                       .launch_block = placement.launch_block_of(block_),
                       .sub_block_index = placement.sub_block_of(block_),
                       .sub_block_count = kind_.is_cube ? 1 : placement.mix.vector};
  quantum_ = quantum;
  const int64_t basic_blocks_before = paused_.basic_blocks;
  const uint64_t steps_before = steps_run_;
  paused_.turn_ends_at = paused_.basic_blocks + quantum;
  const Running host = std::exchange(running, paused_);
  device_.images.swap_block_locals(block_locals_);
  const std::span<const SharedVariable> shared(request.shared_variables.data(),
                                               kind_.is_cube ? request.shared_variables.size() : 0);
  for (const SharedVariable& variable : shared) std::memcpy(variable.copy, variable.original, variable.bytes);
  fiber_.resume();
  for (const SharedVariable& variable : shared) std::memcpy(variable.original, variable.copy, variable.bytes);
  device_.images.swap_block_locals(block_locals_);
  paused_ = std::exchange(running, host);
  // Not from the fiber itself, whose stack may be a thread's and belong to the block's state.
  if (std::exchange(ended_, false)) drop_block();

  const bool waited = turn_ == Turn::Blocked || turn_ == Turn::Lingered;
  const bool idle = waited && steps_run_ == steps_before && paused_.basic_blocks == basic_blocks_before;
  idle_turns_ = idle ? idle_turns_ + 1 : 0;
  return waited && !idle ? Turn::Moved : turn_;
}

void Core::account_for_work() {
  pass_->work += quantum_ - (running.turn_ends_at - running.basic_blocks);
  running.turn_ends_at = running.basic_blocks + quantum_;
}

void Core::suspend(Turn why) {
  // In the middle of a SIMT call, V is busy with that one instruction.
  const bool between_instructions = scalar_.pipe() == Pipe::S;
  const bool waits = why == Turn::Blocked || why == Turn::Lingered;
  if (effect_order_ && between_instructions && (!waits || idle_turns_ == kPatience)) {
    why == Turn::Moved ? effect_order_->end_turn() : effect_order_->finish_all();
    why = waits ? Turn::Moved : why;
  }
  pause(why);
  if (between_instructions) drain();
}

void Core::pause(Turn why) {
  account_for_work();
  turn_ = why;
  fiber_.suspend();
}

void Core::wait_at_turnstile() {
  const abi::ThreadIdentity thread = abi::running_thread;
  pause(Turn::Moved);
  while (pass_->reverser->holds(block_, pass_->work)) pause(Turn::Lingered);
  abi::running_thread = thread;
}

void Core::suspend_polling(uint64_t polls) {
  polls_ = polls;
  suspend(Turn::Polled);
}

void Core::end_quantum() {
  if (scalar_.pipe() == Pipe::S) return suspend(Turn::Moved);
  // Threads keep the turn, so that only one call's stacks and accesses are in memory at a time.
  account_for_work();
  if (std::optional<Stop> stop = due_stop(device_, *pass_)) stop_launch(stop->reason, std::move(stop->message));
}

Core::ThreadScope::ThreadScope(Core& core, ThreadSink& threads)
    : core_(core),
      frames_(core.frames_),
      api_(core.api_),
      site_(core.site_),
      unstamped_(running.instructions - core.stamped_instructions_) {
  core.scalar_.serve(&threads);
}

Core::ThreadScope::~ThreadScope() {
  core_.scalar_.serve(nullptr);
  core_.frames_ = frames_;
  core_.api_ = api_;
  core_.site_ = site_;
  core_.stamped_instructions_ = running.instructions - unstamped_;
  running.own_stack = core_.fiber_.stack();
}

void Core::report(const Fault& fault) const {
  if (skips_call_) return;
  spend(kFaultWork);
  if (scalar_.pipe() == Pipe::S) return pass_->report(fault);
  Fault in_thread = fault;
  scalar_.name_thread(in_thread);
  pass_->report(in_thread);
}

void Core::run_block(void* core) {
  Core& self = *static_cast<Core*>(core);
  const AddressRange stack = self.fiber_.stack();
  self.frames_ = {stack.begin, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack.begin};
  std::optional<std::string> thrown;
  bool lacks_memory = false;
  try {
    self.pass_->request.body();
  } catch (const std::bad_alloc& error) {
    thrown = message_of(error);
    lacks_memory = true;
  } catch (const std::exception& error) {
    thrown = error.what();
  } catch (...) {
    thrown = "of an unknown type";
  }
  // Outside the handler, which must not be left by a switch of stacks.
  if (lacks_memory) self.stop_launch(Stop::Reason::Limit, *thrown);
  if (thrown) self.die({Code::Crash, Severity::Error, fmt::format("uncaught exception: {}", *thrown), self.position()});

  const ApiCall exit("the end of the kernel");
  for (const Pipe pipe : kPipes) self.settle_pipe(pipe, /*effects_too=*/false);
  self.states_.at_kernel_exit(exit);
  self.end_block(true);
}

void Core::end_block(bool completed) {
  scalar_.settle();
  if (effect_order_ && completed) effect_order_->finish_all();
  announce(&Observer::on_block_end, stamp(Pipe::S), completed);
  pass_->lost_a_block |= !completed;
  ended_ = true;
  leave();
}

void Core::leave() {
  account_for_work();
  turn_ = Turn::Moved;
  fiber_.suspend();
  std::terminate();
}

void Core::die(const Fault& fault) {
  skips_call_ = false;
  report(fault);
  end_block(false);
}

void Core::stop_launch(Stop::Reason reason, std::string message) {
  pass_->stop = Stop{reason, std::move(message), {position()}};
  leave();
}

void Core::note_interruption(uintptr_t address, const void* frame) {
  api_ = "";
  site_ = device_.sites.capture(frame, frames_, address);
}

}  // namespace ascsim
