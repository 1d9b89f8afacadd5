// How a tile gets from L0C to its place in C.
#pragma once

#include "ascsim/abi/atomics.h"
#include "ascsim/matmul/job.h"

ASCSIM_ON_DEMAND(store_tile)
namespace ascsim::matmul {

// The mode for one scale. That for a scale in each column has the number before it.
ASCSIM_API Quantisation scaled_mode(const Kind& kind) {
  const bool is_whole = kind.sum_type() == ElementType::Int32;
  const bool is_of_fp8 = !is_whole && !kind.is_scaled && abi::bits_of(kind.factors[kLeft].type) == 8;
  switch (kind.result.type) {
    case ElementType::Int8:
    case ElementType::Uint8: return is_whole ? Quantisation::IntToByte : Quantisation::FloatToByte;
    case ElementType::Fp8E4m3: return Quantisation::FloatToFp8;
    case ElementType::Hifloat8: return Quantisation::FloatToHifloat8;
    case ElementType::Half:
      return is_whole ? Quantisation::IntToHalf : is_of_fp8 ? Quantisation::ScaledFloatToHalf : Quantisation::None;
    case ElementType::Bfloat16:
      return is_whole    ? Quantisation::IntToBfloat16
             : is_of_fp8 ? Quantisation::ScaledFloatToBfloat16
                         : Quantisation::None;
    default: return is_of_fp8 ? Quantisation::FloatToFloat : Quantisation::None;
  }
}

ASCSIM_API bool scales_columns(const Kind& kind, const Job& job) {
  return job.quantisers.is_set && !job.quantisers.is_scalar && scaled_mode(kind) != Quantisation::None;
}

ASCSIM_API Quantisation quantisation_of(const Kind& kind, const Job& job) {
  const Quantisation scaled = scaled_mode(kind);
  if (scaled != Quantisation::None && job.quantisers.is_set) {
    return static_cast<Quantisation>(static_cast<int>(scaled) - (job.quantisers.is_scalar ? 0 : 1));
  }
  const ElementType type = kind.result.type;
  if (type == kind.sum_type()) return Quantisation::None;
  if (kind.sum_type() == ElementType::Int32 || abi::bits_of(type) != 16) {
    report(Verdict::Fatal, "C has a type that needs a scale: call SetQuantScalar or SetQuantVector first");
  }
  return type == ElementType::Half ? Quantisation::FloatToHalf : Quantisation::FloatToBfloat16;
}

// A copy out of L0C, and the elements of C that it goes to.
struct Placed {
  ResultCopy copy;
  int64_t offset;
  int64_t span;
};

ASCSIM_API int32_t padded_width(const Kind& kind, int32_t columns) {
  return kind.result.format == CubeFormat::ND_ALIGN ? rounded_up(columns, elements_in_line(kind.result.type)) : columns;
}

// 1 or 2 if the two vector cores each get half of the rows, or of the columns.
ASCSIM_INLINE uint8_t halves_of(const Kind& kind, const Output& output) {
  if (output.at.location != Location::UB) return 0;
  return kind.policy == Policy::SplitColumns ? 2 : kind.policy == Policy::SplitRows || kind.is_joint() ? 1 : 0;
}

ASCSIM_API Placed place_tile(const Kind& kind, const Job& job, const Tile& tile, const Output& output) {
  const uint8_t halves = halves_of(kind, output);
  const int32_t rows = halves == 1 ? rounded_up(tile.size[kLeft], 2) : tile.size[kLeft];
  const int64_t row = output.is_sequential ? 0 : tile.first[kLeft] / (halves == 1 ? 2 : 1);
  const int64_t column = output.is_sequential ? 0 : tile.first[kRight] / (halves == 2 ? 2 : 1);
  const int32_t whole_rows = output.is_sequential ? rows : job.factors[kLeft].whole_rows;
  const int32_t whole_columns =
      job.whole_result_columns != 0 ? job.whole_result_columns : job.factors[kRight].whole_rows;
  const bool splits_channels = kind.fixed.cfg.isEnableChannelSplit;

  Placed placed{{Layout::Nd, static_cast<uint32_t>(tile.size[kRight]), static_cast<uint32_t>(rows),
                 static_cast<uint32_t>(rounded_up(rows, kLines)), 0, quantisation_of(kind, job),
                 kind.fixed.cfg.enableRelu, 0, false, halves},
                0,
                0};
  ResultCopy& copy = placed.copy;
  if (kind.result.format == CubeFormat::NZ) {
    const int32_t width = splits_channels ? 8 : larger(kLines, elements_in_line(kind.result.type));
    const int64_t lines =
        (output.is_sequential || splits_channels ? rounded_up(whole_rows, kLines) : whole_rows) / (halves == 1 ? 2 : 1);
    copy.layout = Layout::Nz;
    copy.columns = rounded_up(copy.columns, smaller(width, kLines));
    copy.splits_channels = splits_channels;
    copy.nz_stride_in_blocks = true;
    copy.dst_stride = bytes_of(lines * width, kind.result.type) / kLineBytes;
    placed.offset = column * lines + row * width;
    placed.span = (parts_of(copy.columns, width) - 1) * lines * width + rows * smaller(width, copy.columns);
  } else if (kind.result.format == CubeFormat::COLUMN_MAJOR) {
    copy.layout = Layout::Dn;
    copy.dst_stride = whole_rows;
    placed.offset = column * whole_rows + row;
    placed.span = int64_t{copy.columns - 1} * whole_rows + rows;
  } else {
    // The padding of narrow elements may reach beyond what Mmad has computed.
    copy.columns = smaller(padded_width(kind, copy.columns), rounded_up(copy.columns, kLines));
    copy.dst_stride =
        padded_width(kind, output.is_sequential ? tile.size[kRight] : whole_columns) / (halves == 2 ? 2 : 1);
    placed.offset = row * copy.dst_stride + column;
    placed.span = int64_t{rows - 1} * copy.dst_stride + copy.columns;
  }
  return placed;
}

// What a tile takes where tiles follow one another.
ASCSIM_API int64_t packed_bytes(const Kind& kind, const Tile& tile) {
  const bool is_nz = kind.result.format == CubeFormat::NZ;
  return bytes_of(is_nz ? rounded_up(tile.size[kLeft], kLines) * rounded_up(tile.size[kRight], kLines)
                        : tile.size[kLeft] * padded_width(kind, tile.size[kRight]),
                  kind.result.type);
}

ASCSIM_API void store_by_callback(const Kind& kind, const Job& job, const Tile& tile, const Ends& ends,
                                  const ResultCopy& copy, const ResultSettings& settings) {
  AscendC::DataCopyOutParams params;
  params.quantMode = static_cast<uint8_t>(copy.quantisation);
  params.cBurstNum = parts_of(copy.columns, kLines);
  params.burstLen = copy.rows * 2;
  params.dstStride = copy.dst_stride;
  params.oriNSize = copy.columns;
  params.enUnitFlag = copy.unit_flag != 0;
  params.quantScalar = settings.scale;
  params.cbufWorkspaceAddr = settings.scales != nullptr ? settings.scales->at.address : 0;
  params.curM = tile.first[kLeft] / job.tiling.baseM;
  params.curN = tile.first[kRight] / job.tiling.baseN;
  const AscendC::LocalTensor<int8_t> sums(ends.src.at, copy.src_stride * params.cBurstNum * kLines * 4,
                                          AscendC::TPosition::CO1);
  suspend_call();
  kind.store(reinterpret_cast<const void*>(ends.dst.at.address), sums, &params, job.user_info, job.user_data);
  resume_call();
}

// `scales` are those of the tile's columns, in L1.
ASCSIM_API void store_tile(const Kind& kind, const Job& job, const Tile& tile, const Operand& sums,
                           const Output& output, const Operand* scales, uint8_t unit_flag) {
  Placed placed = place_tile(kind, job, tile, output);
  placed.copy.unit_flag = unit_flag;
  if (const int64_t end = bytes_of(placed.offset + placed.span, kind.result.type); end > output.room) {
    report(Verdict::Fatal, "the result needs {} bytes of its tensor, which has {}", end, output.room);
  }
  if (output.atomic > 3) report(Verdict::Fatal, "enAtomic is {}, outside 0 to 3", output.atomic);
  Ends ends{"", moved(output.at, bytes_of(placed.offset, kind.result.type)), sums};
  ends.dst.sub_block = job.sub_block;
  const ResultSettings settings{1, 1, job.quantisers.is_scalar ? job.quantisers.at.at.address : 0, scales};
  if (output.atomic != 0) abi::set_copy_atomic("", static_cast<abi::AtomicOp>(output.atomic - 1), kind.result.type);
  if (kind.store != nullptr && output.at.location == Location::GM) {
    store_by_callback(kind, job, tile, ends, placed.copy, settings);
  } else {
    fixpipe(ends, placed.copy, settings);
  }
  if (output.atomic != 0) abi::clear_copy_atomic("");
}

}  // namespace ascsim::matmul
