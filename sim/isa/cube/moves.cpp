// Plain copies into and out of L1, and fills.
#include "sim/isa/cube/moves.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "ascsim/abi/matmul.h"
#include "sim/arith/convert.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/copy/atomics.h"
#include "sim/isa/cube/registers.h"
#include "sim/isa/sync/matmul_requests.h"

namespace ascsim::cube {
namespace {

constexpr int64_t kMostBursts = 4095;

// A bias of 16 bits becomes float on its way into BT.
class BiasWidening final : public Instruction {
 public:
  BiasWidening(Cost at, const Bursts& read, ElementType type) : Instruction(Pipe::MTE1, at), read_(read), type_(type) {
    Bursts written = read;
    written.bytes *= 2;
    reads(read.from, read.read(), 2);
    writes(read.to, written.written(), 4);
  }

  void trace(Dataflow& flow) const override {
    for_each_burst([&](Place to, Place from) { flow.lanes(to, 32, from, 16, read_.bytes / 2); });
  }
  void execute() const override {
    const arith::Converter widen({type_, ElementType::Float});
    for_each_burst([&](Place to, Place from) { widen(to.data(), from.data(), read_.bytes / 2); });
  }

 private:
  template <class Visit>
  void for_each_burst(const Visit& visit) const {
    const Axis axis = read_.axes.empty() ? Axis{} : read_.axes.front();
    for (int64_t i = 0; i < axis.count; ++i) visit(read_.to + i * axis.to_stride, read_.from + i * axis.from_stride);
  }

  Bursts read_;
  ElementType type_;
};

// The pipe that copies between these ends, if the chip can.
std::optional<Pipe> pipe_between(const ApiCall& call, const Ends& ends) {
  const Space from = space_of(ends.src);
  const Space to = space_of(ends.dst);
  const bool reaches_ub = call.chip().features.cube_reaches_ub;
  if (to == Space::L1 && from == Space::GM) return Pipe::MTE2;
  if (to == Space::L1 && from == Space::UB) return Pipe::MTE3;
  if (from != Space::L1) return std::nullopt;
  if (to == Space::BT || (to == Space::UB && reaches_ub)) return Pipe::MTE1;
  if (to == Space::FB) return Pipe::FIX;
  if (to == Space::GM && !has_extended_api(call)) return Pipe::MTE3;
  return std::nullopt;
}

// What DataCopy counts its length and the gap in its destination in.
int64_t unit_of_copy(const ApiCall& call, const Ends& ends) {
  if (ends.dst.location == Location::FB) return 128;
  return ends.dst.location == Location::BT && !has_extended_api(call) ? 64 : kBlockBytes;
}

bool is_own_copy(const ApiCall& call, const Ends& ends) {
  return on_cube_core(call) != (ends.src.location == Location::UB);
}

void copy_bias(const ApiCall& call, const Ends& ends, const abi::BurstShape& shape, int64_t unit) {
  using enum ElementType;
  const ElementType from = ends.src.type;
  const bool widens = (from == Half && ends.dst.type == Float) || (from == Bfloat16 && has_extended_api(call));
  if (!call.require(widens || from == ends.dst.type, "on {} a bias cannot go from {} to {}", call.chip().name,
                    abi::name_of(from), abi::name_of(ends.dst.type))) {
    return;
  }
  const int64_t bytes = shape.length * unit;
  const int64_t written = widens ? 2 * bytes : bytes;
  if (!call.require(abi::bytes_of(from) != 4 || written % kResultLineBytes == 0,
                    "blockLen is {}, but for a bias of 32 bits it must be even", shape.length)) {
    return;
  }
  Bursts bursts = burst_between(call, ends, bytes);
  bursts.repeat({shape.count, written + shape.dst_gap * unit, bytes + shape.src_gap * kBlockBytes});
  const Cost cost = cost_of_move(ends, written * shape.count);
  widens ? call.issue(BiasWidening(cost, bursts, from)) : issue_move(call, Pipe::MTE1, cost, bursts);
}

void repeat_by_loops(const ApiCall& call, Bursts& bursts) {
  using enum Register;
  CubeRegisters& registers = call.state<CubeRegisters>();
  const auto value = [&](Register which, uint64_t otherwise) {
    return static_cast<int64_t>(registers[which].value_or(otherwise));
  };
  bursts.repeat({value(InnerLoopCount, 1), value(InnerLoopDstStride, 0), value(InnerLoopSrcStride, 0)});
  bursts.repeat({value(OuterLoopCount, 1), value(OuterLoopDstStride, 0), value(OuterLoopSrcStride, 0)});
}

void copy_bursts(const ApiCall& call, const Ends& ends, const abi::BurstShape& shape, int64_t unit) {
  if (ends.src.location == Location::L1 && ends.dst.location == Location::L0C && !has_extended_api(call)) {
    call.unsupported("a copy from L1 to L0C");
  }
  const std::optional<Pipe> pipe = pipe_between(call, ends);
  if (!has_path(call, ends, pipe.has_value()) || !pipe || shape.count == 0 || shape.length == 0 ||
      !in_range(call, "blockCount", shape.count, 0, kMostBursts)) {
    return;
  }
  if (ends.dst.location == Location::BT) return copy_bias(call, ends, shape, unit);
  if (!call.require(ends.src.type == ends.dst.type, "only a copy into BT may change the element type")) return;
  const int64_t bytes = shape.length * unit;
  Bursts bursts = burst_between(call, ends, bytes);
  bursts.repeat({shape.count, bytes + shape.dst_gap * unit, bytes + shape.src_gap * kBlockBytes});
  issue_move(call, *pipe, cost_of_move(ends, bytes * shape.count), bursts);
}

}  // namespace

Bursts burst_between(const ApiCall& call, const Ends& ends, int64_t bytes) {
  Bursts bursts{place_of(call, ends.dst, "dst"), place_of(call, ends.src, "src"), bytes};
  bursts.bypasses_l2 = bypasses_l2(ends);
  return bursts;
}

void issue_move(const ApiCall& call, Pipe pipe, Cost cost, const Bursts& bursts) {
  Transfer transfer(pipe, cost);
  transfer.moves_whole_blocks = cost.kind == CostClass::Transfer && bursts.bytes % kBlockBytes == 0;
  transfer.reads_from(bursts);
  if (const auto atomic = bursts.to.space == Space::GM ? atomic_update_of_store(call) : std::nullopt) {
    transfer.updates(bursts, *atomic);
  } else {
    transfer.writes_to(bursts);
  }
  transfer.add(bursts);
  call.issue(std::move(transfer));
}

bool is_for_server(const ApiCall& call, const Ends& ends) {
  if (on_cube_core(call)) return false;
  return ends.src.location == Location::UB ? space_of(ends.dst) == Space::L1 && !call.chip().features.cube_reaches_ub
                                           : ends.dst.location == Location::SharedL1;
}

void hand_to_server(const ApiCall& call, Ends ends, int64_t source_bytes, std::function<void(const Ends&)> copy) {
  constexpr uint32_t kPlaceOfCopies = UINT32_MAX;
  if (!has_matmul_server(call)) {
    call.unsupported(
        fmt::format("{} from {} to L1 on a vector core with no Matmul server, which REGIST_MATMUL_OBJ starts",
                    call.name(), name_of(space_of(ends.src))));
  }
  if (ends.src.location == Location::UB) {
    abi::matmul::begin_call(ends.api);
    const auto bytes = static_cast<uint32_t>(std::clamp<int64_t>(source_bytes, 0, call.chip().ub_bytes()));
    ends.src = {Location::GM, ends.src.type, {abi::matmul::stage_input(kPlaceOfCopies, ends.src.at, bytes), 0}};
  }
  request_copy_into_l1(call, [ends, copy = std::move(copy)] { copy(ends); });
  abi::matmul::end_call();
}

}  // namespace ascsim::cube

namespace ascsim::abi::cube {

using namespace ascsim::cube;

void copy(const Ends& ends, const BurstShape& shape, uint32_t unit) {
  const ApiCall call(ends.api);
  if (is_for_server(call, ends)) {
    const int64_t blocks = shape.count * (shape.length + shape.src_gap) - shape.src_gap;
    return hand_to_server(call, ends, blocks * kBlockBytes, [=](const Ends& served) { copy(served, shape, unit); });
  }
  note_cube_copy(call, ends);
  if (!is_own_copy(call, ends)) return;
  will_write(call, ends.dst);
  copy_bursts(call, ends, shape, unit == 0 ? unit_of_copy(call, ends) : unit);
}

void copy_bytes(const Ends& ends, int64_t bytes) {
  const ApiCall call(ends.api);
  if (is_for_server(call, ends))
    return hand_to_server(call, ends, bytes, [=](const Ends& served) { copy_bytes(served, bytes); });
  note_cube_copy(call, ends);
  if (!is_own_copy(call, ends)) return;
  will_write(call, ends.dst);
  const int64_t unit = unit_of_copy(call, ends);
  if (!in_range(call, "the length in blocks", bytes / unit, 0, UINT16_MAX)) return;
  if (bytes % unit != 0) {
    call.fault(Code::BadArgument, Severity::Warning,
               fmt::format("the count is {} bytes, not a multiple of {}, so the last {} are not copied", bytes, unit,
                           bytes % unit),
               "round the count up");
  }
  copy_bursts(call, ends, {1, bytes / unit, 0, 0}, unit);
}

void copy_padded(const Ends& ends, const BurstShape& copy, const CopyPadding& padding, bool has_strides) {
  const ApiCall call(ends.api);
  note_cube_copy(call, ends);
  if (!on_cube_core(call)) return;
  will_write(call, ends.dst);
  const int64_t element_bytes = bytes_of(ends.src.type);
  const bool is_into_l1 = ends.src.location == Location::GM && space_of(ends.dst) == Space::L1;
  if (!has_path(call, ends, is_into_l1 && has_extended_api(call)) || copy.count == 0 || copy.length == 0 ||
      !in_range(call, "blockCount", copy.count, 0, has_strides ? 1 << 21 : kMostBursts) ||
      !in_range(call, "leftPadding", padding.left, 0, kBlockBytes / element_bytes) ||
      !in_range(call, "rightPadding", padding.right, 0, kBlockBytes / element_bytes) ||
      !call.require(!has_strides || padding.compact || copy.count == 1 || copy.dst_gap % kBlockBytes == 0,
                    "the stride in L1 is {} bytes, neither the length of a burst nor a multiple of 32", copy.dst_gap)) {
    return;
  }
  std::optional<uint64_t>& value = call.state<CubeRegisters>()[Register::CopyPadding];
  if (padding.has_value) value = padding.value;

  // `spans` are the runs of whole blocks in L1: one for each burst, or in compact mode one for them all.
  const int64_t left = padding.compact ? 0 : padding.left * element_bytes;
  const int64_t filled = padding.compact ? copy.length * copy.count : left + copy.length;
  Bursts spans = burst_between(call, ends,
                               rounded_up(filled + (padding.compact ? 0 : padding.right * element_bytes), kBlockBytes));
  Bursts data = spans;
  data.to.offset += left;
  data.bytes = copy.length;
  const Axis axis = has_strides
                        ? Axis{copy.count, copy.dst_gap, copy.src_gap}
                        : Axis{copy.count, padding.compact ? copy.length : spans.bytes + copy.dst_gap * kBlockBytes,
                               copy.length + copy.src_gap};
  data.repeat(axis);
  if (!padding.compact) spans.repeat(axis);
  repeat_by_loops(call, data);
  repeat_by_loops(call, spans);
  if (data.count() == 0 || !in_range(call, "the number of bursts", data.count(), 0, 1 << 22)) return;

  Transfer transfer(Pipe::MTE2, cost_of_move(ends, spans.bytes * spans.count()));
  transfer.reads_from(data);
  transfer.writes_to(spans);
  for (const ByteRange side : {ByteRange{0, left}, ByteRange{filled, spans.bytes}}) {
    Bursts filler = spans;
    filler.to.offset += side.begin;
    filler.bytes = side.size();
    filler.source = value ? Bursts::Source::Constant : Bursts::Source::Undefined;
    filler.constant = value.value_or(0);
    transfer.add(filler);
  }
  transfer.add(data);
  call.issue(std::move(transfer));
}

void fill(const char* api, const Operand& dst, const Fill& fill) {
  constexpr int64_t kMost = 32767;
  const ApiCall call(api);
  if (!on_cube_core(call)) return;
  will_write(call, dst);
  const bool is_in_l1 = space_of(dst) == Space::L1;
  if (!lies_in(call, dst, "dst", {Space::L1, Space::L0A, Space::L0B}) ||
      !has_form(call, is_in_l1 || !has_extended_api(call), "fill of L0A or L0B") ||
      !takes_type(call, dst.type, bits_of(dst.type) == 16 || bits_of(dst.type) == 32) ||
      !in_range(call, "repeatTimes", fill.count, 0, kMost) || !in_range(call, "blockNum", fill.length, 0, kMost) ||
      !in_range(call, "dstGap", fill.gap, 0, kMost) || fill.count == 0 || fill.length == 0) {
    return;
  }
  const int64_t unit = is_in_l1 ? kBlockBytes : kFractalBytes;
  const Place to = place_of(call, dst, "dst");
  Bursts bursts{
      .to = to, .from = to, .bytes = fill.length * unit, .source = Bursts::Source::Constant, .constant = fill.bits};
  bursts.repeat({fill.count, bursts.bytes + fill.gap * unit, 0});
  Transfer transfer(is_in_l1 ? Pipe::MTE2 : Pipe::MTE1,
                    cost_of_move({api, dst, dst}, bursts.bytes * fill.count, CubeWork::Form::Fill));
  transfer.writes_to(bursts).traits.fill = true;
  transfer.add(bursts);
  call.issue(std::move(transfer));
}

}  // namespace ascsim::abi::cube
