// The template arguments of a Matmul object, and tilings that are made at compile time.
#pragma once

#include "ascsim/ascendc/constants.h"
#include "ascsim/cube/operands.h"
#include "ascsim/matmul/config.h"
#include "ascsim/matmul/helpers.h"

namespace ascsim::matmul_config {

enum class Policy : uint8_t { Plain, UpperTriangle, LowerTriangle, SplitRows, SplitColumns };

template <Policy which>
struct BuiltInPolicy {
  static constexpr Policy kPolicy = which;
};

using LoadCallback = void (*)(const AscendC::LocalTensor<int8_t>&, const void*, int, int, int, int, uint64_t, uint64_t);
using StoreCallback = void (*)(const void*, const AscendC::LocalTensor<int8_t>&, const void*, uint64_t, uint64_t);

}  // namespace ascsim::matmul_config

namespace AscendC {

template <TPosition position, CubeFormat layout_of_matrix, class Element, bool may_transpose = false,
          LayoutMode layout_of_batch = LayoutMode::NONE, bool is_shared = false, TPosition source = TPosition::GM>
struct MatmulType {
  using T = Element;
  static constexpr TPosition pos = position, srcPos = source;
  static constexpr CubeFormat format = layout_of_matrix;
  static constexpr LayoutMode layout = layout_of_batch;
  static constexpr bool isTrans = may_transpose, ibShare = is_shared;
};

template <TPosition position, TPosition index_position, CubeFormat format, class Element, bool may_transpose = false,
          LayoutMode layout = LayoutMode::NONE, bool is_shared = false>
struct SparseMatmulType : MatmulType<position, format, Element, may_transpose, layout, is_shared> {
  static constexpr TPosition indexPosition = index_position;
};

template <TPosition position, TPosition scale_position, CubeFormat format, class Element, bool may_transpose = false,
          TPosition source = TPosition::GM, CubeFormat scale_format = format, bool may_transpose_scales = may_transpose,
          TPosition scale_source = source>
struct MatmulTypeWithScale : MatmulType<position, format, Element, may_transpose, LayoutMode::NONE, false, source> {
  static constexpr TPosition scalePosition = scale_position, srcScalePos = scale_source;
  static constexpr CubeFormat scaleFormat = scale_format;
  static constexpr bool isScaleTrans = may_transpose_scales;
};

template <class Type, class = void>
struct HasScalePosition : std::false_type {};
template <class Type>
struct HasScalePosition<Type, std::void_t<decltype(Type::scalePosition)>> : std::true_type {};
template <class Type, class = void>
struct HasSparseIndex : std::false_type {};
template <class Type>
struct HasSparseIndex<Type, std::void_t<decltype(Type::indexPosition)>> : std::true_type {};

template <ascsim::matmul_config::StoreCallback store = nullptr, ascsim::matmul_config::LoadCallback load_a = nullptr,
          ascsim::matmul_config::LoadCallback load_b = nullptr>
struct MatmulCallBackFunc {
  static constexpr auto DataCopyOutPtr = store;
  static constexpr auto CopyA1Ptr = load_a;
  static constexpr auto CopyB1Ptr = load_b;
};

struct DataCopyOutParams {
  uint8_t quantMode = 0;
  uint16_t cBurstNum = 0, burstLen = 0, srcStride = 0;
  uint32_t dstStride = 0;
  uint16_t oriNSize = 0;
  bool enUnitFlag = false;
  uint64_t quantScalar = 0, cbufWorkspaceAddr = 0;
  int curM = 0, curN = 0;
};

// The type of the sums in L0C.
template <class T>
struct GetMmDstType {
  using Type = std::conditional_t<std::is_integral_v<T> || std::is_same_v<T, int4b_t>, int32_t, float>;
};
template <class T>
using GetDstType = GetMmDstType<T>;

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

namespace Impl::Detail {

// MX scales are known from the types, and three buffers of A are what the tiling of NBuffer33 asks for anyway.
#define ASCSIM_POLICY(Name, which)                                                           \
  template <const auto&, class...>                                                           \
  struct Name : ascsim::matmul_config::BuiltInPolicy<ascsim::matmul_config::Policy::which> { \
    using BuiltIn = Name;                                                                    \
  };
ASCSIM_POLICY(MatmulPolicy, Plain)
ASCSIM_POLICY(MatmulWithScalePolicy, Plain)
ASCSIM_POLICY(NBuffer33MatmulPolicy, Plain)
ASCSIM_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
ASCSIM_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
ASCSIM_POLICY(SplitMMatmulPolicy, SplitRows)
ASCSIM_POLICY(SplitNMatmulPolicy, SplitColumns)
#undef ASCSIM_POLICY

}  // namespace Impl::Detail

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
  tiling.iterateOrder = tiling.transLength = tiling.shareMode = 0;
  return tiling;
}

}  // namespace AscendC

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT)   \
  template <const auto& = MM_CFG, class...> \
  class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT
#define MATMUL_POLICY_TEMPLATE_OF(NAME) \
  template <const auto&, class...>      \
  class NAME
