#include "sim/core/debug_heap.h"

#include <cstddef>
#include <iterator>
#include <map>
#include <new>

#include "sim/core/core.h"

namespace ascsim {
namespace {

std::map<uintptr_t, uintptr_t> heap_block_ends;

void* noting_heap_block(void* block, size_t bytes) {
  const auto begin = reinterpret_cast<uintptr_t>(block);
  if (running.core == nullptr) return block;
  // Freed blocks are not seen, so this one may lie over some.
  heap_block_ends.erase(heap_block_ends.lower_bound(begin), heap_block_ends.lower_bound(begin + bytes));
  heap_block_ends[begin] = begin + bytes;
  return block;
}

}  // namespace

bool is_in_debug_heap(uintptr_t address, int64_t bytes) {
  const auto next = heap_block_ends.upper_bound(address);
  return next != heap_block_ends.begin() && address + bytes <= std::prev(next)->second;
}

void forget_debug_heap() { heap_block_ends.clear(); }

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
