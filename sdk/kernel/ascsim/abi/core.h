// The running core: who it is, its scalar accesses, and how a kernel gives up.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// Of the core that is running. The simulator rewrites it whenever another core takes its turn.
struct CoreIdentity {
  int64_t block_index = 0;
  int64_t block_count = 1;
  uint64_t tiling_key = 0;
  uintptr_t ub = 0;
  uint32_t ub_bytes = 0;
  bool is_cube = false;
  int64_t launch_block =
      0;  // which of the `block_count`; differs from `block_index` where a block has two vector cores
  int64_t sub_block_index = 0;
  int64_t sub_block_count = 1;
};

extern CoreIdentity running_core;

void load_local(const char* api, LocalRef at, void* value, uint32_t bytes);
void store_local(const char* api, LocalRef at, const void* value, uint32_t bytes);
void load_global(const char* api, uintptr_t at, void* value, uint32_t bytes, bool bypass_cache);
void store_global(const char* api, uintptr_t at, const void* value, uint32_t bytes, bool bypass_cache);

// `operator()` hands out a plain reference. This makes the accesses through it count as the tensor's own.
void lend_reference(LocalRef at);

// Storage for a `__ubuf__` array: one for each block and declaration, which `key` stands for.
void* static_ub(const void* key, size_t bytes, size_t alignment);
void* static_array(Memory memory, const void* key, size_t bytes, size_t alignment);
// The UB that the launch asked for, behind the static arrays.
void* dynamic_ub();
// Makes bytes of UB a buffer with bounds of its own.
LocalRef declare_ub(const char* api, uint32_t offset, uint32_t bytes);
LocalRef declare_local(const char* api, Memory memory, uint32_t offset, uint32_t bytes);
// Where buffers may start: behind the static arrays.
uint32_t static_ub_end();
uint32_t static_end(Memory memory);
// The memory that the scalar units of one AI Core share.
void* shared_scalar_buffer();

void clean_and_invalidate_cache(uintptr_t at, bool entire);

// The launch's workspace past its reserved part; `argument` where the host did not say which that is.
uint8_t* user_workspace(uint8_t* argument);
uint8_t* system_workspace();
void set_system_workspace(uint8_t* workspace);

// The source says how the launch uses cores; the hardware barrier needs a mixed type.
enum class TaskType : uint8_t { Undeclared, VectorOnly, VectorWithBarrier, WithCube, CubeOnly };
void declare_task_type(TaskType type, bool for_this_key);
// A kernel that declares no type gets cube cores if it has code for them, unless it is `__vector__`.
void skip_cube_branch();
void declare_vector_kernel();

[[noreturn]] void unsupported(const char* what);
[[noreturn]] void assertion_failed(const char* api, const char* text);

}  // namespace ascsim::abi
