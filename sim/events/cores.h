// The kinds of core that a chip has, and which core runs which block.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "sim/events/access.h"
#include "sim/events/pipe.h"
#include "sim/events/step.h"

namespace ascsim {

inline constexpr int64_t kResultRegisterFileBytes = 256;

struct MemorySize {
  int64_t usable = 0;    // 0 for a memory that the core lacks
  int64_t reserved = 0;  // above those, for the device compiler; only a buffer that does not fit reaches them

  constexpr int64_t whole() const { return usable + reserved; }
};

constexpr PerSpace<MemorySize> memories_of(std::initializer_list<std::pair<Space, MemorySize>> sizes) {
  PerSpace<MemorySize> memories{};
  for (const auto& [space, size] : sizes) memories[space] = size;
  return memories;
}

// A core, its timing and the checker's history of it are all built from this.
struct CoreKind {
  std::string_view name{};
  PerPipe<bool> pipes{};
  PerPipe<bool> ordered_pipes{};    // each of their steps finishes before the next one starts
  PerSpace<MemorySize> memories{};  // its own, so never GM
};

// A block is a piece of the launch's work, and a core runs its blocks one after another. Only this knows which.
struct Placement {
  BlockId blocks = 1;
  CoreId cores = 1;

  constexpr CoreId core_of(BlockId block) const { return static_cast<CoreId>(block % cores); }
  static constexpr BlockId first_block_of(CoreId core) { return core; }
  // The next one on the same core, or `blocks` if there is none.
  constexpr BlockId block_after(BlockId block) const { return blocks - block > cores ? block + cores : blocks; }
  // Whether some blocks start only when others have ended.
  constexpr bool has_waves() const { return blocks > cores; }
};

}  // namespace ascsim
