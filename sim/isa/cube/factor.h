#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sim/arith/panels.h"
#include "sim/isa/cube/operands.h"

namespace ascsim::cube {

// One input of a product. Its lines run along k, and it has a row of them for each row of A, or each column of B.
struct Factor {
  Place start;
  ElementType type;
  int64_t rows;
  int64_t depth;
  int64_t row_block_stride;  // in bytes, from one 16 rows to the next
  int64_t depth_stride;      // in bytes, from one line of a row to the next; 32 for a flat vector
  std::optional<Place> scales{};
  std::optional<Place> indices{};  // of a sparse matrix, which stands for one of twice its depth

  int64_t row_blocks() const { return parts_of(rows, kLines); }
  int64_t lines_in_row() const { return parts_of(depth, line_elements(type)); }
  bool is_flat() const { return depth_stride == kBlockBytes; }
  Place line(int64_t row, int64_t index) const {
    return start + row / kLines * row_block_stride + index * depth_stride + row % kLines * kBlockBytes;
  }

  // Whole fractals (O79).
  Footprint footprint() const;
  Footprint footprint_of_scales() const;
  Footprint footprint_of_indices() const;

  // Bytes that hold an undefined bit of one row.
  struct Flaw {
    Place at;
    int64_t bytes = 0;  // 0 for none
  };
  // One for each row, up to whole blocks; or none at all.
  std::vector<Flaw> flaws(Dataflow& flow) const;

  struct Rounding {
    int fraction_bits = 23;
    bool ties_to_zero = false;
    bool saturates = false;
  };
  // As floats, in `row_blocks()` panels that lie `panel_lines` apart.
  void unpack(arith::PanelLine* panels, int64_t panel_lines, const Rounding& rounding) const;
};

// The lines that a panel needs for this depth.
constexpr int64_t panel_lines_for(int64_t depth) { return rounded_up(depth, 64); }

}  // namespace ascsim::cube
