#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <cstdint>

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

  // Drops whatever ran before. `entry` must end by suspending.
  void start(Entry entry, void* argument) {
    entry_ = entry;
    argument_ = argument;
    inside_ =
        boost::context::detail::make_fcontext(reinterpret_cast<void*>(stack_.begin + stack_.size), stack_.size, &run);
  }
  void resume() { inside_ = boost::context::detail::jump_fcontext(inside_, this).fctx; }
  void suspend() { outside_ = boost::context::detail::jump_fcontext(outside_, nullptr).fctx; }

  AddressRange stack() const { return stack_; }

 private:
  static void run(boost::context::detail::transfer_t from) {
    auto& self = *static_cast<Fiber*>(from.data);
    self.outside_ = from.fctx;
    self.entry_(self.argument_);
  }

  AddressRange stack_;
  Entry entry_ = nullptr;
  void* argument_ = nullptr;
  boost::context::detail::fcontext_t inside_ = nullptr;
  boost::context::detail::fcontext_t outside_ = nullptr;
};

}  // namespace ascsim
