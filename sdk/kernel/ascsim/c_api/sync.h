// The C API's names for flags, barriers and mutexes.
#pragma once

#include "ascsim/ascendc/data_copy.h"
#include "ascsim/ascendc/scalar_intrinsics.h"
#include "ascsim/ascendc/sync.h"
#include "ascsim/built_ins/scalar.h"

#define ASC_IS_AIV ASCEND_IS_AIV
#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_NOT_AIV ASCEND_IS_NOT_AIV
#define ASC_IS_NOT_AIC ASCEND_IS_NOT_AIC

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };

ASCSIM_FORM(asc_init, (), AscendC::InitSocState())

ASCSIM_FORM(asc_sync_notify, (pipe_t from, pipe_t to, int32_t id), set_flag(from, to, id))
ASCSIM_FORM(asc_sync_wait, (pipe_t from, pipe_t to, int32_t id), wait_flag(from, to, id))
ASCSIM_FORM(asc_sync_pipe, (pipe_t pipe), pipe_barrier(pipe))
ASCSIM_FORM(asc_sync, (), pipe_barrier(PIPE_ALL))
ASCSIM_FORM(asc_sync_vec, (), pipe_barrier(PIPE_ALL))
ASCSIM_FORM(asc_sync_data_barrier, (mem_dsb_t memory), dsb(memory))

// V and the other pipe of copies wait for this one, which also waits for itself.
#define ASCSIM_C_COPY_SYNC(name, own, other)                                                                      \
  ASCSIM_FORM(name, (int32_t id), set_flag(own, other, id); set_flag(own, PIPE_V, id); wait_flag(own, other, id); \
              wait_flag(own, PIPE_V, id); pipe_barrier(own))
ASCSIM_C_COPY_SYNC(asc_sync_mte2, PIPE_MTE2, PIPE_MTE3)
ASCSIM_C_COPY_SYNC(asc_sync_mte3, PIPE_MTE3, PIPE_MTE2)
#undef ASCSIM_C_COPY_SYNC

ASCSIM_FORM(asc_lock, (pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK), get_buf(pipe, id, mode))
ASCSIM_FORM(asc_unlock, (pipe_t pipe, uint8_t id, ascMutexExecuteMode mode = ASC_LOCK_BLOCK), rls_buf(pipe, id, mode))

// Between cores, in the modes of CrossCoreSetFlag.
#define ASCSIM_C_CROSS_CORE(among, mode)                                      \
  ASCSIM_FORM(asc_sync_##among##_arrive, (pipe_t pipe, uint32_t id),          \
              ascsim::abi::cross_core_set(mode, ascsim::pipe_name(pipe), id)) \
  ASCSIM_FORM(asc_sync_##among##_wait, (pipe_t pipe, uint32_t id),            \
              ascsim::abi::cross_core_wait(mode, ascsim::pipe_name(pipe), id))
ASCSIM_C_CROSS_CORE(inter, 0)
ASCSIM_C_CROSS_CORE(subblock, 1)
ASCSIM_C_CROSS_CORE(block, 2)
ASCSIM_C_CROSS_CORE(intra, 4)
#undef ASCSIM_C_CROSS_CORE
