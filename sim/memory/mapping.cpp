#include "sim/memory/mapping.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <utility>

#include "sim/memory/memory_limits.h"

namespace ascsim {
namespace {

constexpr int kReserveFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;
constexpr int kWritable = PROT_READ | PROT_WRITE;
constexpr size_t kLeastTileBytes = size_t{256} << 10;

// Covers the bytes with copy-on-write views of one small file. Its size balances RAM against the number of mappings,
// which Linux limits.
bool tile_with(std::byte* start, size_t size, uint32_t word) {
  const size_t tile = std::max(kLeastTileBytes, std::bit_floor(static_cast<size_t>(std::sqrt(size)) * 128));
  const std::vector<uint32_t> words(kLeastTileBytes / sizeof word, word);
  const int file = memfd_create("ascsim", MFD_CLOEXEC);
  bool worked = file >= 0;
  for (size_t at = 0; worked && at < tile; at += kLeastTileBytes) {
    worked = write(file, words.data(), kLeastTileBytes) == kLeastTileBytes;
  }
  constexpr int kFlags = MAP_PRIVATE | MAP_NORESERVE | MAP_FIXED;
  for (size_t at = 0; worked && at < size; at += tile) {
    worked = mmap(start + at, std::min(tile, size - at), kWritable, kFlags, file, 0) != MAP_FAILED;
  }
  close(file);
  return worked;
}

}  // namespace

Mapping::Mapping(size_t size, size_t least, uintptr_t preferred_address) : size_(size) {
  for (; size_ >= least; size_ /= 2) {
    void* start = mmap(reinterpret_cast<void*>(preferred_address), size_, PROT_NONE, kReserveFlags, -1, 0);
    if (start == MAP_FAILED) continue;
    data_ = static_cast<std::byte*>(start);
    return;
  }
  throw OutOfMemory(fmt::format("{} MiB of addresses", least >> 20));
}

Mapping::~Mapping() { munmap(data_, size_); }

bool Mapping::commit(size_t offset, size_t size) const {
  // Mapped anew without MAP_NORESERVE, so that the host refuses now what it could never provide.
  constexpr int kFlags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED;
  if (mmap(data_ + offset, size, kWritable, kFlags, -1, 0) != MAP_FAILED) return true;
  discard(offset, size);
  return false;
}

bool Mapping::commit_filled(size_t offset, size_t size, uint32_t word) const {
  std::byte* const start = data_ + offset;
  if (word == 0) return mmap(start, size, kWritable, kReserveFlags | MAP_FIXED, -1, 0) != MAP_FAILED;
  if (size > kLeastTileBytes && tile_with(start, size, word)) return true;
  if (!commit(offset, size)) return false;
  std::fill_n(reinterpret_cast<uint32_t*>(start), (size + sizeof word - 1) / sizeof word, word);
  return true;
}

bool Mapping::use_huge_pages(size_t offset, size_t size) const {
  const uintptr_t begin = (address() + offset + kHugePageBytes - 1) & -kHugePageBytes;
  const uintptr_t end = (address() + offset + size) & -kHugePageBytes;
  if (begin >= end) return true;
  if (!commit(begin - address(), end - begin)) return false;
  madvise(data_ + (begin - address()), end - begin, MADV_HUGEPAGE);
  return true;
}

bool Mapping::fill_ahead(size_t offset, uint32_t word) const {
  std::byte* const start = data_ + offset;
  const size_t page = page_bytes();
  const std::vector<bool> written = written_pages(start, kHugePageBytes / page);
  const auto count = static_cast<size_t>(std::count(written.begin(), written.end(), true));
  // An emulated host may deny even that the stack has been written.
  if (2 * count > written.size() || !written_pages(reinterpret_cast<const std::byte*>(&count), 1).front()) return true;
  std::vector<std::byte> kept;
  kept.reserve(count * page);
  for (size_t i = 0; i < written.size(); ++i) {
    if (written[i]) kept.insert(kept.end(), start + i * page, start + (i + 1) * page);
  }
  if (!use_huge_pages(offset, kHugePageBytes)) return false;
  const std::vector<uint32_t> fresh(page / sizeof word, word);
  const std::byte* next_kept = kept.data();
  for (size_t i = 0; i < written.size(); ++i) {
    const void* contents =
        written[i] ? std::exchange(next_kept, next_kept + page) : static_cast<const void*>(fresh.data());
    std::memcpy(start + i * page, contents, page);
  }
  return true;
}

void Mapping::discard(size_t offset, size_t size) const {
  if (mmap(data_ + offset, size, PROT_NONE, kReserveFlags | MAP_FIXED, -1, 0) == MAP_FAILED) {
    throw OutOfMemory("more memory mappings");
  }
}

std::vector<bool> written_pages(const std::byte* start, size_t pages) {
  constexpr uint64_t kPresent = uint64_t{1} << 63;
  constexpr uint64_t kSwapped = uint64_t{1} << 62;
  constexpr uint64_t kOfFile = uint64_t{1} << 61;
  constexpr size_t kEntriesAtOnce = 4096;
  std::vector<bool> written(pages, true);
  std::vector<uint64_t> entries(std::min(pages, kEntriesAtOnce));
  const size_t first = reinterpret_cast<uintptr_t>(start) / page_bytes();
  const int map = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  for (size_t page = 0; page < pages;) {
    const ssize_t got = pread(map, entries.data(), std::min(entries.size(), pages - page) * sizeof(uint64_t),
                              static_cast<off_t>((first + page) * sizeof(uint64_t)));
    if (got <= 0) break;
    for (size_t i = 0; i < got / sizeof(uint64_t); ++i) {
      written[page++] = (entries[i] & (kPresent | kSwapped)) != 0 && (entries[i] & kOfFile) == 0;
    }
  }
  close(map);
  return written;
}

size_t page_bytes() { return static_cast<size_t>(sysconf(_SC_PAGESIZE)); }

}  // namespace ascsim
