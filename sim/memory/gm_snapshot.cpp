#include "sim/memory/gm_snapshot.h"

#include <algorithm>
#include <cstring>
#include <span>

namespace ascsim {
namespace {

constexpr int64_t kSnapshotChunkBytes = int64_t{64} << 10;

std::vector<std::span<std::byte>> written_chunks(const GlobalMemory::Allocation& allocation) {
  const auto size = static_cast<size_t>(allocation.size);
  if (allocation.size <= kSnapshotChunkBytes) return {{allocation.data, size}};
  std::vector<std::span<std::byte>> chunks;
  const size_t page = page_bytes();
  const std::vector<bool> written = written_pages(allocation.data, (size + page - 1) / page);
  for (size_t i = 0; i < written.size(); ++i) {
    const size_t at = i * page / kSnapshotChunkBytes * kSnapshotChunkBytes;
    if (!written[i] || (!chunks.empty() && chunks.back().data() == allocation.data + at)) continue;
    chunks.emplace_back(allocation.data + at, std::min<size_t>(kSnapshotChunkBytes, size - at));
  }
  return chunks;
}

void fill_with_word(std::span<std::byte> bytes, uint32_t word) {
  for (size_t at = 0; at < bytes.size(); at += sizeof word) {
    std::memcpy(&bytes[at], &word, std::min(sizeof word, bytes.size() - at));
  }
}

bool repeats_word(std::span<const std::byte> bytes, uint32_t word) {
  const size_t head = std::min(sizeof word, bytes.size());
  return std::memcmp(bytes.data(), &word, head) == 0 &&
         std::memcmp(bytes.data(), bytes.data() + head, bytes.size() - head) == 0;
}

}  // namespace

GmSnapshot GmSnapshot::of(const GlobalMemory& gm) {
  gm.open_all();
  GmSnapshot snapshot;
  for (const GlobalMemory::Allocation* allocation : gm.live()) {
    Contents& kept = snapshot.contents.emplace_back();
    for (const std::span<std::byte> chunk : written_chunks(*allocation)) {
      if (repeats_word(chunk, allocation->fresh_word)) continue;
      kept[chunk.data() - allocation->data].assign(chunk.begin(), chunk.end());
    }
  }
  return snapshot;
}

void GmSnapshot::restore(GlobalMemory& gm) const {
  for (size_t i = 0; i < contents.size(); ++i) {
    const GlobalMemory::Allocation& allocation = *gm.live()[i];
    for (const std::span<std::byte> chunk : written_chunks(allocation)) {
      if (!contents[i].contains(chunk.data() - allocation.data)) fill_with_word(chunk, allocation.fresh_word);
    }
    for (const auto& [offset, bytes] : contents[i]) std::copy(bytes.begin(), bytes.end(), allocation.data + offset);
  }
}

std::vector<std::byte> all_bytes(const GlobalMemory::Allocation& allocation, const GmSnapshot::Contents& contents) {
  std::vector<std::byte> all(allocation.size);
  fill_with_word(all, allocation.fresh_word);
  for (const auto& [offset, bytes] : contents) std::copy(bytes.begin(), bytes.end(), all.begin() + offset);
  return all;
}

}  // namespace ascsim
