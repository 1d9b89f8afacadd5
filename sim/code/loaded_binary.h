#pragma once

#include <link.h>

#include <cstdint>

namespace ascsim {

// The executable or shared library that holds an address. dladdr would search its symbols too.
class LoadedBinary {
 public:
  explicit LoadedBinary(uintptr_t address);

  uintptr_t begin() const { return begin_; }
  // False for every address if no binary was found.
  bool contains(uintptr_t address) const { return address >= begin_ && address < end_; }

  // The function that a slot of the table of addresses stands for, even if it is bound only at its first call.
  uintptr_t function_in_slot(uintptr_t slot) const;

 private:
  uintptr_t dynamic_entry(int64_t tag) const;

  uintptr_t base_ = 0;  // what its addresses count from
  uintptr_t begin_ = 0;
  uintptr_t end_ = 0;
  const ElfW(Dyn) * dynamic_ = nullptr;
};

}  // namespace ascsim
