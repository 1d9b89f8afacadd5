// Brcb, Broadcast and CreateVecIndex: many lanes from few values.
#include <cstring>

#include "ascsim/abi/rearrange.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/folds.h"
#include "sim/isa/cross_lane/shuffle.h"
#include "sim/isa/operand_overlap.h"
#include "sim/isa/sync/flags.h"

namespace ascsim::cross_lane {
namespace {

constexpr int64_t kBlocksPerRepeat = kRepeatBytes / kBlockBytes;

// Writes runs of `copies` copies of `unit_bytes`; `List` calls visit(to, from) for each run.
template <class List>
class Replicate final : public Step {
 public:
  Replicate(Cost at, Region src, int64_t unit_bytes, int64_t copies, List list)
      : Step(at), src_(src), unit_bytes_(unit_bytes), copies_(copies), list_(std::move(list)) {
    reads(src, at.element_bytes);
  }

 private:
  void trace_results(Dataflow& flow) const override {
    list_([&](Place to, Place from) {
      if (unit_bytes_ == cost.element_bytes) return flow.mix(to, copies_ * unit_bytes_, from, unit_bytes_);
      for (int64_t i = 0; i < copies_; ++i) flow.copy(to + i * unit_bytes_, from, unit_bytes_);
    });
  }

  void write_results() const override {
    const int64_t bytes = copies_ * unit_bytes_;
    std::byte* values = staging_area(src_.bytes);
    std::memcpy(values, src_.start.data(), src_.bytes);
    list_([&](Place to, Place from) {
      std::memcpy(to.data(), values + (from.offset - src_.start.offset), unit_bytes_);
      for (int64_t done = unit_bytes_; done < bytes; done *= 2) {
        std::memcpy(to.data() + done, to.data(), std::min(done, bytes - done));
      }
    });
  }

  Region src_;
  int64_t unit_bytes_;
  int64_t copies_;
  List list_;
};

// The manual allows no overlap. But shipped kernels spread the first repeat in place, and let later ones overwrite what
// earlier ones have read.
void check_overlap_of_brcb(const ApiCall& call, const Lanes& lanes, int64_t repeats, const LaneLayout& dst,
                           Region src) {
  const int64_t read_bytes = src.bytes / repeats;
  const BytesOfRepeat written = [&](int64_t repeat) { return dst.footprint_of_repeat(lanes, repeat); };
  const BytesOfRepeat read = [&](int64_t repeat) {
    return Footprint((src.start + repeat * read_bytes).range(read_bytes));
  };
  for (int64_t repeat = dst.start.offset == src.start.offset ? 1 : 0; repeat < repeats; ++repeat) {
    if (!check_disjoint(call, written(repeat), "dst", read(repeat), "src")) return;
  }
  check_overlap_between_repeats(call, repeats, written, read, "src");
}

struct BroadcastShape {
  std::array<int64_t, abi::kMaxBroadcastRank> dst{};
  std::array<int64_t, abi::kMaxBroadcastRank> src{};
  int rank = 0;
  int64_t dst_count = 1;
  int64_t src_count = 1;

  // Takes the innermost axes off for as long as they grow, or stay; returns the elements that they span in dst.
  int64_t strip(bool growing) {
    int64_t count = 1;
    while (rank > 0 && (growing ? src[rank - 1] == 1 : src[rank - 1] == dst[rank - 1])) count *= dst[--rank];
    return count;
  }

  int64_t source_of(int64_t index) const {
    int64_t source = 0;
    for (int64_t axis = rank - 1, stride = 1; axis >= 0; index /= dst[axis], stride *= src[axis], --axis) {
      if (src[axis] > 1) source += index % dst[axis] * stride;
    }
    return source;
  }
};

std::optional<BroadcastShape> shape_of(const ApiCall& call, const abi::Broadcasting& broadcasting) {
  const uint32_t max_rank = broadcasting.is_dynamic ? abi::kMaxBroadcastRank : 2;
  if (!call.require(broadcasting.rank >= 1 && broadcasting.rank <= max_rank, "the rank is {}, but must be from 1 to {}",
                    broadcasting.rank, max_rank)) {
    return std::nullopt;
  }
  BroadcastShape shape;
  for (; shape.rank < static_cast<int>(broadcasting.rank); ++shape.rank) {
    const int64_t to = shape.dst[shape.rank] = broadcasting.dst_shape[shape.rank];
    const int64_t from = shape.src[shape.rank] = broadcasting.src_shape[shape.rank];
    if (!call.require(from == to || from == 1, "axis {} cannot grow from {} to {}: only an axis of 1 can", shape.rank,
                      from, to) ||
        !in_range(call, "the size of dstShape", shape.dst_count * to, call.chip().ub_bytes()) || to == 0) {
      return std::nullopt;
    }
    shape.dst_count *= to;
    shape.src_count *= from;
  }
  return shape;
}

// 910b spreads each element of a column over a block, pads unaligned rows, and handles 8-bit types as half.
// It needs this much to have `rows` rows in hand at once.
int64_t work_bytes_in_ub(const BroadcastShape& shape, int64_t size, int64_t rows) {
  const int64_t as_half = size == 1 ? whole_blocks(2 * shape.src_count) + whole_blocks(2 * shape.dst_count) : 0;
  if (shape.rank < 2 || shape.src_count == 1 || shape.src[1] == shape.dst[1]) return as_half;
  const int64_t row_bytes = shape.dst[1] * std::max<int64_t>(size, 2);
  const int64_t padded_rows = row_bytes % kBlockBytes == 0 ? 0 : rows * whole_blocks(row_bytes);
  return as_half + units_in(rows, kBlocksPerRepeat) * kRepeatBytes + padded_rows;
}

// The steps that 910b takes before the one that fills dst. False if that one must not run.
bool prepare_in_ub(const ApiCall& call, const abi::Broadcasting& broadcasting, const BroadcastShape& shape,
                   Region src) {
  const uint32_t size = abi::bytes_of(broadcasting.type);
  const bool copies_rows = shape.rank == 2 && shape.src[1] > 1 && shape.src[0] != shape.dst[0];
  if (!call.require(!copies_rows || src.bytes % kBlockBytes == 0,
                    "a row has {} bytes, but 910b can only repeat rows that are a multiple of 32 bytes", src.bytes)) {
    return false;
  }
  if (const int64_t bytes = work_bytes_in_ub(shape, size, shape.dst[0]); bytes > 0) {
    const int64_t rows_of_a_round = kBlockBytes / std::max<int64_t>(size, 2);
    check_scratch_size(call, broadcasting.work, std::min(bytes, work_bytes_in_ub(shape, size, rows_of_a_round)));
    Step spread(cost_of(CostClass::VectorAlu, size, units_in(shape.src_count, kBlocksPerRepeat)));
    spread.reads(src, size);
    spread.clobbers(scratch_in(call, broadcasting.work, bytes));
    call.issue(std::move(spread));
    call.barrier(Pipe::V);
  }
  if (shape.src_count == 1 && shape.dst_count > 1) {  // the value passes through the scalar unit
    issue_flag_pair(call, Pipe::V, Pipe::S);
    issue_flag_pair(call, Pipe::S, Pipe::V);
  }
  reset_vector_mask(call);
  return true;
}

struct Ramp {
  ElementType type;
  uint64_t first_bits;
  Lanes lanes;
  LaneLayout layout;

  // Calls visit(place, steps) for the active lanes whose position, counted over all repeats, is in [begin, end).
  template <class Visit>
  void for_each_lane(int64_t begin, int64_t end, Visit&& visit) const {
    lanes.for_each([&](int64_t repeat, LaneRun run) {
      const int64_t before = repeat * lanes.per_repeat;
      for (int64_t lane = std::max(run.first, begin - before); lane < std::min(run.first + run.count, end - before);
           ++lane) {
        visit(layout.at(repeat, lane), before + lane);
      }
    });
  }
};

class FillRamp final : public Step {
 public:
  // The first `skipped` lanes are left to the scalar unit.
  FillRamp(Ramp ramp, int64_t skipped)
      : Step(cost_of(CostClass::VectorAlu, ramp.layout.element_bytes(), ramp.lanes.total_repeats())),
        ramp_(std::move(ramp)),
        skipped_(skipped) {
    Footprint seed;
    ramp_.for_each_lane(0, skipped, [&](Place at, int64_t) { seed.add(at.range(cost.element_bytes)); });
    const Footprint all = ramp_.layout.footprint(ramp_.lanes);
    const int64_t seed_end = seed.empty() ? all.hull().begin : seed.hull().end;
    Footprint rest;
    if (ramp_.layout.is_dense(ramp_.lanes)) {
      rest = all.clipped_to({seed_end, all.hull().end});
    } else {
      ramp_.for_each_lane(skipped, INT32_MAX, [&](Place at, int64_t) { rest.add(at.range(cost.element_bytes)); });
    }
    writes(ramp_.layout.start, std::move(rest), cost.element_bytes);
    if (!seed.empty()) reads(ramp_.layout.start, std::move(seed), cost.element_bytes);
  }

  bool has_work() const { return !accesses[0].bytes.empty(); }

 private:
  void write_results() const override {
    ramp_.for_each_lane(skipped_, INT32_MAX, [&](Place at, int64_t steps) {
      const uint64_t bits = advanced(ramp_.type, ramp_.first_bits, steps);
      std::memcpy(at.data(), &bits, cost.element_bytes);
    });
  }

  Ramp ramp_;
  int64_t skipped_;
};

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void broadcast_to_blocks(const VectorOperand& dst, LocalRef src, int32_t repeats) {
  const ApiCall call("Brcb");
  if (!call.chip().features.vector_calls_use_registers) turn_on_all_lanes(call);
  call.will_write(dst.start);
  if (!accepts(call, dst.type, kNumbers16And32, kNumbers) || !has_repeats(call, repeats) ||
      !call.require(dst.block_stride > 0, "dstBlkStride is 0, which is undefined")) {
    return;
  }
  const uint32_t size = bytes_of(dst.type);
  const int64_t blocks = repeats * kBlocksPerRepeat;
  const LaneLayout to{call.local(dst.start, "dst"), kBlockBytes * 8, dst.block_stride * kBlockBytes,
                      dst.repeat_stride * kBlockBytes};
  const Region from{call.local(src, "src"), blocks * size};
  const Lanes lanes = first_lanes_of(blocks, kBlockBytes);
  Footprint written = to.footprint(lanes);
  if (written.hull().overlaps(from.footprint().hull())) check_overlap_of_brcb(call, lanes, repeats, to, from);
  Replicate step(cost_of(CostClass::VectorAlu, size, repeats), from, size, kBlockBytes / size, [=](auto visit) {
    for (int64_t i = 0; i < blocks; ++i)
      visit(to.at(i / kBlocksPerRepeat, i % kBlocksPerRepeat), from.start + i * size);
  });
  step.writes(to.start, std::move(written), size);
  call.issue(std::move(step));
}

void broadcast(const Broadcasting& broadcasting) {
  const ApiCall call("Broadcast");
  call.will_write(broadcasting.dst);
  constexpr Types kOtherBytes{ElementType::Bool, ElementType::Fp8E4m3, ElementType::Fp8E5m2, ElementType::Fp8E8m0,
                              ElementType::Hifloat8};
  if ((broadcasting.is_dynamic && !has_extended_api(call)) ||
      !accepts(call, broadcasting.type, kNumbers16And32 | kInts8, kNumbers | kOtherBytes)) {
    return;
  }
  const std::optional<BroadcastShape> shape = shape_of(call, broadcasting);
  if (!shape) return;
  const uint32_t size = bytes_of(broadcasting.type);
  const Region dst{call.local(broadcasting.dst, "dst"), shape->dst_count * size};
  const Region src{call.local(broadcasting.src, "src", shape->src_count == 1 ? size : kBlockBytes),
                   shape->src_count * size};
  if (!call.chip().features.vector_calls_use_registers && !prepare_in_ub(call, broadcasting, *shape, src)) return;

  BroadcastShape outer = *shape;
  const int64_t unit_bytes = outer.strip(false) * size;
  const int64_t copies = outer.strip(true);
  // Shipped kernels repeat a row in place, which leaves the source as it was.
  const bool repeats_in_place = dst.start.offset == src.start.offset && unit_bytes == src.bytes;
  if (!repeats_in_place) check_disjoint(call, dst.footprint(), "dst", src.footprint(), "src");
  Replicate step(cost_of(CostClass::VectorAlu, size, units_in(dst.bytes, kRepeatBytes)), src, unit_bytes, copies,
                 [=](auto visit) {
                   for (int64_t i = 0; i * copies * unit_bytes < dst.bytes; ++i) {
                     visit(dst.start + i * copies * unit_bytes, src.start + outer.source_of(i) * unit_bytes);
                   }
                 });
  step.writes(dst, size);
  call.issue(std::move(step));
  if (!call.chip().features.vector_calls_use_registers) call.barrier(Pipe::V);
}

void create_index(const VectorOperand& dst, uint64_t first_bits, const LaneSpec& spec) {
  const ApiCall call("CreateVecIndex");
  call.will_write(dst.start);
  constexpr Types kAnyForm = kFloats | Types{ElementType::Int16, ElementType::Int32};
  constexpr Types kCountForm = kAnyForm | Types{ElementType::Int8, ElementType::Int64};
  if (!accepts(call, dst.type, kAnyForm, spec.form == LaneSpec::Form::Count ? kCountForm : kAnyForm)) return;
  const std::optional<Lanes> lanes = resolve_lanes(call, spec, bits_of(dst.type));
  if (!lanes) return;
  const Ramp ramp{dst.type, first_bits, *lanes, LaneLayout::of_result(call, dst, *lanes)};
  if (call.chip().features.vector_calls_use_registers) return call.issue(FillRamp(ramp, 0));

  // The scalar unit writes a seed, which V extends by additions (O40).
  const int64_t seeded = spec.form == LaneSpec::Form::MaskBits ? lanes->per_repeat : ramp.layout.lanes_per_block();
  ramp.for_each_lane(0, seeded, [&](Place at, int64_t steps) {
    const uint64_t bits = advanced(dst.type, first_bits, steps);
    call.store(at, &bits, bytes_of(dst.type));
  });
  issue_flag_pair(call, Pipe::S, Pipe::V);
  FillRamp rest(ramp, seeded);
  if (!rest.has_work()) return;
  call.issue(std::move(rest));
  call.barrier(Pipe::V);
}

}  // namespace ascsim::abi
