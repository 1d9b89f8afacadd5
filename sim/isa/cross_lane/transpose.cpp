// Transposes, and the interleaves, which transpose two rows.
#include "ascsim/abi/rearrange.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/shuffle.h"
#include "sim/isa/operand_overlap.h"
#include "sim/isa/sync/flags.h"

namespace ascsim::cross_lane {
namespace {

using abi::kTransposedBlocks;
using Blocks = std::array<Place, kTransposedBlocks>;

constexpr int64_t kMaxLayoutAxis = 4095;
constexpr int64_t kTransposeBytes = kTransposedBlocks * kBlockBytes;

// From [batches, rows, columns] to [batches, columns, rows].
auto swap_axes(Place dst, Place src, uint32_t size, int64_t batches, int64_t rows, int64_t columns) {
  const int64_t bytes = batches * rows * columns * size;
  FixedShuffle step(cost_of(CostClass::Transpose, size, units_in(bytes, kTransposeBytes)), [=](Moves& moves) {
    for (int64_t batch = 0, to = 0; batch < batches; ++batch) {
      for (int64_t column = 0; column < columns; ++column) {
        for (int64_t row = 0; row < rows; ++row, to += size) {
          moves.push_back({dst + to, src + ((batch * rows + row) * columns + column) * size, size});
        }
      }
    }
  });
  step.reads({src, bytes}, size);
  step.writes({dst, bytes}, size);
  return step;
}

// The two halves of one side of an interleave.
struct Halves {
  std::array<Region, 2> halves;

  Place in_sequence(int64_t byte) const {
    return byte < halves[0].bytes ? halves[0].start + byte : halves[1].start + (byte - halves[0].bytes);
  }
  Place alternating(int64_t element, int64_t size) const { return halves[element % 2].start + element / 2 * size; }
};

bool can_interleave(const ApiCall& call, ElementType type, int32_t count) {
  if (count == 0) warn_of_zero(call, "count");
  return has_extended_api(call) && accepts(call, type, {}, kNumbers) && in_range(call, "the count", count, INT32_MAX) &&
         call.require(count % 2 == 0, "the count is {}, but must be even", count) && count > 0;
}

void weave(const ApiCall& call, bool interleaves, uint32_t size, const Halves& dst, const Halves& src) {
  const int64_t count = 2 * dst.halves[0].bytes / size;
  FixedShuffle step(cost_of(CostClass::VectorAlu, size, units_in(count * size, kRepeatBytes)), [=](Moves& moves) {
    for (int64_t i = 0; i < count; ++i) {
      moves.push_back(interleaves ? Move{dst.in_sequence(i * size), src.alternating(i, size), size}
                                  : Move{dst.alternating(i, size), src.in_sequence(i * size), size});
    }
  });
  Footprint read;
  Footprint written;
  for (const Region& half : src.halves) read.add(step.reads(half.start, half.footprint(), size).bytes.hull());
  for (const Region& half : dst.halves) written.add(step.writes(half.start, half.footprint(), size).bytes.hull());
  if (check_disjoint(call, written, "dst", read, "src")) {
    check_disjoint(call, dst.halves[0].footprint(), "dst0", dst.halves[1].footprint(), "dst1");
  }
  call.issue(std::move(step));
}

void weave(const ApiCall& call, bool interleaves, const abi::Interleaving& operands) {
  for (const abi::LocalRef& dst : operands.dst) call.will_write(dst);
  if (!can_interleave(call, operands.type, operands.count)) return;
  const uint32_t size = abi::bytes_of(operands.type);
  const auto half = [&](abi::LocalRef start, std::string_view name) {
    return Region{call.local(start, name), int64_t{operands.count} * size};
  };
  const Halves dst{{half(operands.dst[0], "dst0"), half(operands.dst[1], "dst1")}};
  weave(call, interleaves, size, dst, {{half(operands.src[0], "src0"), half(operands.src[1], "src1")}});
}

// One side of TransDataTo5HD. Of 8-bit types it uses half of each block.
struct BlockList {
  Blocks starts;
  int64_t used_bytes;
  int64_t repeat_stride;

  BlockList(const ApiCall& call, const abi::LocalRef* list, std::string_view name, const abi::BlockTransposition& shape,
            bool high_half, uint32_t stride_blocks)
      : used_bytes(abi::bytes_of(shape.type) == 1 ? kBlockBytes / 2 : kBlockBytes),
        repeat_stride(stride_blocks * kBlockBytes) {
    // A lone repeat starts one stride in.
    const int64_t skipped = (shape.repeats == 1 ? repeat_stride : 0) + (high_half ? kBlockBytes - used_bytes : 0);
    for (size_t i = 0; i < starts.size(); ++i) {
      starts[i] = call.local(list[i], name) + skipped;
      // The vendor's header asks auto-sync to look for the tensors that these addresses alias.
      if (starts[i].buffer == kNoBuffer) starts[i].buffer = call.core().memory().local_pointer(list[i].address).buffer;
    }
  }

  Place at(int64_t repeat, int64_t byte) const {
    return starts[byte / used_bytes] + (repeat * repeat_stride + byte % used_bytes);
  }

  Footprint of_repeat(int64_t repeat) const {
    Footprint bytes;
    for (const Place& start : starts) bytes.add((start + repeat * repeat_stride).range(used_bytes));
    return bytes;
  }

  // One access for each run of blocks from the same buffer.
  template <class Declare>
  ByteRange declare(int64_t repeats, Declare&& declare) const {
    Footprint bytes;
    ByteRange hull{INT64_MAX, INT64_MIN};
    for (size_t i = 0; i < starts.size(); ++i) {
      bytes.add(Stripe{starts[i].offset, used_bytes, repeat_stride, repeats});
      hull = {std::min(hull.begin, bytes.hull().begin), std::max(hull.end, bytes.hull().end)};
      if (i + 1 == starts.size() || starts[i + 1].buffer != starts[i].buffer)
        declare(starts[i], std::exchange(bytes, {}));
    }
    return hull;
  }
};

void transpose_lists(const ApiCall& call, const abi::BlockTransposition& shape, const abi::LocalRef* dst_list,
                     const abi::LocalRef* src_list, std::initializer_list<Region> also_read = {}) {
  for (int i = 0; i < kTransposedBlocks; ++i) call.will_write(dst_list[i]);
  if (!accepts(call, shape.type, kFloats | kInts8 | kInts16 | kInts32, kNumbers16And32 | kInts8) || shape.repeats == 0)
    return;
  const BlockList dst(call, dst_list, "dstList", shape, shape.dst_high_half, shape.dst_repeat_stride);
  const BlockList src(call, src_list, "srcList", shape, shape.src_high_half, shape.src_repeat_stride);
  const uint32_t size = abi::bytes_of(shape.type);
  const int64_t repeats = shape.repeats;
  FixedShuffle step(cost_of(CostClass::Transpose, size, repeats), [=](Moves& moves) {
    for (int64_t repeat = 0; repeat < repeats; ++repeat) {
      for (int64_t column = 0, to = 0; column < src.used_bytes; column += size) {
        for (const Place& row : src.starts) {
          moves.push_back({dst.at(repeat, to), row + (repeat * src.repeat_stride + column), size});
          to += size;
        }
      }
    }
  });
  for (const Region& list : also_read) step.reads(list, sizeof(uint64_t));
  const ByteRange read =
      src.declare(repeats, [&](Place at, Footprint bytes) { step.reads(at, std::move(bytes), size); });
  const ByteRange written =
      dst.declare(repeats, [&](Place at, Footprint bytes) { step.writes(at, std::move(bytes), size); });
  if (read.overlaps(written)) {
    check_overlap_between_repeats(
        call, repeats, [&](int64_t repeat) { return dst.of_repeat(repeat); },
        [&](int64_t repeat) { return src.of_repeat(repeat); }, "srcList");
  }
  call.issue(std::move(step));
}

// The scalar unit reads the addresses, and packs their block numbers over the first of them for V to read (O40).
std::array<abi::LocalRef, kTransposedBlocks> load_and_pack(const ApiCall& call, Place list) {
  std::array<abi::LocalRef, kTransposedBlocks> blocks;
  std::array<uint16_t, kTransposedBlocks> packed{};
  for (size_t i = 0; i < blocks.size(); ++i) {
    call.load(list + static_cast<int64_t>(i * sizeof(uint64_t)), &blocks[i].address, sizeof(uint64_t));
    packed[i] = (blocks[i].address - reinterpret_cast<uintptr_t>(list.base)) / kBlockBytes;
  }
  for (size_t i = 0; i < packed.size(); i += 4)
    call.store(list + static_cast<int64_t>(2 * i), &packed[i], sizeof(uint64_t));
  return blocks;
}

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void interleave(const Interleaving& interleaving) {
  const ApiCall call("Interleave");
  weave(call, true, interleaving);
}

void deinterleave(const Interleaving& interleaving) {
  const ApiCall call("DeInterleave");
  weave(call, false, interleaving);
}

void deinterleave_one(ElementType type, LocalRef even, LocalRef odd, LocalRef src, int32_t src_count) {
  const ApiCall call("DeInterleave");
  call.will_write(even);
  call.will_write(odd);
  if (!can_interleave(call, type, src_count)) return;
  const int64_t bytes = int64_t{src_count} / 2 * bytes_of(type);
  const Halves dst{{Region{call.local(even, "dst0"), bytes}, Region{call.local(odd, "dst1"), bytes}}};
  const Place from = call.local(src, "src");
  weave(call, false, bytes_of(type), dst, {{Region{from, bytes}, Region{from + bytes, bytes}}});
}

void transpose_square(ElementType type, LocalRef dst, LocalRef src) {
  const ApiCall call("Transpose");
  call.will_write(dst);
  constexpr Types kTypes = kInts16 | Types{ElementType::Half};
  if (!accepts(call, type, kTypes, kTypes)) return;
  const Place to = call.local(dst, "dst");
  const Place from = call.local(src, "src");
  auto step = swap_axes(to, from, bytes_of(type), 1, kTransposedBlocks, kTransposedBlocks);
  if (to.offset != from.offset) check_disjoint(call, step.accesses[1].bytes, "dst", step.accesses[0].bytes, "src");
  call.issue(std::move(step));
}

void transpose_layout(const Transposition& transposition) {
  const ApiCall call("Transpose");
  call.will_write(transposition.dst);
  constexpr Types kFloats8{ElementType::Fp8E4m3, ElementType::Fp8E5m2, ElementType::Fp8E8m0, ElementType::Hifloat8};
  const uint32_t size = bytes_of(transposition.type);
  const int64_t channels = transposition.channels;
  const int64_t plane = transposition.plane;
  if (bits_of(transposition.type) < 8) call.unsupported("Transpose of a 4-bit type");
  if (!accepts(call, transposition.type, kFloats | kInts8 | kInts16 | kInts32, kNumbers16And32 | kInts8 | kFloats8) ||
      !in_range(call, "cSize", channels, kMaxLayoutAxis) || !in_range(call, "hSize * wSize", plane, kMaxLayoutAxis) ||
      !call.require(plane * size % kBlockBytes == 0, "hSize * wSize spans {} bytes, which is not a multiple of 32",
                    plane * size) ||
      transposition.batches * channels * plane == 0) {
    return;
  }
  const bool to_last = transposition.to_channels_last;
  const Place dst = call.local(transposition.dst, "dst");
  auto step = swap_axes(dst, call.local(transposition.src, "src"), size, transposition.batches,
                        to_last ? channels : plane, to_last ? plane : channels);
  check_disjoint(call, step.accesses[1].bytes, "dst", step.accesses[0].bytes, "src");
  const int64_t tiles = to_last ? channels + 2 : 2 * channels + 1;
  step.clobbers(scratch_in(call, transposition.work, tiles * kTransposeBytes * (size == 1 ? 2 : 1)));
  call.issue(std::move(step));
  if (!call.chip().features.vector_calls_use_registers) call.barrier(Pipe::V);
}

void transpose_blocks(const BlockTransposition& transposition, const LocalRef* dst, const LocalRef* src) {
  const ApiCall call("TransDataTo5HD");
  transpose_lists(call, transposition, dst, src);
}

void transpose_listed_blocks(const BlockTransposition& transposition, LocalRef dst_list, LocalRef src_list) {
  const ApiCall call("TransDataTo5HD");
  const Region to{call.local(dst_list, "dst"), kBlockBytes};
  const Region from{call.local(src_list, "src"), kBlockBytes};
  const auto dst = load_and_pack(call, to.start);
  const auto src = load_and_pack(call, from.start);
  issue_flag_pair(call, Pipe::S, Pipe::V);
  transpose_lists(call, transposition, dst.data(), src.data(), {to, from});
}

}  // namespace ascsim::abi
