// A pool of buffers of the kernel's own making is not modelled. It compiles, and stops a run that reaches it.
#pragma once

#include "ascsim/ascendc/queues.h"

// Such a pool is refused where InitBufPool takes it for one of ours.
#define EXTERN_IMPL_BUFPOOL(Pool, position, buffers)                                                   \
 public:                                                                                               \
  __aicore__ operator ::ascsim::BufferSource&() { ::ascsim::abi::unsupported("EXTERN_IMPL_BUFPOOL"); } \
  __aicore__ void Init() {}                                                                            \
  __aicore__ void Reset() {}                                                                           \
  __aicore__ uint8_t* GetBufHandle(uint8_t) { ::ascsim::abi::unsupported("EXTERN_IMPL_BUFPOOL"); }     \
  __aicore__ void SetCurAddr(uint32_t) {}                                                              \
  __aicore__ uint32_t GetCurAddr() { return 0; }                                                       \
  __aicore__ void SetCurBufSize(uint8_t) {}                                                            \
  __aicore__ uint8_t GetCurBufSize() { return 0; }                                                     \
  static_assert(true)
