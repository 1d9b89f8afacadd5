// Flags, barriers, mutexes and the syncs between cores.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// A flag or a barrier does nothing on a core that lacks its pipe. Stored binaries say `Cube` for M, MTE1
// and FIX, and it does nothing on any core.
enum class PipeName : uint8_t { S, V, MTE2, MTE3, Cube, All, M, MTE1, FIX };

struct PipePair {
  PipeName from;
  PipeName to;
};

void set_flag(PipePair pair, int32_t id);
void wait_flag(PipePair pair, int32_t id);
int8_t fetch_event_id(PipePair pair);
int8_t allocate_event_id(PipePair pair);
void release_event_id(PipePair pair, int32_t id);

void pipe_barrier(PipeName pipe);
void store_barrier(bool ub, bool gm);

void lock_mutex(PipeName pipe, uint32_t id);
void unlock_mutex(PipeName pipe, uint32_t id);
uint8_t allocate_mutex_id();
void release_mutex_id(uint32_t id);

void cross_core_set(uint32_t mode, PipeName pipe, uint32_t id);
void cross_core_wait(uint32_t mode, PipeName pipe, uint32_t id);
void sync_all(bool vector_only, PipeName trigger, PipeName wait);
void sync_all_in_workspace(uintptr_t workspace, LocalRef scratch, int32_t used_cores);
void mailbox_set(uintptr_t workspace, LocalRef scratch, int32_t block, int32_t event);
void mailbox_wait(uintptr_t workspace, LocalRef scratch, int32_t block, int32_t event);
void start_chain(uintptr_t workspace, LocalRef scratch);
void notify_next_block(uintptr_t workspace, LocalRef scratch);
void wait_for_previous_block(uintptr_t workspace, LocalRef scratch);

}  // namespace ascsim::abi
