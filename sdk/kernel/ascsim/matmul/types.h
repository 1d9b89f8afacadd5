// The template arguments of a Matmul object.
#pragma once

#include "ascsim/ascendc/constants.h"
#include "ascsim/cube/operands.h"
#include "ascsim/cube/products.h"
#include "ascsim/matmul/config.h"
#include "ascsim/matmul/helpers.h"

namespace ascsim::matmul_config {

enum class Policy : uint8_t { Plain, ThreeByThree, UpperTriangle, LowerTriangle, SplitRows, SplitColumns };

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

// The type that an input has in L0A or L0B.
template <class T, bool has_scales = false>
struct GetL0DataType {
  using Type = std::conditional_t<has_scales && std::is_same_v<T, fp8_e5m2_t>, mx_fp8_e5m2_t,
                                  std::conditional_t<has_scales && std::is_same_v<T, fp8_e4m3fn_t>, mx_fp8_e4m3_t, T>>;
};

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& tiling) { return tiling.cfg; }

#define ASCSIM_CONFIG_TEST(Name, ...)                  \
  template <class Config>                              \
  constexpr bool Name(const Config& given) {           \
    const MatmulConfig config = ToMatmulConfig(given); \
    return __VA_ARGS__;                                \
  }
ASCSIM_CONFIG_TEST(DoMatmulNorm, config.doNorm)
ASCSIM_CONFIG_TEST(DoMatmulMDL, config.doMultiDataLoad)
ASCSIM_CONFIG_TEST(DoMatmulSpecialMDL, config.doSpecialMDL)
ASCSIM_CONFIG_TEST(DoMatmulBasicBlock, config.doBasicBlock)
ASCSIM_CONFIG_TEST(DoMatmulIBShareNorm, config.doIBShareNorm)
ASCSIM_CONFIG_TEST(EnUnitFlag, config.enUnitFlag)
ASCSIM_CONFIG_TEST(IsBasic, MinValue(config.singleCoreM, config.singleCoreN, config.singleCoreK) != 0 &&
                                config.singleCoreM <= config.basicM && config.singleCoreN <= config.basicN &&
                                config.singleCoreK <= config.basicK)
#undef ASCSIM_CONFIG_TEST

namespace Impl::Detail {

// MX scales are known from the types, and three buffers of A are what the tiling of NBuffer33 asks for anyway.
#define ASCSIM_POLICY(Name, which)                                                           \
  template <const auto&, class, class, class, class, class>                                  \
  struct Name : ascsim::matmul_config::BuiltInPolicy<ascsim::matmul_config::Policy::which> { \
    using BuiltIn = Name;                                                                    \
  };
ASCSIM_POLICY(MatmulPolicy, Plain)
ASCSIM_POLICY(MatmulWithScalePolicy, Plain)
ASCSIM_POLICY(NBuffer33MatmulPolicy, ThreeByThree)
ASCSIM_POLICY(TrianUpperMatmulPolicy, UpperTriangle)
ASCSIM_POLICY(TrianLowerMatmulPolicy, LowerTriangle)
ASCSIM_POLICY(SplitMMatmulPolicy, SplitRows)
ASCSIM_POLICY(SplitNMatmulPolicy, SplitColumns)
#undef ASCSIM_POLICY

}  // namespace Impl::Detail

}  // namespace AscendC

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT)   \
  template <const auto& = MM_CFG, class...> \
  class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT
#define MATMUL_POLICY_TEMPLATE_OF(NAME) \
  template <const auto&, class...>      \
  class NAME
