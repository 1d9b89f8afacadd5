#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "sim/core/device_state.h"
#include "sim/core/effect_order.h"
#include "sim/core/executor.h"
#include "sim/core/running.h"
#include "sim/core/scalar_unit.h"

namespace ascsim {

// One core: runs a block's code on a fiber, and hands its steps to the pipes. A step runs as it is issued,
// unless a wait that cannot pass yet stands before it in its pipe; then it is held.
class Core {
 public:
  enum class Turn : uint8_t {
    Moved,
    Polled,    // only read the same word of GM again
    Lingered,  // could go on, but would rather let its held pipes catch up
    Blocked,
  };

  Core(DeviceState& device, const CoreKind& kind, std::byte* ub, std::byte* ssbuffer, AddressRange stack);

  // For the scheduler.
  // Gives the core its number in a launch, and the memories that it shares there.
  void take_seat(const Placement& placement, CoreId id);
  void begin_block(Pass& pass, BlockId block);
  bool has_block() const { return pass_ != nullptr; }
  // Runs the block for about `quantum` units of work.
  Turn take_turn(int64_t quantum);
  // How many reads the last turn's polling stands for.
  uint64_t polls() const { return polls_; }
  void drop_block();
  FaultAccess position() const { return {here(scalar_.pipe()), std::nullopt, "is here"}; }
  // The wait at the head of each pipe that cannot go on.
  std::vector<const SyncOp*> stuck_waits() const;

  // A built-in gives its name to the calls that it is made of. False if another already does.
  bool name_calls(const char* name) {
    if (call_name_ != nullptr) return false;
    call_name_ = name;
    return true;
  }
  void stop_naming_calls() { call_name_ = nullptr; }
  // Matmul gives them its place in the source too, which for a request is on another core.
  struct PinnedCall {
    const char* name;
    SiteId site;
  };
  void pin_call(PinnedCall call) {
    call_name_ = call.name;
    call_site_ = call.site;
  }

  // For the code that runs on the fiber.
  void enter(const char* api, const void* frame) {
    scalar_.settle();
    api_ = call_name_ != nullptr ? call_name_ : api;
    has_misaligned_operand_ = false;
    skips_call_ = false;
    site_ = call_site_ != kNoSite ? call_site_ : device_.sites.capture(frame, frames_);
    if (running.basic_blocks >= running.turn_ends_at) end_quantum();
  }
  // For a thread's access that is known to be at this site. False if it needs all that enter() does.
  bool reenter(const char* api, SiteId site) {
    api_ = api;
    site_ = site;
    return running.basic_blocks < running.turn_ends_at;
  }
  // Both are about the call that was entered last.
  void note_misaligned_operand() { has_misaligned_operand_ = true; }
  bool has_misaligned_operand() const { return has_misaligned_operand_; }
  // The call is meant for the other kind of core. From here on it issues and reports nothing.
  void skip_call() { skips_call_ = true; }
  bool skips_call() const { return skips_call_; }
  // The next read of GM by a pipe stands in a loop that polls.
  void expect_poll() { expects_poll_ = true; }
  static void spend(int64_t work) { running.turn_ends_at -= work; }
  void suspend(Turn why);
  void suspend_polling(uint64_t polls);
  // Gives up the turn for want of a request to serve, which is never the cause of a deadlock.
  void idle() {
    is_idle_ = true;
    suspend(Turn::Blocked);
    is_idle_ = false;
  }
  bool is_idle() const { return is_idle_; }
  // Gives up the turn in the middle of a step, so that no other step of this core may run meanwhile.
  void pause(Turn why);
  // Pauses for as long as the pass's Reverser holds this block back.
  void wait_at_turnstile();

  // While one lives, the code on the fiber is that of SIMT threads: no scalar time passes, and the turn goes on.
  class ThreadScope {
   public:
    ThreadScope(Core& core, ThreadSink& threads);
    ~ThreadScope();
    ThreadScope(const ThreadScope&) = delete;
    ThreadScope& operator=(const ThreadScope&) = delete;

   private:
    Core& core_;
    AddressRange frames_;
    const char* api_;
    SiteId site_;
    int64_t unstamped_;
  };
  // Frames from `outermost` on are the simulator's own, and no part of a call site.
  void move_to_stack(AddressRange stack, const void* outermost) {
    running.own_stack = frames_ = stack;
    if (outermost != nullptr) frames_.size = reinterpret_cast<uintptr_t>(outermost) - stack.begin;
  }
  // For an instruction that runs itself; it may announce several steps.
  void announce_own_work(const Issue& issue, const Cost& cost, std::span<const Access> accesses,
                         const WriteLog& writes);

  bool try_run(Instruction& instruction);
  void hold(std::unique_ptr<Instruction> instruction);
  void issue(SyncOp op);
  void issue_barrier(Pipe pipe);
  // Waits until nothing is held in the pipe. It orders nothing.
  void settle_pipe(Pipe pipe, bool effects_too);
  // Lets held pipes catch up if other cores can make them, so that effects stay in program order.
  void linger();
  // What these bytes hold is left over from an earlier use (O68).
  void make_stale(Space space, ByteRange bytes);
  // Asks auto-sync about a step that is about to be announced, and issues what it inserts.
  template <class Ask>
  void apply_sync_policy(Ask&& ask) {
    if (pass_->sync_policy == nullptr) return;
    inserted_.clear();
    ask(*pass_->sync_policy, inserted_);
    for (const SyncEdge edge : inserted_) insert_sync(edge);
  }

  // The current call as a step of `pipe`. Only stamp() takes the next place in program order.
  Issue here(Pipe pipe) const { return {id_, pipe, false, block_, sequence_ + 1, site_, 0, api_}; }
  Issue stamp(Pipe pipe);
  // The scalar code that the next stamp will count.
  int64_t unstamped_instructions() const { return running.instructions - stamped_instructions_; }
  void set_unstamped_instructions(int64_t count) { stamped_instructions_ = running.instructions - count; }

  template <class... Params, class... Args>
  void announce(void (Observer::*event)(Params...), const Args&... args) const {
    for (Observer* observer : pass_->observers) (observer->*event)(args...);
  }
  void report(const Fault& fault) const;
  [[noreturn]] void end_block(bool completed);
  // Reports a fault that the block cannot survive.
  [[noreturn]] void die(const Fault& fault);
  [[noreturn]] void stop_launch(Stop::Reason reason, std::string message);
  // From a signal handler: the code was interrupted at `address`, with this frame pointer.
  void note_interruption(uintptr_t address, const void* frame);

  DeviceState& device() const { return device_; }
  const CoreKind& kind() const { return kind_; }
  Pass& pass() const { return *pass_; }
  CoreId id() const { return id_; }
  BlockId block() const { return block_; }
  const char* api() const { return api_; }
  SiteId site() const { return site_; }
  AddressRange stack() const { return fiber_.stack(); }
  AddressRange frames() const { return frames_; }
  CoreMemory& memory() { return memory_; }
  UndefinedFlow& flow() { return flow_; }
  ScalarUnit& scalar() { return scalar_; }
  BlockStates& states() { return states_; }
  // Null in program order.
  EffectOrder* effect_order() { return effect_order_ ? &*effect_order_ : nullptr; }

 private:
  struct HeldStep {
    Issue issue;
    std::unique_ptr<Instruction> instruction;
    std::optional<SyncOp> sync;
  };

  static void run_block(void* core);
  template <class Condition>
  void block_until(Condition&& holds);
  bool any_held() const { return held_count_ > 0; }
  bool can_pass(const SyncOp& op) const;
  void run(SyncOp& op);
  void run_held(HeldStep& step);
  void run_effect(Instruction& instruction, const Issue& issue);
  [[noreturn]] void leave();
  void end_quantum();
  void account_for_work();
  void refuse_in_threads();
  void push_held(HeldStep step);
  void drain();
  void insert_sync(SyncEdge edge);
  void weigh(const Instruction& instruction);

  DeviceState& device_;
  const CoreKind kind_;
  CoreId id_ = 0;
  Fiber fiber_;
  AddressRange frames_;  // the part of the stack that belongs in a call site
  CoreMemory memory_;
  UndefinedFlow flow_;
  Executor executor_;
  ScalarUnit scalar_{*this};

  Pass* pass_ = nullptr;
  BlockId block_ = 0;
  BlockStates states_;
  std::vector<std::byte> block_locals_;
  std::optional<EffectOrder> effect_order_;

  const char* call_name_ = nullptr;
  SiteId call_site_ = kNoSite;
  bool is_idle_ = false;
  const char* api_ = "";
  SiteId site_ = kNoSite;
  bool has_misaligned_operand_ = false;
  bool skips_call_ = false;
  bool expects_poll_ = false;
  uint64_t sequence_ = 0;
  int64_t stamped_instructions_ = 0;  // running.instructions at the last stamp

  PerPipe<std::deque<HeldStep>> held_;
  size_t held_count_ = 0;
  const SyncOp* scalar_wait_ = nullptr;
  std::vector<SyncEdge> inserted_;

  Running paused_;
  bool ended_ = false;
  Turn turn_ = Turn::Moved;
  uint64_t steps_run_ = 0;
  int idle_turns_ = 0;
  int64_t quantum_ = 0;
  uint64_t polls_ = 0;
};

// The running device's one T for each `Owner`. It outlives blocks and launches: it is for pools, memos and scratch
// space that would be too slow to make anew.
template <class Owner, class T>
T& kept_on_device() {
  struct Kept final : BlockState {
    T value{};
  };
  return running.core->device().lasting_states.get<Kept>().value;
}

}  // namespace ascsim
