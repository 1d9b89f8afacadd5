// What the settings of a MatmulConfig ask of the types, the tiling and the calls.
#pragma once

#include "ascsim/matmul/job.h"

ASCSIM_ON_DEMAND(check_config)
ASCSIM_ON_DEMAND(check_batches)
namespace ascsim::matmul {

// Our library gives the right product in spite of what is only a warning here, and the vendor's need not.
ASCSIM_API void advise(bool holds, const char* rule) {
  if (!holds) report(Verdict::Warning, rule);
}

ASCSIM_API int64_t bytes_in_l1(const FactorKind& factor, int32_t rows, int32_t depth) {
  if (AscendC::PhyPosIsL1(factor.position)) return 0;
  return bytes_of(int64_t{rounded_up(rows, kLines)} * rounded_up(depth, kLines), factor.type);
}

ASCSIM_API void check_preloading(const MatmulConfig& config, const TCubeTiling& t) {
  if (config.doMTE2Preload == 0) return;
  advise(config.doMultiDataLoad, "doMTE2Preload has no effect, since the MatmulConfig is not MDL");
  advise(config.doMTE2Preload <= 3, "doMTE2Preload is above 3");
  if (config.doMTE2Preload == 1) {
    advise(t.stepKa * t.baseK >= t.singleCoreK && t.depthA1 >= 2 * t.stepM * t.stepKa,
           "doMTE2Preload along M needs all of K in stepKa, and a depthA1 of two buffers");
  } else if (config.doMTE2Preload == 2) {
    advise(t.stepKb * t.baseK >= t.singleCoreK && t.depthB1 >= 2 * t.stepN * t.stepKb,
           "doMTE2Preload along N needs all of K in stepKb, and a depthB1 of two buffers");
  }
}

ASCSIM_API void check_schedule(const Kind& kind, const TCubeTiling& t, bool is_client) {
  const MatmulConfig& config = kind.fixed.cfg;
  const bool is_batch = kind.factors[kLeft].layout != LayoutMode::NONE;
  if (config.scheduleType == ScheduleType::OUTER_PRODUCT) {
    advise(!is_client || is_batch, "OUTER_PRODUCT is only for an object on the cube core");
    advise(AscendC::PhyPosIsGM(kind.result.position), "OUTER_PRODUCT needs C in GM");
    advise(t.singleCoreK <= t.baseK || !(is_batch || kind.loads_many()),
           "with MDL or batches, OUTER_PRODUCT needs a baseK that covers singleCoreK");
    advise(is_batch || (config.iterateOrder == IterateOrder::ORDER_N ? t.stepM : t.stepN) > 1,
           "OUTER_PRODUCT needs a stepN above 1 with ORDER_M, and a stepM above 1 with ORDER_N");
  }
  if (kind.policy == Policy::ThreeByThree) {
    advise(config.doMultiDataLoad && !is_client, "NBuffer33MatmulPolicy needs MDL, and an object on the cube core");
    advise(t.stepM <= 3 && t.stepKa <= 3 && t.stepKa == t.stepKb && t.stepKa == parts_of(t.singleCoreK, t.baseK),
           "NBuffer33MatmulPolicy needs a stepM of at most 3, and a stepKa and stepKb that equal the blocks along K, "
           "which are at most 3");
  }
}

ASCSIM_API void check_factor(const Kind& kind, const Job& job, Side side) {
  const MatmulConfig& config = kind.fixed.cfg;
  const TCubeTiling& t = job.tiling;
  const FactorKind& factor = kind.factors[side];
  if (const int64_t bytes = bytes_of(job.base_rows(side) * t.baseK, factor.type);
      config.isA2B2Shared && bytes > 32 << 10)
    report(Verdict::Error, "a base block takes {} bytes, and with isA2B2Shared it may take 32768", bytes);
  if (kind.shares(side)) {
    advise(bytes_in_l1(factor, side == kLeft ? t.singleCoreM : t.singleCoreN, t.singleCoreK) *
                   (config.enableDoubleCache ? 2 : 1) <
               AscendC::Impl::L1_SIZE,
           "an input with IBSHARE must fit L1 whole, and twice with enableDoubleCache");
  }
  if (kind.is_scaled && kind.loads_many()) {
    const int32_t factors = t.mxTypePara >> 8 * side;
    advise((factors >> 16 & 127) <= 1 || t.baseK * job.step_k(side) * larger(factors & 127, 1) >= t.singleCoreK,
           "mxTypePara may load scales for several pieces along M or N only if one load covers K");
  }
}

ASCSIM_API void check_shared_l0c(const MatmulConfig& config, const TCubeTiling& t) {
  if (!config.isCO1Shared) return;
  const uint32_t bytes = config.sharedCO1BufferSize;
  if (!kIsExtended) report(Verdict::Fatal, "isCO1Shared is only for 950");
  if (bytes != 32 << 10 && bytes != 64 << 10 && bytes != 128 << 10)
    report(Verdict::Fatal, "sharedCO1BufferSize is {}, but must be 32, 64 or 128 KiB", bytes);
  if (const int64_t tile = int64_t{4} * t.baseM * t.baseN; tile > bytes)
    report(Verdict::Fatal, "baseM x baseN takes {} bytes of L0C, and sharedCO1BufferSize is {}", tile, bytes);
  advise(config.doNorm || config.doIBShareNorm, "isCO1Shared is only for the Norm and IBShare configurations");
}

// These steer work that older chips do on the vector unit. So does enableUBReuse, but each of its values is a default.
ASCSIM_API void check_settings_of_older_chips(const MatmulConfig& config) {
  advise(!config.enVecND2NZ, "enVecND2NZ has no effect on this chip, whose copies into L1 convert to NZ");
  advise(!config.enableL1CacheUB, "enableL1CacheUB has no effect on this chip, whose inputs do not pass through UB");
  advise(!config.isPerTensor && !config.hasAntiQuantOffset,
         "isPerTensor and hasAntiQuantOffset have no effect on this chip, whose Matmul does not dequantise B");
}

ASCSIM_API void check_config(const Kind& kind, const Job& job, bool is_client) {
  const MatmulConfig& config = kind.fixed.cfg;
  if (config.intraBlockPartSum) abi::unsupported("intraBlockPartSum in a MatmulConfig");
  const TCubeTiling& t = job.tiling;
  // The server steps through sequential results by these.
  advise(config.baseMN == 0 || config.baseMN == int64_t{t.baseM} * t.baseN, "baseMN is not baseM x baseN");
  advise(config.singleCoreMN == 0 || config.singleCoreMN == int64_t{t.singleCoreM} * t.singleCoreN,
         "singleCoreMN is not singleCoreM x singleCoreN");
  advise(config.doMultiDataLoad || !config.enableKdimReorderLoad,
         "enableKdimReorderLoad has no effect, since the MatmulConfig is not MDL");
  advise((kIsExtended && config.doMultiDataLoad) || !config.enableL1BankConflictOptimise,
         "enableL1BankConflictOptimise has an effect only with MDL on 950");
  check_settings_of_older_chips(config);
  check_shared_l0c(config, t);
  check_preloading(config, t);
  check_schedule(kind, t, is_client);
  for (const Side side : kSides) check_factor(kind, job, side);
}

// `counts` are the matrices of A and of B in one call, and `results` those of C that leave L0C together.
ASCSIM_API void check_batches(const Kind& kind, const Job& job, const int32_t* counts, int32_t results) {
  const int32_t fewer = smaller(counts[kLeft], counts[kRight]);
  if (fewer <= 0 || larger(counts[kLeft], counts[kRight]) % fewer != 0) {
    report(Verdict::Fatal, "batchA is {} and batchB is {}, but one must be a multiple of the other", counts[kLeft],
           counts[kRight]);
  }
  const TCubeTiling& t = job.tiling;
  const bool is_normal = kind.result.layout == LayoutMode::NORMAL;
  const MatmulConfig& config = kind.fixed.cfg;
  const bool holds_all = !is_normal || config.batchMode == BatchMode::BATCH_LESS_THAN_L1;
  int64_t bytes = 0;
  for (const Side side : kSides)
    bytes += bytes_in_l1(kind.factors[side], job.factors[side].rows, job.depth) * (holds_all ? counts[side] : 1);
  if (bytes > AscendC::Impl::L1_SIZE && config.batchMode != BatchMode::SINGLE_LARGE_THAN_L1) {
    report(Verdict::Error,
           holds_all ? "the batch takes {} bytes of L1, which holds {}: make it smaller, or choose another batchMode"
                     : "one product takes {} bytes of L1, which holds {}: batchMode must be SINGLE_LARGE_THAN_L1",
           bytes, AscendC::Impl::L1_SIZE);
  }
  advise(results <= 1 || config.bmmOutMode != SINGLE_BATCH, "SetNBatchOutNum has no effect with SINGLE_BATCH");
  advise(results <= 1 || int64_t{4} * results * t.baseM * t.baseN <= kL0cBytes,
         "L0C cannot hold as many results as SetNBatchOutNum asks for");
}

}  // namespace ascsim::matmul
