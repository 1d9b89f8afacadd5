#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace ascsim {

// How many instructions of the scalar unit each basic block of a kernel stands for. Asked on every block that runs.
class ScalarCode {
 public:
  // Null unless the block was weighed lately.
  const uint32_t* recent_weight(uintptr_t block) {
    const Recent& recent = slot_of(block);
    return recent.block == block ? &recent.weight : nullptr;
  }
  uint32_t weigh(uintptr_t block);

  // Forgets all blocks if a binary was unloaded since the last call, as other code may be in its place.
  void begin_launch();

 private:
  struct Recent {
    uintptr_t block;
    uint32_t weight;
  };

  Recent& slot_of(uintptr_t block) { return recent_[block / 4 % recent_.size()]; }

  std::array<Recent, 2048> recent_{};
  std::unordered_map<uintptr_t, uint32_t> weights_;
  uint64_t unloaded_ = 0;
};

}  // namespace ascsim
