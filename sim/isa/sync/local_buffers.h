// Buffers in a core's own memories, whoever gives them out.
#pragma once

#include <cstdint>
#include <map>

#include "ascsim/abi/queues.h"
#include "sim/core/api_call.h"

namespace ascsim {

constexpr int64_t round_up_to_block(int64_t bytes, int64_t block = kBlockBytes) {
  return (bytes + block - 1) / block * block;
}

abi::Memory memory_at_position(const ApiCall& call, abi::Position position);

// The buffer is number `slot` of a queue's `slots`.
abi::LocalRef declare_buffer(const ApiCall& call, abi::Memory in, ByteRange bytes, uint32_t slot = 0,
                             uint32_t slots = 1);

class StaticArrays final : public BlockState {
 public:
  std::map<const void*, uintptr_t> addresses;

  int64_t& end_in(const ApiCall& call, abi::Memory memory) {
    return memory == abi::Memory::UB ? call.core().memory().static_end : ends_[space_of(memory)];
  }

 private:
  PerSpace<int64_t> ends_{};
};

}  // namespace ascsim
