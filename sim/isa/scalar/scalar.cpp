// Scalar access through tensors, the data cache, the workspace, and how a kernel gives up.
#include "ascsim/abi/core.h"
#include "ascsim/abi/workspace.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/core/host.h"
#include "sim/isa/sync/task_type.h"

namespace ascsim {
namespace {

constexpr int64_t kCacheLineBytes = 64;
constexpr size_t kReservedWorkspaceBytes = size_t{16} << 20;

struct SystemWorkspace final : BlockState {
  uint8_t* start = nullptr;
};

}  // namespace

void abi::load_local(const char* api, LocalRef at, void* value, uint32_t bytes) {
  const ApiCall call(api);
  call.load(call.core().memory().local(at), value, bytes);
}

void abi::store_local(const char* api, LocalRef at, const void* value, uint32_t bytes) {
  const ApiCall call(api);
  call.store(call.core().memory().local(at), value, bytes);
}

void abi::load_global(const char* api, uintptr_t at, void* value, uint32_t bytes, bool bypass_cache) {
  const ApiCall call(api);
  call.load(call.core().memory().global(at), value, bytes, {.bypasses_cache = bypass_cache});
}

void abi::store_global(const char* api, uintptr_t at, const void* value, uint32_t bytes, bool bypass_cache) {
  const ApiCall call(api);
  call.store(call.core().memory().global(at), value, bytes, {.bypasses_cache = bypass_cache});
}

void abi::lend_reference(LocalRef at) {
  const ApiCall call("operator()");
  if (at.buffer != kUndeclaredBuffer) return call.core().scalar().lend(at);
  // The access through the reference could not tell what is wrong with it.
  std::byte refused{};
  call.load(call.core().memory().local(at), &refused, 1);
  call.core().end_block(false);
}

void abi::clean_and_invalidate_cache(uintptr_t at, bool entire) {
  const ApiCall call("DataCacheCleanAndInvalid");
  Core& core = call.core();
  const Place place = core.memory().global(at);
  if (!entire && place.buffer == kNoBuffer) return;  // no line can hold such an address
  const ByteRange line{place.offset, (place.offset & -kCacheLineBytes) + kCacheLineBytes};
  core.announce(&Observer::on_cache, CacheStep{core.stamp(Pipe::S), entire, place.buffer, line});
}

void* abi::shared_scalar_buffer() {
  const ApiCall call("GetSsbufBaseAddr");
  const CoreMemory& memory = call.core().memory();
  if (call.chip().memory_bytes(Space::SSBuffer) == 0) return nullptr;
  if (memory.extent(Space::SSBuffer, kNoBuffer).empty()) call.unsupported("SSBuffer in a launch with no cube cores");
  return memory.start_of(Space::SSBuffer).data();
}

uint8_t* abi::user_workspace(uint8_t* argument) {
  const ApiCall call("GetUserWorkspace");
  uint8_t* known = call.core().pass().request.workspace;
  if (known == nullptr) call.core().memory().gm().set_role(argument, GlobalMemory::Role::Workspace);
  return known != nullptr ? known : argument;
}

uint8_t* abi::user_workspace_on_device(uint8_t* argument) {
  const ApiCall call("GetUserWorkspace");
  if (!call.core().pass().request.is_direct) return user_workspace(argument);
  uint8_t* const named = call.state<SystemWorkspace>().start;
  uint8_t* const start = named != nullptr ? named : argument;
  if (start == nullptr) return nullptr;
  call.core().memory().gm().set_role(start, GlobalMemory::Role::Workspace);
  return start + kReservedWorkspaceBytes;
}

uint8_t* abi::system_workspace() {
  const ApiCall call("GetSysWorkSpacePtr");
  uint8_t* user = call.core().pass().request.workspace;
  return user != nullptr ? user - kReservedWorkspaceBytes : call.state<SystemWorkspace>().start;
}

void abi::set_system_workspace(uint8_t* workspace) {
  ApiCall("SetSysWorkspace").state<SystemWorkspace>().start = workspace;
}

void abi::declare_task_type(TaskType type, bool for_this_key) {
  const ApiCall call("KERNEL_TASK_TYPE");
  auto& declared = call.state<DeclaredTaskType>();
  if (declared.for_this_key && !for_this_key) return;
  declared.type = type;
  declared.for_this_key = for_this_key;
  declared.site = call.core().here(Pipe::S).site;
  // The default may yet be overridden for this key, so it is judged when the kernel first depends on it.
  if (for_this_key) declared.require_its_cores(call);
}

void abi::skip_cube_branch() {
  if (running.core != nullptr) ApiCall("ASCEND_IS_AIC").state<DeclaredTaskType>().has_cube_branch = true;
}

void abi::declare_vector_kernel() {
  if (running.core != nullptr) ApiCall("__vector__").state<DeclaredTaskType>().is_vector_kernel = true;
}

void abi::unsupported(const char* what) {
  if (running.core == nullptr) {
    stop_host(Stop::Reason::Unsupported, fmt::format("ascsim does not model {}", what), __builtin_frame_address(0));
  }
  ApiCall(what).unsupported(what);
}

void abi::assertion_failed(const char* api, const char* text) {
  const std::string message = text == nullptr ? "the kernel called Trap()" : fmt::format("assertion failed: {}", text);
  if (running.core == nullptr) fail_in_host(Code::Assertion, message, __builtin_frame_address(0), 0);
  const ApiCall call(api);
  call.core().die({Code::Assertion, Severity::Error, message, {call.core().here(Pipe::S)}});
}

}  // namespace ascsim
