#pragma once

#include <sys/types.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ascsim/abi/views.h"
#include "sim/memory/mapping.h"

namespace ascsim {

// The host memory that holds the UB of every core. Kernels dereference their pointers themselves, so it is mapped again
// for each view. That takes shared pages, which cost ten times as much to fault in, so it waits until a view is used.
class UbArena {
 public:
  UbArena(size_t size, uintptr_t preferred_address) : mapping_(size, size, preferred_address) {}
  ~UbArena();
  UbArena(const UbArena&) = delete;
  UbArena& operator=(const UbArena&) = delete;

  std::byte* data() const { return mapping_.data(); }
  bool contains(uintptr_t at) const { return mapping_.contains(abi::without_view(at)); }

  [[nodiscard]] bool commit(size_t offset, size_t size) const { return mapping_.commit(offset, size); }
  // For the one part that views show.
  [[nodiscard]] bool commit_for_views(size_t offset, size_t size);
  // Only the bytes up to the highest such end have contents to keep.
  void use_up_to(const std::byte* end) { used_ = std::max<size_t>(used_, end - start_); }
  // Call before a block starts. A forked process then stops sharing the memory with its parent, and loses its contents.
  void keep_private();
  // Views are numbered from 0. False if the host has no addresses for this one.
  [[nodiscard]] bool map_view(size_t view) { return allows_views_ && (view < mapped_views_ || map_next_view()); }
  void allow_views(bool allows) { allows_views_ = allows; }
  // Whether the address is in a view that cannot be dereferenced until open_views(), which fails without memory.
  bool is_in_closed_view(uintptr_t at) const { return !are_views_open_ && abi::view_in(at) < mapped_views_; }
  [[nodiscard]] bool open_views();

 private:
  bool map_next_view();
  bool show_everywhere(void* pages);
  bool mirror(size_t view) const;

  Mapping mapping_;
  std::byte* start_ = nullptr;
  size_t size_ = 0;
  size_t used_ = 0;
  size_t mapped_views_ = 0;
  bool are_views_open_ = false;
  bool has_room_ = true;
  bool allows_views_ = true;
  pid_t owner_ = 0;
};

}  // namespace ascsim
