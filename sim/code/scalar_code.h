#pragma once

#include <array>
#include <cstdint>
#include <unordered_map>

namespace ascsim {

// How many instructions of the scalar unit each basic block of a kernel stands for. Asked on every block that runs.
class ScalarCode {
 public:
  // Null unless the block was weighed lately.
  static const uint32_t* recent_weight(uintptr_t block) {
    const Recent& recent = slot_of(block);
    return recent.block == block ? &recent.weight : nullptr;
  }
  static uint32_t weigh(uintptr_t block);

  // Forgets all blocks if a binary was unloaded since the last call, as other code may be in its place.
  static void begin_launch();

 private:
  struct Recent {
    uintptr_t block;
    uint32_t weight;
  };

  static Recent& slot_of(uintptr_t block) { return recent_[block / 4 % recent_.size()]; }

  static inline std::array<Recent, 2048> recent_{};
  static inline std::unordered_map<uintptr_t, uint32_t> weights_;
  static inline uint64_t unloaded_ = 0;
};

}  // namespace ascsim
