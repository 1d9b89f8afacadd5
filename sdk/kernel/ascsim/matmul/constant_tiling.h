// Tilings that are made at compile time.
#pragma once

#include "ascsim/ascendc/type_traits.h"
#include "ascsim/matmul/types.h"

namespace ascsim::matmul_config {

// Of a tuple of M, N, A's K and B's K. The last may be left out.
template <size_t axis, class Shape>
inline constexpr int32_t kExtent =
    AscendC::Std::tuple_element_t<(axis < AscendC::Std::tuple_size_v<Shape> ? axis : 2), Shape>::value;

}  // namespace ascsim::matmul_config

namespace AscendC {

// A and B each get two buffers in L1, as deep along k as fits. One block of rows and columns keeps the order of tiles
// plain.
template <class A, class B, class C, class Bias>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
  constexpr int32_t kHalfOfL0 = 32 << 10;
  MatmulApiStaticTiling tiling;
  tiling.cfg = config;
  if (config.basicM == 0 || config.basicN == 0 || config.basicK == 0) return tiling;
  const int32_t a_bytes = ascsim::bytes_in<typename A::T>(config.basicM * config.basicK);
  const int32_t b_bytes = ascsim::bytes_in<typename B::T>(config.basicN * config.basicK);
  tiling.baseM = config.basicM;
  tiling.baseN = config.basicN;
  tiling.baseK = config.basicK;
  tiling.dbL0A = a_bytes <= kHalfOfL0 ? 2 : 1;
  tiling.dbL0B = b_bytes <= kHalfOfL0 ? 2 : 1;
  tiling.isBias = config.enableSetBias;
  if (config.singleCoreM == 0 || config.singleCoreN == 0 || config.singleCoreK == 0) return tiling;

  tiling.M = tiling.singleCoreM = config.singleCoreM;
  tiling.N = tiling.singleCoreN = config.singleCoreN;
  tiling.Ka = tiling.Kb = tiling.singleCoreK = config.singleCoreK;
  const int32_t blocks = (tiling.singleCoreK + tiling.baseK - 1) / tiling.baseK;
  const int32_t room_for_bias_and_scales = tiling.baseN * 12 + (HasScalePosition<A>::value ? l1_bytes / 16 : 0);
  const int32_t fitting = (l1_bytes - room_for_bias_and_scales) / (a_bytes + b_bytes);
  const int32_t buffers = fitting < 2 || (fitting >= blocks && fitting < 2 * blocks) ? 1 : 2;
  tiling.stepKa = tiling.stepKb = fitting >= blocks ? blocks : fitting < 2 ? 1 : fitting / 2;
  tiling.depthA1 = tiling.depthB1 = tiling.stepKa * buffers;
  tiling.stepM = tiling.stepN = tiling.dbL0C = 1;
  if (HasScalePosition<A>::value) tiling.mxTypePara = 0x01010101;
  tiling.iterateOrder = tiling.transLength = tiling.shareMode = 0;
  return tiling;
}

// The shapes are those of a core's share, of one load into L1, and of a base block. A 0 in the second leaves the plan
// to the configuration.
template <class A, class B, class C, class Bias, class Share, class Load, class Block>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& config, int32_t l1_bytes = Impl::L1_SIZE) {
  using ascsim::matmul_config::kExtent;
  if (kExtent<0, Load> == 0 || kExtent<1, Load> == 0 || kExtent<2, Load> == 0 || kExtent<3, Load> == 0)
    return GetMatmulApiTiling<A, B, C, Bias>(config, l1_bytes);

  MatmulConfig with_block = config;
  ascsim::matmul_config::apply(with_block,
                               MatmulShapeParams{0, 0, 0, kExtent<0, Block>, kExtent<1, Block>, kExtent<2, Block>});
  MatmulApiStaticTiling tiling = GetMatmulApiTiling<A, B, C, Bias>(with_block, l1_bytes);
  tiling.cfg = config;
  tiling.M = tiling.singleCoreM = kExtent<0, Share>;
  tiling.N = tiling.singleCoreN = kExtent<1, Share>;
  tiling.Ka = tiling.singleCoreK = kExtent<2, Share>;
  tiling.Kb = kExtent<3, Share>;
  tiling.stepM = CeilNoLog(kExtent<0, Load>, tiling.baseM);
  tiling.stepN = CeilNoLog(kExtent<1, Load>, tiling.baseN);
  tiling.stepKa = CeilNoLog(kExtent<2, Load>, tiling.baseK);
  tiling.stepKb = CeilNoLog(kExtent<3, Load>, tiling.baseK);
  tiling.depthA1 = 2 * tiling.stepM * tiling.stepKa;
  tiling.depthB1 = 2 * tiling.stepN * tiling.stepKb;
  tiling.dbL0C = 1;
  tiling.iterateOrder = tiling.transLength = tiling.shareMode = 0;
  return tiling;
}

}  // namespace AscendC
