// Cooperative groups: a block of threads, and sets of the lanes of a warp.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/simt/threads.h"
#include "ascsim/simt/warp.h"

namespace cooperative_groups {

enum class group_type : uint32_t { thread_block_type, tiled_group_type, coalesced_group_type };

}  // namespace cooperative_groups

namespace ascsim::warp {

ASCSIM_INLINE uint32_t threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
ASCSIM_INLINE uint32_t rank_in_block() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

// What every kind of group is made of.
struct Members {
  cooperative_groups::group_type type = cooperative_groups::group_type::thread_block_type;
  uint32_t lanes = 0;  // unused for a block
  uint32_t index_among_parts = 0;
  uint32_t parts = 1;

  ASCSIM_INLINE bool is_block() const { return type == cooperative_groups::group_type::thread_block_type; }
  ASCSIM_INLINE uint32_t count() const { return is_block() ? threads_in_block() : __builtin_popcount(lanes); }
  ASCSIM_INLINE uint32_t rank() const {
    return is_block() ? rank_in_block() : __builtin_popcount(lanes & ((1U << abi::running_thread.lane) - 1));
  }
  // The caller's own lane, if there is no member of that rank.
  ASCSIM_INLINE uint32_t lane_of(int64_t wanted) const {
    for (uint32_t lane = 0; lane < abi::kWarpSize; ++lane) {
      if ((lanes >> lane & 1) != 0 && wanted-- == 0) return lane;
    }
    return abi::running_thread.lane;
  }

  // The caller's part, when each `width` members in turn make one.
  ASCSIM_INLINE Members tile(uint32_t width, cooperative_groups::group_type as) const {
    if (width < 1 || width > abi::kWarpSize || (width & (width - 1)) != 0) {
      abi::reject_warp_width("tiled_partition", static_cast<int32_t>(width));
    }
    Members part{as, 0, rank() / width, (count() + width - 1) / width};
    for (uint32_t member = part.index_among_parts * width, left = width; left > 0 && member < count();
         ++member, --left) {
      part.lanes |= 1U << (is_block() ? member % abi::kWarpSize : lane_of(member));
    }
    return part;
  }
};

}  // namespace ascsim::warp

namespace cooperative_groups {

class thread_group {
 public:
  ASCSIM_INLINE explicit thread_group(ascsim::warp::Members members) : members_(members) {}

  ASCSIM_API uint64_t size() const { return members_.count(); }
  ASCSIM_API uint64_t num_threads() const { return members_.count(); }
  ASCSIM_API uint64_t thread_rank() const { return members_.rank(); }
  ASCSIM_API group_type get_type() const { return members_.type; }
  ASCSIM_API void sync() const {
    if (!members_.is_block()) ascsim::abi::unsupported("the sync of a cooperative group smaller than its block");
    ascsim::abi::thread_barrier("thread_group::sync");
  }

  ASCSIM_INLINE const ascsim::warp::Members& members() const { return members_; }

 private:
  ascsim::warp::Members members_;
};

class thread_block : public thread_group {
 public:
  ASCSIM_INLINE thread_block() : thread_group(ascsim::warp::Members{}) {}

  ASCSIM_API static void sync() { ascsim::abi::thread_barrier("thread_block::sync"); }
  ASCSIM_API static uint32_t size() { return ascsim::warp::threads_in_block(); }
  ASCSIM_API static uint32_t num_threads() { return ascsim::warp::threads_in_block(); }
  ASCSIM_API static uint32_t thread_rank() { return ascsim::warp::rank_in_block(); }
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 dim_threads() { return blockDim; }
  static dim3 group_dim() { return blockDim; }
};

class coalesced_group : public thread_group {
 public:
  using thread_group::thread_group;

  ASCSIM_API uint32_t meta_group_rank() const { return members().index_among_parts; }
  ASCSIM_API uint32_t meta_group_size() const { return members().parts; }

  template <class T>
  ASCSIM_API T shfl(T value, int32_t rank) const {
    return value_of("shfl", value, static_cast<uint32_t>(rank) % members().count());
  }
  template <class T>
  ASCSIM_API T shfl_up(T value, uint32_t delta) const {
    return value_of("shfl_up", value, int64_t{members().rank()} - delta);
  }
  template <class T>
  ASCSIM_API T shfl_down(T value, uint32_t delta) const {
    return value_of("shfl_down", value, int64_t{members().rank()} + delta);
  }

  // One bit for each member, in the order of their ranks.
  ASCSIM_API uint32_t ballot(int32_t predicate) const {
    const uint32_t ayes = ascsim::warp::vote("ballot", predicate).ayes;
    uint32_t packed = 0;
    for (uint32_t rank = 0; rank < members().count(); ++rank) packed |= (ayes >> members().lane_of(rank) & 1) << rank;
    return packed;
  }
  ASCSIM_API int32_t any(int32_t predicate) const { return ballot(predicate) != 0 ? 1 : 0; }
  ASCSIM_API int32_t all(int32_t predicate) const { return ballot(predicate == 0 ? 1 : 0) == 0 ? 1 : 0; }

 protected:
  template <class T>
  ASCSIM_INLINE T value_of(const char* api, T value, int64_t rank) const {
    ASCSIM_RULE(!is_in<T>(kInts8 | kInts16 | kBool), "a group shuffles no integer of less than 32 bits")
    const int64_t lane = members().lane_of(rank);
    return ascsim::warp::shuffle(api, value, ascsim::abi::kWarpSize, [=](int64_t /*own*/) { return lane; });
  }
};

template <uint32_t width, class Parent = void>
class thread_block_tile : public coalesced_group {
  static_assert(!ascsim::types::kKnowsChip || (width >= 1 && width <= 32 && (width & (width - 1)) == 0),
                "a tile has 1, 2, 4, 8, 16 or 32 threads");

 public:
  ASCSIM_API thread_block_tile(const std::conditional_t<std::is_void_v<Parent>, thread_block, Parent>& parent)
      : coalesced_group(parent.members().tile(width, group_type::tiled_group_type)) {}
  template <class Other>
  ASCSIM_API thread_block_tile(const thread_block_tile<width, Other>& same) : coalesced_group(same.members()) {}

  static constexpr uint64_t size() { return width; }
  static constexpr uint64_t num_threads() { return width; }

  template <class T>
  ASCSIM_API T shfl_xor(T value, uint32_t bits) const {
    return value_of("shfl_xor", value, members().rank() ^ bits);
  }
};

ASCSIM_API thread_block this_thread_block() { return {}; }
ASCSIM_API coalesced_group coalesced_threads() {
  return coalesced_group({group_type::coalesced_group_type, ascsim::warp::vote("coalesced_threads", 0).active});
}

template <uint32_t width, class Parent>
ASCSIM_API thread_block_tile<width, Parent> tiled_partition(const Parent& parent) {
  return parent;
}
ASCSIM_API thread_group tiled_partition(const thread_group& parent, uint32_t width) {
  return thread_group(parent.members().tile(width, group_type::tiled_group_type));
}
ASCSIM_API coalesced_group tiled_partition(const coalesced_group& parent, uint32_t width) {
  return coalesced_group(parent.members().tile(width, group_type::coalesced_group_type));
}
ASCSIM_API coalesced_group binary_partition(const coalesced_group& parent, bool side) {
  const uint32_t ayes = ascsim::warp::vote("binary_partition", side ? 1 : 0).ayes;
  const uint32_t lanes = parent.members().lanes & (side ? ayes : ~ayes);
  if (lanes == parent.members().lanes) return coalesced_group({group_type::coalesced_group_type, lanes});
  return coalesced_group({group_type::coalesced_group_type, lanes, side ? 1U : 0U, 2});
}

}  // namespace cooperative_groups
