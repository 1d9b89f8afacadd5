// Copies that change the layout or serve the cube unit. They compile, and stop a run that reaches them.
#pragma once

#include "ascsim/ascendc/copy_params.h"
#include "ascsim/ascendc/tensor.h"

namespace AscendC {

#define ASCSIM_UNMODELLED_PARAMS(Name, ...)             \
  struct Name {                                         \
    Name() = default;                                   \
    template <class First, class Second, class... Rest> \
    Name(First, Second, Rest...) {}                     \
    uint64_t __VA_ARGS__;                               \
  }

ASCSIM_UNMODELLED_PARAMS(Nd2NzParams, ndNum{}, nValue{}, dValue{}, srcNdMatrixStride{}, srcDValue{}, dstNzC0Stride{},
                         dstNzNStride{}, dstNzMatrixStride{});
ASCSIM_UNMODELLED_PARAMS(Dn2NzParams, dnNum{}, nValue{}, dValue{}, srcDnMatrixStride{}, srcDValue{}, dstNzC0Stride{},
                         dstNzNStride{}, dstNzMatrixStride{});
ASCSIM_UNMODELLED_PARAMS(Nz2NdParamsFull, ndNum{}, nValue{}, dValue{}, srcNdMatrixStride{}, srcNStride{}, dstDStride{},
                         dstNdMatrixStride{});
#undef ASCSIM_UNMODELLED_PARAMS

}  // namespace AscendC

namespace ascsim {

template <class Params>
inline constexpr const char* kUnmodelledCopy = nullptr;
template <>
inline constexpr const char* kUnmodelledCopy<AscendC::Nd2NzParams> = "DataCopy from ND to NZ layout";
template <>
inline constexpr const char* kUnmodelledCopy<AscendC::Dn2NzParams> = "DataCopy from DN to NZ layout";
template <>
inline constexpr const char* kUnmodelledCopy<AscendC::Nz2NdParamsFull> = "DataCopy from NZ to ND layout";

}  // namespace ascsim

namespace AscendC {

// The parameter type is deduced, so that a braced list always means DataCopyParams.
template <class T, bool enableSmallC0 = false, template <class> class Dst, template <class> class Src, class Params,
          class = std::enable_if_t<ascsim::kUnmodelledCopy<Params> != nullptr>>
ASCSIM_API void DataCopy(const Dst<T>& /*dst*/, const Src<T>& /*src*/, const Params& /*params*/) {
  ascsim::abi::unsupported(ascsim::kUnmodelledCopy<Params>);
}

template <class T, class Params = DataCopyExtParams>
ASCSIM_API void DataCopyPad(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/, const Params& /*params*/,
                            const Nd2NzParams& /*layout*/) {
  ascsim::abi::unsupported("DataCopyPad from UB to L1");
}

template <class T, uint8_t subBlockId = 0, class Params = DataCopyParams>
ASCSIM_API void DataCopyL1ToUB(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/, const Params& /*params*/) {
  ascsim::abi::unsupported("DataCopyL1ToUB");
}

}  // namespace AscendC
