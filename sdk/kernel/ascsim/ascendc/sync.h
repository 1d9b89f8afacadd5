// Flags, barriers, mutexes and the syncs between cores.
#pragma once

#include "ascsim/abi/built_ins.h"
#include "ascsim/abi/sync.h"
#include "ascsim/ascendc/tensor.h"
#include "ascsim/type_sets.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int32_t { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace AscendC {

enum class HardEvent : uint8_t {
  MTE2_MTE1,
  MTE1_MTE2,
  MTE1_M,
  M_MTE1,
  MTE2_V,
  V_MTE2,
  MTE3_V,
  V_MTE3,
  M_V,
  V_M,
  V_V,
  MTE3_MTE1,
  MTE1_MTE3,
  MTE1_V,
  MTE2_M,
  M_MTE2,
  V_MTE1,
  M_FIX,
  FIX_M,
  MTE3_MTE2,
  MTE2_MTE3,
  S_V,
  V_S,
  S_MTE2,
  MTE2_S,
  S_MTE3,
  MTE3_S,
  MTE2_FIX,
  FIX_MTE2,
  FIX_S,
  M_S,
  FIX_MTE3,
  MTE1_FIX,
  FIX_MTE1,
  FIX_FIX,
  MAX
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

using TEventID = int8_t;
using MutexID = uint8_t;

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

inline constexpr uint16_t SYNC_AIC_FLAG = 11;
inline constexpr uint16_t SYNC_AIV_FLAG = 12;
inline constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
inline constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

}  // namespace AscendC

namespace ascsim {

ASCSIM_INLINE constexpr abi::PipeName pipe_name(pipe_t pipe) {
  switch (pipe) {
    case PIPE_S: return abi::PipeName::S;
    case PIPE_V: return abi::PipeName::V;
    case PIPE_MTE2: return abi::PipeName::MTE2;
    case PIPE_MTE3: return abi::PipeName::MTE3;
    case PIPE_ALL: return abi::PipeName::All;
    case PIPE_M: return abi::PipeName::M;
    case PIPE_MTE1: return abi::PipeName::MTE1;
    case PIPE_FIX: return abi::PipeName::FIX;
    default: return abi::PipeName::Cube;
  }
}

ASCSIM_INLINE constexpr abi::PipePair pipes_of(AscendC::HardEvent event) {
  using abi::PipeName;
  using AscendC::HardEvent;
  switch (event) {
    case HardEvent::MTE2_V: return {PipeName::MTE2, PipeName::V};
    case HardEvent::V_MTE2: return {PipeName::V, PipeName::MTE2};
    case HardEvent::MTE3_V: return {PipeName::MTE3, PipeName::V};
    case HardEvent::V_MTE3: return {PipeName::V, PipeName::MTE3};
    case HardEvent::V_V: return {PipeName::V, PipeName::V};
    case HardEvent::MTE3_MTE2: return {PipeName::MTE3, PipeName::MTE2};
    case HardEvent::MTE2_MTE3: return {PipeName::MTE2, PipeName::MTE3};
    case HardEvent::S_V: return {PipeName::S, PipeName::V};
    case HardEvent::V_S: return {PipeName::V, PipeName::S};
    case HardEvent::S_MTE2: return {PipeName::S, PipeName::MTE2};
    case HardEvent::MTE2_S: return {PipeName::MTE2, PipeName::S};
    case HardEvent::S_MTE3: return {PipeName::S, PipeName::MTE3};
    case HardEvent::MTE3_S: return {PipeName::MTE3, PipeName::S};
    case HardEvent::MTE2_MTE1: return {PipeName::MTE2, PipeName::MTE1};
    case HardEvent::MTE1_MTE2: return {PipeName::MTE1, PipeName::MTE2};
    case HardEvent::MTE1_M: return {PipeName::MTE1, PipeName::M};
    case HardEvent::M_MTE1: return {PipeName::M, PipeName::MTE1};
    case HardEvent::M_V: return {PipeName::M, PipeName::V};
    case HardEvent::V_M: return {PipeName::V, PipeName::M};
    case HardEvent::MTE3_MTE1: return {PipeName::MTE3, PipeName::MTE1};
    case HardEvent::MTE1_MTE3: return {PipeName::MTE1, PipeName::MTE3};
    case HardEvent::MTE1_V: return {PipeName::MTE1, PipeName::V};
    case HardEvent::MTE2_M: return {PipeName::MTE2, PipeName::M};
    case HardEvent::M_MTE2: return {PipeName::M, PipeName::MTE2};
    case HardEvent::V_MTE1: return {PipeName::V, PipeName::MTE1};
    case HardEvent::M_FIX: return {PipeName::M, PipeName::FIX};
    case HardEvent::FIX_M: return {PipeName::FIX, PipeName::M};
    case HardEvent::MTE2_FIX: return {PipeName::MTE2, PipeName::FIX};
    case HardEvent::FIX_MTE2: return {PipeName::FIX, PipeName::MTE2};
    case HardEvent::FIX_S: return {PipeName::FIX, PipeName::S};
    case HardEvent::M_S: return {PipeName::M, PipeName::S};
    case HardEvent::FIX_MTE3: return {PipeName::FIX, PipeName::MTE3};
    case HardEvent::MTE1_FIX: return {PipeName::MTE1, PipeName::FIX};
    case HardEvent::FIX_MTE1: return {PipeName::FIX, PipeName::MTE1};
    case HardEvent::FIX_FIX: return {PipeName::FIX, PipeName::FIX};
    default: return {PipeName::Cube, PipeName::Cube};
  }
}

}  // namespace ascsim

ASCSIM_API void set_flag(pipe_t from, pipe_t to, int32_t id) {
  const ascsim::abi::PipePair pair{ascsim::pipe_name(from), ascsim::pipe_name(to)};
  if (ascsim::abi::has_raw_flag("set_flag", pair)) ascsim::abi::set_flag(pair, id);
}
ASCSIM_API void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  const ascsim::abi::PipePair pair{ascsim::pipe_name(from), ascsim::pipe_name(to)};
  if (ascsim::abi::has_raw_flag("wait_flag", pair)) ascsim::abi::wait_flag(pair, id);
}
ASCSIM_API void pipe_barrier(pipe_t pipe) {
  if (ascsim::abi::has_raw_barrier(ascsim::pipe_name(pipe))) ascsim::abi::pipe_barrier(ascsim::pipe_name(pipe));
}

// The mode is in bits 5:4 of the message, and the id in bits 11:8.
ASCSIM_API void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
  ascsim::abi::cross_core_set(message >> 4 & 0x3, ascsim::pipe_name(pipe), message >> 8 & 0xF);
}
ASCSIM_API void wait_flag_dev(pipe_t pipe, int64_t id) { ascsim::abi::cross_core_wait(0, ascsim::pipe_name(pipe), id); }
ASCSIM_API void wait_flag_dev(int64_t id) { wait_flag_dev(PIPE_S, id); }
ASCSIM_API void set_intra_block(pipe_t pipe, uint64_t id) {
  ascsim::abi::cross_core_set(4, ascsim::pipe_name(pipe), id);
}
ASCSIM_API void wait_intra_block(pipe_t pipe, uint64_t id) {
  ascsim::abi::cross_core_wait(4, ascsim::pipe_name(pipe), id);
}

namespace AscendC {

template <HardEvent event>
ASCSIM_API void SetFlag(int32_t id) {
  ascsim::abi::set_flag(ascsim::pipes_of(event), id);
}

template <HardEvent event>
ASCSIM_API void WaitFlag(int32_t id) {
  ascsim::abi::wait_flag(ascsim::pipes_of(event), id);
}

template <pipe_t from, pipe_t to>
class TQueSync {
 public:
  void SetFlag(TEventID id) {
    ASCSIM_RULE(from != to && from != PIPE_ALL && to != PIPE_ALL, "TQueSync is between two different pipes")
    ascsim::abi::set_flag({ascsim::pipe_name(from), ascsim::pipe_name(to)}, id);
  }
  void WaitFlag(TEventID id) {
    ASCSIM_RULE(from != to && from != PIPE_ALL && to != PIPE_ALL, "TQueSync is between two different pipes")
    ascsim::abi::wait_flag({ascsim::pipe_name(from), ascsim::pipe_name(to)}, id);
  }
};

template <pipe_t pipe>
ASCSIM_API void PipeBarrier() {
  ASCSIM_RULE_IF_EXTENDED(pipe != PIPE_S, "this chip has no barrier on PIPE_S")
  ascsim::abi::pipe_barrier(ascsim::pipe_name(pipe));
}

// The idle cycles themselves are not counted.
template <int cycles = 1>
ASCSIM_API void Nop() {
  if (cycles > 0) PipeBarrier<PIPE_ALL>();
}

template <MemDsbT memory>
ASCSIM_API void DataSyncBarrier() {
  if (memory == MemDsbT::SEQ) ascsim::abi::unsupported("DataSyncBarrier<MemDsbT::SEQ>");
  ascsim::abi::store_barrier(memory != MemDsbT::DDR, memory != MemDsbT::UB);
}

class Mutex {
 public:
  template <pipe_t pipe>
  static ASCSIM_API void Lock(MutexID id) {
    ascsim::abi::lock_mutex(ascsim::pipe_name(pipe), id);
  }
  template <pipe_t pipe>
  static ASCSIM_API void Unlock(MutexID id) {
    ascsim::abi::unlock_mutex(ascsim::pipe_name(pipe), id);
  }
};

ASCSIM_API MutexID AllocMutexID() { return ascsim::abi::allocate_mutex_id(); }
ASCSIM_API void ReleaseMutexID(MutexID id) { ascsim::abi::release_mutex_id(id); }

template <uint8_t mode, pipe_t pipe>
ASCSIM_API void CrossCoreSetFlag(uint16_t id) {
  ascsim::abi::cross_core_set(mode, ascsim::pipe_name(pipe), id);
}

template <uint8_t mode = 0, pipe_t pipe = PIPE_S>
ASCSIM_API void CrossCoreWaitFlag(uint16_t id) {
  ascsim::abi::cross_core_wait(mode, ascsim::pipe_name(pipe), id);
}

template <pipe_t pipe, uint8_t mode = 2>
ASCSIM_API void NotifyEvent(uint16_t id) {
  CrossCoreSetFlag<mode, pipe>(id);
}

template <pipe_t pipe = PIPE_S, uint8_t mode = 0>
ASCSIM_API void WaitEvent(uint16_t id) {
  CrossCoreWaitFlag<mode, pipe>(id);
}

// The message for ffts_cross_core_sync.
constexpr uint16_t GetffstMsg(uint16_t mode, uint16_t id) { return 1 | (mode & 0x3) << 4 | (id & 0xF) << 8; }

// The flags need no memory here.
inline void SetSyncBaseAddr(uint64_t /*address*/) {}

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
ASCSIM_API void SyncAll() {
  ASCSIM_RULE_IF_EXTENDED(
      ((config.triggerPipe == PIPE_ALL || config.triggerPipe == PIPE_MTE2 || config.triggerPipe == PIPE_MTE3) &&
       (config.waitPipe == PIPE_ALL || config.waitPipe == PIPE_MTE2 || config.waitPipe == PIPE_MTE3)) ||
          !isAIVOnly,
      "the pipes of a SyncAllConfig are PIPE_ALL, PIPE_MTE2 or PIPE_MTE3")
  ascsim::abi::sync_all(isAIVOnly, ascsim::pipe_name(config.triggerPipe), ascsim::pipe_name(config.waitPipe));
}

// The three forms that meet in GM join all vector cores, whatever `isAIVOnly` says. A cube core passes them by.
template <bool isAIVOnly = true>
ASCSIM_API void SyncAll(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch,
                        int32_t used_cores = 0) {
  ascsim::abi::sync_all_in_workspace(workspace.address(), scratch.ref(), used_cores);
}

template <bool isAIVOnly = true>
ASCSIM_API void IBSet(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block,
                      int32_t event) {
  ascsim::abi::mailbox_set(workspace.address(), scratch.ref(), block, event);
}

template <bool isAIVOnly = true>
ASCSIM_API void IBWait(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch, int32_t block,
                       int32_t event) {
  ascsim::abi::mailbox_wait(workspace.address(), scratch.ref(), block, event);
}

// These let the kernels of one fused launch overlap. In a launch of its own, as on the device, they do nothing.
template <pipe_t vector_pipe = PIPE_MTE3, pipe_t cube_pipe = PIPE_FIX, bool force = false>
void SetNextTaskStart() {}
template <bool force = false>
void WaitPreTaskEnd() {}

ASCSIM_API void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>& workspace,
                                              const LocalTensor<int32_t>& scratch) {
  ascsim::abi::start_chain(workspace.address(), scratch.ref());
}
ASCSIM_API void NotifyNextBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch) {
  ascsim::abi::notify_next_block(workspace.address(), scratch.ref());
}
ASCSIM_API void WaitPreBlock(const GlobalTensor<int32_t>& workspace, const LocalTensor<int32_t>& scratch) {
  ascsim::abi::wait_for_previous_block(workspace.address(), scratch.ref());
}

}  // namespace AscendC
