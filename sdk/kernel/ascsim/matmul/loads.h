// How A, B and their scales get from GM into L1, and from there into L0.
#pragma once

#include "ascsim/matmul/job.h"

ASCSIM_ON_DEMAND(Storage)
namespace ascsim::matmul {

inline constexpr int32_t kIndexBytesInGroup = 8;

// A matrix in Nz. Its `stride` counts the lines from one column of fractals to the next.
struct NzMatrix {
  Operand at;
  int32_t stride;

  ASCSIM_INLINE NzMatrix from(int64_t line, int64_t column_of_fractals) const {
    return {moved(at, (column_of_fractals * stride + line) * kLineBytes), stride};
  }
};

// How one factor lies in memory. It is `turned` if k runs down its columns.
class Storage {
 public:
  ASCSIM_API Storage(const Kind& kind, const Job& job, Side side)
      : kind_(kind),
        own_(kind.factors[side]),
        job_(job),
        factor_(job.factors[side]),
        side_(side),
        line_(elements_in_line(own_.type)),
        thinning_(kind.is_sparse && side == kRight ? 2 : 1),
        is_turned_((factor_.data.is_transposed != (side == kRight)) != (own_.format == CubeFormat::COLUMN_MAJOR)) {}

  ASCSIM_INLINE bool is_turned() const { return is_turned_; }

  // What a part takes in L1. The index of a sparse B follows its data.
  ASCSIM_API int32_t data_bytes(const Part& part) const {
    if (is_in_l1(factor_.data.at)) return 0;
    return bytes_of(rounded_up(part.rows, is_turned_ ? square() : kLines) * padded_depth(part), own_.type);
  }
  ASCSIM_API int32_t index_bytes(const Part& part) const {
    return thinning_ == 2 ? bytes_beside(part, kIndexBytesInGroup) : 0;
  }
  ASCSIM_API int32_t scale_bytes(const Part& part) const { return kind_.is_scaled ? bytes_beside(part, 2) : 0; }

  ASCSIM_API void load_into_l1(const Operand& slot, const Part& part) const {
    if (data_bytes(part) > 0) load_data(slot, part);
    if (index_bytes(part) > 0) load_index(as(ElementType::Uint8, moved(slot, data_bytes(part))), part);
  }

  // `block` lies within `part`, which is in `slot` as far as the kernel has not put it in L1 itself.
  ASCSIM_API void load_into_l0(const Operand& l0, const Operand& slot, const Part& part, const Part& block) const {
    const bool is_resident = is_in_l1(factor_.data.at);
    const int32_t row = block.row - (is_resident ? 0 : part.row);
    const int32_t k = (block.k - (is_resident ? 0 : part.k)) / thinning_;
    const NzMatrix whole = is_resident ? source_as_nz() : NzMatrix{slot, lines_of(part)};
    const NzMatrix from = is_turned_ ? whole.from(k, column_at(row)) : whole.from(row, k / line_);
    const Grid grid = grid_of(l0, block);
    if (thinning_ == 2)
      return load_with_index(l0, from, grid,
                             moved(slot, data_bytes(part) + (from.at.at.address - slot.at.address) / 4));
    if (!is_turned_ || line_ == kLines) {
      load_fractals(l0, from, grid);
    } else {
      line_ < kLines ? turn_wide(l0, from, grid) : turn_narrow(l0, from, grid);
    }
  }

  // A pair of scales counts as one element. In L1 they form an Nz matrix with a line for each group.
  ASCSIM_API void load_scales_into_l1(const Operand& slot, const Part& part) const {
    const Operand to = as(ElementType::Uint16, slot);
    const Input& scales = factor_.scales;
    const Operand from = as(ElementType::Uint16, scales.at);
    const uint32_t groups = parts_of(part.depth, kGroup);
    const int64_t all_groups = parts_of(source_depth(scales), kGroup);
    const int64_t group = part.k / kGroup;
    if (own_.scale_format == CubeFormat::NZ) {
      return copy({"", to, moved(from, (part.row / kLines * all_groups + group) * kLineBytes)},
                  {parts_of(part.rows, kLines), groups, all_groups - groups, 0});
    }
    const bool by_rows = scales.is_transposed == (side_ == kRight);
    const int64_t width = by_rows ? all_groups : source_rows(scales);
    const int64_t pitch = scales.is_packed ? rounded_up(width, kLines) : width;
    to_nz({"", to, moved(from, 2 * (by_rows ? part.row * pitch + group : group * pitch + part.row))},
          {1, groups, static_cast<uint32_t>(part.rows), 0, 2 * pitch, groups, 1, 0, by_rows});
  }

  ASCSIM_API void load_scales_into_l0(const Operand& l0, const Operand& cached, const Part& part,
                                      const Part& block) const {
    const Input& scales = factor_.scales;
    const bool is_resident = is_in_l1(scales.at);
    const uint32_t groups = parts_of(block.depth, kGroup);
    load_scales({"", l0, as(ElementType::Fp8E8m0, is_resident ? scales.at : cached)},
                {static_cast<uint32_t>(block.row - (is_resident ? 0 : part.row)) / kLines,
                 static_cast<uint32_t>(block.k - (is_resident ? 0 : part.k)) / kGroup,
                 static_cast<uint32_t>(parts_of(block.rows, kLines)), groups,
                 parts_of(is_resident ? source_depth(scales) : part.depth, kGroup), groups});
  }

  // With what a transposing load writes beyond the block.
  ASCSIM_API int32_t l0_bytes(const Part& block) const {
    const int32_t beyond = is_turned_ && rounded_up(block.rows, kLines) % square() != 0 ? square() * kLineBytes : 0;
    return bytes_of(rounded_up(block.rows, kLines) * padded_depth(block), own_.type) + beyond;
  }

 private:
  // A block in L0, in fractals.
  struct Grid {
    uint32_t row_blocks;
    uint32_t depth_blocks;
    uint32_t row_stride;
    uint32_t depth_stride;
  };

  ASCSIM_INLINE int32_t bytes_beside(const Part& part, int32_t in_group) const {
    return is_in_l1(factor_.scales.at) ? 0 : rounded_up(part.rows, kLines) * parts_of(part.depth, kGroup) * in_group;
  }
  ASCSIM_INLINE int32_t square() const { return larger(line_, kLines); }
  ASCSIM_INLINE int32_t padded_depth(const Part& part) const {
    return rounded_up(parts_of(part.depth, thinning_), kind_.is_scaled ? kGroup : is_turned_ ? square() : line_);
  }
  ASCSIM_INLINE int32_t lines_of(const Part& part) const {
    return is_turned_ ? padded_depth(part) : rounded_up(part.rows, kLines);
  }

  ASCSIM_INLINE int32_t source_rows(const Input& input) const {
    return input.is_packed ? factor_.rows : factor_.whole_rows;
  }
  ASCSIM_INLINE int32_t source_depth(const Input& input) const {
    return input.is_packed ? job_.depth : factor_.whole_depth;
  }
  ASCSIM_INLINE NzMatrix source_as_nz() const {
    const Input& data = factor_.data;
    return {data.at, rounded_up(is_turned_ ? source_depth(data) : source_rows(data),
                                is_turned_ && is_in_l1(data.at) ? square() : kLines)};
  }

  ASCSIM_API int32_t column_at(int32_t element) const {
    if (element % line_ == 0) return element / line_;
    report(Verdict::Fatal,
           side_ == kLeft
               ? "in the tiling, baseM is {}, but for a transposed A in NZ it must be a multiple of {}"
               : "in the tiling, baseN is {}, but for a B in NZ that is not transposed it must be a multiple of {}",
           job_.base_rows(side_), line_);
    return 0;
  }

  ASCSIM_API Grid grid_of(const Operand& l0, const Part& block) const {
    const uint32_t rows = parts_of(block.rows, kLines);
    const uint32_t depth = padded_depth(block) / line_;
    return l0.location == Location::L0A && !kIsExtended ? Grid{rows, depth, depth, 1} : Grid{rows, depth, 1, rows};
  }

  ASCSIM_API void load_data(const Operand& slot, const Part& part) const {
    const Input& data = factor_.data;
    if (data.is_scalar)
      return fill("", slot, {1, static_cast<uint32_t>(data_bytes(part) / kLineBytes), 0, data.at.at.address});
    const int32_t depth = parts_of(part.depth, thinning_);
    const int32_t first_line = is_turned_ ? part.k : part.row;
    const int32_t first_column = is_turned_ ? part.row : part.k / thinning_;
    const int32_t lines = is_turned_ ? depth : part.rows;
    const int32_t columns = is_turned_ ? part.rows : depth;
    const int32_t stride = lines_of(part);
    if (own_.load != nullptr) {
      call_back(slot, part);
    } else if (own_.format == CubeFormat::NZ) {
      const NzMatrix from = source_as_nz().from(first_line, column_at(first_column));
      copy({"", slot, from.at}, {parts_of(columns, line_), lines, from.stride - lines, stride - lines});
    } else {
      const int32_t width = is_turned_ ? source_rows(data) : source_depth(data) / thinning_;
      const int64_t pitch = bytes_of(data.is_packed ? rounded_up(width, line_) : width, own_.type);
      const ElementType unit = line_ > kLineBytes ? ElementType::Int8 : own_.type;
      check_pitch(pitch / abi::bytes_of(unit), lines);
      to_nz(
          {"", as(unit, slot), as(unit, moved(data.at, first_line * pitch + bytes_of(first_column, own_.type)))},
          {1, static_cast<uint32_t>(lines), static_cast<uint32_t>(line_ > kLineBytes ? parts_of(columns, 2) : columns),
           0, pitch, static_cast<uint32_t>(stride), 1, 0});
    }
    if (kind_.is_scaled && depth % kGroup != 0) clear_rest_of_group({as(ElementType::Uint16, slot), stride}, part);
  }

  ASCSIM_API void check_pitch(int64_t elements, int32_t lines) const {
    if (kIsExtended || elements <= UINT16_MAX || lines == 1 || kind_.fixed.cfg.intrinsicsCheck) return;
    report(Verdict::Error,
           "the rows of an input lie {} elements apart, and beyond 65535 the MatmulConfig needs intrinsicsCheck",
           elements);
  }

  ASCSIM_API void call_back(const Operand& slot, const Part& part) const {
    const AscendC::LocalTensor<int8_t> to(slot.at, data_bytes(part),
                                          side_ == kLeft ? AscendC::TPosition::A1 : AscendC::TPosition::B1);
    const auto* matrix = reinterpret_cast<const void*>(factor_.data.at.at.address);
    const int32_t row = part.row / job_.base_rows(side_);
    const int32_t k = part.k / job_.tiling.baseK;
    suspend_call();
    side_ == kLeft ? own_.load(to, matrix, row, k, part.rows, part.depth, job_.user_info, job_.user_data)
                   : own_.load(to, matrix, k, row, part.depth, part.rows, job_.user_info, job_.user_data);
    resume_call();
  }

  // With MX scales, Mmad takes whole groups.
  ASCSIM_API void clear_rest_of_group(const NzMatrix& matrix, const Part& part) const {
    const uint32_t depth = part.depth;
    if (is_turned_) {
      fill("", matrix.from(depth, 0).at,
           {static_cast<uint32_t>(parts_of(part.rows, line_)), matrix.stride - depth, depth, 0});
    } else if (rounded_up(part.depth, line_) < padded_depth(part)) {
      fill("", matrix.from(0, parts_of(part.depth, line_)).at, {1, static_cast<uint32_t>(matrix.stride), 0, 0});
    }
  }

  // The index has the fractals of the matrix, at a quarter of their size.
  ASCSIM_API void load_index(const Operand& to, const Part& part) const {
    const int64_t all_rows = rounded_up(factor_.whole_rows, kLines);
    const int64_t rows = rounded_up(part.rows, kLines);
    copy({"", to, moved(factor_.scales.at, (part.k / kGroup * all_rows + part.row) * kIndexBytesInGroup)},
         {parts_of(part.depth, kGroup), rows / 4, (all_rows - rows) / 4, 0});
  }

  ASCSIM_API static void load_with_index(const Operand& l0, const NzMatrix& from, const Grid& grid,
                                         const Operand& index) {
    for (uint32_t k = 0; k < grid.depth_blocks; ++k) {
      load_sparse({"", moved(l0, k * grid.depth_stride * kFractalBytes), from.from(0, k).at},
                  as(ElementType::Uint8, moved(index, k * from.stride * kIndexBytesInGroup)), 0, grid.row_blocks);
    }
  }

  // Whole fractals, of which those of 16-bit elements can be transposed on the way.
  ASCSIM_API void load_fractals(const Operand& l0, const NzMatrix& from, const Grid& grid) const {
    const uint32_t stride = from.stride / kLines;
    if constexpr (kIsExtended) {
      return load_window({"", l0, from.at}, {0, 0, is_turned_ ? grid.depth_blocks : grid.row_blocks,
                                             is_turned_ ? grid.row_blocks : grid.depth_blocks,
                                             static_cast<int32_t>(stride), grid.depth_stride, is_turned_});
    }
    struct Axis {
      uint32_t count, from, to;
    };
    const Axis rows{grid.row_blocks, is_turned_ ? stride : 1, grid.row_stride};
    const Axis depth{grid.depth_blocks, is_turned_ ? 1 : stride, grid.depth_stride};
    const Axis& outer = rows.count < depth.count ? rows : depth;
    const Axis& inner = rows.count < depth.count ? depth : rows;
    for (uint32_t i = 0; i < outer.count; ++i) {
      load_run({"", moved(l0, i * outer.to * kFractalBytes), moved(from.at, i * outer.from * kFractalBytes)},
               {0, inner.count, inner.from, inner.to - 1, is_turned_});
    }
  }

  // On 910b only image to column transposes floats that lie in Nz.
  ASCSIM_API static void turn_wide(const Operand& l0, const NzMatrix& from, const Grid& grid) {
    const uint32_t rows = grid.row_blocks * kLines;
    if constexpr (kIsExtended) {
      return load_window({"", l0, from.at}, {0, 0, grid.depth_blocks / 2, grid.row_blocks * 2, from.stride / kLines,
                                             grid.depth_stride, true});
    }
    set_register("", Register::LeftImage, uint64_t{1} << 16 | from.stride);
    load_image({"", l0, from.at}, {rows, grid.depth_blocks * kLines / 2, 0, 0, 1, 1, 1, 1, 1, 1, rows, true, false});
  }

  // Narrow elements are transposed in squares of several fractals. Where the block ends within a square, the rest of
  // that square lands on fractals that are written later, or behind the block.
  ASCSIM_API void turn_narrow(const Operand& l0, const NzMatrix& from, const Grid& grid) const {
    const uint32_t fractals = line_ / kLines;
    const uint32_t whole = grid.row_blocks / fractals;
    for (uint32_t k = 0; k < grid.depth_blocks && grid.row_blocks % fractals != 0; ++k) {
      const uint32_t to = whole * fractals * grid.row_stride + k * grid.depth_stride;
      const uint32_t next = grid.row_stride == 1 ? 1 : grid.row_blocks * grid.depth_blocks - to;
      turn_squares(moved(l0, to * kFractalBytes), from.from(k * line_, whole), {1, 1, next, grid.depth_stride});
      abi::pipe_barrier(PipeName::MTE1);
    }
    turn_squares(l0, from, {whole, grid.depth_blocks, grid.row_stride, grid.depth_stride});
  }

  // Here the grid's rows count in squares.
  ASCSIM_API void turn_squares(const Operand& l0, const NzMatrix& from, const Grid& grid) const {
    const uint32_t fractals = line_ / kLines;
    if constexpr (kIsExtended) {
      return load_window({"", l0, from.at}, {0, 0, grid.depth_blocks * fractals, grid.row_blocks, from.stride / kLines,
                                             grid.depth_stride, true});
    }
    for (uint32_t i = 0; i < grid.row_blocks; ++i) {
      load_squares({"", moved(l0, i * fractals * grid.row_stride * kFractalBytes), from.from(0, i).at},
                   {0, grid.depth_blocks, 1, grid.depth_stride - 1, grid.row_stride - 1});
    }
  }

  const Kind& kind_;
  const FactorKind& own_;
  const Job& job_;
  const Factor& factor_;
  Side side_;
  int32_t line_;      // elements
  int32_t thinning_;  // a sparse B keeps one element in two
  bool is_turned_;
};

}  // namespace ascsim::matmul
