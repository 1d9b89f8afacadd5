// A queue with one buffer gives back the same bytes, and shipped kernels free a tensor, allocate it again and compute
// on what it held. Contents that V reads before anything else has touched them are kept on purpose, and not stale
// (O68).
#pragma once

#include <vector>

#include "sim/core/block_state.h"
#include "sim/core/instruction.h"

namespace ascsim {

class KeptContents final : public BlockState {
 public:
  // AllocTensor at `site` has given out the only buffer of a queue.
  void watch(ByteRange buffer, SiteId site);

  void before(const Instruction& instruction, Core& core) {
    if (!untouched_.empty()) settle(instruction, core);
  }

 private:
  struct Allocated {
    ByteRange buffer;
    SiteId site;
  };

  void settle(const Instruction& instruction, Core& core);
  static void keep(const Allocated& allocated, Core& core);

  std::vector<Allocated> untouched_;
};

}  // namespace ascsim
