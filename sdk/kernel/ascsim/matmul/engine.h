// The loop of a cube core: pieces of A and B into L1, blocks of them into L0, and their products into L0C.
#pragma once

#include "ascsim/abi/queues.h"
#include "ascsim/matmul/buffers.h"
#include "ascsim/matmul/loads.h"
#include "ascsim/matmul/results.h"

ASCSIM_ON_DEMAND(Engine)
namespace ascsim::matmul {

// One for each core. As on the device, its Matmul objects share the same buffers and take turns with them.
class Engine {
 public:
  ASCSIM_API static Engine& of_core() { return *static_cast<Engine*>(core_state(sizeof(Engine))); }

  // Takes the buffers that the job needs. What the caches hold stays only for the same `owner`.
  ASCSIM_API void begin(const Kind& kind, const Job& job, uintptr_t owner, bool is_first_step) {
    if (abi::current_pipe() == nullptr)
      report(Verdict::Fatal, "Matmul takes its buffers from a TPipe, and the kernel has none");
    if (place_caches(kind, job) || is_first_step || owner != owner_) {
      for (Cache<PipeName::MTE1>& cache : caches_) cache.forget();
      quantisers_.forget();
    }
    owner_ = owner;
    if (kind.result.position == AscendC::TPosition::CO1) return;
    const int32_t bytes = job.tiling.baseM * job.tiling.baseN * 4;
    const int32_t count = job.tiling.dbL0C == 2 ? 2 : 1;
    const uintptr_t start = shared_buffer(abi::Memory::L0C, count * bytes);
    if (!sums_.are_at(start, count, bytes)) sums_.place(start, count, bytes);
  }

  // A unit flag is used only where the copy out is sure to follow.
  ASCSIM_API void compute(const Kind& kind, const Job& job, const Tile& tile, bool accumulates, bool has_unit_flag) {
    if (has_unit_flag && !has_unit_flag_) sums_.drain();
    if (!accumulates && !has_unit_flag) slot_ = sums_.begin_write();
    if (slot_ >= sums_.count()) slot_ = 0;
    has_unit_flag_ = has_unit_flag;
    tile_ = tile;
    owner_of_tile_ = owner_;
    multiply_into(sums(kind), kind, job, tile, accumulates, has_unit_flag);
  }

  ASCSIM_API void multiply_into(const Operand& sums, const Kind& kind, const Job& job, const Tile& tile,
                                bool accumulates, bool has_unit_flag) {
    const Storage sides[] = {{kind, job, kLeft}, {kind, job, kRight}};
    for (int32_t k = tile.k_begin; k < tile.k_end; k += job.tiling.baseK) {
      const int32_t depth = smaller(job.tiling.baseK, tile.k_end - k);
      const bool starts = k == tile.k_begin && !accumulates;
      const bool has_bias = starts && k == 0 && job.bias.is_set;
      const Part blocks[] = {{tile.first[kLeft], k, tile.size[kLeft], depth},
                             {tile.first[kRight], k, tile.size[kRight], depth}};
      const Cached cached[] = {fetch(job, sides[kLeft], kLeft, blocks[kLeft]),
                               fetch(job, sides[kRight], kRight, blocks[kRight])};
      const Cached bias = has_bias ? fetch_row(caches_[kBias], job.bias, tile) : Cached{};
      if (cached[kLeft].is_new || cached[kRight].is_new || bias.is_new) flag_pair(PipeName::MTE2, PipeName::MTE1);

      const bool takes_half = job.tiling.dbL0A != 1 && job.tiling.dbL0B != 1 &&
                              sides[kLeft].l0_bytes(blocks[kLeft]) <= kHalfOfL0 &&
                              sides[kRight].l0_bytes(blocks[kRight]) <= kHalfOfL0;
      half_ = takes_half ? 1 - half_ : 0;
      const int32_t last_half = takes_half ? half_ : 1;
      const Operand l0[] = {at(Location::L0A, kind.factors[kLeft].type, half_ * kHalfOfL0),
                            at(Location::L0B, kind.factors[kRight].type, half_ * kHalfOfL0)};
      // The TPipe keeps a flag up for each half of L0A and L0B (O72).
      for (int32_t id = half_; id <= last_half; ++id) abi::wait_flag({PipeName::M, PipeName::MTE1}, id);
      for (int32_t side = kLeft; side <= kRight; ++side) {
        if (cached[side].slot >= 0) caches_[side].begin_read(cached[side].slot);
        sides[side].load_into_l0(l0[side], cached[side].at, cached[side].part, blocks[side]);
      }
      if (has_bias) load_bias(kind, bias, tile.size[kRight]);
      last_had_bias_ = has_bias;
      flag_pair(PipeName::MTE1, PipeName::M);

      // With one row, Mmad would take A for a flat vector.
      const uint32_t m = larger(tile.size[kLeft], 2);
      const uint32_t n = tile.size[kRight];
      const uint8_t unit_flag = !has_unit_flag ? 0 : k + depth == tile.k_end ? 3 : 2;
      multiply({"",
                kind.is_scaled   ? Product::Kind::Scaled
                : kind.is_sparse ? Product::Kind::Sparse
                                 : Product::Kind::Dense,
                sums, l0[kLeft], l0[kRight], has_bias ? at(Location::BT, sums.type, 0) : sums, m, n,
                static_cast<uint32_t>(kind.is_scaled ? rounded_up(depth, kGroup) : depth), unit_flag,
                starts && !has_bias, sides[kLeft].is_turned(), true});
      if (m / kLines * (n / kLines) < kFractalsOfLargeProduct) abi::pipe_barrier(PipeName::M);
      for (int32_t id = half_; id <= last_half; ++id) abi::set_flag({PipeName::M, PipeName::MTE1}, id);
    }
  }

  ASCSIM_API void store(const Kind& kind, const Job& job, uintptr_t owner, const Output& output) {
    if (owner != owner_of_tile_) {
      report(Verdict::Fatal,
             "L0C holds no tile of this object: call Iterate first, and use no other Matmul object between the two");
    }
    const bool has_scales = scales_columns(kind, job);
    const Cached scales = has_scales ? fetch_row(quantisers_, job.quantisers, tile_) : Cached{};
    if (has_scales && (scales.is_new || scales.slot < 0)) flag_pair(PipeName::MTE2, PipeName::FIX);
    if (has_scales && scales.slot >= 0) quantisers_.begin_read(scales.slot);
    if (!has_unit_flag_) flag_pair(PipeName::M, PipeName::FIX);
    sums_.begin_read(slot_);
    if (is_in_l1(output.at)) flag_pair(PipeName::MTE1, PipeName::FIX);
    store_tile(kind, job, tile_, sums(kind), output, has_scales ? &scales.at : nullptr, has_unit_flag_ ? 3 : 0);
    if (is_in_l1(output.at)) flag_pair(PipeName::FIX, PipeName::MTE1);
  }

  // Ends a call of the API.
  ASCSIM_API void settle() {
    for (Cache<PipeName::MTE1>& cache : caches_) cache.settle();
    sums_.settle();
  }

  // End: later work may use the buffers for something else. It does not wait for C (O88).
  ASCSIM_API void release() {
    for (Cache<PipeName::MTE1>& cache : caches_) cache.drain();
    sums_.drain();
    owner_ = 0;
  }

 private:
  static constexpr int32_t kBias = 2;
  static constexpr int32_t kHalfOfL0 = 32 << 10;
  static constexpr uint32_t kFractalsOfLargeProduct = 10;  // O74

  // The pieces of a factor in L1.
  struct Plan {
    Part piece;
    int32_t count;
    int32_t bytes;  // of each
  };

  struct Cached {
    Operand at;
    Part part;
    int32_t slot;  // negative for what the kernel has put in L1 itself
    bool is_new;
  };

  ASCSIM_INLINE static Operand at(Location location, ElementType type, uintptr_t offset) {
    return {location, type, {abi::start_of(static_cast<abi::Memory>(static_cast<int>(location) - 1)) + offset, 0}};
  }
  ASCSIM_INLINE Operand sums(const Kind& kind) const {
    return {Location::L0C, kind.sum_type(), {sums_.address_of(slot_), 0}};
  }

  // MDL loads several base blocks at a time, and the other configurations one.
  ASCSIM_API static Plan plan_of(const Kind& kind, const Job& job, Side side) {
    const TCubeTiling& tiling = job.tiling;
    const bool ends_on_line = job.base_rows(side) % elements_in_line(kind.factors[side].type) == 0;
    const int32_t rows = !kind.loads_many() || !ends_on_line ? 1 : side == kLeft ? tiling.stepM : tiling.stepN;
    const int32_t depth = !kind.loads_many() ? 1 : side == kLeft ? tiling.stepKa : tiling.stepKb;
    const int32_t count = (side == kLeft ? tiling.depthA1 : tiling.depthB1) / (rows * depth);
    return {{0, 0, rows * job.base_rows(side), depth * tiling.baseK},
            smaller(larger(count, 1), Cache<PipeName::MTE1>::kMost),
            0};
  }

  // Padding can make the pieces of a legal tiling too large. False if they cannot shrink.
  ASCSIM_API static bool shrink(Plan& plan, int32_t base_rows, int32_t base_depth) {
    if (plan.count <= 2 && plan.piece.depth > base_depth) {
      plan.piece.depth -= base_depth;
    } else if (plan.count <= 2 && plan.piece.rows > base_rows) {
      plan.piece.rows -= base_rows;
    } else if (plan.count > 1) {
      --plan.count;
    } else {
      return false;
    }
    return true;
  }

  // True if they have moved.
  ASCSIM_API bool place_caches(const Kind& kind, const Job& job) {
    const uintptr_t start = shared_buffer(abi::Memory::L1, 0);
    const bool has_bias = job.bias.is_set || (job.tiling.isBias != 0 && kind.fixed.isBias == -1);
    const int32_t bias_bytes = has_bias ? rounded_up(bytes_of(job.tiling.baseN, kind.bias_type), 2 * kLineBytes) : 0;
    const int32_t scale_bytes = scales_columns(kind, job) ? job.tiling.baseN * 8 : 0;
    const int32_t room = abi::start_of(abi::Memory::L1) + AscendC::Impl::L1_SIZE - start - bias_bytes - scale_bytes;
    int32_t totals[2];
    plans_[kLeft] = plan_of(kind, job, kLeft);
    plans_[kRight] = plan_of(kind, job, kRight);
    for (bool goes_on = true; goes_on;) {
      for (int32_t side = kLeft; side <= kRight; ++side) {
        const Storage storage(kind, job, static_cast<Side>(side));
        plans_[side].bytes = storage.data_bytes(plans_[side].piece) + storage.scale_bytes(plans_[side].piece);
        totals[side] = plans_[side].count * plans_[side].bytes;
      }
      const Side largest = totals[kLeft] < totals[kRight] ? kRight : kLeft;
      goes_on =
          totals[kLeft] + totals[kRight] > room && shrink(plans_[largest], job.base_rows(largest), job.tiling.baseK);
    }
    const uintptr_t bias = start + scale_bytes;
    const uintptr_t left = bias + bias_bytes;
    const uintptr_t right = left + totals[kLeft];
    shared_buffer(abi::Memory::L1, right + totals[kRight] - start);
    if (quantisers_.are_at(start, 1, scale_bytes) && caches_[kBias].are_at(bias, 1, bias_bytes) &&
        caches_[kLeft].are_at(left, plans_[kLeft].count, plans_[kLeft].bytes) &&
        caches_[kRight].are_at(right, plans_[kRight].count, plans_[kRight].bytes)) {
      return false;
    }
    quantisers_.place(start, 1, scale_bytes);
    caches_[kBias].place(bias, 1, bias_bytes);
    caches_[kLeft].place(left, plans_[kLeft].count, plans_[kLeft].bytes);
    caches_[kRight].place(right, plans_[kRight].count, plans_[kRight].bytes);
    return true;
  }

  // Brings the piece that holds a block into L1, unless it is there.
  ASCSIM_API Cached fetch(const Job& job, const Storage& storage, Side side, const Part& block) {
    const Factor& factor = job.factors[side];
    if (plans_[side].bytes == 0) return {factor.data.at, block, -1, false};
    const Part& size = plans_[side].piece;
    const int32_t row = block.row / size.rows * size.rows;
    const int32_t k = block.k / size.depth * size.depth;
    const Part part{row, k, smaller(size.rows, factor.rows - row), smaller(size.depth, job.depth - k)};
    const auto found = caches_[side].find({factor.data.at.at.address, row, k}, factor.data.at.type);
    if (found.is_new) storage.load_into_l1(found.at, part);
    return {found.at, part, found.slot, found.is_new};
  }

  // The same for what has one value in each column of a tile.
  template <PipeName reader>
  ASCSIM_API static Cached fetch_row(Cache<reader>& cache, const Input& input, const Tile& tile) {
    const Operand from = moved(input.at, bytes_of(tile.first[kRight], input.at.type));
    if (is_in_l1(from)) return {from, {}, -1, false};
    const auto found = cache.find({from.at.address, 0, 0}, from.type);
    const uint32_t bytes = bytes_of(tile.size[kRight], from.type);
    if (found.is_new)
      to_nz({"", as(ElementType::Uint16, found.at), as(ElementType::Uint16, from)},
            {1, 1, bytes / 2, 0, bytes, 1, 1, 0});
    return {found.at, {}, found.slot, found.is_new};
  }

  // BT has one buffer. The flags of L0 cover every Mmad but the last.
  ASCSIM_API void load_bias(const Kind& kind, const Cached& bias, int32_t columns) {
    const int32_t unit = kIsExtended ? kLineBytes : 2 * kLineBytes;
    if (last_had_bias_) flag_pair(PipeName::M, PipeName::MTE1);
    if (bias.slot >= 0) caches_[kBias].begin_read(bias.slot);
    copy({"", at(Location::BT, kind.sum_type(), 0), bias.at},
         {1, parts_of(bytes_of(rounded_up(columns, kLines), bias.at.type), unit), 0, 0});
    caches_[kBias].publish();
  }

  Cache<PipeName::MTE1> caches_[3];  // of A, B and the bias
  Cache<PipeName::FIX> quantisers_;
  Slots<PipeName::M, PipeName::FIX> sums_;
  Plan plans_[2];
  uintptr_t owner_;
  int32_t half_;
  bool last_had_bias_;

  // What L0C holds.
  Tile tile_;
  uintptr_t owner_of_tile_;
  int32_t slot_;
  bool has_unit_flag_;
};

}  // namespace ascsim::matmul
