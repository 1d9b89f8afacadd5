// Turns the arguments of Fixpipe, and of the other copies out of L0C, into a ResultTransfer.
#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>
#include <utility>

#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cube/moves.h"
#include "sim/isa/cube/registers.h"
#include "sim/isa/cube/result_transfer.h"
#include "sim/isa/sync/unit_flags.h"

namespace ascsim::cube {
namespace {

using ScaleKind = QuantisationMode::Scale;

constexpr int64_t kScaleBytes = 8;

bool check_layout(const ApiCall& call, const Ends& ends, const ResultCopy& copy) {
  const Space to = space_of(ends.dst);
  const bool is_nz = copy.layout == Layout::Nz;
  const bool is_extended = has_extended_api(call);
  const int64_t together = copy.splits_channels ? 8 : kLines;
  return has_form(call, copy.layout != Layout::Dn || is_extended, "copy from NZ to DN") &&
         has_form(call, to != Space::L1 || is_extended || (is_nz && abi::bits_of(ends.dst.type) < 32),
                  "copy from L0C to L1 but of NZ into a narrower type") &&
         call.require(!copy.splits_channels ||
                          (is_nz && ends.dst.type == ElementType::Float && (to == Space::GM || is_extended)),
                      "channels can be split only for float in NZ") &&
         in_range(call, "nSize", copy.columns, 0, 4095) &&
         in_range(call, "mSize", copy.rows, 0, is_nz || is_extended ? UINT16_MAX : 8192) &&
         call.require(!is_nz || copy.columns % together == 0, "nSize is {}, but for NZ it must be a multiple of {}",
                      copy.columns, together);
}

bool check_halves(const ApiCall& call, const ResultCopy& copy) {
  return in_range(call, "dualDstCtl", copy.halves, 1, 2) &&
         call.require(copy.layout != Layout::Dn && copy.quantisation == Quantisation::None && copy.relu == 0,
                      "with dualDstCtl there is no DN, quantisation or ReLU") &&
         (copy.halves == 1 ? call.require(copy.rows % 2 == 0, "mSize is {}, which cannot be halved", copy.rows)
                           : call.require(copy.columns % (2 * kLines) == 0,
                                          "nSize is {}, but to be halved it must be a multiple of 32", copy.columns));
}

bool goes_to_both(const Ends& ends, const ResultCopy& copy) {
  return ends.dst.location == Location::UB && copy.halves != 0;
}

// Null after a report.
const QuantisationMode* check_result_copy(const ApiCall& call, const Ends& ends, const ResultCopy& copy) {
  const Space to = space_of(ends.dst);
  const bool has_route =
      to == Space::GM || to == Space::L1 || (to == Space::UB && call.chip().features.cube_reaches_ub);
  if (!has_path(call, ends, ends.src.location == Location::L0C && has_route) || !check_layout(call, ends, copy) ||
      !is_unit_flag(call, copy.unit_flag) || (goes_to_both(ends, copy) && !check_halves(call, copy))) {
    return nullptr;
  }
  if (copy.relu > 1) call.unsupported("a leaky or parametric ReLU on the way out of L0C");
  return find_mode(call, copy.quantisation, ends.src.type, ends.dst.type);
}

std::optional<ResultShape> shape_of(const ApiCall& call, const Ends& ends, const ResultCopy& copy) {
  const bool is_nz = copy.layout == Layout::Nz;
  const std::optional<uint64_t> matrices =
      is_nz ? 1 : needed_register(call, Register::ResultMatrices, "SetFixpipeNz2ndFlag");
  const uint64_t row_stride =
      copy.layout == Layout::Dn ? call.state<CubeRegisters>()[Register::ResultRowStride].value_or(0) : 1;
  if (!matrices || !call.require(row_stride > 0, "for DN, srcNzC0Stride must not be 0") ||
      !call.require(row_stride == 1 || copy.unit_flag == 0, "unitFlag needs a srcNzC0Stride of 1")) {
    return std::nullopt;
  }
  const int64_t element = abi::bytes_of(ends.dst.type);
  const bool counts_blocks = is_nz && (copy.nz_stride_in_blocks || !has_extended_api(call));
  return ResultShape{.layout = copy.layout,
                     .matrices = field_of(*matrices, 0, 16),
                     .rows = copy.rows,
                     .columns = copy.columns,
                     .element_bytes = element,
                     .nz_width = element == 1           ? 32
                                 : copy.splits_channels ? 8
                                                        : kLines,
                     .src_matrix_stride = field_of(*matrices, 16, 16) *
                                          (has_extended_api(call) ? kResultLineBytes : kResultFractalBytes),
                     .src_strip_stride = copy.src_stride * kResultLineBytes,
                     .src_row_stride = static_cast<int64_t>(row_stride) * kResultLineBytes,
                     .dst_matrix_stride = field_of(*matrices, 32, 32) * element,
                     .dst_stride = copy.dst_stride * (counts_blocks ? kBlockBytes : element)};
}

std::optional<ResultTransfer::Scales> scales_for(const ApiCall& call, const QuantisationMode& mode) {
  if (mode.scale == ScaleKind::None) return ResultTransfer::Scales{};
  if (mode.scale == ScaleKind::ByColumn) {
    const uint64_t address = call.state<CubeRegisters>()[Register::ScaleAddress].value_or(0);
    return ResultTransfer::Scales{
        0, place_of(call, {Location::FB, ElementType::Uint64, {address, kThroughPointer}}, "the scales")};
  }
  const std::optional<uint64_t> word = needed_register(call, Register::ResultScale, "SetFixpipePreQuantFlag");
  if (!word || !call.require(std::isfinite(std::bit_cast<float>(static_cast<uint32_t>(*word))),
                             "the scale is infinite or NaN")) {
    return std::nullopt;
  }
  return ResultTransfer::Scales{*word};
}

Cost cost_of_result(const ResultShape& shape, bool to_both_cores) {
  using Form = CubeWork::Form;
  const Form across = shape.src_row_stride == kResultLineBytes ? Form::ToDn : Form::ToDnWithGaps;
  return {.kind = CostClass::ResultOut,
          .element_bytes = static_cast<uint8_t>(shape.element_bytes),
          .cube = {.form = shape.layout == Layout::Nz   ? Form::Plain
                           : shape.layout == Layout::Nd ? Form::ToNd
                                                        : across,
                   .element_bits = static_cast<uint8_t>(shape.element_bytes * 8),
                   .to_both_cores = to_both_cores,
                   .m = static_cast<uint32_t>(shape.matrices * shape.rows),
                   .n = static_cast<uint32_t>(shape.columns),
                   .bytes = static_cast<uint32_t>(shape.bytes())}};
}

// Copies the columns from `first` on, and at most `most` of them.
void issue_result(const ApiCall& call, const Ends& ends, const ResultCopy& copy, const QuantisationMode& mode,
                  int64_t first = 0, int64_t most = INT64_MAX) {
  std::optional<ResultShape> shape = shape_of(call, ends, copy);
  const std::optional<ResultTransfer::Scales> scales = scales_for(call, mode);
  if (!shape || !scales || shape->bytes() == 0) return;
  const bool is_halved = goes_to_both(ends, copy);
  const auto to = [&, skipped = shape->dst_offset(0, 0, first)](uint8_t sub_block) {
    Operand dst = ends.dst;
    dst.sub_block = sub_block;
    return place_of(call, dst, "dst", copy.layout == Layout::Nz ? kBlockBytes : 0) + skipped;
  };
  const Place from = place_of(call, ends.src, "src") + shape->src_offset(0, 0, first);
  shape->columns = std::min(most, shape->columns - first);
  const Cost cost = cost_of_result(*shape, is_halved);
  if (is_halved) (copy.halves == 1 ? shape->rows : shape->columns) /= 2;

  const std::optional<AtomicUpdate> atomic =
      ends.dst.location == Location::GM ? atomic_update_of_store(call) : std::nullopt;
  ResultTransfer transfer(cost, *shape, Quantiser(call, mode, copy.relu != 0), *scales, atomic);
  transfer.add(to(is_halved ? 0 : ends.dst.sub_block), from, bypasses_l2(ends));
  if (!atomic)
    report_own_overlap(call, transfer.accesses.back().bytes, shape->bytes(), "dstStride against nSize and mSize");
  if (is_halved) {
    transfer.add(
        to(1),
        from + (copy.halves == 1 ? shape->src_offset(0, shape->rows, 0) : shape->src_offset(0, 0, shape->columns)),
        false);
  }
  issue_with_unit_flag(call, std::move(transfer), copy.unit_flag);
}

// The vendor's code passes the scales through the start of FB, a part at a time (O77).
void issue_by_parts(const ApiCall& call, const Ends& ends, const ResultCopy& copy, const QuantisationMode& mode,
                    const Operand& scales) {
  constexpr int64_t kPreferredAlignment = 64;
  if (!lies_in(call, scales, "cbufWorkspace", {Space::L1})) return;
  const Place from = place_of(call, scales, "cbufWorkspace");
  if (has_extended_api(call) && from.offset % kPreferredAlignment == kBlockBytes) {
    call.fault(
        Code::Misaligned, Severity::Warning,
        fmt::format("the scales lie at L1 offset {}, and the 950 has misread scales that do not start on 64 bytes",
                    from.offset));
  }
  const int64_t whole = has_extended_api(call) ? 1024 : 256;
  const int64_t part = copy.columns <= whole ? whole : whole / 2;
  const Operand in_fb{Location::FB, scales.type, {0, 0}};
  call.state<CubeRegisters>()[Register::ScaleAddress] = 0;
  for (int64_t first = 0; first < copy.columns; first += part) {
    const Bursts words{call.core().memory().start_of(Space::FB), from + first * kScaleBytes,
                       std::min(part, copy.columns - first) * kScaleBytes};
    call.barrier(Pipe::FIX);
    issue_move(call, Pipe::FIX, cost_of_move({ends.api, in_fb, scales}, words.bytes), words);
    call.barrier(Pipe::FIX);
    issue_result(call, ends, copy, mode, first, part);
  }
}

}  // namespace
}  // namespace ascsim::cube

namespace ascsim::abi::cube {

using namespace ascsim::cube;

void copy_result(const Ends& given, const ResultCopy& copy) {
  const ApiCall call(given.api);
  if (!on_cube_core(call)) return;
  const Ends ends{given.api, given.dst, placed_in(call, Location::L0C, given.src, "src")};
  will_write(call, ends.dst);
  if (const QuantisationMode* mode = check_result_copy(call, ends, copy)) issue_result(call, ends, copy, *mode);
}

void fixpipe(const Ends& given, const ResultCopy& copy, const ResultSettings& settings) {
  const ApiCall call(given.api);
  if (!on_cube_core(call)) return;
  const Ends ends{given.api, given.dst, placed_in(call, Location::L0C, given.src, "src")};
  will_write(call, ends.dst);
  const QuantisationMode* mode = check_result_copy(call, ends, copy);
  if (mode == nullptr) return;
  CubeRegisters& registers = call.state<CubeRegisters>();
  if (copy.layout != Layout::Nz) registers[Register::ResultMatrices] = settings.matrices;
  if (copy.layout == Layout::Dn) registers[Register::ResultRowStride] = settings.row_stride;
  if (mode->scale == ScaleKind::One) registers[Register::ResultScale] = settings.scale;
  if (settings.scales != nullptr) {
    if (call.require(mode->scale == ScaleKind::ByColumn, "with a tensor of scales and quantPre {}, nothing is copied",
                     mode->name)) {
      issue_by_parts(call, ends, copy, *mode, *settings.scales);
    }
    return;
  }
  if (space_of(ends.dst) != Space::L1 || has_extended_api(call)) call.barrier(Pipe::FIX);
  issue_result(call, ends, copy, *mode);
}

}  // namespace ascsim::abi::cube
