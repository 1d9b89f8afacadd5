#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>

// g++ defines the macro, and clang has the feature.
#if defined(__SANITIZE_ADDRESS__)
#define ASCSIM_ADDRESS_SANITIZER
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define ASCSIM_ADDRESS_SANITIZER
#endif
#endif
#ifdef ASCSIM_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace ascsim {

struct AddressRange {
  uintptr_t begin = 0;
  uintptr_t size = 0;

  bool contains(uintptr_t address) const { return address - begin < size; }
};

// A stack that code can be suspended on. It is built on Boost's bare context switch because a fiber must be able to
// be dropped where it stands, even inside a signal handler, with nothing unwound.
class Fiber {
 public:
  using Entry = void (*)(void* argument);

  explicit Fiber(AddressRange stack) : stack_(stack) {}
  ~Fiber() { forget_frames(); }
  Fiber(const Fiber&) = delete;
  Fiber& operator=(const Fiber&) = delete;

  // Drops whatever ran before. `entry` must end by suspending.
  void start(Entry entry, void* argument) {
    forget_frames();
    entry_ = entry;
    argument_ = argument;
    inside_ = {
        boost::context::detail::make_fcontext(reinterpret_cast<void*>(stack_.begin + stack_.size), stack_.size, &run),
        reinterpret_cast<const void*>(stack_.begin), stack_.size};
  }
  void resume() { switch_to(inside_); }
  void suspend() { switch_to(outside_); }
  // Asks the host's cache for the innermost frames of a suspended fiber.
  void prefetch() const {
    constexpr size_t kLineBytes = 64;
    constexpr size_t kLines = 10;
    for (size_t line = 0; line < kLines; ++line)
      __builtin_prefetch(static_cast<const char*>(inside_.context) + line * kLineBytes);
  }

  AddressRange stack() const { return stack_; }

 private:
  // Where one side goes on. AddressSanitizer must be told its stack, which for the inside may be that of a nested
  // fiber.
  struct Side {
    boost::context::detail::fcontext_t context = nullptr;
    const void* stack_bottom = nullptr;
    size_t stack_bytes = 0;
  };

  void switch_to(Side& side) {
    void* fake_stack = nullptr;
    begin_switch(&fake_stack, side);
    side.context = boost::context::detail::jump_fcontext(side.context, this).fctx;
    end_switch(fake_stack, side);
  }

  static void run(boost::context::detail::transfer_t from) {
    auto& self = *static_cast<Fiber*>(from.data);
    end_switch(nullptr, self.outside_);
    self.outside_.context = from.fctx;
    self.entry_(self.argument_);
  }

#ifdef ASCSIM_ADDRESS_SANITIZER
  static void begin_switch(void** fake_stack, const Side& to) {
    __sanitizer_start_switch_fiber(fake_stack, to.stack_bottom, to.stack_bytes);
  }
  static void end_switch(void* fake_stack, Side& from) {
    __sanitizer_finish_switch_fiber(fake_stack, &from.stack_bottom, &from.stack_bytes);
  }
  // Frames that were dropped have left their red zones behind.
  void forget_frames() const { __asan_unpoison_memory_region(reinterpret_cast<void*>(stack_.begin), stack_.size); }
#else
  static void begin_switch(void** /*fake_stack*/, const Side& /*to*/) {}
  static void end_switch(void* /*fake_stack*/, Side& /*from*/) {}
  void forget_frames() const {}
#endif

  AddressRange stack_;
  Entry entry_ = nullptr;
  void* argument_ = nullptr;
  Side inside_;
  Side outside_;
};

}  // namespace ascsim
