// The loop of a cube core: pieces of A and B into L1, blocks of them into L0, and their products into L0C.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/abi/queues.h"
#include "ascsim/matmul/held_tiles.h"

ASCSIM_ON_DEMAND(Engine)
namespace ascsim::matmul {

// One for each core. As on the device, its Matmul objects share the same buffers and take turns with them.
class Engine {
 public:
  ASCSIM_API static Engine& of_core() { return *static_cast<Engine*>(core_state(sizeof(Engine))); }

  // Takes the buffers that the job needs.
  ASCSIM_API void begin(const Kind& kind, const Job& job, const Owner& owner, bool is_first_step) {
    if (abi::current_pipe() == nullptr)
      report(Verdict::Fatal, "Matmul takes its buffers from a TPipe, and the kernel has none");
    l1_.begin(kind, job, owner, is_first_step);
    owner_ = owner;
    if (kind.result.position == AscendC::TPosition::CO1) return;
    const MatmulConfig& config = kind.fixed.cfg;
    const int32_t bytes = config.isCO1Shared ? config.sharedCO1BufferSize : job.tiling.baseM * job.tiling.baseN * 4;
    const bool holds_pairs = config.scheduleType == ScheduleType::OUTER_PRODUCT && 2 * bytes <= kL0cBytes;
    const int32_t count = config.isCO1Shared ? kL0cBytes / bytes : job.tiling.dbL0C == 2 || holds_pairs ? 2 : 1;
    const uintptr_t start = shared_buffer(abi::Memory::L0C, count * bytes);
    if (!sums_.are_at({start, count, bytes})) sums_.move_to({start, count, bytes});
  }

  // A unit flag is used only where the copy out is sure to follow.
  ASCSIM_API void compute(const Kind& kind, const Job& job, const Tile& tile, bool accumulates, bool has_unit_flag) {
    if (!kind.fixed.cfg.isCO1Shared) held_.clear();
    compute_another(kind, job, tile, accumulates, has_unit_flag);
  }

  // Keeps the tiles that L0C holds.
  ASCSIM_API void compute_another(const Kind& kind, const Job& job, const Tile& tile, bool accumulates,
                                  bool has_unit_flag) {
    if (accumulates || (has_unit_flag && !has_unit_flag_)) sums_.drain();
    if (const int32_t own = held_.newest_of(owner_); accumulates && own != HeldTiles::kNone) {
      slot_ = held_[own].slot;
      held_.remove(own);
    } else if (held_.count() >= sums_.count()) {
      report(Verdict::Fatal, "L0C has room for {} of these tiles, and as many are waiting for a GetTensorC",
             sums_.count());
    }
    if (!accumulates && !has_unit_flag) slot_ = sums_.begin_write();
    if (slot_ >= sums_.count()) slot_ = 0;
    while (held_.occupy(slot_)) slot_ = sums_.begin_write();
    has_unit_flag_ = has_unit_flag;
    held_.add({tile, owner_, slot_});
    multiply_into(sums(kind, slot_), kind, job, tile, accumulates, has_unit_flag);
  }

  ASCSIM_API void multiply_into(const Operand& sums, const Kind& kind, const Job& job, const Tile& tile,
                                bool accumulates, bool has_unit_flag) {
    const Storage sides[] = {{kind, job, kLeft}, {kind, job, kRight}};
    const int32_t steps = parts_of(tile.k_end - tile.k_begin, job.tiling.baseK);
    const int32_t first_step = first_step_of(kind, job, steps);
    kind.spend(ScalarWork::Tile);
    for (int32_t step = 0; step < steps; ++step) {
      const int32_t k = tile.k_begin + (first_step + step) % steps * job.tiling.baseK;
      const int32_t depth = smaller(job.tiling.baseK, tile.k_end - k);
      const bool starts = step == 0 && !accumulates;
      const bool has_bias = starts && tile.k_begin == 0 && job.bias.is_set;
      const Part blocks[] = {{tile.first[kLeft], k, tile.size[kLeft], depth},
                             {tile.first[kRight], k, tile.size[kRight], depth}};
      Cached cached[2];
      Cached scales[2];
      bool waits = false;
      for (const Side side : kSides) {
        cached[side] = l1_.fetch(kind, job, side, blocks[side]);
        if (kind.is_scaled) scales[side] = l1_.fetch_scales(kind, job, side, blocks[side]);
        waits = waits || cached[side].is_new || scales[side].is_new;
      }
      const Cached bias = has_bias ? l1_.fetch_bias(job, tile) : Cached{};
      if (waits || bias.is_new) flag_pair(PipeName::MTE2, PipeName::MTE1);
      for (const Side side : kSides) l1_.preload(kind, job, side, cached[side]);
      kind.spend(ScalarWork::Block);

      const bool takes_half = job.tiling.dbL0A != 1 && job.tiling.dbL0B != 1 &&
                              sides[kLeft].l0_bytes(blocks[kLeft]) <= kHalfOfL0 &&
                              sides[kRight].l0_bytes(blocks[kRight]) <= kHalfOfL0;
      half_ = takes_half ? 1 - half_ : 0;
      const int32_t last_half = takes_half ? half_ : 1;
      const Operand l0[] = {at(Location::L0A, kind.factors[kLeft].type, half_ * kHalfOfL0),
                            at(Location::L0B, kind.factors[kRight].type, half_ * kHalfOfL0)};
      // The TPipe keeps a flag up for each half of L0A and L0B (O72).
      for (int32_t id = half_; id <= last_half; ++id) abi::wait_flag({PipeName::M, PipeName::MTE1}, id);
      for (const Side side : kSides) {
        l1_.begin_read(side, cached[side]);
        sides[side].load_into_l0(l0[side], cached[side].at, cached[side].part, blocks[side]);
        if (!kind.is_scaled) continue;
        l1_.begin_read(L1Caches::kScalesOfLeft + side, scales[side]);
        sides[side].load_scales_into_l0(l0[side], scales[side].at, scales[side].part, blocks[side]);
      }
      if (has_bias) load_bias(kind, bias, tile.size[kRight]);
      last_had_bias_ = has_bias;
      flag_pair(PipeName::MTE1, PipeName::M);

      // With one row, Mmad would take A for a flat vector.
      const uint32_t m = larger(tile.size[kLeft], 2);
      const uint32_t n = tile.size[kRight];
      const uint8_t unit_flag = !has_unit_flag ? 0 : step + 1 == steps ? 3 : 2;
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

  // With isCO1Shared, the owner's oldest tile goes out and frees its slot. Otherwise those of the last Iterate do.
  ASCSIM_API void store(const Kind& kind, const Job& job, const Owner& owner, const Output& output, bool is_last_use) {
    const int32_t oldest = held_.oldest_of(owner);
    if (oldest == HeldTiles::kNone) {
      report(
          Verdict::Fatal,
          kind.fixed.cfg.isCO1Shared
              ? "L0C holds no tile of this object: call Iterate first"
              : "L0C holds no tile of this object: call Iterate first, and use no other Matmul object between the two");
    }
    if (!kind.fixed.cfg.isCO1Shared) {
      for (int32_t index = oldest; index < held_.count(); ++index) copy_out(kind, job, held_[index], output);
      return;
    }
    // Another object may have divided L1 since.
    begin(kind, job, owner, false);
    copy_out(kind, job, held_[oldest], output);
    if (is_last_use) held_.remove(oldest);
  }

  // Ends a call of the API.
  ASCSIM_API void settle() {
    l1_.settle();
    sums_.settle();
  }

  // End: later work may use the buffers for something else. It does not wait for C (O88).
  ASCSIM_API void release() {
    l1_.release();
    sums_.drain();
  }

 private:
  static constexpr int32_t kHalfOfL0 = 32 << 10;
  static constexpr uint32_t kFractalsOfLargeProduct = 10;  // O74

  ASCSIM_INLINE static Operand at(Location location, ElementType type, uintptr_t offset) {
    return {location, type, {abi::start_of(static_cast<abi::Memory>(static_cast<int>(location) - 1)) + offset, 0}};
  }
  ASCSIM_INLINE Operand sums(const Kind& kind, int32_t slot) const {
    return {Location::L0C, kind.sum_type(), {sums_.address_of(slot), 0}};
  }

  ASCSIM_API void copy_out(const Kind& kind, const Job& job, const HeldTiles::Held& held, const Output& output) {
    const bool has_scales = scales_columns(kind, job);
    const Operand scales = has_scales ? l1_.read_quantisers(job, held.tile) : Operand{};
    if (!has_unit_flag_) flag_pair(PipeName::M, PipeName::FIX);
    sums_.begin_read(held.slot);
    if (is_in_l1(output.at)) flag_pair(PipeName::MTE1, PipeName::FIX);
    store_tile(kind, job, held.tile, sums(kind, held.slot), output, has_scales ? &scales : nullptr,
               has_unit_flag_ ? 3 : 0);
    if (is_in_l1(output.at)) flag_pair(PipeName::FIX, PipeName::MTE1);
  }

  // With enableKdimReorderLoad each core starts at another piece along k, so that few read one address at once.
  ASCSIM_API static int32_t first_step_of(const Kind& kind, const Job& job, int32_t steps) {
    if (!kind.fixed.cfg.enableKdimReorderLoad || !kind.fixed.cfg.doMultiDataLoad) return 0;
    const int32_t piece = larger(job.tiling.stepKa, job.tiling.stepKb);
    return abi::running_core.block_index % parts_of(steps, piece) * piece;
  }

  // BT has one buffer. The flags of L0 cover every Mmad but the last.
  ASCSIM_API void load_bias(const Kind& kind, const Cached& bias, int32_t columns) {
    const int32_t unit = kIsExtended ? kLineBytes : 2 * kLineBytes;
    if (last_had_bias_) flag_pair(PipeName::M, PipeName::MTE1);
    l1_.begin_read(L1Caches::kBias, bias);
    copy({"", at(Location::BT, kind.sum_type(), 0), bias.at},
         {1, parts_of(bytes_of(rounded_up(columns, kLines), bias.at.type), unit), 0, 0});
    l1_.end_read_of_bias();
  }

  L1Caches l1_;
  Slots<PipeName::M, PipeName::FIX> sums_;
  Owner owner_;
  int32_t half_;
  bool last_had_bias_;

  HeldTiles held_;
  // Of the last tile.
  int32_t slot_;
  bool has_unit_flag_;
};

}  // namespace ascsim::matmul
