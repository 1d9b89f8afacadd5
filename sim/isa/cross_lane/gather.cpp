// GatherMask.
#include "ascsim/abi/gather.h"

#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/shuffle.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim::cross_lane {
namespace {

// Packs the lanes that a pattern picks.
class Squeeze final : public Shuffle {
 public:
  Squeeze(const ApiCall& call, const abi::MaskedGather& gather, const Lanes& lanes)
      : Shuffle(cost_of(CostClass::GatherMask, abi::bytes_of(gather.src.type),
                        lanes.repeats * units_in(lanes.per_repeat * abi::bytes_of(gather.src.type), kRepeatBytes))),
        lanes_(lanes),
        dst_(call.local(gather.dst, "dst")),
        src_(LaneLayout::of(call, gather.src, "src0", lanes)),
        kept_count_(call.result(ResultRegister::SqueezeCount)) {
    reads(src_.start, src_.footprint(lanes), size());
    if (gather.pattern != nullptr) {
      pattern_ = {call.local(*gather.pattern, "src1Pattern"), 1, kBlockBytes,
                  gather.pattern_repeat_stride * kBlockBytes};
      reads(pattern_->start, pattern_->footprint(lanes), 1);
      return;
    }
    constexpr std::array<uint8_t, 7> kBuiltIn{0x55, 0xAA, 0x11, 0x22, 0x44, 0x88, 0xFF};
    built_in_ = kBuiltIn[gather.built_in_pattern - 1];
    for (int64_t lane = 0; lane < lanes.per_repeat; ++lane) kept_per_repeat_ += picks(0, lane) ? 1 : 0;
    writes({dst_, fixed_count() * size()}, size());
    if (!accesses[0].bytes.hull().overlaps(accesses[1].bytes.hull())) return;
    const int64_t step = kept_per_repeat_ * size();
    check_overlap_between_repeats(
        call, lanes.repeats, [&](int64_t repeat) { return Footprint((dst_ + repeat * step).range(step)); },
        [&](int64_t repeat) { return src_.footprint_of_repeat(lanes_, repeat); }, "src0");
  }

  // Of a built-in pattern.
  int64_t fixed_count() const { return kept_per_repeat_ * lanes_.repeats; }

  void locate() override {
    if (!pattern_) return;
    writes(dst_, footprint_of(&Move::to), size());
    *kept_count_.data<uint64_t>() = accesses.back().bytes.hull().size() / size();
  }

 private:
  uint32_t size() const { return src_.element_bytes(); }

  bool picks(int64_t repeat, int64_t lane) const {
    const uint8_t bits = pattern_ ? *pattern_->at(repeat, lane).data<uint8_t>() : built_in_;
    return (bits >> lane % 8 & 1) != 0;
  }

  void list(Moves& moves) const override {
    Place to = dst_;
    for (int64_t repeat = 0; repeat < lanes_.repeats; ++repeat) {
      for_each_piece({0, lanes_.per_repeat}, src_.lanes_per_block(), [&](LaneRun block) {
        const Place from = src_.at(repeat, block.first);
        for (int64_t i = 0; i < block.count; ++i) {
          if (!picks(repeat, block.first + i)) continue;
          moves.push_back({to, from + i * size(), size()});
          to = to + size();
        }
      });
    }
  }

  // An undefined pattern bit makes every later result undefined, since it decides where they land.
  void trace_results(Dataflow& flow) const override {
    Shuffle::trace_results(flow);
    if (!pattern_) return;
    const int64_t written = accesses.back().bytes.hull().size();
    for (int64_t i = 0, done = 0; i < lanes_.repeats * lanes_.per_repeat && done < written; ++i) {
      const int64_t repeat = i / lanes_.per_repeat;
      const int64_t lane = i % lanes_.per_repeat;
      const Place byte = pattern_->at(repeat, lane);
      if ((flow.undefined_bits(byte) >> lane % 8 & 1) != 0) return flow.mix(dst_ + done, written - done, byte, 1);
      if (picks(repeat, lane)) done += size();
    }
  }

  Lanes lanes_;
  Place dst_;
  LaneLayout src_;
  Place kept_count_;
  std::optional<LaneLayout> pattern_;
  uint8_t built_in_ = 0;
  int64_t kept_per_repeat_ = 0;
};

bool is_legal(const ApiCall& call, const abi::MaskedGather& gather) {
  const bool pattern_exists =
      gather.pattern != nullptr || (gather.built_in_pattern >= 1 && gather.built_in_pattern <= 7);
  return accepts(call, gather.src.type, kNumbers16And32, kNumbers16And32 | kInts8) &&
         call.require(pattern_exists, "the built-in pattern is {}, but must be from 1 to 7", gather.built_in_pattern) &&
         (!gather.counted || in_range(call, "mask", gather.count, call.chip().ub_bytes()));
}

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

uint64_t gather_masked(const MaskedGather& gather) {
  const ApiCall call("GatherMask");
  call.will_write(gather.dst);
  if (!is_legal(call, gather)) return 0;
  reset_vector_mask(call);
  // 910b leaves the argument `mask` in the register, whichever mode it was for.
  if (!call.chip().features.vector_calls_use_registers) leave_vector_mask(call, gather.count, 0);
  const int64_t per_repeat = gather.counted ? gather.count : kRepeatBytes / bytes_of(gather.src.type);
  if (per_repeat == 0 || gather.repeats == 0) {
    warn_of_zero(call, per_repeat == 0 ? "mask" : "repeatTimes");
    return 0;
  }

  Squeeze squeeze(call, gather, {per_repeat, gather.repeats, {{0, per_repeat}}});
  // The count is valid at once, and orders nothing (O27), so no step reads this cell.
  auto* kept = call.result(ResultRegister::SqueezeCount).data<uint64_t>();
  *kept = squeeze.fixed_count();
  squeeze.writes({call.result(ResultRegister::SqueezeCount), sizeof *kept}, sizeof *kept);
  call.issue(std::move(squeeze));
  if (call.chip().features.vector_calls_use_registers) call.core().issue(SyncOp(SyncKind::ResultWait, Pipe::S));  // O66
  if (gather.pattern != nullptr) call.settle_vector_pipe();
  return *kept;
}

}  // namespace ascsim::abi
