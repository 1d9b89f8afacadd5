// Choosing lanes by a mask of bytes.
#pragma once

#include "ascsim/high_level/arguments.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
  uint32_t firstAxis = 0;
  uint32_t srcLastAxis = 0;
  uint32_t maskLastAxis = 0;
};

#define ASCSIM_BYTE_SELECT(Name, First, Second)                                                        \
  template <class T, class U, bool isReuseMask = true>                                                 \
  ASCSIM_API void Name(const LocalTensor<T>& dst, First src0, Second src1, const LocalTensor<U>& mask, \
                       const LocalTensor<uint8_t>& work, const SelectWithBytesMaskShapeInfo& shape) {  \
    using namespace ascsim::high_level;                                                                \
    ascsim::abi::select_by_bytes(#Name, {arg(dst),                                                     \
                                         arg<T>(src0),                                                 \
                                         arg<T>(src1),                                                 \
                                         arg(mask),                                                    \
                                         Work(work),                                                   \
                                         {shape.firstAxis, shape.srcLastAxis, shape.maskLastAxis},     \
                                         isReuseMask});                                                \
  }

ASCSIM_BYTE_SELECT(Select, const LocalTensor<T>&, std::common_type_t<T>)
ASCSIM_BYTE_SELECT(Select, std::common_type_t<T>, const LocalTensor<T>&)
ASCSIM_BYTE_SELECT(SelectWithBytesMask, const LocalTensor<T>&, std::common_type_t<T>)
ASCSIM_BYTE_SELECT(SelectWithBytesMask, std::common_type_t<T>, const LocalTensor<T>&)
#undef ASCSIM_BYTE_SELECT

}  // namespace AscendC
