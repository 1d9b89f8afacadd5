// The kinds of core that a chip has, and which core runs which block.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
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
  bool is_cube = false;
  PerPipe<bool> pipes{};
  PerPipe<bool> ordered_pipes{};    // each of their steps finishes before the next one starts
  PerSpace<MemorySize> memories{};  // its own, so never GM
};

// How many cores of each kind run one block of a launch.
struct CoreMix {
  uint8_t cube = 0;
  uint8_t vector = 1;

  constexpr uint32_t cores() const { return uint32_t{cube} + vector; }
  constexpr bool is_mixed() const { return cube != 0 && vector != 0; }
  friend constexpr bool operator==(CoreMix, CoreMix) = default;
};
inline constexpr CoreMix kVectorOnly{0, 1};
inline constexpr CoreMix kCubeOnly{1, 0};
inline constexpr CoreMix kOneToOne{1, 1};
inline constexpr CoreMix kOneToTwo{1, 2};

// A block is a piece of the launch's work, and a core runs its blocks one after another. Only this knows which.
//
// In a mixed launch, each core's share of a block of the launch has a BlockId of its own. Those of vector cores come
// first, so that they equal GetBlockIdx(), and cores are numbered in the same way.
struct Placement {
  BlockId blocks = 1;  // of all kinds
  CoreId cores = 1;    // likewise
  CoreMix mix{};

  constexpr BlockId launch_blocks() const { return blocks / mix.cores(); }
  constexpr BlockId vector_blocks() const { return launch_blocks() * mix.vector; }
  constexpr CoreId vector_cores() const { return static_cast<CoreId>(cores / mix.cores() * mix.vector); }
  constexpr CoreId cube_cores() const { return cores - vector_cores(); }

  constexpr bool is_cube_block(BlockId block) const { return mix.cube != 0 && block >= vector_blocks(); }
  constexpr bool is_cube_core(CoreId core) const { return mix.cube != 0 && core >= vector_cores(); }
  // These two count within the kind.
  constexpr BlockId index_of_block(BlockId block) const {
    return is_cube_block(block) ? block - vector_blocks() : block;
  }
  constexpr CoreId index_of_core(CoreId core) const { return is_cube_core(core) ? core - vector_cores() : core; }

  constexpr BlockId launch_block_of(BlockId block) const {
    return is_cube_block(block) ? index_of_block(block) : block / mix.vector;
  }
  constexpr uint32_t sub_block_of(BlockId block) const { return is_cube_block(block) ? 0 : block % mix.vector; }
  constexpr BlockId cube_block(BlockId launch_block) const { return vector_blocks() + launch_block; }
  constexpr BlockId vector_block(BlockId launch_block, uint32_t sub_block) const {
    return launch_block * mix.vector + sub_block;
  }

  constexpr CoreId core_of(BlockId block) const {
    return static_cast<CoreId>(is_cube_block(block) ? vector_cores() + index_of_block(block) % cube_cores()
                                                    : block % vector_cores());
  }
  constexpr BlockId first_block_of(CoreId core) const {
    return is_cube_core(core) ? cube_block(index_of_core(core)) : core;
  }
  // The next one on the same core, or `blocks` if there is none.
  constexpr BlockId block_after(BlockId block) const {
    const BlockId end = is_cube_block(block) ? blocks : vector_blocks();
    const CoreId stride = is_cube_block(block) ? cube_cores() : vector_cores();
    return end - block > stride ? block + stride : blocks;
  }
  // Whether some blocks start only when others have ended.
  constexpr bool has_waves() const { return blocks > cores; }

  // The core whose memory `core` reaches as `space`. It is `core` itself where the launch has no other.
  constexpr CoreId owner_of(CoreId core, Space space) const {
    if (!mix.is_mixed()) return core;
    const BlockId launch_block = launch_block_of(first_block_of(core));
    if (space == Space::L1 || space == Space::SSBuffer) return core_of(cube_block(launch_block));
    if (space == Space::FirstUB) return core_of(vector_block(launch_block, 0));
    return space == Space::SecondUB && mix.vector > 1 ? core_of(vector_block(launch_block, 1)) : core;
  }

  // "block 3" in a launch of vector cores, and otherwise "AIC 3" or "AIV 7".
  std::string name_of_block(BlockId block) const {
    return (mix.cube == 0 ? "block " : is_cube_block(block) ? "AIC " : "AIV ") + std::to_string(index_of_block(block));
  }
};

}  // namespace ascsim
