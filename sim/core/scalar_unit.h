#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "ascsim/abi/types.h"
#include "sim/core/stack_copies.h"
#include "sim/events/fault.h"
#include "sim/memory/place.h"

namespace ascsim {

class Core;

// Takes the accesses that a core's code makes while that code is the threads of a SIMT call.
class ThreadSink {
 public:
  virtual ~ThreadSink() = default;
  virtual void record(const ScalarStep& step) = 0;
  // Each takes a plain access through a pointer if it is like an earlier one at its site, and so needs few checks.
  virtual bool repeat_load(uintptr_t address, int64_t bytes, const void* frame) = 0;
  virtual bool repeat_store(uintptr_t address, int64_t bytes, const void* frame) = 0;
  // Such an access, at the site that the core has entered, has had all its checks.
  virtual void learn(uintptr_t address, Place at, int64_t bytes, AccessKind kind, uint32_t alignment) = 0;
  // As ScalarUnit::settle(), for a store that was repeated.
  virtual void settle() = 0;
  // The thread has borrowed a reference, whose accesses are no longer plain.
  virtual void forget_accesses() = 0;
  // The thread has read the same flag twice.
  virtual void yield_to_writers(Space polled) = 0;
  // In a pass that reverses a race between threads, before each access.
  virtual void wait_for_turn(SiteId site, bool is_contested) = 0;
  virtual std::optional<uint16_t> running_thread() const = 0;
};

// Takes the UB accesses that a core's code makes inside a register vector function, before they are made.
class FunctionSink {
 public:
  virtual ~FunctionSink() = default;
  virtual void take(Core& core, const ScalarAccess& access) = 0;
};

// The loads and stores of one core's own code. The caller makes the access itself, after it has been admitted here.
class ScalarUnit {
 public:
  // What an access costs the host, in basic blocks of kernel code.
  static constexpr int64_t kAccessWork = 16;
  // A longer store is taken to change its bytes.
  static constexpr int64_t kMostBytesCompared = 16;

  static uint8_t element_bytes_of(int64_t bytes) { return static_cast<uint8_t>(bytes <= 8 ? bytes : 1); }

  explicit ScalarUnit(Core& core) : core_(core) {}

  void reset();
  // Null for the scalar unit's own code.
  void serve(ThreadSink* threads) {
    settle();
    threads_ = threads;
    forget_poll();
  }
  void serve_function(FunctionSink* function) { function_ = function; }
  bool is_in_function() const { return function_ != nullptr; }
  Pipe pipe() const { return threads_ == nullptr ? Pipe::S : Pipe::V; }
  void name_thread(Fault& fault) const;

  // For the call that the core has entered. False, after a report, for an access that must not be made.
  [[nodiscard]] bool admit(Place at, int64_t bytes, AccessKind kind, AccessTraits traits, uint32_t alignment);
  // An instrumented access outside the core's stack. It cannot be cancelled, so a bad one ends the block.
  void admit_pointer(uintptr_t address, int64_t bytes, AccessKind kind, bool is_volatile, uint32_t alignment,
                     const void* frame);

  // A store is announced only once it has been made, when we know whether it changed anything.
  void settle() {
    if (unsettled_) announce_store();
    if (threads_ != nullptr) threads_->settle();
  }
  bool is_settled() const { return !unsettled_; }

  // These enclose the accesses of a copy, so that undefined bytes can be followed onto the stack.
  void begin_copy(const void* to, int64_t bytes);
  void end_copy() { stack_copies_.end_copy(); }

  void lend(abi::LocalRef reference) {
    lent_[next_lent_++ % lent_.size()] = reference;
    if (threads_ != nullptr) threads_->forget_accesses();
  }
  // The references that operator() has returned lately.
  std::span<const abi::LocalRef> lent() const { return lent_; }
  void forget_poll() { last_load_ = {}; }

 private:
  struct Store {
    ScalarStep step;
    const std::byte* at;
    std::array<std::byte, kMostBytesCompared> before;
  };

  struct Load {
    SiteId site = kNoSite;
    const std::byte* at = nullptr;

    friend bool operator==(const Load&, const Load&) = default;
  };

  bool is_reachable(Space space);
  bool check_bounds(ScalarAccess& access);
  void check_overrun(Place at, ScalarAccess& access);
  void give_to_function(Place at, int64_t bytes, const ScalarAccess& access);
  void wait_for_turn(const ScalarAccess& access);
  void yield_if_polling(Place at);
  void load(Place at, int64_t bytes, const ScalarAccess& access);
  void store(Place at, const ScalarAccess& access);
  void report_undefined(Place at, int64_t bytes, const Issue& issue, const ScalarAccess& access);
  bool is_only_copied(Place at, int64_t bytes);
  void access_stack(uintptr_t address, int64_t bytes, AccessKind kind, const void* frame);
  void announce_store();
  void announce(const ScalarStep& step);
  Issue next_issue();
  bool is_defined(const ScalarAccess& access);

  Core& core_;
  ThreadSink* threads_ = nullptr;
  FunctionSink* function_ = nullptr;
  std::optional<Store> unsettled_;
  std::array<abi::LocalRef, 4> lent_{};
  size_t next_lent_ = 0;
  Load last_load_;
  Load load_before_;
  StackCopies stack_copies_;
};

}  // namespace ascsim
