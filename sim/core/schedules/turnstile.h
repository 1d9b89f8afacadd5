#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <set>

#include "sim/core/schedules/rerun.h"

namespace ascsim {

// Decides which of the blocks, or of the threads, makes its racing access first. They queue here until nobody else can
// move, and are then let through one at a time. Waiting is always legal, so no order that comes of it is not.
class Turnstile {
 public:
  // In the order in which they are served.
  enum class Queue : uint8_t {
    Early,
    Late,
    Passed,  // has made its access, and must not run on into other races before its rival has too
  };

  Turnstile(const Reversal& reversal, bool highest_first) : reversal_(reversal), highest_first_(highest_first) {}

  // Call before each access. True if `who` has joined a queue.
  bool stops(uint32_t who, SiteId site, bool is_contested);
  bool holds(uint32_t who) const;
  // Lets one through, from the first queue up to `last` that has any.
  std::optional<uint32_t> let_through(Queue last = Queue::Passed);
  // How often one went ahead of a rival that was waiting, since the last call.
  uint64_t take_reversed() { return std::exchange(reversed_, 0); }

 private:
  std::set<uint32_t>& queue(Queue which) { return queues_.at(static_cast<size_t>(which)); }

  const Reversal& reversal_;
  bool highest_first_;
  std::array<std::set<uint32_t>, 3> queues_;
  std::set<uint32_t> passing_;
  uint64_t reversed_ = 0;
};

}  // namespace ascsim
