// The calls by which a kernel orders its work, as its source names them.
#pragma once

#include <cstdint>
#include <string_view>

namespace ascsim::tool {

struct SyncApi {
  enum class Kind : uint8_t {
    Signal,  // lets a Wait go on
    Wait,
    Barrier,  // orders what comes before it and what comes after, by itself
    Fence,    // makes stores visible, and waits for nobody
  };

  std::string_view name;
  Kind kind;
  bool advice_may_drop;  // `--advise` reruns the kernel without it, to see whether it is needed
};

inline constexpr SyncApi kSyncApis[] = {
    {"SetFlag", SyncApi::Kind::Signal, true},
    {"set_flag", SyncApi::Kind::Signal, true},
    {"Unlock", SyncApi::Kind::Signal, true},
    {"EnQue", SyncApi::Kind::Signal, false},
    {"CrossCoreSetFlag", SyncApi::Kind::Signal, true},
    {"IBSet", SyncApi::Kind::Signal, false},
    {"NotifyNextBlock", SyncApi::Kind::Signal, false},
    {"WaitFlag", SyncApi::Kind::Wait, true},
    {"wait_flag", SyncApi::Kind::Wait, true},
    {"Lock", SyncApi::Kind::Wait, true},
    {"DeQue", SyncApi::Kind::Wait, false},
    {"CrossCoreWaitFlag", SyncApi::Kind::Wait, true},
    {"IBWait", SyncApi::Kind::Wait, false},
    {"WaitPreBlock", SyncApi::Kind::Wait, false},
    {"PipeBarrier", SyncApi::Kind::Barrier, true},
    {"pipe_barrier", SyncApi::Kind::Barrier, true},
    {"DataSyncBarrier", SyncApi::Kind::Barrier, false},
    {"LocalMemBar", SyncApi::Kind::Barrier, true},
    {"SyncAll", SyncApi::Kind::Barrier, true},
    {"asc_syncthreads", SyncApi::Kind::Barrier, true},
    {"__syncthreads", SyncApi::Kind::Barrier, true},
    {"ThreadBarrier", SyncApi::Kind::Barrier, true},
    {"ffts_cross_core_sync", SyncApi::Kind::Signal, true},
    {"set_intra_block", SyncApi::Kind::Signal, true},
    {"rls_buf", SyncApi::Kind::Signal, false},
    {"wait_flag_dev", SyncApi::Kind::Wait, true},
    {"wait_intra_block", SyncApi::Kind::Wait, true},
    {"get_buf", SyncApi::Kind::Wait, false},
    {"WaitIterateAll", SyncApi::Kind::Wait, false},
    {"mem_bar", SyncApi::Kind::Barrier, false},
    {"asc_sync_notify", SyncApi::Kind::Signal, false},
    {"asc_unlock", SyncApi::Kind::Signal, false},
    {"asc_sync_wait", SyncApi::Kind::Wait, false},
    {"asc_lock", SyncApi::Kind::Wait, false},
    {"asc_sync", SyncApi::Kind::Barrier, false},
    {"asc_sync_pipe", SyncApi::Kind::Barrier, false},
    {"dsb", SyncApi::Kind::Barrier, false},
    {"dcci", SyncApi::Kind::Fence, false},
    {"DataCacheCleanAndInvalid", SyncApi::Kind::Fence, false},
    {"asc_threadfence", SyncApi::Kind::Fence, false},
    {"asc_threadfence_block", SyncApi::Kind::Fence, false},
    {"ThreadFence", SyncApi::Kind::Fence, false},
};

// Null for any other name.
constexpr const SyncApi* find_sync_api(std::string_view name) {
  for (const SyncApi& api : kSyncApis) {
    if (api.name == name) return &api;
  }
  return nullptr;
}

}  // namespace ascsim::tool
