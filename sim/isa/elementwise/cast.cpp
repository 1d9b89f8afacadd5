// Cast: which conversions each chip has, and the instruction.
#include "sim/isa/elementwise/cast.h"

#include <vector>

#include "ascsim/abi/elementwise.h"
#include "ascsim/ascendc/number_types.h"
#include "sim/arith/convert.h"
#include "sim/core/core.h"
#include "sim/isa/operand_overlap.h"
#include "sim/isa/vector_modes.h"

namespace ascsim {
namespace {

using abi::ElementType;
using abi::Rounding;
using AscendC::RoundMode;
using enum abi::ElementType;

struct Mode {
  const char* name;
  Rounding rounding;
};
// In the order of RoundMode.
constexpr auto kModes = std::to_array<Mode>({
    {"CAST_NONE", Rounding::NearestEven},
    {"CAST_RINT", Rounding::NearestEven},
    {"CAST_FLOOR", Rounding::Down},
    {"CAST_CEIL", Rounding::Up},
    {"CAST_ROUND", Rounding::NearestAway},
    {"CAST_TRUNC", Rounding::TowardZero},
    {"CAST_ODD", Rounding::Odd},
    {"CAST_HYBRID", Rounding::Hybrid},
});

using ModeSet = uint8_t;
constexpr ModeSet only(RoundMode mode) { return 1 << static_cast<int>(mode); }
constexpr ModeSet kNone = only(RoundMode::CAST_NONE);
constexpr ModeSet kRint = only(RoundMode::CAST_RINT);
constexpr ModeSet kTrunc = only(RoundMode::CAST_TRUNC);
constexpr ModeSet kRound = only(RoundMode::CAST_ROUND);
constexpr ModeSet kHybrid = only(RoundMode::CAST_HYBRID);
constexpr ModeSet kFive = kRint | only(RoundMode::CAST_FLOOR) | only(RoundMode::CAST_CEIL) | kRound | kTrunc;
constexpr ModeSet kSix = kFive | kNone;
constexpr ModeSet kIgnored = 0xFF;

struct Route {
  ElementType from;
  ElementType to;
  ModeSet modes;
};

constexpr auto kBasicRoutes = std::to_array<Route>({
    {Half, Float, kNone},     {Float, Half, kSix | only(RoundMode::CAST_ODD)},
    {Bfloat16, Float, kNone}, {Float, Bfloat16, kFive},
    {Float, Int16, kFive},    {Float, Int32, kFive},
    {Float, Int64, kFive},    {Float, Float, kFive},
    {Half, Int4, kSix},       {Half, Int8, kSix},
    {Half, Uint8, kSix},      {Half, Int16, kFive},
    {Half, Int32, kFive},     {Bfloat16, Int32, kFive},
    {Int4, Half, kNone},      {Int8, Half, kNone},
    {Uint8, Half, kNone},     {Int16, Half, kSix},
    {Int16, Float, kNone},    {Int32, Int16, kNone},
    {Int32, Half, kIgnored},  {Int32, Float, kSix},
    {Int32, Int64, kNone},    {Int64, Int32, kNone},
    {Int64, Float, kFive},
});

constexpr auto kExtendedRoutes = std::to_array<Route>({
    {Int4, Int16, kNone},
    {Int4, Bfloat16, kNone},
    {Int8, Int16, kNone},
    {Int8, Int32, kNone},
    {Uint8, Uint16, kNone},
    {Uint8, Uint32, kNone},
    {Int16, Int4, kNone},
    {Int16, Uint8, kNone},
    {Int16, Int32, kNone},
    {Int16, Uint32, kNone},
    {Uint16, Uint8, kNone},
    {Uint16, Uint32, kNone},
    {Int32, Uint8, kNone},
    {Int32, Uint16, kNone},
    {Uint32, Uint8, kNone},
    {Uint32, Int16, kNone},
    {Uint32, Uint16, kNone},
    {Half, Bfloat16, kFive},
    {Bfloat16, Half, kFive},
    {Fp4E2m1, Bfloat16, kNone},
    {Fp4E1m2, Bfloat16, kNone},
    {Bfloat16, Fp4E2m1, kFive},
    {Bfloat16, Fp4E1m2, kFive},
    {Fp8E5m2, Float, kNone},
    {Fp8E4m3, Float, kNone},
    {Float, Fp8E5m2, kRint},
    {Float, Fp8E4m3, kRint},
    {Hifloat8, Half, kNone},
    {Hifloat8, Float, kNone},
    {Half, Hifloat8, kRound | kHybrid},
    {Float, Hifloat8, kRound | kHybrid},
    {Int64, Double, kFive},
    {Double, Bfloat16, kFive},
    {Double, Float, kFive},
    {Double, Int32, kTrunc},
    {Double, Int64, kTrunc},
});

ModeSet modes_in(std::span<const Route> routes, ElementType from, ElementType to) {
  for (const Route& route : routes) {
    if (route.from == from && route.to == to) return route.modes;
  }
  return 0;
}

std::string names_of(ModeSet modes) {
  std::string names;
  for (size_t mode = 0; mode < kModes.size(); ++mode) {
    if ((modes >> mode & 1) != 0) names.append(names.empty() ? "" : ", ").append(kModes[mode].name);
  }
  return names;
}

bool check_route(const ApiCall& call, ElementType from, ElementType to, uint8_t mode) {
  ModeSet modes = modes_in(kBasicRoutes, from, to);
  if (modes == 0 && call.chip().features.extended_vector_api) modes = modes_in(kExtendedRoutes, from, to);
  if (!call.require(modes != 0, "{} cannot convert {} to {}", call.chip().name, name_of(from), name_of(to)) ||
      !call.require(mode < kModes.size(), "round mode {} is not one that Cast takes", mode)) {
    return false;
  }
  if ((modes >> mode & 1) == 0) {
    return call.require(false, "{} to {} takes {}, not {}", name_of(from), name_of(to), names_of(modes),
                        kModes[mode].name);
  }
  return true;
}

bool covers_whole_bytes(const Lanes& lanes) {
  return lanes.tail % 2 == 0 && std::all_of(lanes.runs.begin(), lanes.runs.end(),
                                            [](LaneRun run) { return run.first % 2 == 0 && run.count % 2 == 0; });
}

class Cast final : public Instruction {
 public:
  // With a scale, int32 lanes are first made floats and multiplied by it.
  Cast(const Lanes& lanes, const LaneLayout& dst, const LaneLayout& src, const arith::Conversion& conversion,
       std::optional<float> scale)
      : Instruction(Pipe::V, {CostClass::VectorCast, static_cast<uint8_t>(kRepeatBytes / lanes.per_repeat),
                              static_cast<uint32_t>(lanes.total_repeats())}),
        lanes_(lanes),
        dst_(dst),
        src_(src),
        convert_(conversion),
        scale_(scale) {
    read_ = reads(src.start, src.footprint(lanes), src.element_bytes()).bytes.hull();
    in_place_ = writes(dst.start, dst.footprint(lanes), dst.element_bytes()).bytes.hull().overlaps(read_);
    src.add_to(cost, lanes, false);
    dst.add_to(cost, lanes, true);
  }

  void trace(Dataflow& flow) const override {
    for_each_stretch(lanes_, std::array{dst_, src_}, [&](const std::array<Place, 2>& places, int64_t count) {
      flow.lanes(places[0], dst_.lane_bits, places[1], src_.lane_bits, count);
    });
  }

  void execute() const override {
    // A repeat reads all its lanes before it writes any, and may read nothing that an earlier one wrote.
    const std::byte* read = src_.start.base + read_.begin;
    if (in_place_) {
      auto& before = kept_on_device<arith::Converter, std::vector<std::byte>>();
      before.assign(read, read + read_.size());
      read = before.data();
    }
    for_each_stretch(lanes_, std::array{dst_, src_}, [&](const std::array<Place, 2>& places, int64_t count) {
      const std::byte* from = read + (places[1].offset - read_.begin);
      if (scale_) return dequantise(places[0].data(), from, count, *scale_);
      convert_(places[0].data(), from, count);
    });
  }

 private:
  void dequantise(std::byte* to, const std::byte* from, int64_t count, float scale) const {
    const arith::Converter to_float({Int32, Float});
    const arith::Splat factor(abi::bits_from(scale), sizeof scale);
    std::array<float, 256> chunk;
    for (int64_t done = 0; done < count; done += std::ssize(chunk)) {
      const int64_t lanes = std::min(std::ssize(chunk), count - done);
      to_float(chunk.data(), from + src_.bytes_of(done), lanes);
      arith::lane_function(arith::Op::Mul, Float)(chunk.data(), {{{chunk.data()}, factor.source()}}, lanes);
      convert_(to + dst_.bytes_of(done), chunk.data(), lanes);
    }
  }

  Lanes lanes_;
  LaneLayout dst_;
  LaneLayout src_;
  arith::Converter convert_;
  std::optional<float> scale_;
  ByteRange read_;
  bool in_place_ = false;
};

}  // namespace

arith::Conversion conversion_of(ElementType from, ElementType to, Rounding rounding, const VectorModes& modes) {
  if (arith::is_integer(to)) return {from, to, rounding, modes.casts_to_integers_saturate()};
  const bool can_saturate = abi::bits_of(to) <= 16 && !arith::is_integer(from);
  const bool keeps_nan = (to == Fp8E4m3 || to == Fp8E5m2) && modes.bit(VectorModes::kKeepsFp8Nan);
  return {from, to, rounding, can_saturate && modes.casts_to_floats_saturate(), keeps_nan};
}

void abi::cast(const LaneSpec& spec, const VectorOperand& dst, const VectorOperand& src, uint8_t round_mode) {
  const ApiCall call("Cast");
  call.will_write(dst.start);
  if (!check_route(call, src.type, dst.type, round_mode)) return;
  const std::optional<Lanes> lanes = resolve_lanes(call, spec, std::max(bits_of(dst.type), bits_of(src.type)));
  if (!lanes || !call.require(std::min(bits_of(dst.type), bits_of(src.type)) > 4 || covers_whole_bytes(*lanes),
                              "the two 4-bit lanes of a byte must both be active, or neither")) {
    return;
  }
  const LaneLayout to = LaneLayout::of_result(call, dst, *lanes);
  const LaneLayout from = LaneLayout::of(call, src, "src", *lanes);
  check_overlap(call, *lanes, to, from, "src", OverlapRule::BetweenRepeats);
  const VectorModes& modes = use_control_register(call);
  if (src.type == Int32 && dst.type == Half) {
    call.issue(Cast(*lanes, to, from, conversion_of(Float, Half, Rounding::NearestEven, modes),
                    use_dequantisation_scale(call)));
  } else {
    call.issue(
        Cast(*lanes, to, from, conversion_of(src.type, dst.type, kModes[round_mode].rounding, modes), std::nullopt));
  }
}

void abi::truncate(const LaneSpec& spec, const VectorOperand& dst, const VectorOperand& src, uint8_t round_mode) {
  const ApiCall call("Truncate");
  call.will_write(dst.start);
  if (!call.require(call.chip().features.extended_vector_api, "{} does not have it", call.chip().name) ||
      !call.require(src.type == Half || src.type == Bfloat16 || src.type == Float, "it takes no {}",
                    name_of(src.type)) ||
      !call.require(round_mode < kModes.size() && (kFive >> round_mode & 1) != 0, "it takes {}", names_of(kFive))) {
    return;
  }
  const std::optional<Lanes> lanes = resolve_lanes(call, spec, bits_of(src.type));
  if (!lanes) return;
  const LaneLayout to = LaneLayout::of_result(call, dst, *lanes);
  const LaneLayout from = LaneLayout::of(call, src, "src", *lanes);
  check_overlap(call, *lanes, to, from, "src");
  call.issue(Cast(*lanes, to, from, {src.type, dst.type, kModes[round_mode].rounding}, std::nullopt));
}

}  // namespace ascsim
