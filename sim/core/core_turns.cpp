// A core's life from the scheduler's side: blocks, turns and the ways that they end.
#include <fmt/core.h>

#include <exception>

#include "ascsim/abi/core.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"

namespace ascsim {

abi::CoreIdentity abi::running_core;

namespace {
// A blocked core's pipes do run on the device. After this many turns its put-off effects are made, in case another
// core polls for one of them.
constexpr int kPatience = 4;
}  // namespace

Core::Core(Machine& machine, CoreId id, std::byte* ub, AddressRange stack)
    : machine_(machine),
      id_(id),
      fiber_(stack),
      memory_(ub, machine.chip().ub_bytes, machine.gm, machine.buffers),
      flow_(memory_, machine.origins, [this](const Fault& fault) { report(fault); }),
      executor_(memory_, flow_, [this](const Fault& fault) { report(fault); }) {}

void Core::begin_block(Pass& pass, BlockId block) {
  pass_ = &pass;
  block_ = block;
  api_ = "";
  site_ = kNoSite;
  sequence_ = 0;
  stamped_basic_blocks_ = 0;
  idle_turns_ = 0;
  memory_.reset();
  scalar_.reset();
  block_locals_ = machine_.images.initial_block_locals();
  if (!pass.gives_verdict()) effect_order_.emplace(executor_, pass.schedule, block, machine_.chip().ordered_pipes);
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

Core::Turn Core::take_turn(int64_t quantum, uint64_t& work) {
  const LaunchRequest& request = pass_->request;
  abi::running_core = {block_, request.blocks, request.tiling_key, memory_.ub_address(),
                       static_cast<uint32_t>(memory_.ub_bytes())};
  const Running host = std::exchange(running, {this, fiber_.stack(), 0, quantum});
  const uint64_t steps_before = steps_run_;
  machine_.images.swap_block_locals(block_locals_);
  fiber_.resume();
  machine_.images.swap_block_locals(block_locals_);
  const Running used = std::exchange(running, host);
  work += quantum - used.turn_ends_at + used.basic_blocks;
  stamped_basic_blocks_ -= used.basic_blocks;

  const bool waited = turn_ == Turn::Blocked || turn_ == Turn::Lingered;
  const bool idle = waited && steps_run_ == steps_before && used.basic_blocks == 0;
  idle_turns_ = idle ? idle_turns_ + 1 : 0;
  if (effect_order_ && (!waited || idle_turns_ == kPatience)) effect_order_->finish_all();
  return waited && !idle ? Turn::Moved : turn_;
}

void Core::suspend(Turn why) {
  turn_ = why;
  fiber_.suspend();
  drain();
}

void Core::run_block(void* core) {
  Core& self = *static_cast<Core*>(core);
  const AddressRange stack = self.fiber_.stack();
  self.frames_ = {stack.begin, reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - stack.begin};
  std::optional<std::string> thrown;
  try {
    self.pass_->request.body();
  } catch (const std::exception& error) {
    thrown = error.what();
  } catch (...) {
    thrown = "of an unknown type";
  }
  // Outside the handler, which must not be left by a switch of stacks.
  if (thrown) self.die({Code::Crash, Severity::Error, fmt::format("uncaught exception: {}", *thrown), self.position()});

  const ApiCall exit("the end of the kernel");
  for (const Pipe pipe : kPipes) self.settle_pipe(pipe, /*effects_too=*/false);
  self.states_.at_kernel_exit(exit);
  self.end_block(true);
}

void Core::end_block(bool completed) {
  scalar_.settle();
  if (effect_order_) effect_order_->finish_all();
  announce(&Observer::on_block_end, stamp(Pipe::S), completed);
  pass_->lost_a_block |= !completed;
  drop_block();
  suspend(Turn::Moved);
  std::terminate();
}

void Core::die(const Fault& fault) {
  report(fault);
  end_block(false);
}

void Core::stop_launch(Stop::Reason reason, std::string message) {
  pass_->stop = Stop{reason, std::move(message), {position()}};
  suspend(Turn::Moved);
  std::terminate();
}

void Core::note_interruption(uintptr_t address, const void* frame) {
  api_ = "";
  site_ = machine_.sites.capture(frame, frames_, address);
}

}  // namespace ascsim
