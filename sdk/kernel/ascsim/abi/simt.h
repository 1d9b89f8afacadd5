// SIMT calls: a block of threads that runs as one instruction of the vector pipe.
#pragma once

#include <type_traits>

#include "ascsim/abi/types.h"

namespace ascsim::abi {

struct Dim3 {
  uint32_t x;
  uint32_t y;
  uint32_t z;

  constexpr Dim3(uint32_t along_x = 1, uint32_t along_y = 1, uint32_t along_z = 1)
      : x(along_x), y(along_y), z(along_z) {}
  template <class A, class B = int, class C = int, class = decltype(A() % 2)>
  constexpr Dim3(A along_x, B along_y = 1, C along_z = 1)
      : x(static_cast<uint32_t>(along_x)), y(static_cast<uint32_t>(along_y)), z(static_cast<uint32_t>(along_z)) {}
};

// Of the thread that is running.
struct ThreadIdentity {
  Dim3 thread_index{0, 0, 0};
  Dim3 block_shape;
  Dim3 block_index{0, 0, 0};
  Dim3 grid_shape;
  uint32_t lane = 0;
  uint32_t launch_bound = 0;  // a function with __launch_bounds__ stores it here as it starts
};

extern ThreadIdentity running_thread;

inline constexpr uint32_t kWarpSize = 32;

// Each thread calls run(arguments), on a copy of the arguments taken now.
void call_threads(const char* api, Dim3 threads, Dim3 grid, void (*run)(const void*), const void* arguments,
                  size_t bytes);

// Whether the caller is a SIMT thread.
bool in_thread();

void thread_barrier(const char* api);
void thread_fence(const char* api, bool across_cores);
void invalidate_thread_cache(const char* api, uintptr_t at, bool entire);

enum class ThreadAccess : uint8_t { Load, Store, UncachedLoad, UncachedStore, Atomic, AtomicFloatAdd };
// The caller makes the access itself, straight afterwards.
void admit_thread_access(const char* api, uintptr_t at, uint32_t bytes, ThreadAccess kind);

// What the lanes of a warp that reached the same call gave to it.
struct WarpExchange {
  uint32_t active = 0;
  uint64_t values[kWarpSize] = {};
};

[[noreturn]] void reject_warp_width(const char* api, int32_t width);
// Valid until the thread next waits.
const WarpExchange& exchange_in_warp(const char* api, uint64_t value);

}  // namespace ascsim::abi

namespace ascsim {

template <class Body>
ASCSIM_API void call_threads(const char* api, abi::Dim3 threads, abi::Dim3 grid, const Body& body) {
  static_assert(std::is_trivially_copyable_v<Body>, "the arguments of a SIMT function must be plain values");
  abi::call_threads(
      api, threads, grid, [](const void* copy) { (*static_cast<const Body*>(copy))(); }, &body, sizeof body);
}

ASCSIM_API void declare_launch_bound(uint32_t threads, uint32_t /*least_blocks*/ = 0) {
  abi::running_thread.launch_bound = threads;
}

}  // namespace ascsim
