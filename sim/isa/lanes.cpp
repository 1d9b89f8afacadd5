#include "sim/isa/lanes.h"

#include <bit>

#include "sim/isa/lasting_modes.h"
#include "sim/isa/sync/flags.h"

namespace ascsim {
namespace {

using Form = abi::LaneSpec::Form;
using MaskWords = std::array<uint64_t, 4>;

constexpr int64_t kMaxRepeats = 255;
constexpr int64_t kWordBits = 64;
constexpr MaskWords kAllLanes{UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX};

struct MaskRegisters : BlockState {
  MaskWords words = kAllLanes;
  bool counter = false;  // the low word is the number of elements of the whole instruction
};

MaskWords first_lanes(int64_t length) {
  MaskWords words{};
  for (uint64_t& word : words) {
    if (length > 0) word = length >= kWordBits ? UINT64_MAX : (uint64_t{1} << length) - 1;
    length -= kWordBits;
  }
  return words;
}

void add_runs(const MaskWords& words, Lanes& lanes) {
  for (int64_t lane = 0; lane < lanes.per_repeat;) {
    const uint64_t rest = words[lane / kWordBits] >> lane % kWordBits;
    const bool active = (rest & 1) != 0;
    const int64_t alike = active ? std::countr_one(rest) : std::countr_zero(rest);
    const int64_t length = std::min({alike, kWordBits - lane % kWordBits, lanes.per_repeat - lane});
    if (active && !lanes.runs.empty() && lanes.runs.back().first + lanes.runs.back().count == lane) {
      lanes.runs.back().count += length;
    } else if (active) {
      lanes.runs.push_back({lane, length});
    }
    lane += length;
  }
}

bool is_positive(const ApiCall& call, int64_t value, std::string_view what) {
  if (value == 0 && call.chip().features.zero_count_is_unspecified) warn_of_zero(call, what);
  return call.require(value >= 0, "the {} is {}, which is negative", what, value) && value > 0;
}

bool take_count(const ApiCall& call, int64_t count, Lanes& lanes) {
  if (!is_positive(call, count, "count")) return false;
  lanes.runs.push_back({0, lanes.per_repeat});
  lanes.repeats = count / lanes.per_repeat;
  lanes.tail = count % lanes.per_repeat;
  return true;
}

bool take_mask(const ApiCall& call, const MaskWords& words, int64_t repeats, Lanes& lanes) {
  if (!call.require(repeats <= kMaxRepeats, "repeatTime is {}, but at most {} is allowed", repeats, kMaxRepeats) ||
      !is_positive(call, repeats, "repeatTime")) {
    return false;
  }
  lanes.repeats = repeats;
  add_runs(words, lanes);
  return !lanes.runs.empty();
}

bool take_registers(const ApiCall& call, const MaskRegisters& mask, int64_t repeats, Lanes& lanes) {
  if (mask.counter) return take_count(call, static_cast<int32_t>(mask.words[0]), lanes);
  return take_mask(call, mask.words, repeats, lanes);
}

bool take_kept_mask(const ApiCall& call, int64_t repeats, Lanes& lanes) {
  for (const Mode mode : {Mode::Mask, Mode::MaskMode}) call.state<LastingModes>().use(call, mode);
  return take_registers(call, call.state<MaskRegisters>(), repeats, lanes);
}

void set_mask_words(const ApiCall& call, const MaskWords& words) {
  call.state<MaskRegisters>().words = words;
  call.state<LastingModes>().set(call, Mode::Mask, (words[0] & words[1]) == UINT64_MAX);
}

void set_counter_mode(const ApiCall& call, bool counter) {
  call.state<MaskRegisters>().counter = counter;
  call.state<LastingModes>().set(call, Mode::MaskMode, !counter);
}

// The chip takes a length that is too long as the whole repeat.
bool check_mask_length(const ApiCall& call, int64_t length, int64_t per_repeat) {
  if (length > per_repeat) {
    call.fault(Code::BadArgument, Severity::Error,
               fmt::format("the mask length is {}, but a repeat has only {} lanes, so the rest are left out", length,
                           per_repeat),
               "a repeat is 256 bytes of the widest operand: use more repeats, or the form with a count");
  }
  return call.require(length >= 0, "the mask length is {}, which is negative", length);
}

// A length reaches the mask register as that many bits, even where the register is read as a count.
bool refuse_length_as_count(const ApiCall& call, int64_t length) {
  call.fault(Code::BadArgument, Severity::Error,
             fmt::format("in counter mode {} turns the mask length {} into bits, and reads those as the count {}",
                         call.chip().name, length, first_lanes(length)[0]),
             "pass the count as the first word of a mask array, or call SetMaskNorm first");
  return false;
}

// 910b passes every mask through its registers. 950 emulates masks, and touches them only for a mask of bits.
bool take(const ApiCall& call, const abi::LaneSpec& spec, Lanes& lanes) {
  const bool emulated = call.chip().features.vector_calls_use_registers;
  const auto number = static_cast<int64_t>(spec.value[0]);
  if (spec.form == Form::MaskRegister) return take_kept_mask(call, spec.repeats, lanes);
  if (spec.form == Form::Count || spec.form == Form::CountUnset) {
    lanes.packed = true;
    if (!emulated && spec.form == Form::CountUnset) return take_kept_mask(call, 1, lanes);
    if (!emulated) reset_vector_mask(call);
    return take_count(call, number, lanes);
  }
  call.state<LastingModes>().use(call, Mode::MaskMode);
  MaskRegisters given = call.state<MaskRegisters>();
  given.words = std::to_array(spec.value);
  if (spec.form == Form::MaskLength && !given.counter) {
    if (!check_mask_length(call, number, spec.repeats == 0 ? INT64_MAX : lanes.per_repeat)) return false;
    given.words = first_lanes(number);
  } else if (spec.form == Form::MaskLength && !emulated && number > 1) {
    return refuse_length_as_count(call, number);
  }
  const bool by_bits = spec.form == Form::MaskBits && !given.counter;
  if (emulated && by_bits && lanes.per_repeat == kRepeatBytes) {
    // 256 bits do not fit the register, so the scalar unit hands them over through UB (O40).
    issue_flag_pair(call, Pipe::V, Pipe::S);
    issue_flag_pair(call, Pipe::S, Pipe::V);
  } else if (!emulated || by_bits) {
    set_mask_words(call, given.words);
  }
  return take_registers(call, given, spec.repeats, lanes);
}

// Adds the bytes of `run` in each of `repeats` repeats from `first_repeat` on.
void add_run(const LaneLayout& layout, LaneRun run, int64_t first_repeat, int64_t repeats, Footprint& bytes) {
  const int64_t base = layout.start.offset + first_repeat * layout.repeat_stride;
  const int64_t begin = run.first * layout.lane_bits / 8;
  const int64_t end = layout.bytes_of(run.first + run.count);
  if (begin == end) return;
  if (layout.blocks_adjoin()) return bytes.add(Stripe{base + begin, end - begin, layout.repeat_stride, repeats});
  if (begin % kBlockBytes == 0 && end % kBlockBytes == 0) {
    const int64_t blocks = (end - begin) / kBlockBytes;
    const int64_t at = base + begin / kBlockBytes * layout.block_stride;
    if (layout.block_stride == 0) return bytes.add(Stripe{at, kBlockBytes, layout.repeat_stride, repeats});
    if (repeats == 1 || layout.repeat_stride == blocks * layout.block_stride) {
      return bytes.add(Stripe{at, kBlockBytes, layout.block_stride, blocks * repeats});
    }
  }
  for (int64_t byte = begin; byte < end;) {
    const int64_t block = byte / kBlockBytes;
    const int64_t stop = std::min(end, (block + 1) * kBlockBytes);
    bytes.add(
        Stripe{base + block * layout.block_stride + byte % kBlockBytes, stop - byte, layout.repeat_stride, repeats});
    byte = stop;
  }
}

}  // namespace

std::optional<Lanes> resolve_lanes(const ApiCall& call, const abi::LaneSpec& spec, uint32_t widest_bits) {
  std::optional<Lanes> lanes = Lanes{};
  lanes->per_repeat = kRepeatBytes * 8 / std::max(widest_bits, 8U);
  if (!take(call, spec, *lanes)) lanes.reset();
  return lanes;
}

void reset_vector_mask(const ApiCall& call) {
  turn_on_all_lanes(call);
  set_counter_mode(call, false);
}

void turn_on_all_lanes(const ApiCall& call) { set_mask_words(call, kAllLanes); }

void leave_vector_mask(const ApiCall& call, uint64_t low, uint64_t high) { set_mask_words(call, {low, high}); }

void leave_first_lanes_on(const ApiCall& call, int64_t count) { set_mask_words(call, first_lanes(count)); }

void warn_of_zero(const ApiCall& call, std::string_view what) {
  call.fault(
      Code::BadArgument, Severity::Warning,
      fmt::format("the {} is 0, and {} does not promise that the call then does nothing", what, call.chip().name),
      "skip the call when there is nothing to do");
}

bool in_counter_mode(const ApiCall& call) { return call.state<MaskRegisters>().counter; }

LaneLayout LaneLayout::of(const ApiCall& call, const abi::VectorOperand& operand, std::string_view name,
                          const Lanes& lanes) {
  LaneLayout layout{call.local(operand.start, name), abi::bits_of(operand.type)};
  layout.block_stride = lanes.packed ? kBlockBytes : operand.block_stride * kBlockBytes;
  layout.repeat_stride = lanes.packed ? layout.bytes_of(lanes.per_repeat) : operand.repeat_stride * kBlockBytes;
  return layout;
}

LaneLayout LaneLayout::of_result(const ApiCall& call, const abi::VectorOperand& operand, const Lanes& lanes) {
  const LaneLayout layout = of(call, operand, "dst", lanes);
  if (layout.block_stride != 0) return layout;
  const int64_t end = lanes.repeats > 0 ? lanes.runs.back().first + lanes.runs.back().count : lanes.tail;
  call.require(end <= layout.lanes_per_block(), "dstBlkStride is 0, so all blocks of a repeat fall on the first");
  return layout;
}

void LaneLayout::add_to(Cost& cost, const Lanes& lanes, bool writes) const {
  const auto blocks_in = [](int64_t bytes) { return static_cast<uint16_t>((bytes + kBlockBytes - 1) / kBlockBytes); };
  const int64_t used =
      lanes.repeats > 0 && !lanes.runs.empty() ? lanes.runs.back().first + lanes.runs.back().count : lanes.tail;
  for (BlockWalk& walk : cost.operands) {
    if (walk.blocks != 0) continue;
    walk = {blocks_in(start.offset), blocks_in(block_stride), blocks_in(repeat_stride),
            static_cast<uint8_t>(blocks_in(std::min(bytes_of(used), kRepeatBytes))), writes};
    return;
  }
}

Footprint LaneLayout::footprint(const Lanes& lanes) const {
  if (lanes.all_active() && is_dense(lanes)) {
    return Footprint(start.range(bytes_of(lanes.repeats * lanes.per_repeat + lanes.tail)));
  }
  Footprint bytes;
  for (const LaneRun& run : lanes.runs) add_run(*this, run, 0, lanes.repeats, bytes);
  add_run(*this, {0, lanes.tail}, lanes.repeats, 1, bytes);
  return bytes;
}

Footprint LaneLayout::footprint_of_repeat(const Lanes& lanes, int64_t repeat) const {
  Footprint bytes;
  if (repeat == lanes.repeats) {
    add_run(*this, {0, lanes.tail}, repeat, 1, bytes);
  } else {
    for (const LaneRun& run : lanes.runs) add_run(*this, run, repeat, 1, bytes);
  }
  return bytes;
}

bool vector_mask_has(const ApiCall& call, int bit) {
  return (call.state<MaskRegisters>().words[bit / kWordBits] >> bit % kWordBits & 1) != 0;
}

namespace abi {

void set_mask_mode(bool counter) {
  const ApiCall call(counter ? "SetMaskCount" : "SetMaskNorm");
  set_counter_mode(call, counter);
}

void set_vector_mask(uint64_t high, uint64_t low) {
  const ApiCall call("SetVectorMask");
  leave_vector_mask(call, low, high);
}

void set_vector_mask_length(int64_t length, uint32_t element_bytes, bool counter) {
  const ApiCall call("SetVectorMask");
  if (!check_mask_length(call, length, counter ? INT64_MAX : kRepeatBytes / element_bytes)) return;
  set_mask_words(call, counter ? MaskWords{static_cast<uint64_t>(length)}
                               : first_lanes(std::min(length, kRepeatBytes / element_bytes)));
}

}  // namespace abi
}  // namespace ascsim
