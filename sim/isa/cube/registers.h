#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "ascsim/abi/cube.h"
#include "sim/core/api_call.h"
#include "sim/core/block_state.h"

namespace ascsim::cube {

// The registers that steer cube instructions, which capture them at issue (O78). Empty until the kernel sets them.
class CubeRegisters final : public BlockState {
 public:
  std::optional<uint64_t>& operator[](abi::cube::Register which) { return values_.at(static_cast<size_t>(which)); }

 private:
  std::array<std::optional<uint64_t>, static_cast<size_t>(abi::cube::Register::End)> values_;
};

constexpr int64_t field_of(uint64_t word, int first, int bits) {
  return static_cast<int64_t>(word >> first & ((uint64_t{1} << bits) - 1));
}

// Reports a register that the call needs and that nothing has set. `setter` is the call to make first.
std::optional<uint64_t> needed_register(const ApiCall& call, abi::cube::Register which, const char* setter);

bool is_on(const ApiCall& call, abi::cube::ControlBit mode);
// Infinities become the largest number, and NaN zero.
bool saturates_floats(const ApiCall& call);

}  // namespace ascsim::cube
