// Ways to share cores and buffers that are not modelled. They compile, and stop a run that reaches them.
#pragma once

#include "ascsim/ascendc/queues.h"

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode>
class GroupBarrier {
 public:
  ASCSIM_API GroupBarrier(uint8_t* /*workspace*/, uint32_t /*arrivals*/, uint32_t /*waiters*/) {
    ascsim::abi::unsupported("GroupBarrier");
  }
  void Arrive(uint32_t /*index*/) {}
  void Wait(uint32_t /*index*/) {}
  uint64_t GetWorkspaceLen() { return 0; }
};

}  // namespace AscendC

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
