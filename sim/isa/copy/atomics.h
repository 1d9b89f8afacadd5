#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ascsim/abi/atomics.h"
#include "sim/core/block_state.h"

namespace ascsim {

// How an atomic combines new elements with those in GM.
struct AtomicUpdate {
  abi::AtomicOp op = abi::AtomicOp::Add;
  abi::ElementType type = abi::ElementType::Float;

  bool depends_on_order() const;
  // On the whole elements within `bytes`; neither address need be aligned.
  void apply(std::byte* memory, const std::byte* operand, int64_t bytes) const;
};

// Copies to GM are atomic while a type is set.
struct CopyAtomicMode final : BlockState {
  abi::AtomicOp op = abi::AtomicOp::Add;
  std::optional<abi::ElementType> type;
};

// For a copy to GM that the call issues. Empty unless the copy is atomic.
std::optional<AtomicUpdate> atomic_update_of_store(const ApiCall& call);

}  // namespace ascsim
