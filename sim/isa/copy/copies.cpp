// Turns the arguments of each copy API into a Transfer.
#include "ascsim/abi/copies.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>

#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/copy/copy_checks.h"
#include "sim/isa/copy/transfer.h"
#include "sim/isa/lanes.h"
#include "sim/isa/lasting_modes.h"
#include "sim/isa/sync/flags.h"
#include "sim/isa/vector_modes.h"

namespace ascsim {
namespace {

using abi::CopyPath;
using Source = Bursts::Source;

constexpr int64_t max_in_bits(int bits) { return (int64_t{1} << bits) - 1; }

constexpr int64_t kMaxBurstCount = max_in_bits(12);
// Far more than UB holds, so only wild loop counts get here; walking them would never end.
constexpr int64_t kMaxBurstsPerCopy = int64_t{1} << 22;

struct CopyModes final : BlockState {
  std::array<Axis, 2> load_loops;
  std::array<Axis, 2> store_loops;
  std::optional<uint64_t> pad_value;  // from SetPadValue on

  std::array<Axis, 2>& loops(CopyPath path) { return path == CopyPath::GmToUb ? load_loops : store_loops; }
};

int64_t whole_blocks(int64_t bytes) { return (bytes + kBlockBytes - 1) / kBlockBytes * kBlockBytes; }

bool has_copy_mode(const ApiCall& call, const char* feature) {
  return call.require(call.chip().features.copy_modes, "{} has no {}", call.chip().name, feature);
}

void check_pad_value(const ApiCall& call, uint32_t element_bytes, uint64_t bits) {
  call.require(element_bytes < 8 || bits == 0, "64-bit elements can be padded only with 0, not with {:#x}", bits);
}

Bursts first_burst(const ApiCall& call, const abi::CopyEnds& ends, int64_t bytes, uint32_t gm_alignment) {
  Bursts bursts{
      ends.path == CopyPath::UbToGm ? call.global(ends.dst.address, "dst", gm_alignment) : call.local(ends.dst, "dst"),
      ends.path == CopyPath::GmToUb ? call.global(ends.src.address, "src", gm_alignment) : call.local(ends.src, "src"),
      bytes};
  bursts.bypasses_l2 = (ends.path == CopyPath::UbToGm ? ends.dst : ends.src).buffer == abi::kBypassesL2;
  return bursts;
}

bool moves_anything(const ApiCall& call, const Bursts& bursts) {
  const int64_t count = bursts.count();
  if (count > kMaxBurstsPerCopy) {
    call.unsupported(fmt::format("{} of more than {} bursts", call.name(), kMaxBurstsPerCopy));
  }
  return count > 0;
}

// Loop mode repeats every copy between GM and UB.
void apply_loop_mode(const ApiCall& call, CopyPath path, Bursts& bursts) {
  if (call.chip().features.copy_modes) call.state<LastingModes>().use(call, Mode::Loops);
  for (const Axis& loop : call.state<CopyModes>().loops(path)) bursts.repeat(loop);
}

Cost transfer_cost(uint32_t element_bytes) { return {CostClass::Transfer, static_cast<uint8_t>(element_bytes)}; }

Cost vector_cost(const Bursts& bursts, uint32_t element_bytes) {
  const int64_t repeats = (bursts.bytes + kRepeatBytes - 1) / kRepeatBytes * bursts.count();
  return {CostClass::VectorAlu, static_cast<uint8_t>(element_bytes), static_cast<uint32_t>(repeats)};
}

struct PlainCopy {
  CopyPath path;
  uint32_t element_bytes;
  bool moves_whole_blocks = false;
  bool fills = false;
};

// A copy that writes no more than it reads.
void issue_plain(const ApiCall& call, const PlainCopy& copy, Bursts bursts) {
  const bool in_ub = copy.path == CopyPath::UbToUb;
  const bool stores = copy.path == CopyPath::UbToGm;
  if (!in_ub) apply_loop_mode(call, copy.path, bursts);
  if (!moves_anything(call, bursts)) return;
  if (in_ub) check_copy_within_ub(call, bursts);
  Transfer transfer = in_ub ? Transfer(Pipe::V, vector_cost(bursts, copy.element_bytes))
                            : Transfer(stores ? Pipe::MTE3 : Pipe::MTE2, transfer_cost(copy.element_bytes));
  transfer.moves_whole_blocks = copy.moves_whole_blocks && !in_ub;
  transfer.reads_from(bursts);
  if (const auto atomic = stores ? atomic_update_of_store(call) : std::nullopt) {
    transfer.updates(bursts, *atomic);
  } else {
    check_bursts_apart(call, bursts);
    transfer.writes_to(bursts).traits.fill = copy.fills;
  }
  transfer.add(bursts);
  call.issue(std::move(transfer));
}

void issue_blocks(const ApiCall& call, const abi::CopyEnds& ends, const abi::BurstShape& shape) {
  if (shape.count == 0 || shape.length == 0) return check_empty_copy(call, ends);
  if (!in_range(call, "blockCount", shape.count, 0, kMaxBurstCount)) return;
  const int64_t bytes = shape.length * kBlockBytes;
  Bursts bursts = first_burst(call, ends, bytes, ends.element_bytes);
  bursts.repeat({shape.count, bytes + shape.dst_gap * kBlockBytes, bytes + shape.src_gap * kBlockBytes});
  issue_plain(call, {.path = ends.path, .element_bytes = ends.element_bytes, .moves_whole_blocks = true}, bursts);
}

bool check_padded(const ApiCall& call, const abi::CopyEnds& ends, const abi::BurstShape& shape,
                  const abi::CopyPadding& padding) {
  if (padding.compact && !has_copy_mode(call, "compact mode")) return false;
  if (!in_range(call, "blockCount", shape.count, 0, kMaxBurstCount) ||
      !in_range(call, "blockLen", shape.length, 0, max_in_bits(21))) {
    return false;
  }
  call.require(shape.length % ends.element_bytes == 0, "blockLen is {} bytes, not a whole number of {}-byte elements",
               shape.length, ends.element_bytes);
  const int64_t most_padding = kBlockBytes / ends.element_bytes;
  if (!padding.compact && (!in_range(call, "leftPadding", padding.left, 0, most_padding) ||
                           !in_range(call, "rightPadding", padding.right, 0, most_padding))) {
    return false;
  }
  // A lone burst uses no stride, and kernels leave anything there.
  if (shape.count == 1) return true;
  const bool loads = ends.path == CopyPath::GmToUb;
  const bool is_wide = call.chip().features.wide_copy_strides;
  return in_range(call, loads ? "srcStride" : "dstStride", loads ? shape.src_gap : shape.dst_gap,
                  is_wide && loads ? -shape.length : 0, max_in_bits(is_wide ? 40 : 32)) &&
         (padding.compact || in_range(call, loads ? "dstStride" : "srcStride", loads ? shape.dst_gap : shape.src_gap, 0,
                                      max_in_bits(is_wide ? 16 : 32)));
}

struct Filler {
  Source source;
  uint64_t constant = 0;
};

// O61. With no padding counts 910b repeats the first element whatever `isPad` says, while 950 obeys it.
Filler choose_filler(const ApiCall& call, const abi::CopyPadding& padding, bool packs_bursts) {
  const bool has_counts = !padding.compact && padding.left + padding.right > 0;
  if (padding.has_value && (has_counts || call.chip().features.pads_without_counts))
    return {Source::Constant, padding.value};
  if (!has_counts && !packs_bursts) return {Source::OneElement};
  const std::optional<uint64_t>& preset = call.state<CopyModes>().pad_value;
  return preset ? Filler{Source::Constant, *preset} : Filler{Source::Undefined};
}

// The same grid with other bytes at each point.
Bursts part_of(Bursts bursts, int64_t skipped, int64_t bytes, Filler filler = {Source::Memory}) {
  bursts.to.offset += skipped;
  bursts.bytes = bytes;
  bursts.source = filler.source;
  bursts.constant = filler.constant;
  return bursts;
}

void load_padded(const ApiCall& call, const abi::CopyEnds& ends, const abi::BurstShape& shape,
                 const abi::CopyPadding& padding) {
  const int64_t left = padding.compact ? 0 : padding.left * ends.element_bytes;
  const int64_t data_bytes = padding.compact ? shape.length * shape.count : shape.length;
  const int64_t span = whole_blocks(left + data_bytes + (padding.compact ? 0 : padding.right * ends.element_bytes));

  // `spans` are the runs of whole blocks in UB: one for each burst, or in compact mode one for them all.
  Bursts spans = first_burst(call, ends, span, 1);
  Bursts data = part_of(spans, left, shape.length);
  const Axis axis{shape.count, padding.compact ? shape.length : span + shape.dst_gap * kBlockBytes,
                  shape.length + shape.src_gap};
  data.repeat(axis);
  if (!padding.compact) spans.repeat(axis);
  apply_loop_mode(call, ends.path, data);
  apply_loop_mode(call, ends.path, spans);
  if (!moves_anything(call, data)) return;
  check_bursts_apart(call, data);

  Transfer transfer(Pipe::MTE2, transfer_cost(ends.element_bytes));
  transfer.reads_from(data);
  transfer.writes_to(spans);
  if (span > data_bytes) {
    Filler filler = choose_filler(call, padding, padding.compact && shape.count > 1);
    if (filler.source == Source::Constant) check_pad_value(call, ends.element_bytes, filler.constant);
    if (filler.source == Source::OneElement && shape.length < ends.element_bytes) filler = {Source::Undefined};
    transfer.add(part_of(spans, 0, left, filler));
    transfer.add(part_of(spans, left + data_bytes, span - left - data_bytes, filler));
  }
  transfer.add(data);
  call.issue(std::move(transfer));
}

void store_unaligned(const ApiCall& call, const abi::CopyEnds& ends, const abi::BurstShape& shape, bool compact) {
  Bursts bursts = first_burst(call, ends, shape.length, 1);
  bursts.repeat({shape.count, shape.length + shape.dst_gap,
                 compact ? shape.length : whole_blocks(shape.length) + shape.src_gap * kBlockBytes});
  issue_plain(call, {ends.path, ends.element_bytes}, bursts);
}

void issue_padded(const ApiCall& call, const abi::CopyEnds& ends, const abi::BurstShape& shape,
                  const abi::CopyPadding& padding) {
  if (shape.count == 0 || shape.length == 0) return check_empty_copy(call, ends);
  if (!check_padded(call, ends, shape, padding)) return;
  if (ends.path == CopyPath::GmToUb) return load_padded(call, ends, shape, padding);
  store_unaligned(call, ends, shape, padding.compact);
}

// An unused loop may hold any strides.
bool check_loop(const ApiCall& call, CopyPath path, const abi::CopyLoop& loop, int number) {
  if (!call.require(loop.count <= max_in_bits(21), "loop{}Size is {}, over {}", number, loop.count, max_in_bits(21))) {
    return false;
  }
  if (loop.count <= 1) return true;
  const auto check_stride = [&](const char* side, uint64_t stride, bool in_ub) {
    const uint64_t most = max_in_bits(in_ub ? 21 : 40);
    return call.require(stride <= most, "loop{}{}Stride is {}, over {}", number, side, stride, most) &&
           call.require(!in_ub || stride % kBlockBytes == 0, "loop{}{}Stride is {} bytes, not a multiple of 32", number,
                        side, stride);
  };
  return check_stride("Src", loop.src_stride, path == CopyPath::UbToGm) &&
         check_stride("Dst", loop.dst_stride, path == CopyPath::GmToUb);
}

Axis axis_of(const abi::CopyLoop& loop) {
  return {loop.count, static_cast<int64_t>(loop.dst_stride), static_cast<int64_t>(loop.src_stride)};
}

bool check_box(const ApiCall& call, const abi::CopyBox& box) {
  const auto fits = [&](const char* name, uint32_t index, uint64_t value, int bits) {
    return call.require(value >> bits == 0, "{}[{}] is {}, over {}", name, index, value, max_in_bits(bits));
  };
  for (uint32_t i = 0; i < box.rank; ++i) {
    const abi::CopyDimension& dimension = box.dimensions[i];
    if (!fits("loopSize", i, dimension.size, 20)) return false;
    if (dimension.left + dimension.size + dimension.right <= 1) continue;
    if (!fits("loopSrcStride", i, dimension.src_stride, 40) || !fits("loopDstStride", i, dimension.dst_stride, 20)) {
      return false;
    }
  }
  return true;
}

// Each dimension splits `part` into left padding, data and right padding. Padding stays at the nearest source element.
void add_box_parts(Transfer& transfer, const abi::CopyBox& box, uint32_t index, const Bursts& part) {
  if (index == box.rank) return transfer.add(part);
  const abi::CopyDimension& dimension = box.dimensions[index];
  const int64_t to_stride = int64_t{dimension.dst_stride} * part.bytes;
  const auto from_stride = static_cast<int64_t>(dimension.src_stride * part.bytes);
  const auto add = [&](int64_t first, int64_t count, int64_t source_index, bool pads) {
    if (count == 0) return;
    Bursts next = part;
    next.to.offset += first * to_stride;
    next.from.offset += source_index * from_stride;
    next.repeat({count, to_stride, pads ? 0 : from_stride});
    if (pads && !box.pads_with_nearest) next.source = Source::Constant;
    add_box_parts(transfer, box, index + 1, next);
  };
  add(0, dimension.left, 0, true);
  add(dimension.left, dimension.size, 0, false);
  add(dimension.left + dimension.size, dimension.right, int64_t{dimension.size} - 1, true);
}

void will_write_dst(const ApiCall& call, const abi::CopyEnds& ends) {
  if (ends.path == CopyPath::UbToGm) return call.will_write_global(ends.dst.address);
  call.will_write(ends.dst);
}

// O60. Where the destination holds nothing better, a use of the tail makes the copy's warning an error.
void mark_dropped_tail(const ApiCall& call, const abi::CopyEnds& ends, ByteRange tail) {
  Core& core = call.core();
  if (!core.pass().gives_verdict()) return;
  const bool in_gm = ends.path == CopyPath::UbToGm;
  const Place to = in_gm ? core.memory().global(ends.dst.address) : core.memory().local(ends.dst);
  const ByteRange bytes = (to + tail.begin).range(tail.size()).intersection(core.memory().bounds(to.space, to.buffer));
  if (bytes.empty()) return;
  Origin origin{Undefined::Dropped, Origin::Call::of(core.here(Pipe::S))};
  if (in_gm) {
    origin.stored = origin.made;
    origin.stored_by = core.block();
    core.memory().gm().at(to.buffer).holds_undefined_stores = true;
  }
  const UndefinedTag dropped = core.device().origins.tag_for(origin);
  core.memory().undefined(to.space, to.buffer).update(bytes, [=](ByteRange, UndefinedTag tag) {
    return tag == kDefinedTag ? tag : dropped;
  });
}

}  // namespace

void abi::copy_count(const CopyEnds& ends, uint32_t count, int64_t bytes) {
  const ApiCall call("DataCopy");
  will_write_dst(call, ends);
  const int64_t blocks = bytes / kBlockBytes;
  if (!call.require(blocks <= max_in_bits(16), "count {} is {} blocks of 32 bytes, over {}", count, blocks,
                    max_in_bits(16))) {
    return;
  }
  if (count == 0 && ends.path == CopyPath::UbToUb && !call.chip().features.zero_count_is_unspecified) {
    warn_of_zero(call, "count");  // a device is reported to have trapped on it (O59)
  }
  if (bytes % kBlockBytes != 0) {
    call.fault(Code::BadArgument, Severity::Warning,
               fmt::format("count {} is {} bytes, not a multiple of 32, so the last {} are not copied", count, bytes,
                           bytes % kBlockBytes),
               ends.path == CopyPath::UbToUb ? "round the count up" : "use DataCopyPad, which copies any length");
    mark_dropped_tail(call, ends, {blocks * kBlockBytes, bytes});
  }
  issue_blocks(call, ends, {1, blocks, 0, 0});
}

void abi::copy_blocks(const CopyEnds& ends, const BurstShape& shape) {
  const ApiCall call("DataCopy");
  will_write_dst(call, ends);
  issue_blocks(call, ends, shape);
}

void abi::copy_padded(const CopyEnds& ends, const BurstShape& shape, const CopyPadding& padding) {
  const ApiCall call("DataCopyPad");
  will_write_dst(call, ends);
  // `isPad` goes through the register that SetPadValue writes.
  if (auto& preset = call.state<CopyModes>().pad_value; preset && padding.has_value) preset = padding.value;
  issue_padded(call, ends, shape, padding);
}

void abi::copy_pointed(const PointedCopy& copy) {
  const ApiCall call(copy.api);
  const bool loads = copy.path == CopyPath::GmToUb;
  CopyEnds ends{
      copy.path, {reinterpret_cast<uintptr_t>(copy.dst)}, {reinterpret_cast<uintptr_t>(copy.src)}, copy.element_bytes};
  LocalRef& in_ub = loads ? ends.dst : ends.src;
  in_ub.buffer = call.core().memory().local_pointer(in_ub.address).buffer;
  (loads ? ends.src : ends.dst).buffer = copy.bypasses_l2 ? kBypassesL2 : 0;
  will_write_dst(call, ends);

  const bool compact = copy.count > 1 && copy.ub_stride == copy.length;
  if (!call.require(copy.count <= 1 || compact || copy.ub_stride % kBlockBytes == 0,
                    "the stride in UB is {} bytes, neither the length of a burst nor a multiple of 32",
                    copy.ub_stride)) {
    return;
  }
  const int64_t span = whole_blocks(copy.length + int64_t{copy.left + copy.right} * copy.element_bytes);
  if (!call.require(copy.count <= 1 || compact || copy.ub_stride >= span,
                    "the stride in UB is {} bytes from start to start, so bursts of {} bytes overlap", copy.ub_stride,
                    span)) {
    return;
  }
  const int64_t ub_gap = compact ? 0 : (copy.ub_stride - span) / kBlockBytes;
  const int64_t gm_gap = static_cast<int64_t>(copy.gm_stride) - copy.length;
  const BurstShape shape{copy.count, copy.length, loads ? gm_gap : ub_gap, loads ? ub_gap : gm_gap};
  const std::optional<uint64_t>& preset = call.state<CopyModes>().pad_value;
  const CopyPadding padding{compact, copy.pads_with_preset && preset, copy.left, copy.right, preset.value_or(0)};
  issue_padded(call, ends, shape, padding);
}

void abi::set_pad_value(uint64_t bits) {
  const ApiCall call("SetPadValue");
  call.state<CopyModes>().pad_value = bits;
}

void abi::set_copy_loops(const char* api, CopyPath path, CopyLoop inner, CopyLoop outer) {
  const ApiCall call(api);
  if (!has_copy_mode(call, "loop mode") || !check_loop(call, path, inner, 1) || !check_loop(call, path, outer, 2))
    return;
  auto& modes = call.state<CopyModes>();
  modes.loops(path) = {axis_of(inner), axis_of(outer)};
  const auto is_off = [](const std::array<Axis, 2>& loops) { return loops[0].count == 1 && loops[1].count == 1; };
  call.state<LastingModes>().set(call, Mode::Loops, is_off(modes.load_loops) && is_off(modes.store_loops));
}

void abi::copy_box(const CopyEnds& ends, const CopyBox& box) {
  const ApiCall call("DataCopy");
  will_write_dst(call, ends);
  if (!has_copy_mode(call, "multi-dimensional copy") || !check_box(call, box)) return;
  Bursts element = first_burst(call, ends, ends.element_bytes, 1);
  element.constant = box.pad_value;
  Bursts data = element;
  Bursts padded = element;
  for (const CopyDimension& dimension : std::span(box.dimensions, box.rank)) {
    data.repeat({dimension.size, dimension.dst_stride * element.bytes,
                 static_cast<int64_t>(dimension.src_stride * element.bytes)});
    padded.repeat({dimension.left + dimension.size + dimension.right, dimension.dst_stride * element.bytes, 0});
  }
  if (data.count() == 0 || !moves_anything(call, padded)) return;
  check_bursts_apart(call, data);
  if (padded.count() > data.count()) {
    call.require(!box.pads_with_nearest || ends.element_bytes < 8, "64-bit elements cannot be padded with the nearest");
    if (!box.pads_with_nearest) check_pad_value(call, ends.element_bytes, box.pad_value);
  }
  Transfer transfer(Pipe::MTE2, transfer_cost(ends.element_bytes));
  transfer.reads_from(data).traits.through_dma_cache = true;
  transfer.writes_to(padded);
  add_box_parts(transfer, box, 0, element);
  call.issue(std::move(transfer));
}

void abi::invalidate_box_cache() {
  const ApiCall call("NdDmaDci");
  if (!has_copy_mode(call, "multi-dimensional copy")) return;
  Core& core = call.core();
  core.announce(&Observer::on_cache, CacheStep{.issue = core.stamp(Pipe::S), .entire = true, .of_dma_cache = true});
}

// O40, O41: the scratch is filled whole however little is needed, and MTE3 still reads it when the call returns.
void abi::fill_global(GmFill api, uintptr_t dst, uint64_t count, uint32_t element_bytes, uint64_t bits) {
  constexpr std::array kNames{"InitOutput", "InitGlobalMemory", "Fill"};
  const ApiCall call(kNames[static_cast<size_t>(api)]);
  if (call.core().kind().is_cube) return;
  const Place scratch = call.free_ub();
  const int64_t most = 255 * (api == GmFill::InitOutput ? kBlockBytes : kRepeatBytes);
  const int64_t chunk = std::min(most, call.chip().ub_bytes() - scratch.offset) / kBlockBytes * kBlockBytes;
  if (!call.require(chunk > 0, "it needs free UB for its scratch, but InitBuffer has given out all of it") ||
      !call.require(count <= UINT32_MAX, "size is {}, over {}", count, UINT32_MAX)) {
    return;
  }

  CoreMemory& memory = call.core().memory();
  memory.fill_scratch_begin = std::min(memory.fill_scratch_begin, scratch.offset);
  const Bursts values{.to = scratch, .from = scratch, .bytes = chunk, .source = Source::Constant, .constant = bits};
  Transfer duplicate(Pipe::V, vector_cost(values, element_bytes));
  duplicate.writes_to(values).traits.fill = true;
  duplicate.add(values);
  call.issue(std::move(duplicate));
  if (!call.chip().features.vector_calls_use_registers) reset_vector_mask(call);
  issue_flag_pair(call, Pipe::V, Pipe::MTE3);

  const auto bytes = static_cast<int64_t>(count * element_bytes);
  const Place start = bytes > 0 ? call.global(dst, "dst", 1) : Place{};
  for (int64_t done = 0; done < bytes; done += chunk) {
    issue_plain(call, {.path = CopyPath::UbToGm, .element_bytes = element_bytes, .fills = true},
                {start + done, scratch, std::min(chunk, bytes - done)});
  }
  if (api != GmFill::InitOutput) call.barrier(Pipe::MTE3);
}

void abi::init_soc_state() {
  const ApiCall call("InitSocState");
  call.state<CopyAtomicMode>().type.reset();
  for (const CopyPath path : {CopyPath::GmToUb, CopyPath::UbToGm}) call.state<CopyModes>().loops(path) = {};
  reset_vector_mask(call);
  if (call.chip().features.full_control_register) call.state<VectorModes>().reset();
  for (const Mode mode : all_of_enum<Mode>()) call.state<LastingModes>().set(call, mode, /*is_default=*/true);
}

}  // namespace ascsim
