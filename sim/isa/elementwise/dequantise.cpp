// CastDequant from int16_t: scale, round, clamp to 9 bits, add the offset, clamp to a byte.
#include "ascsim/abi/dequantise.h"

#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include "sim/core/core.h"
#include "sim/isa/lanes.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim {
namespace {

using abi::kDequantisationLanes;

constexpr int64_t kFactorTableBytes = kDequantisationLanes * sizeof(uint64_t);

// DEQSCALE holds one or the other.
struct DequantisationRegister : BlockState {
  std::optional<uint64_t> factors;
  std::optional<abi::LocalRef> table;
};

uint8_t dequantised(int16_t value, uint64_t factors) {
  constexpr uint32_t kScaleBits = 0xFFFFE000;  // the hardware keeps 10 bits of the fraction
  const float scaled = static_cast<float>(value) * std::bit_cast<float>(static_cast<uint32_t>(factors) & kScaleBits);
  const int rounded = std::isnan(scaled) ? 0 : static_cast<int>(std::clamp(std::nearbyint(scaled), -256.0F, 255.0F));
  const int offset = static_cast<int>((factors >> 37 & 0x1FF) ^ 0x100) - 0x100;
  const bool is_signed = (factors >> 46 & 1) != 0;
  return static_cast<uint8_t>(std::clamp(rounded + offset, is_signed ? -128 : 0, is_signed ? 127 : 255));
}

class Dequantise final : public Instruction {
 public:
  struct Target {
    LaneLayout blocks;  // as if its lanes had 16 bits
    int64_t half_offset;
    bool clears_whole_repeats;
  };

  Dequantise(const Lanes& lanes, const Target& dst, const LaneLayout& src, uint64_t factors, std::optional<Place> table)
      : Instruction(Pipe::V, {CostClass::VectorCast, sizeof(int16_t), static_cast<uint32_t>(lanes.total_repeats())}),
        lanes_(lanes),
        dst_(dst),
        src_(src),
        factors_(factors),
        table_(table) {
    reads(src.start, src.footprint(lanes), sizeof(int16_t));
    if (table) reads(*table, Footprint(table->range(kFactorTableBytes)), sizeof(uint64_t));
    Footprint written(dst.blocks.start.range(cleared_bytes()));
    if (!dst.clears_whole_repeats) for_each_lane([&](Place to, Place, int64_t) { written.add(to.range(1)); });
    writes(dst.blocks.start, std::move(written), 1);
  }

  void trace(Dataflow& flow) const override {
    if (table_) flow.use(*table_, kFactorTableBytes, "a dequantisation factor");
    for_each_lane([&](Place to, Place from, int64_t) { flow.mix(to, 1, from, sizeof(int16_t)); });
  }

  void execute() const override {
    auto& results = kept_on_device<Dequantise, std::vector<uint8_t>>();
    results.clear();
    for_each_lane([&](Place, Place from, int64_t lane) {
      results.push_back(dequantised(*from.data<int16_t>(), table_ ? table_->data<uint64_t>()[lane] : factors_));
    });
    std::memset(dst_.blocks.start.data(), 0, cleared_bytes());
    const uint8_t* result = results.data();
    for_each_lane([&](Place to, Place, int64_t) { *to.data<uint8_t>() = *result++; });
  }

 private:
  int64_t cleared_bytes() const { return dst_.clears_whole_repeats ? lanes_.total_repeats() * kRepeatBytes : 0; }

  // Calls visit(to, from, the lane within its block).
  template <class Visit>
  void for_each_lane(const Visit& visit) const {
    lanes_.for_each([&](int64_t repeat, LaneRun run) {
      for (int64_t lane = run.first; lane < run.first + run.count; ++lane) {
        const int64_t in_block = lane % kDequantisationLanes;
        visit(dst_.blocks.at(repeat, lane - in_block) + (dst_.half_offset + in_block), src_.at(repeat, lane), in_block);
      }
    });
  }

  Lanes lanes_;
  Target dst_;
  LaneLayout src_;
  uint64_t factors_;
  std::optional<Place> table_;
};

}  // namespace

void abi::set_dequantisation_factors(uint64_t factors) {
  auto& held = ApiCall("SetDeqScale").state<DequantisationRegister>();
  held.factors = factors;
  held.table.reset();
}

void abi::set_dequantisation_table(LocalRef table) {
  const ApiCall call("SetDeqScale");
  call.local(table, "vdeq");
  auto& held = call.state<DequantisationRegister>();
  held.factors.reset();
  held.table = table;
}

void abi::cast_dequant(const LaneSpec& spec, const VectorOperand& dst, const VectorOperand& src, bool from_table,
                       bool to_second_half) {
  const ApiCall call("CastDequant");
  call.will_write(dst.start);
  const auto& held = call.state<DequantisationRegister>();
  const bool is_byte = dst.type == ElementType::Int8 || dst.type == ElementType::Uint8;
  if (!call.require(src.type == ElementType::Int16 && is_byte, "cannot convert {} to {}", name_of(src.type),
                    name_of(dst.type)) ||
      !call.require(from_table ? held.table.has_value() : held.factors.has_value(),
                    "with isVecDeq {}, SetDeqScale must first be given {}", from_table,
                    from_table ? "a tensor" : "a scale, an offset and a sign mode")) {
    return;
  }
  const std::optional<Lanes> lanes = resolve_lanes(call, spec, bits_of(ElementType::Int16));
  if (!lanes) return;
  const LaneLayout to =
      LaneLayout::of_result(call, {dst.start, ElementType::Int16, dst.block_stride, dst.repeat_stride}, *lanes);
  const LaneLayout from = LaneLayout::of(call, src, "src", *lanes);
  check_overlap(call, *lanes, to, from, "src", OverlapRule::BetweenRepeats);
  // The 950 does it in registers, and for a count stores them whole.
  const Dequantise::Target target{to, to_second_half ? kDequantisationLanes : 0,
                                  call.chip().features.vector_calls_use_registers && lanes->packed};
  const std::optional<Place> table = held.table ? std::optional(call.local(*held.table, "vdeq")) : std::nullopt;
  call.issue(Dequantise(*lanes, target, from, held.factors.value_or(0), table));
}

}  // namespace ascsim
