// Calls of other chips, and rare ones of these. They compile, and stop a run that reaches them.
#pragma once

#include "ascsim/ascendc/tensor.h"

#define ASCSIM_OF_OTHER_CHIPS(Name)                                       \
  template <class T, bool isSetMask = true, class... Rest>                \
  ASCSIM_API void Name(const LocalTensor<T>& /*dst*/, Rest... /*rest*/) { \
    ascsim::abi::unsupported(#Name ", which neither 910b nor 950 has");   \
  }

namespace AscendC {

ASCSIM_OF_OTHER_CHIPS(ProposalConcat)
ASCSIM_OF_OTHER_CHIPS(ProposalExtract)
ASCSIM_OF_OTHER_CHIPS(RpSort16)
ASCSIM_OF_OTHER_CHIPS(MrgSort4)
ASCSIM_OF_OTHER_CHIPS(VectorPadding)

template <class T, class... Rest>
ASCSIM_API void BilinearInterpolation(const LocalTensor<T>& /*dst*/, Rest... /*rest*/) {
  ascsim::abi::unsupported("BilinearInterpolation");
}

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype, AtomicOp>
ASCSIM_API void SetStoreAtomicConfig() {
  ascsim::abi::unsupported("SetStoreAtomicConfig");
}
ASCSIM_API void GetStoreAtomicConfig(uint16_t& /*type*/, uint16_t& /*op*/) {
  ascsim::abi::unsupported("GetStoreAtomicConfig");
}
template <CacheRwMode, CacheMode>
ASCSIM_API void SetScalarCacheMode() {
  ascsim::abi::unsupported("SetScalarCacheMode");
}
template <CacheRwMode>
ASCSIM_API CacheMode GetScalarCacheMode() {
  ascsim::abi::unsupported("GetScalarCacheMode");
}
ASCSIM_API void GetArchVersion(uint32_t& /*version*/) { ascsim::abi::unsupported("GetArchVersion"); }
ASCSIM_API int64_t GetProgramCounter() { ascsim::abi::unsupported("GetProgramCounter"); }
template <uint32_t>
ASCSIM_API uint8_t* GetHcclContext() {
  ascsim::abi::unsupported("GetHcclContext");
}

}  // namespace AscendC

#undef ASCSIM_OF_OTHER_CHIPS
