// TPipe, its pools and its queues. Their state lives in the simulator; the kernel's objects hold handles.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// `Cube` is a position that has no memory here.
enum class Position : uint8_t { GM, VecIn, VecOut, VecCalc, Cube, L1, L0A, L0B, L0C, BT, FB };

struct Route {
  Position from;
  Position to;
};

using QueueHandle = uint32_t;  // 0 before InitBuffer
using PoolHandle = uint32_t;
inline constexpr PoolHandle kPipePool = 0;
inline constexpr PoolHandle kUndeclaredPool = UINT32_MAX;

struct QueueTensor {
  LocalRef start{0, kUndeclaredBuffer};
  uint32_t bytes = 0;
};

struct ChosenBytes {
  uint32_t offset;
  uint32_t bytes;
};

struct QueueState {
  int32_t enqueued = 0;
  int32_t idle = 0;
};

void open_pipe(void* pipe);
// As open_pipe, but the core's modes stay as they are.
void reopen_pipe(void* pipe);
void* current_pipe();
void reset_pipe();
void destroy_pipe(const char* api, bool barrier);

// With `shared_with`, the pool takes the same bytes as that one.
PoolHandle init_pool(PoolHandle parent, uint32_t bytes, const PoolHandle* shared_with);
PoolHandle init_pool_at(Position position, PoolHandle parent, uint32_t bytes, const PoolHandle* shared_with);
// TSCM is given out from the end of L1, in a share for each vector core unless both use the same bytes.
PoolHandle init_pool_in_tscm(uint32_t bytes, bool is_for_both_cores);
void limit_pool(PoolHandle pool, uint32_t buffers);
void reset_pool(PoolHandle pool);
QueueTensor init_buffer(PoolHandle pool, Position position, uint32_t bytes);
QueueHandle init_queue(PoolHandle pool, Route route, int32_t depth, uint32_t buffers, uint32_t bytes);
// The TPipe does not count these bytes as given out.
QueueHandle init_queue_at(Route route, int32_t depth, const ChosenBytes* buffers, uint32_t count);
// Compares the arguments of InitBuffer with those that the queue's config promises. A promise of 0 is none.
void check_queue_config(uint32_t buffers, uint32_t promised_buffers, uint32_t bytes, uint32_t promised_bytes);

QueueTensor allocate_tensor(QueueHandle queue);
// `route` replaces the queue's own forward edge when it is not null.
bool enqueue(QueueHandle queue, LocalRef tensor, const Route* route);
QueueTensor dequeue(QueueHandle queue, const Route* route);
void dequeue_in_place(QueueHandle queue, LocalRef tensor);
void free_tensor(QueueHandle queue, LocalRef tensor);
void free_all_events(QueueHandle queue);
QueueState queue_state(QueueHandle queue);

QueueTensor rest_of_ub();

}  // namespace ascsim::abi
