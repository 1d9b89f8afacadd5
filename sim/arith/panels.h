// Products of matrices that are packed for the host's vector unit.
#pragma once

#include <array>
#include <cstdint>

#include "sim/arith/arith.h"

namespace ascsim::arith {

inline constexpr int64_t kPanelWidth = 16;

// A panel holds 16 rows of a left matrix, or 16 columns of a right one. It has one of these for each k.
struct alignas(64) PanelLine {
  std::array<float, kPanelWidth> values;
};

struct PanelProduct {
  float* c;  // for each panel of `b`, 16 * `row_panels` rows of 16 elements
  const PanelLine* a;
  const PanelLine* b;
  int64_t panel_lines;  // from one panel to the next
  int64_t row_panels;
  int64_t column_panels;
  int64_t rows;  // those beyond, in the last panel, may be computed or left
  int64_t depth;
};

// C += A x B, with one fused multiply-add for each k in rising order, so that every host gives the same bits.
void multiply_panels(const PanelProduct& product, Backend backend = Backend::Fastest);

}  // namespace ascsim::arith
