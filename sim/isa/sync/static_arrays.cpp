// Arrays that a kernel declares in UB or in the cube unit's memories.
#include <algorithm>

#include "ascsim/abi/core.h"
#include "sim/core/core.h"
#include "sim/isa/sync/local_buffers.h"
#include "sim/isa/sync/pipe_state.h"

namespace ascsim {
namespace {

void* place_array(const ApiCall& call, abi::Memory memory, const void* key, size_t bytes, size_t alignment) {
  auto& arrays = call.state<StaticArrays>();
  const auto [entry, is_new] = arrays.addresses.try_emplace(key);
  if (is_new) {
    auto& pipe = call.state<PipeState>();
    int64_t& end = arrays.end_in(call, memory);
    // The device lays static arrays out first. One that is met only after InitBuffer goes behind those buffers.
    const bool behind_buffers = pipe.has_given_out(memory);
    const auto size = static_cast<int64_t>(bytes);
    const int64_t start = behind_buffers ? pipe.take(call, PipeState::pool_in(abi::kPipePool, memory), bytes).begin
                                         : round_up_to_block(end, std::max<int64_t>(alignment, kBlockBytes));
    if (!behind_buffers) end = start + size;
    if (memory == abi::Memory::UB) {
      // It may be met only after the first SIMT call, though the launch has made room for it.
      CoreMemory& own = call.core().memory();
      own.static_bytes += round_up_to_block(size, std::max<int64_t>(alignment, kBlockBytes));
      const auto asked = static_cast<int64_t>(own.static_bytes + call.core().pass().request.dynamic_ub_bytes);
      own.thread_cache_begin = std::max(own.thread_cache_begin, asked);
    }
    entry->second = declare_buffer(call, memory, {start, start + size}).address;
  }
  return reinterpret_cast<void*>(entry->second);
}

}  // namespace

void* abi::static_ub(const void* key, size_t bytes, size_t alignment) {
  return place_array(ApiCall("__ubuf__ array"), Memory::UB, key, bytes, alignment);
}

void* abi::static_array(Memory memory, const void* key, size_t bytes, size_t alignment) {
  return place_array(ApiCall("static array"), memory, key, bytes, alignment);
}

void* abi::dynamic_ub() {
  const ApiCall call("extern __ubuf__ array");
  return static_ub(&call.core().pass().request, call.core().pass().request.dynamic_ub_bytes, kBlockBytes);
}

}  // namespace ascsim
