// Atomic updates of GM, by copies and by the scalar unit.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

enum class AtomicOp : uint8_t { Add, Max, Min, Exchange, CompareAndSwap };

void set_copy_atomic(const char* api, AtomicOp op, ElementType type);
void set_copy_atomic_type(ElementType type);
void clear_copy_atomic(const char* api);

// Leaves the element's former value in `old`. Only CompareAndSwap reads `expected`.
void scalar_atomic(const char* api, AtomicOp op, ElementType type, uintptr_t at, uint64_t value, uint64_t expected,
                   void* old);

}  // namespace ascsim::abi
