// Gather, Scatter and Gatherb, whose addresses are offsets in UB.
#include <algorithm>
#include <functional>
#include <numeric>
#include <span>
#include <vector>

#include "ascsim/abi/gather.h"
#include "sim/core/core.h"
#include "sim/isa/cross_lane/shuffle.h"
#include "sim/isa/operand_overlap.h"
#include "sim/isa/scatter_check.h"

namespace ascsim::cross_lane {
namespace {

constexpr uint32_t kOffsetBytes = sizeof(uint32_t);

// The lanes of Gatherb are whole blocks. The offsets are checked when they are read, since it may be held till then.
class IndexedShuffle final : public Shuffle {
 public:
  IndexedShuffle(const ApiCall& call, bool scatters, const Lanes& lanes, const LaneLayout& layout, Place table,
                 uint32_t base, Place offsets)
      : Shuffle(cost_of(CostClass::Gather, std::min(layout.element_bytes(), 8U), lanes.total_repeats())),
        core_(call.core()),
        issue_(core_.here(Pipe::S)),
        scatters_(scatters),
        lanes_(lanes),
        layout_(layout),
        offsets_{offsets, kOffsetBytes * 8, kBlockBytes, lanes.per_repeat * kOffsetBytes},
        table_(table),
        base_(base) {
    reads(offsets, offsets_.footprint(lanes), kOffsetBytes);
    touch(scatters ? AccessKind::Read : AccessKind::Write, layout.start, layout.footprint(lanes), cost.element_bytes);
    // Narrow lanes are reached through a register of 16-bit indices.
    const uint32_t size = layout.element_bytes();
    if (call.chip().features.vector_calls_use_registers && size <= 2) largest_offset_ = (size << 16) - 1;
  }

  void locate() override {
    const Moves& all = moves();
    Footprint indexed;
    for (const Move& move : all) indexed.add((scatters_ ? move.to : move.from).range(move.bytes));
    touch(scatters_ ? AccessKind::Write : AccessKind::Read, table_, std::move(indexed), cost.element_bytes);
    if (!core_.pass().gives_verdict()) return;
    located_ = &all;
    std::optional<Fault> fault = find_bad_offset();
    if (!fault) fault = find_overwritten_source(all);
    if (!fault && scatters_) fault = find_shared_offset(all);
    // An undefined offset is a finding of its own.
    if (fault && offsets_are_defined()) core_.report(*fault);
  }

 private:
  void list(Moves& moves) const override {
    const int64_t size = layout_.element_bytes();
    for_each_stretch(lanes_, std::array{layout_, offsets_}, [&](const auto& at, int64_t count) {
      for (int64_t i = 0; i < count; ++i) {
        // Addresses wrap at 32 bits, and those within an element name that element.
        const int64_t offset = static_cast<int32_t>(base_ + at[1].template data<uint32_t>()[i]) & -size;
        const Place lane = at[0] + i * size;
        moves.push_back(scatters_ ? Move{table_ + offset, lane, size} : Move{lane, table_ + offset, size});
      }
    });
  }

  void trace_results(Dataflow& flow) const override {
    for_each_stretch(lanes_, std::array{offsets_},
                     [&](const auto& at, int64_t count) { flow.use(at[0], count * kOffsetBytes, "an offset"); });
    Shuffle::trace_results(flow);
  }

  // In the run that gives the verdict, the effect follows locate() at once, so its moves need no second listing.
  void write_results() const override { carry_out(located_ != nullptr ? *located_ : moves()); }

  Fault error(Code code, const std::string& message, const char* help) const {
    return {.code = code,
            .message = fmt::format("{}: {}", issue_.api, message),
            .first = {issue_},
            .memory = Space::UB,
            .help = help};
  }

  bool offsets_are_defined() const {
    bool defined = true;
    const TagMap& undefined = core_.memory().undefined(Space::UB, accesses[0].buffer);
    accesses[0].bytes.for_each([&](ByteRange run) { defined = defined && undefined.is_all(run, kDefinedTag); });
    return defined;
  }

  std::optional<Fault> find_bad_offset() const {
    const uint32_t size = layout_.element_bytes();
    const uint32_t bad_bits = (size - 1) | ~largest_offset_;
    uint32_t bad = 0;
    for_each_stretch(lanes_, std::array{offsets_}, [&](const auto& at, int64_t count) {
      const std::span offsets(at[0].template data<uint32_t>(), count);
      if (bad != 0 || (std::reduce(offsets.begin(), offsets.end(), 0U, std::bit_or()) & bad_bits) == 0) return;
      bad = *std::ranges::find_if(offsets, [=](uint32_t offset) { return (offset & bad_bits) != 0; });
    });
    if (bad == 0) return std::nullopt;
    if (bad % size != 0) {
      return error(Code::Misaligned, fmt::format("offset {} is not a multiple of {} bytes", bad, size),
                   "offsets count bytes, so multiply each index by the size of an element");
    }
    return error(Code::BadArgument,
                 fmt::format("offset {} is over {}, the limit for {}-bit elements", bad, largest_offset_, 8 * size),
                 "move the start of the tensor, or the base address, closer to the elements");
  }

  // Within a repeat the operands may overlap: shipped kernels spread an element over its own block (O62).
  std::optional<Fault> find_overwritten_source(std::span<const Move> all) const {
    const ByteRange written = accesses[scatters_ ? 2 : 1].bytes.hull();
    if (!written.overlaps(accesses[scatters_ ? 1 : 2].bytes.hull()) && !written.overlaps(accesses[0].bytes.hull())) {
      return std::nullopt;
    }
    size_t active = 0;
    for (const LaneRun& run : lanes_.runs) active += run.count;
    const auto moves_of = [&](int64_t repeat) {
      return all.subspan(repeat * active, std::min(active, all.size() - repeat * active));
    };
    const auto changed_by = [&](int64_t repeat) {
      Footprint bytes;
      for (const Move& move : moves_of(repeat)) {
        if (move.to.offset != move.from.offset) bytes.add(move.to.range(move.bytes));
      }
      return bytes;
    };
    const auto read_by = [&](int64_t repeat) {
      Footprint bytes = offsets_.footprint_of_repeat(lanes_, repeat);
      for (const Move& move : moves_of(repeat)) bytes.add(move.from.range(move.bytes));
      return bytes;
    };
    const auto late = find_read_of_written(core_.device().chip(), lanes_.total_repeats(), changed_by, read_by);
    if (!late) return std::nullopt;
    return error(Code::OperandOverlap, late->describe("a source"), kOwnBufferHelp);
  }

  std::optional<Fault> find_shared_offset(std::span<const Move> all) const {
    const auto falls_back = [](const Move& a, const Move& b) { return b.to.offset <= a.to.offset; };
    if (std::ranges::adjacent_find(all, falls_back) == all.end()) return std::nullopt;
    auto& elements = kept_on_device<IndexedShuffle, std::vector<ScatteredElement>>();
    elements.clear();
    for (const Move& move : all) elements.push_back({move.to.offset, move.from.data()});
    return find_shared_target(issue_, elements, static_cast<int>(layout_.element_bytes()));
  }

  Core& core_;
  Issue issue_;
  bool scatters_;
  Lanes lanes_;
  LaneLayout layout_;
  LaneLayout offsets_;
  Place table_;
  uint32_t base_;
  uint32_t largest_offset_ = UINT32_MAX;
  const Moves* located_ = nullptr;
};

void move_indexed(const ApiCall& call, const abi::IndexedMove& move, bool scatters) {
  const ElementType type = move.lanes_operand.type;
  const Types extended = move.lanes.form == abi::LaneSpec::Form::Count ? kNumbers : kNumbers16And32 | kInts64;
  if (!accepts(call, type, kNumbers16And32, extended)) return;
  const std::optional<Lanes> lanes = resolve_lanes(call, move.lanes, abi::bits_of(type));
  if (!lanes) return;
  // 910b makes a count into calls with a mask, and the last one's stays.
  if (lanes->packed && !call.chip().features.vector_calls_use_registers) {
    leave_first_lanes_on(call, lanes->tail > 0 ? lanes->tail : lanes->per_repeat);
  }
  if (move.base % abi::bytes_of(type) != 0) {
    call.fault(
        Code::Misaligned, Severity::Error,
        fmt::format("the base address {} is not a multiple of the {}-byte element", move.base, abi::bytes_of(type)));
  }
  const LaneLayout layout = LaneLayout::of(call, move.lanes_operand, scatters ? "src" : "dst", *lanes);
  const Place table = call.local(move.table, scatters ? "dst" : "src");
  call.issue(IndexedShuffle(call, scatters, *lanes, layout, table, move.base,
                            call.local(move.offsets, scatters ? "dstOffset" : "srcOffset")));
}

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void gather(const IndexedMove& move) {
  const ApiCall call("Gather");
  call.will_write(move.lanes_operand.start);
  move_indexed(call, move, false);
}

void scatter(const IndexedMove& move) {
  const ApiCall call("Scatter");
  call.will_write(move.table);
  if (has_extended_api(call)) move_indexed(call, move, true);
}

void gather_blocks(const VectorOperand& dst, LocalRef src, LocalRef offsets, int32_t repeats) {
  const ApiCall call("Gatherb");
  call.will_write(dst.start);
  if (!accepts(call, dst.type, kNumbers16And32, kNumbers) || !has_repeats(call, repeats)) return;
  const Lanes blocks = first_lanes_of(repeats * kRepeatBytes / kBlockBytes, kBlockBytes);
  const uint32_t block_stride =
      call.chip().features.vector_calls_use_registers ? dst.block_stride : std::max(dst.block_stride, 1U);
  const LaneLayout layout{call.local(dst.start, "dst"), kBlockBytes * 8, block_stride * kBlockBytes,
                          dst.repeat_stride * kBlockBytes};
  const Place table = call.local(src, "src");
  call.issue(IndexedShuffle(call, false, blocks, layout, table, 0, call.local(offsets, "offset")));
  if (!call.chip().features.vector_calls_use_registers) turn_on_all_lanes(call);
}

}  // namespace ascsim::abi
