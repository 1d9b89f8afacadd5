// Rare calls of the cube unit. They compile, and stop a run that reaches them.
#pragma once

#include "ascsim/ascendc/tensor.h"
#include "ascsim/cube/load_params.h"

#define ASCSIM_UNMODELLED_CUBE_CALL(Name)                                       \
  template <class T, class U = T, template <class> class Tensor, class... Rest> \
  ASCSIM_API void Name(const Tensor<T>& /*first*/, const Rest&... /*rest*/) {   \
    ascsim::abi::unsupported(#Name);                                            \
  }

namespace AscendC {

template <class T, class Params = DataCopyExtParams>
ASCSIM_API void DataCopyPad(const LocalTensor<T>& /*dst*/, const LocalTensor<T>& /*src*/, const Params& /*params*/,
                            const Nd2NzParams& /*layout*/) {
  ascsim::abi::unsupported("DataCopyPad from UB to L1, which is a request to the Matmul server");
}

ASCSIM_UNMODELLED_CUBE_CALL(BroadCastVecToMM)
ASCSIM_UNMODELLED_CUBE_CALL(LoadDataUnzip)
ASCSIM_UNMODELLED_CUBE_CALL(LoadUnzipIndex)
ASCSIM_UNMODELLED_CUBE_CALL(SetFixPipeAddr)

ASCSIM_API void SetFixPipeClipRelu(uint64_t /*most*/) { ascsim::abi::unsupported("SetFixPipeClipRelu"); }

}  // namespace AscendC

#undef ASCSIM_UNMODELLED_CUBE_CALL
