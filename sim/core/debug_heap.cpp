#include "sim/core/debug_heap.h"

#include <cstddef>
#include <iterator>
#include <new>

#include "sim/core/core.h"

namespace ascsim {
namespace {

void* noting_heap_block(void* block, size_t bytes) {
  if (running.core != nullptr) running.core->device().debug_heap.add(reinterpret_cast<uintptr_t>(block), bytes);
  return block;
}

}  // namespace

void DebugHeap::add(uintptr_t address, size_t bytes) {
  // Freed blocks are not seen, so this one may lie over some.
  block_ends_.erase(block_ends_.lower_bound(address), block_ends_.lower_bound(address + bytes));
  block_ends_[address] = address + bytes;
}

bool DebugHeap::contains(uintptr_t address, int64_t bytes) const {
  const auto next = block_ends_.upper_bound(address);
  return next != block_ends_.begin() && address + bytes <= std::prev(next)->second;
}

}  // namespace ascsim

// std::string::_M_create. It allocates inside the C++ library, and inline code then fills the block.
#define ASCSIM_STRING_STORAGE "_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm"

extern "C" {

char* ascsim_string_storage(void* string, size_t& capacity, size_t old_capacity) asm(ASCSIM_STRING_STORAGE);
void* ascsim_seen_string_storage(void* string, size_t& capacity,
                                 size_t old_capacity) asm("__wrap_" ASCSIM_STRING_STORAGE);

void* ascsim_seen_string_storage(void* string, size_t& capacity, size_t old_capacity) {
  char* storage = ascsim_string_storage(string, capacity, old_capacity);
  return ascsim::noting_heap_block(storage, capacity + 1);
}

void* __wrap__Znwm(size_t bytes) { return ascsim::noting_heap_block(::operator new(bytes), bytes); }
void* __wrap__Znam(size_t bytes) { return ascsim::noting_heap_block(::operator new[](bytes), bytes); }

}  // extern "C"
