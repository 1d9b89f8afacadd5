// The host memory that kernel code allocates. Only a debug build does that, to format its logs; a test program is
// linked so that such allocations are seen.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>

namespace ascsim {

class DebugHeap {
 public:
  void add(uintptr_t address, size_t bytes);
  bool contains(uintptr_t address, int64_t bytes) const;
  // Between launches.
  void forget() { block_ends_.clear(); }

 private:
  std::map<uintptr_t, uintptr_t> block_ends_;
};

}  // namespace ascsim
