#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "ascsim/abi/simt.h"
#include "sim/core/api_call.h"
#include "sim/core/schedules/turnstile.h"
#include "sim/simt/access_shortcuts.h"
#include "sim/simt/thread_log.h"
#include "sim/simt/thread_stacks.h"
#include "sim/simt/warp_recorder.h"

namespace ascsim {

struct ThreadLaunch {
  abi::Dim3 threads;
  abi::Dim3 grid;
  void (*run)(const void*);
  std::vector<std::max_align_t> arguments;
  uint64_t control = 0;  // the control register at the call (O20)
};

// The threads of one SIMT call. Each runs until it returns or has to wait, and only one that waits keeps a stack.
class ThreadBlock final : public ThreadSink, public BlockState {
 public:
  ThreadBlock() = default;
  ~ThreadBlock() override;
  ThreadBlock(const ThreadBlock&) = delete;
  ThreadBlock& operator=(const ThreadBlock&) = delete;

  void run(Core& core, const Issue& call, const ThreadLaunch& launch);
  // Of the thread that makes the call; ends the block with a fault if no thread does.
  static ThreadBlock& of(const ApiCall& call);

  // Null unless a thread is running.
  const ThreadLaunch* running_launch() const { return current_ != nullptr ? launch_ : nullptr; }

  void wait_at_barrier();
  const abi::WarpExchange& exchange(uint64_t value);
  void fence(bool across_cores);
  void invalidate(Place line, bool entire);

  void record(const ScalarStep& step) override;
  bool repeat_load(uintptr_t address, int64_t bytes, const void* frame) override;
  bool repeat_store(uintptr_t address, int64_t bytes, const void* frame) override;
  void learn(uintptr_t address, Place at, int64_t bytes, AccessKind kind, uint32_t alignment) override;
  void settle() override;
  void forget_accesses() override;
  void yield_to_writers(Space polled) override;
  void wait_for_turn(SiteId site, bool is_contested) override;
  std::optional<ThreadId> running_thread() const override;

 private:
  enum class Wait : uint8_t { None, Barrier, Warp, Poll, Turn };

  // A stack, and the thread that is on it.
  struct Worker {
    explicit Worker(AddressRange stack) : fiber(stack) {}

    Fiber fiber;
    const void* outermost_frame = nullptr;
    ThreadId thread = 0;
    Wait wait = Wait::None;
    Issue waits_at{};
    Space polls = Space::GM;
    uint64_t given = 0;
  };

  static void work(void* block);
  void resume(Worker& worker);
  void become(ThreadId thread);
  void wait(Wait reason);
  void settle_thread();
  void check_launch_bound();
  bool release_turn(Turnstile::Queue last);
  bool release_warps();
  bool release_pollers();
  void release_barrier();
  void release(Worker& worker);
  void drop_workers();

  Core* core_ = nullptr;
  ThreadStacks* stacks_ = nullptr;
  const ThreadLaunch* launch_ = nullptr;
  Issue call_;
  std::optional<ThreadLog> log_;  // these three only for the verdict
  std::optional<WarpRecorder> warps_;
  std::optional<AccessShortcuts> shortcuts_;

  std::vector<ThreadId> order_;
  size_t started_ = 0;
  size_t returned_ = 0;
  std::optional<ThreadId> a_returned_thread_;
  std::deque<Worker> workers_;
  std::deque<Worker*> ready_;
  Worker* current_ = nullptr;
  std::vector<abi::WarpExchange> exchanges_;

  std::optional<Turnstile> turnstile_;  // only where a race between threads is reversed
  std::vector<Worker*> at_turnstile_;   // by thread

  bool bound_checked_ = false;
  bool moved_ = false;  // since the pollers last had their turns
  size_t fruitless_sweeps_ = 0;
};

}  // namespace ascsim
