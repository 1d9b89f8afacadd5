// The SIMT calls that kernels make.
#include <algorithm>
#include <cstring>

#include "sim/isa/sync/edited_syncs.h"
#include "sim/isa/vector_modes.h"
#include "sim/memory/overruns.h"
#include "sim/simt/thread_block.h"

namespace ascsim {
namespace {

constexpr uint64_t kMostThreads = 2048;
// The threads' data cache takes this much UB at the least (O48).
constexpr int64_t kLeastCacheBytes = int64_t{32} << 10;
constexpr int64_t kMostCacheBytes = int64_t{128} << 10;

// Seen from outside, the call is one instruction of V (O46).
class ThreadCall final : public Instruction {
 public:
  explicit ThreadCall(ThreadLaunch launch) : Instruction(Pipe::V, {CostClass::Threads}), launch_(std::move(launch)) {
    runs_itself = true;
  }

  void run_itself(Core& core, const Issue& issue) override {
    core.states().get<ThreadBlock>().run(core, issue, launch_);
  }

 private:
  ThreadLaunch launch_;
};

void check_room_for_cache(const ApiCall& call) {
  const CoreMemory& memory = call.core().memory();
  const int64_t declared = declared_ub_bytes(memory);
  const int64_t room = memory.ub_bytes() - kLeastCacheBytes;
  if (declared <= room) return;
  call.fault(Code::OutOfBounds, Severity::Error,
             fmt::format("the buffers take {} bytes of UB, but the threads' cache leaves at most {}", declared, room),
             "use smaller buffers: the launch fails on the device");
}

// The cache takes all the UB that the launch has not asked for, up to its greatest size.
void place_cache(const ApiCall& call) {
  const LaunchRequest& request = call.core().pass().request;
  CoreMemory& memory = call.core().memory();
  if (!request.states_ub_size || memory.thread_cache_begin != kNoLimit) return;
  const int64_t end = call.chip().ub_bytes();
  const auto asked = static_cast<int64_t>(std::min<uint64_t>(memory.static_bytes + request.dynamic_ub_bytes, end));
  memory.thread_cache_begin = std::max(end - kMostCacheBytes, (asked + kBlockBytes - 1) / kBlockBytes * kBlockBytes);
  // The vendor's own fills of GM leave their scratch there, in shipped operators.
  const ByteRange cache{memory.thread_cache_begin, std::min(end, memory.fill_scratch_begin)};
  if (cache.empty() || !call.core().pass().gives_verdict() ||
      memory.undefined(Space::UB, kNoBuffer).is_all(cache, kFreshTag))
    return;
  call.core().report(explain_thread_cache(
      memory,
      {.code = Code::OutOfBounds,
       .message = fmt::format("{}: the kernel has written UB that holds the cache of the SIMT threads", call.name()),
       .first = {call.core().here(Pipe::S)},
       .memory = Space::UB}));
}

}  // namespace

void abi::call_threads(const char* api, Dim3 threads, Dim3 grid, void (*run)(const void*), const void* arguments,
                       size_t bytes) {
  const ApiCall call(api);
  const double count = static_cast<double>(threads.x) * threads.y * threads.z;
  if (!call.require(call.chip().features.simt, "SIMT exists only on the 950") ||
      !call.require(count >= 1 && count <= kMostThreads, "a block has 1 to {} threads, not {} x {} x {}", kMostThreads,
                    threads.x, threads.y, threads.z)) {
    return;
  }
  check_room_for_cache(call);
  place_cache(call);
  call.core().pass().uses_threads = true;
  ThreadLaunch launch{threads, grid, run, std::vector<std::max_align_t>(bytes / sizeof(std::max_align_t) + 1)};
  launch.control = call.state<VectorModes>().control;
  std::memcpy(launch.arguments.data(), arguments, bytes);
  call.issue(ThreadCall(std::move(launch)));
}

bool abi::in_thread() { return ApiCall("SIMT").state<ThreadBlock>().running_launch() != nullptr; }

void abi::thread_barrier(const char* api) {
  const ApiCall call(api);
  if (!is_edited_out(call, {SyncCall::Kind::Threads})) ThreadBlock::of(call).wait_at_barrier();
}

void abi::thread_fence(const char* api, bool across_cores) { ThreadBlock::of(ApiCall(api)).fence(across_cores); }

void abi::invalidate_thread_cache(const char* api, uintptr_t at, bool entire) {
  const ApiCall call(api);
  ThreadBlock::of(call).invalidate(call.core().memory().global(at), entire);
}

void abi::admit_thread_access(const char* api, uintptr_t at, uint32_t bytes, ThreadAccess kind) {
  const ApiCall call(api);
  Core& core = call.core();
  const bool loads = kind == ThreadAccess::Load || kind == ThreadAccess::UncachedLoad;
  const bool is_atomic = kind == ThreadAccess::Atomic || kind == ThreadAccess::AtomicFloatAdd;
  const AccessTraits traits{.through_pointer = true,
                            .bypasses_cache = kind != ThreadAccess::Load && kind != ThreadAccess::Store,
                            .float_add = kind == ThreadAccess::AtomicFloatAdd};
  const Place place = core.device().ub_arena.contains(at) ? core.memory().local_pointer(at) : core.memory().global(at);
  // The scalar unit has the same atomics, in GM.
  if (!is_atomic || place.space != Space::GM) ThreadBlock::of(call);
  const AccessKind access = is_atomic ? AccessKind::Atomic : loads ? AccessKind::Read : AccessKind::Write;
  if (!core.scalar().admit(place, bytes, access, traits, std::min(bytes & -bytes, 8U))) core.end_block(false);
}

void abi::reject_warp_width(const char* api, int32_t width) {
  const ApiCall call(api);
  call.require(false, "the width must be a power of two up to {}, not {}", kWarpSize, width);
  call.core().end_block(false);
}

const abi::WarpExchange& abi::exchange_in_warp(const char* api, uint64_t value) {
  return ThreadBlock::of(ApiCall(api)).exchange(value);
}

}  // namespace ascsim
