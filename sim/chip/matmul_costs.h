// The scalar work of the vendor's Matmul, in cycles. It measures nearly the same on both chips.
#pragma once

namespace ascsim {

struct MatmulCosts {
  double tile;                  // for each base block of C
  double block;                 // for each Mmad, with its loads into L0
  double load;                  // for each load into L1
  double with_constant_tiling;  // the share of these that remains
};

// All fitted, to the busy time of S.
inline constexpr MatmulCosts kMatmulCosts{.tile = 500, .block = 110, .load = 155, .with_constant_tiling = 2.0 / 3};

}  // namespace ascsim
