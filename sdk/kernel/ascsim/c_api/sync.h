// The C API's names for flags, barriers and mutexes.
#pragma once

#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/scalar_intrinsics.h"
#include "ascsim/ascendc/sync.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

ASCSIM_API void asc_init() { AscendC::InitSocState(); }

ASCSIM_API void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) { set_flag(from, to, id); }
ASCSIM_API void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) { wait_flag(from, to, id); }
ASCSIM_API void asc_sync_pipe(pipe_t pipe) { pipe_barrier(pipe); }
ASCSIM_API void asc_sync() { pipe_barrier(PIPE_ALL); }
ASCSIM_API void asc_sync_vec() { pipe_barrier(PIPE_ALL); }

ASCSIM_API void asc_sync_data_barrier(mem_dsb_t memory) { dsb(memory); }

ASCSIM_API void asc_lock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  if (mode != ASC_LOCK_BLOCK) ascsim::abi::unsupported("asc_lock with ASC_LOCK_NON_BLOCK");
  ascsim::abi::lock_mutex(ascsim::pipe_name(pipe), id);
}
ASCSIM_API void asc_unlock(pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK) {
  if (mode != ASC_LOCK_BLOCK) ascsim::abi::unsupported("asc_unlock with ASC_LOCK_NON_BLOCK");
  ascsim::abi::unlock_mutex(ascsim::pipe_name(pipe), id);
}
