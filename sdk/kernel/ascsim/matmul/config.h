// MatmulConfig and the calls that make one. Kernels initialise these structs by position, so the order is the vendor's.
#pragma once

#include <cstdint>

#include "ascsim/matmul/cube_tiling.h"

enum class CubeFormat { ND, NZ, ZN, ZZ, NN, ND_ALIGN, SCALAR, VECTOR, COLUMN_MAJOR, ROW_MAJOR = ND };
enum class LayoutMode { NONE, BSNGD, SBNGD, BNGS1S2, NORMAL };
enum class BatchMode { NONE, BATCH_LESS_THAN_L1, BATCH_LARGE_THAN_L1, SINGLE_LARGE_THAN_L1 };
enum BatchOutMode { SINGLE_BATCH, MULTI_BATCH, DYNAMIC };
#ifndef ASCC_STRUCT_ITERATEORDER
#define ASCC_STRUCT_ITERATEORDER
enum class IterateOrder { ORDER_M, ORDER_N, UNDEF };
#endif
enum class ScheduleType { INNER_PRODUCT, OUTER_PRODUCT };
enum class DecompressionMode { DECOMP_NONE };
enum class MatmulConfigMode { CONFIG_NORM, CONFIG_MDL, CONFIG_SPECIALMDL, CONFIG_IBSHARE };
enum IterateMode : uint8_t {
  ITERATE_MODE_NORMAL = 1,
  ITERATE_MODE_ALL = 2,
  ITERATE_MODE_BATCH = 4,
  ITERATE_MODE_N_BATCH = 8,
  ITERATE_MODE_DEFAULT = 255,
};

inline constexpr uint32_t SHARED_CO1_BUFFER_SIZE = 64 << 10;

struct MatmulConfig {
  bool doNorm{}, doBasicBlock{}, doMultiDataLoad{};
  uint32_t basicM{}, basicN{}, basicK{};
  bool intrinsicsCheck{}, isNBatch{}, enVecND2NZ{}, doSpecialBasicBlock{};
  uint32_t doMTE2Preload{}, singleCoreM{}, singleCoreN{}, singleCoreK{}, stepM{}, stepN{}, baseMN{}, singleCoreMN{};
  bool enUnitFlag = true, isPerTensor{}, hasAntiQuantOffset{}, doIBShareNorm{}, doSpecialMDL{}, enableInit = true;
  BatchMode batchMode{};
  bool enableEnd = true, enableGetTensorC = true, enableSetOrgShape = true, enableSetBias = true, enableSetTail = true,
       enableQuantVector = true, enableSetDefineData = true;
  uint8_t iterateMode = ITERATE_MODE_DEFAULT;
  bool enableReuse = true, enableUBReuse{}, enableL1CacheUB{}, intraBlockPartSum{};
  IterateOrder iterateOrder = IterateOrder::UNDEF;
  ScheduleType scheduleType{};
  bool enableDoubleCache{}, isBiasBatch = true, enableStaticPadZeros{}, isPartialOutput{}, enableMixDualMaster{},
                            isA2B2Shared{}, isEnableChannelSplit{}, enableKdimReorderLoad{}, isCO1Shared{};
  uint32_t sharedCO1BufferSize = SHARED_CO1_BUFFER_SIZE;
  BatchOutMode bmmOutMode{};
  bool enableL1BankConflictOptimise{}, enableRelu{};
  DecompressionMode decompMode{};
};

struct MatmulShapeParams {
  uint32_t singleCoreM, singleCoreN, singleCoreK, basicM, basicN, basicK;
};
struct MatmulQuantParams {
  bool isPerTensor, hasAntiQuantOffset;
};
struct MatmulBatchParams {
  bool isNBatch{};
  BatchMode batchMode{};
  bool isBiasBatch = true;
  BatchOutMode bmmOutMode{};
};
struct MatmulFuncParams {
  bool intrinsicsCheck{}, enVecND2NZ{}, enableDoubleCache{}, enableL1CacheUB{};
  uint32_t doMTE2Preload{};
  IterateOrder iterateOrder{};
  ScheduleType scheduleType{};
  bool enableReuse = true, enableUBReuse{}, isPartialOutput{}, isA2B2Shared{}, isEnableChannelSplit{},
       enableKdimReorderLoad{}, enableL1BankConflictOptimise{}, enableRelu{};
  DecompressionMode decompMode{};
};
struct MatmulBiasParams {
  bool enableSetBias = true;
};

namespace ascsim::matmul_config {

constexpr MatmulConfig of_kind(bool MatmulConfig::*kind, bool checks_strides, bool loops_batches, bool has_unit_flag) {
  MatmulConfig config;
  config.*kind = config.enableUBReuse = true;
  config.intrinsicsCheck = checks_strides;
  config.isNBatch = loops_batches;
  config.enUnitFlag = has_unit_flag;
  return config;
}

constexpr void apply(MatmulConfig& to, const MatmulShapeParams& from) {
  to.singleCoreM = from.singleCoreM;
  to.singleCoreN = from.singleCoreN;
  to.singleCoreK = from.singleCoreK;
  to.basicM = from.basicM;
  to.basicN = from.basicN;
  to.basicK = from.basicK;
}
constexpr void apply(MatmulConfig& to, const MatmulQuantParams& from) {
  to.isPerTensor = from.isPerTensor;
  to.hasAntiQuantOffset = from.hasAntiQuantOffset;
}
constexpr void apply(MatmulConfig& to, const MatmulBatchParams& from) {
  to.isNBatch = from.isNBatch;
  to.batchMode = from.batchMode;
  to.isBiasBatch = from.isBiasBatch;
  to.bmmOutMode = from.bmmOutMode;
}
constexpr void apply(MatmulConfig& to, const MatmulFuncParams& from) {
  to.intrinsicsCheck = from.intrinsicsCheck;
  to.enVecND2NZ = from.enVecND2NZ;
  to.enableDoubleCache = from.enableDoubleCache;
  to.enableL1CacheUB = from.enableL1CacheUB;
  to.doMTE2Preload = from.doMTE2Preload;
  to.iterateOrder = from.iterateOrder;
  to.scheduleType = from.scheduleType;
  to.enableReuse = from.enableReuse;
  to.enableUBReuse = from.enableUBReuse;
  to.isPartialOutput = from.isPartialOutput;
  to.isA2B2Shared = from.isA2B2Shared;
  to.isEnableChannelSplit = from.isEnableChannelSplit;
  to.enableKdimReorderLoad = from.enableKdimReorderLoad;
  to.enableL1BankConflictOptimise = from.enableL1BankConflictOptimise;
  to.enableRelu = from.enableRelu;
}
constexpr void apply(MatmulConfig& to, const MatmulBiasParams& from) { to.enableSetBias = from.enableSetBias; }

}  // namespace ascsim::matmul_config

constexpr MatmulConfig GetNormalConfig(bool intrinsicsLimit = false, bool batchLoop = false, bool isVecND2NZ = false,
                                       BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1, bool isMsgReuse = true,
                                       IterateOrder iterateOrder = IterateOrder::UNDEF,
                                       ScheduleType scheduleType = ScheduleType::INNER_PRODUCT, bool enUnitFlag = true,
                                       bool enableMixDualMaster = false, BatchOutMode bmmOutMode = SINGLE_BATCH) {
  MatmulConfig config = ascsim::matmul_config::of_kind(&MatmulConfig::doNorm, intrinsicsLimit, batchLoop, enUnitFlag);
  config.enVecND2NZ = isVecND2NZ;
  config.batchMode = bmmMode;
  config.enableReuse = isMsgReuse;
  config.iterateOrder = iterateOrder;
  config.scheduleType = scheduleType;
  config.enableMixDualMaster = enableMixDualMaster;
  config.bmmOutMode = bmmOutMode;
  return config;
}

constexpr MatmulConfig GetMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false, uint32_t doMTE2Preload = 0,
                                    bool isVecND2NZ = false, bool isPerTensor = false, bool hasAntiQuantOffset = false,
                                    bool enUnitFlag = false, bool isMsgReuse = true, bool enableUBReuse = true,
                                    bool enableL1CacheUB = false, bool enableMixDualMaster = false,
                                    bool enableKdimReorderLoad = false, bool enableL1BankConflictOptimise = false) {
  MatmulConfig config =
      ascsim::matmul_config::of_kind(&MatmulConfig::doMultiDataLoad, intrinsicsLimit, batchLoop, enUnitFlag);
  ascsim::matmul_config::apply(config, MatmulQuantParams{isPerTensor, hasAntiQuantOffset});
  config.doMTE2Preload = doMTE2Preload;
  config.enVecND2NZ = isVecND2NZ;
  config.enableReuse = isMsgReuse;
  config.enableUBReuse = enableUBReuse;
  config.enableL1CacheUB = enableL1CacheUB;
  config.enableMixDualMaster = enableMixDualMaster;
  config.enableKdimReorderLoad = enableKdimReorderLoad;
  config.enableL1BankConflictOptimise = enableL1BankConflictOptimise;
  return config;
}

constexpr MatmulConfig GetSpecialMDLConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                           uint32_t doMTE2Preload = 0, bool isVecND2NZ = false,
                                           bool isPerTensor = false, bool hasAntiQuantOffset = false) {
  MatmulConfig config =
      GetMDLConfig(intrinsicsLimit, batchLoop, doMTE2Preload, isVecND2NZ, isPerTensor, hasAntiQuantOffset);
  config.doMultiDataLoad = false;
  config.doSpecialMDL = true;
  return config;
}

constexpr MatmulConfig GetBasicConfig(uint32_t basicM, uint32_t basicN, uint32_t basicK, bool intrinsicsLimit = false,
                                      bool batchLoop = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1) {
  MatmulConfig config = ascsim::matmul_config::of_kind(&MatmulConfig::doBasicBlock, intrinsicsLimit, batchLoop, false);
  ascsim::matmul_config::apply(config, MatmulShapeParams{0, 0, 0, basicM, basicN, basicK});
  config.batchMode = bmmMode;
  return config;
}

constexpr MatmulConfig GetIBShareNormConfig(bool intrinsicsLimit = false, bool batchLoop = false,
                                            bool isVecND2NZ = false, BatchMode bmmMode = BatchMode::BATCH_LESS_THAN_L1,
                                            bool isDoubleCache = false, bool enUnitFlag = true) {
  MatmulConfig config =
      ascsim::matmul_config::of_kind(&MatmulConfig::doIBShareNorm, intrinsicsLimit, batchLoop, enUnitFlag);
  config.enVecND2NZ = isVecND2NZ;
  config.batchMode = bmmMode;
  config.enableDoubleCache = isDoubleCache;
  return config;
}

inline constexpr MatmulConfig CFG_NORM = GetNormalConfig();
inline constexpr MatmulConfig CFG_MDL = GetMDLConfig();
inline constexpr MatmulConfig MM_CFG_BB = GetBasicConfig(128, 128, 128);
inline constexpr MatmulConfig CFG_IBSHARE_NORM = GetIBShareNormConfig();

template <MatmulConfigMode mode, class... Parts>
constexpr MatmulConfig GetMMConfig(Parts&&... parts) {
  constexpr MatmulConfig kOfMode[] = {CFG_NORM, CFG_MDL, GetSpecialMDLConfig(), CFG_IBSHARE_NORM};
  MatmulConfig config = kOfMode[static_cast<int>(mode)];
  (ascsim::matmul_config::apply(config, parts), ...);
  return config;
}

// A field of -1 is left to the TCubeTiling.
struct MatmulApiStaticTiling {
#define ASCSIM_OPEN_FIELD(name) int32_t name = -1;
  ASCSIM_EACH_CUBE_TILING_FIELD(ASCSIM_OPEN_FIELD)
#undef ASCSIM_OPEN_FIELD
  MatmulConfig cfg = CFG_NORM;
};
