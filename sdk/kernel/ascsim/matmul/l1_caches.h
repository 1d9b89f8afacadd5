// What the library keeps in L1: how it divides that memory, and when it loads each piece.
#pragma once

#include "ascsim/matmul/buffers.h"
#include "ascsim/matmul/loads.h"
#include "ascsim/matmul/results.h"

ASCSIM_ON_DEMAND(L1Caches)
namespace ascsim::matmul {

// Who asks for a product: an object, and one of the vector cores if it is a client.
struct Owner {
  uintptr_t object;
  uint32_t client;

  ASCSIM_INLINE bool is(const Owner& other) const { return object == other.object && client == other.client; }
};

struct Cached {
  Operand at;
  Part part;
  int32_t slot = -1;    // negative for what the kernel has put in L1 itself
  bool is_new = false;  // so its reader has yet to wait for MTE2
};

class L1Caches {
 public:
  // Those of the factors have the numbers of their sides.
  enum Use : uint8_t { kScalesOfLeft = 2, kScalesOfRight, kBias, kUses };

  // Takes the buffers that the job needs. What they hold stays for one product, or in a shared factor for two.
  ASCSIM_API void begin(const Kind& kind, const Job& job, const Owner& owner, bool is_first_step) {
    const bool is_kept = !place(kind, job) && owner.object == owner_.object;
    if (is_kept && !is_first_step && !has_ended_ && owner.is(owner_)) return;
    for (int32_t use = 0; use < kUses; ++use) {
      caches_[use].forget_those_of(owner.client);
      if (!is_kept || use > kRight || !kind.shares(static_cast<Side>(use))) caches_[use].forget();
    }
    quantisers_.forget();
    owner_ = owner;
    has_ended_ = false;
  }

  // Brings the piece that holds a block into L1, unless it is there.
  ASCSIM_API Cached fetch(const Kind& kind, const Job& job, Side side, const Part& block) {
    if (plans_[side].bytes == 0) return {job.factors[side].data.at, block};
    const Part part = piece_around(block, plans_[side].piece, job, side);
    const auto found = load(kind, job, side, part);
    return {found.at, part, found.slot, caches_[side].use(found.slot)};
  }

  // With doMTE2Preload, the first use of a piece starts the load of the next: along M, along N, or B's along K.
  ASCSIM_API void preload(const Kind& kind, const Job& job, Side side, const Cached& current) {
    const uint32_t axis = kind.fixed.cfg.doMultiDataLoad ? kind.fixed.cfg.doMTE2Preload : 0;
    const Plan& plan = plans_[side];
    if (axis == 0 || side != (axis == 1 ? kLeft : kRight) || !current.is_new || plan.count < 2) return;
    Part next = current.part;
    if (axis == 3) {
      next.k += plan.piece.depth;
    } else if (plan.piece.depth >= job.depth) {
      next.row += plan.piece.rows;
    }
    if (next.k < job.depth && next.row < job.factors[side].rows)
      load(kind, job, side, piece_around(next, plan.piece, job, side));
  }

  ASCSIM_API Cached fetch_scales(const Kind& kind, const Job& job, Side side, const Part& block) {
    const Input& scales = job.factors[side].scales;
    const int32_t use = kScalesOfLeft + side;
    if (plans_[use].bytes == 0) return {scales.at, block};
    const Part part = piece_around(block, plans_[use].piece, job, side);
    const auto found = caches_[use].find({scales.at.at.address, part}, scales.at.type);
    if (found.is_new) {
      kind.spend(ScalarWork::Load);
      Storage(kind, job, side).load_scales_into_l1(found.at, part);
    }
    return {found.at, part, found.slot, caches_[use].use(found.slot)};
  }

  ASCSIM_API Cached fetch_bias(const Job& job, const Tile& tile) { return fetch_row(caches_[kBias], job.bias, tile); }

  // Gives them to FIX.
  ASCSIM_API Operand read_quantisers(const Job& job, const Tile& tile) {
    const Cached scales = fetch_row(quantisers_, job.quantisers, tile);
    if (scales.is_new || scales.slot < 0) flag_pair(PipeName::MTE2, PipeName::FIX);
    if (scales.slot >= 0) quantisers_.begin_read(scales.slot);
    return scales.at;
  }

  ASCSIM_API void begin_read(int32_t use, const Cached& cached) {
    if (cached.slot >= 0) caches_[use].begin_read(cached.slot);
  }
  ASCSIM_API void end_read_of_bias() { caches_[kBias].publish(); }

  ASCSIM_API void settle() {
    for (Cache<PipeName::MTE1>& cache : caches_) cache.settle();
  }
  ASCSIM_API void release() {
    for (Cache<PipeName::MTE1>& cache : caches_) cache.finish();
    has_ended_ = true;
  }

 private:
  static constexpr int32_t kMostSlots = Cache<PipeName::MTE1>::kMost;
  using Place = Slots<PipeName::MTE2, PipeName::MTE1>::Place;

  struct Plan {
    Part piece;
    int32_t count;
    int32_t bytes;  // of each
  };

  ASCSIM_INLINE static Part piece_around(const Part& block, const Part& size, const Job& job, Side side) {
    const int32_t row = block.row / size.rows * size.rows;
    const int32_t k = block.k / size.depth * size.depth;
    return {row, k, smaller(size.rows, job.factors[side].rows - row), smaller(size.depth, job.depth - k)};
  }

  // MDL loads several base blocks at a time, and the other configurations one. A shared factor is kept whole.
  ASCSIM_API static Plan plan_of(const Kind& kind, const Job& job, Side side) {
    const TCubeTiling& tiling = job.tiling;
    const bool ends_on_line = job.base_rows(side) % elements_in_line(kind.factors[side].type) == 0;
    const int32_t rows = !kind.loads_many() || !ends_on_line ? 1 : job.step_rows(side);
    const int32_t depth = kind.loads_many() ? job.step_k(side) : 1;
    const Part piece{0, 0, rows * job.base_rows(side), depth * tiling.baseK};
    int32_t count = (side == kLeft ? tiling.depthA1 : tiling.depthB1) / (rows * depth);
    if (kind.shares(side)) {
      count = parts_of(side == kLeft ? tiling.singleCoreM : tiling.singleCoreN, piece.rows) *
              parts_of(tiling.singleCoreK, piece.depth) * (kind.fixed.cfg.enableDoubleCache ? 2 : 1);
    }
    return {piece, smaller(larger(count, 1), kMostSlots), 0};
  }

  // With MDL, mxTypePara says for how many pieces of a factor the scales are loaded at once.
  ASCSIM_API static Plan plan_of_scales(const Kind& kind, const Job& job, Side side, Plan plan) {
    const int32_t factors = kind.loads_many() ? job.tiling.mxTypePara >> 8 * side : 0;
    const int32_t rows = side == kLeft ? job.tiling.singleCoreM : job.tiling.singleCoreN;
    plan.piece.depth *= larger(smaller(factors & 127, parts_of(job.tiling.singleCoreK, plan.piece.depth)), 1);
    plan.piece.rows *= larger(smaller(factors >> 16 & 127, parts_of(rows, plan.piece.rows)), 1);
    plan.bytes = Storage(kind, job, side).scale_bytes(plan.piece);
    return plan;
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

  // Against bank conflicts, the second half of each cache's slots goes in the second half of L1.
  ASCSIM_INLINE static bool uses_halves(const Kind& kind) {
    return kIsExtended && kind.fixed.cfg.doMultiDataLoad && kind.fixed.cfg.enableL1BankConflictOptimise;
  }
  ASCSIM_INLINE int32_t bytes_together(const Kind& kind, int32_t use) const {
    return (uses_halves(kind) ? parts_of(plans_[use].count, 2) : plans_[use].count) * plans_[use].bytes;
  }

  ASCSIM_API void plan_factors(const Kind& kind, const Job& job, int32_t room) {
    plans_[kLeft] = plan_of(kind, job, kLeft);
    plans_[kRight] = plan_of(kind, job, kRight);
    for (bool goes_on = true; goes_on;) {
      int32_t totals[2];
      for (const Side side : kSides) {
        const Storage storage(kind, job, side);
        plans_[side].bytes = storage.data_bytes(plans_[side].piece) + storage.index_bytes(plans_[side].piece);
        plans_[kScalesOfLeft + side] = plan_of_scales(kind, job, side, plans_[side]);
        totals[side] = bytes_together(kind, side) + bytes_together(kind, kScalesOfLeft + side);
      }
      const Side largest = totals[kLeft] < totals[kRight] ? kRight : kLeft;
      goes_on =
          totals[kLeft] + totals[kRight] > room && shrink(plans_[largest], job.base_rows(largest), job.tiling.baseK);
    }
  }

  // True if the caches have moved.
  ASCSIM_API bool place(const Kind& kind, const Job& job) {
    const uintptr_t start = shared_buffer(abi::Memory::L1, 0);
    const int32_t second_half = uses_halves(kind) ? AscendC::Impl::L1_SIZE / 2 : 0;
    const bool has_bias = job.bias.is_set || (job.tiling.isBias != 0 && kind.fixed.isBias == -1);
    const int32_t bias_bytes = has_bias ? rounded_up(bytes_of(job.tiling.baseN, kind.bias_type), 2 * kLineBytes) : 0;
    const int32_t scale_bytes = scales_columns(kind, job) ? job.tiling.baseN * 8 : 0;
    Place places[kUses];
    places[kBias] = {start + scale_bytes, 1, bias_bytes};
    uintptr_t end = start + scale_bytes + bias_bytes;
    plan_factors(kind, job, abi::start_of(abi::Memory::L1) + AscendC::Impl::L1_SIZE - second_half - end);
    bool has_moved = !quantisers_.are_at({start, 1, scale_bytes}) || !caches_[kBias].are_at(places[kBias]);
    for (int32_t use = 0; use < kBias; ++use) {
      const int32_t bytes = bytes_together(kind, use);
      places[use] = {end, plans_[use].count, plans_[use].bytes, second_half == 0 ? 0 : second_half - bytes,
                     use > kRight};
      has_moved = has_moved || !caches_[use].are_at(places[use]);
      end += bytes;
    }
    shared_buffer(abi::Memory::L1, end + second_half - start);
    if (!has_moved) return false;
    release();
    quantisers_.move_to({start, 1, scale_bytes});
    for (int32_t use = 0; use < kUses; ++use) caches_[use].move_to(places[use]);
    return true;
  }

  ASCSIM_API Cache<PipeName::MTE1>::Found load(const Kind& kind, const Job& job, Side side, const Part& part) {
    const Operand& data = job.factors[side].data.at;
    const auto found = caches_[side].find({data.at.address, part}, data.type);
    if (!found.is_new) return found;
    kind.spend(ScalarWork::Load);
    const Plan& plan = plans_[side];
    if (kind.fixed.cfg.enableStaticPadZeros && (part.rows < plan.piece.rows || part.depth < plan.piece.depth)) {
      fill("", as(ElementType::Uint16, found.at), {1, static_cast<uint32_t>(plan.bytes / kLineBytes), 0, 0});
      abi::pipe_barrier(PipeName::MTE2);
    }
    Storage(kind, job, side).load_into_l1(found.at, part);
    return found;
  }

  // What has one value in each column of a tile.
  template <PipeName reader>
  ASCSIM_API static Cached fetch_row(Cache<reader>& cache, const Input& input, const Tile& tile) {
    const Operand from = moved(input.at, bytes_of(tile.first[kRight], input.at.type));
    if (is_in_l1(from)) return {from, {}};
    const auto found = cache.find({from.at.address, {}}, from.type);
    const uint32_t bytes = bytes_of(tile.size[kRight], from.type);
    if (found.is_new)
      to_nz({"", as(ElementType::Uint16, found.at), as(ElementType::Uint16, from)},
            {1, 1, bytes / 2, 0, bytes, 1, 1, 0});
    return {found.at, {}, found.slot, cache.use(found.slot)};
  }

  Cache<PipeName::MTE1> caches_[kUses];
  Cache<PipeName::FIX> quantisers_;
  Plan plans_[kBias];
  Owner owner_;
  bool has_ended_;
};

}  // namespace ascsim::matmul
