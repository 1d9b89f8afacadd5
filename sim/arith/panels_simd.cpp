// Highway compiles this file once for each target, and picks one when the program runs.
#include <algorithm>
#include <bit>
#include <cmath>

#include "sim/arith/panels.h"

// Only targets with a true fused multiply-add can match the portable loop.
// Those of SVE have no fixed length.
#ifndef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
#endif
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/arith/panels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ascsim::arith::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_NEON

namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::ScalableTag<float> kFloats;
inline constexpr int64_t kLanes = hn::MaxLanes(kFloats);
// A tile of C stays in registers for the whole depth: half of the 32 or 16 that the target has.
inline constexpr int64_t kTileRows = std::max<int64_t>(kLanes / 2, 4);
inline constexpr int64_t kTilePanels = std::max<int64_t>(kLanes / 8, 1);

template <int64_t kPanels>
HWY_INLINE void multiply_tile(const PanelProduct& product, int64_t row, int64_t panel) {
  constexpr int64_t kVectors = kPanels * kPanelWidth / kLanes;
  const int64_t c_stride = kPanels == 1 ? kLanes : product.row_panels * kPanelWidth * kPanelWidth;
  const int64_t b_stride = kPanels == 1 ? kLanes : product.panel_lines * kPanelWidth;
  float* c = product.c + (panel * product.row_panels * kPanelWidth + row) * kPanelWidth;
  const float* a =
      reinterpret_cast<const float*>(product.a + row / kPanelWidth * product.panel_lines) + row % kPanelWidth;
  const auto* b = reinterpret_cast<const float*>(product.b + panel * product.panel_lines);

  // Not a std::array, whose constructor would be compiled without this target's features.
  hn::Vec<decltype(kFloats)> sums[kTileRows * kVectors];
#pragma GCC unroll 16
  for (int64_t i = 0; i < kTileRows * kVectors; ++i) {
    sums[i] = hn::LoadU(kFloats, c + i / kVectors * kPanelWidth + i % kVectors * c_stride);
  }
  for (int64_t k = product.depth; k > 0; --k, a += kPanelWidth, b += kPanelWidth) {
#pragma GCC unroll 16
    for (int64_t i = 0; i < kTileRows * kVectors; ++i) {
      sums[i] = hn::MulAdd(hn::Set(kFloats, a[i / kVectors]), hn::Load(kFloats, b + i % kVectors * b_stride), sums[i]);
    }
  }
  const auto nan = hn::Set(kFloats, std::bit_cast<float>(INT32_MAX));
#pragma GCC unroll 16
  for (int64_t i = 0; i < kTileRows * kVectors; ++i) {
    hn::StoreU(hn::IfThenElse(hn::Eq(sums[i], sums[i]), sums[i], nan), kFloats,
               c + i / kVectors * kPanelWidth + i % kVectors * c_stride);
  }
}

bool multiply_tiles(const PanelProduct& product) {
  int64_t panel = 0;
  for (; panel + kTilePanels <= product.column_panels; panel += kTilePanels) {
    for (int64_t row = 0; row < product.rows; row += kTileRows) multiply_tile<kTilePanels>(product, row, panel);
  }
  for (; panel < product.column_panels; ++panel) {
    for (int64_t row = 0; row < product.rows; row += kTileRows) multiply_tile<1>(product, row, panel);
  }
  return true;
}

#else

bool multiply_tiles(const PanelProduct& /*product*/) { return false; }

#endif

}  // namespace ascsim::arith::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ascsim::arith {

HWY_EXPORT(multiply_tiles);

void multiply_panels(const PanelProduct& product, Backend backend) {
  if (backend == Backend::Fastest && HWY_DYNAMIC_DISPATCH(multiply_tiles)(product)) return;
  for (int64_t panel = 0; panel < product.column_panels; ++panel) {
    const PanelLine* b = product.b + panel * product.panel_lines;
    for (int64_t row = 0; row < product.rows; ++row) {
      const PanelLine* a = product.a + row / kPanelWidth * product.panel_lines;
      float* c = product.c + (panel * product.row_panels * kPanelWidth + row) * kPanelWidth;
      for (int64_t k = 0; k < product.depth; ++k) {
        for (int64_t j = 0; j < kPanelWidth; ++j) c[j] = std::fma(a[k].values[row % kPanelWidth], b[k].values[j], c[j]);
      }
      for (int64_t j = 0; j < kPanelWidth; ++j) c[j] = std::isnan(c[j]) ? std::bit_cast<float>(INT32_MAX) : c[j];
    }
  }
}

}  // namespace ascsim::arith
#endif
