// What the acl calls for contexts, streams, events and graphs have in common. Each takes the HostLock itself.
#pragma once

#include <cstdint>
#include <string_view>

#include "run/acl/host_state.h"
#include "sim/core/host.h"

namespace ascsim::tool {

// Each has contexts and streams of its own. All are the one simulated chip, with one memory.
inline constexpr uint32_t kDeviceCount = 8;

// For a call that has no work for the device.
aclError refuse_harmless(aclError code, const char* call, std::string_view reason);

// Hands a result to the program.
template <class T>
aclError give(const char* call, T* result, T value) {
  if (result == nullptr) return refuse_harmless(ACL_ERROR_INVALID_PARAM, call, "the result pointer is null");
  *result = value;
  return ACL_SUCCESS;
}

aclError check_device(const char* call, int64_t device);
aclError create_handle(const char* call, Handle::Kind kind, void** result);
aclError check_handle(const char* call, Handle::Kind kind, const void* handle, Severity severity = Severity::Error);
aclError destroy_handle(const char* call, Handle::Kind kind, const void* handle);

// Warns if the launches since the last synchronisation take longer.
void check_timeout(const char* call, int32_t timeout_ms);
// What a synchronisation returns.
aclError take_launch_error();

}  // namespace ascsim::tool
