#include "sim/memory/ub_arena.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>
#include <new>

#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

// Under `ulimit -v`, views leave this much to the heap.
constexpr size_t kSpareAddressBytes = size_t{512} << 20;

void* shared_pages(size_t size) {
  return mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
}

}  // namespace

UbArena::~UbArena() {
  for (size_t view = 0; view < mapped_views_; ++view) munmap(start_ + abi::bits_of_view(view), size_);
}

bool UbArena::commit_for_views(size_t offset, size_t size) {
  start_ = data() + offset;
  size_ = size;
  has_room_ = mapping_.address() + mapping_.size() <= UINT32_MAX;
  if (!commit(offset, size)) return false;
  madvise(start_, size_, MADV_HUGEPAGE);
  return true;
}

bool UbArena::open_views() {
  void* const pages = shared_pages(size_);
  if (pages != MAP_FAILED) std::memcpy(pages, start_, used_);
  return are_views_open_ = show_everywhere(pages);
}

bool UbArena::show_everywhere(void* pages) {
  owner_ = getpid();
  bool worked = pages != MAP_FAILED && mremap(pages, size_, size_, MREMAP_MAYMOVE | MREMAP_FIXED, start_) != MAP_FAILED;
  for (size_t view = 0; worked && view < mapped_views_; ++view) worked = mirror(view);
  return worked;
}

// With an old size of 0, mremap maps the same pages once more.
bool UbArena::mirror(size_t view) const {
  return mremap(start_, 0, size_, MREMAP_MAYMOVE | MREMAP_FIXED, start_ + abi::bits_of_view(view)) != MAP_FAILED;
}

void UbArena::keep_private() {
  if (are_views_open_ && owner_ != getpid() && !show_everywhere(shared_pages(size_))) throw std::bad_alloc();
}

bool UbArena::map_next_view() {
  has_room_ = has_room_ && mapped_views_ < abi::kMostViews && free_address_space() > kSpareAddressBytes + size_;
  if (!has_room_) return false;
  // Reserved first, since mremap would replace whatever lies there.
  void* const wanted = start_ + abi::bits_of_view(mapped_views_);
  void* const given = mmap(wanted, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  has_room_ = given == wanted && (!are_views_open_ || mirror(mapped_views_));
  if (has_room_) {
    ++mapped_views_;
  } else if (given != MAP_FAILED) {
    munmap(given, size_);
  }
  return has_room_;
}

}  // namespace ascsim
