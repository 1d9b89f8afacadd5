#include "sim/memory/global_memory.h"

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "sim/memory/host_writes.h"
#include "sim/memory/memory_limits.h"
#include "sim/memory/origins.h"

namespace ascsim {
namespace {

constexpr size_t kArenaBytes = size_t{1} << 40;
constexpr size_t kUnits = size_t{1} << 14;
// While addresses are plentiful, allocations lie further apart than a 32-bit offset reaches.
constexpr size_t kRoomyMarginUnits = 65;
constexpr size_t kRoomyShare = 4;

// Under a limit on addresses, half of what is left stays for the heap.
size_t arena_bytes() {
  return std::clamp(std::bit_floor(free_address_space() / 2), GlobalMemory::kLeastArenaBytes, kArenaBytes);
}

int protection_for(GlobalMemory::HostRights rights) {
  return rights == GlobalMemory::HostRights::Read ? PROT_READ : PROT_NONE;
}

}  // namespace

GlobalMemory::GlobalMemory(BufferTable& buffers)
    : buffers_(buffers),
      arena_(arena_bytes(), kLeastArenaBytes),
      unit_shift_(std::countr_zero(arena_.size() / kUnits)),
      by_unit_(kUnits) {}

std::optional<size_t> GlobalMemory::find_free_units(size_t count) const {
  size_t run = 0;
  for (size_t step = 0; step < by_unit_.size() + count; ++step) {
    const size_t unit = (next_unit_ + step) % by_unit_.size();
    if (unit == 0) run = 0;
    run = by_unit_[unit] == nullptr ? run + 1 : 0;
    if (run == count) return unit + 1 - count;
  }
  return std::nullopt;
}

std::byte* GlobalMemory::allocate(size_t size, std::string name, Role role, Contents contents) {
  const auto lack = [&] { return OutOfMemory(fmt::format("{} bytes of device memory for `{}`", size, name)); };
  if (size >= arena_.size()) throw lack();
  const size_t data_units = ((size + kSlackBytes - 1) >> unit_shift_) + 1;
  const size_t margin = (live_.size() + 1) * kRoomyMarginUnits * kRoomyShare < by_unit_.size() ? kRoomyMarginUnits : 1;
  const std::optional<size_t> first = find_free_units(data_units + 2 * margin);
  if (!first) throw lack();
  const size_t offset = (*first + margin) << unit_shift_;
  if (allocates_zeros_) contents = Contents::Zeros;
  const bool is_unseen = contents == Contents::UndefinedUntilChanged;
  const uint32_t word = contents == Contents::Zeros ? 0 : is_unseen ? kUnwrittenWord : UINT32_MAX;
  if (!arena_.commit_filled(offset, size + kSlackBytes, word)) throw lack();

  std::byte* data = arena_.data() + offset;
  const auto bytes = static_cast<int64_t>(size);
  const BufferId id = buffers_.add({Space::GM, {0, bytes}, std::move(name)});
  if (id >= by_id_.size()) by_id_.resize(id + 1);
  by_id_[id] = std::make_unique<Allocation>(
      Allocation{id, role, data, bytes, TagMap(bytes, contents == Contents::Zeros ? kDefinedTag : kFreshTag)});
  by_id_[id]->is_written_unseen = is_unseen;
  by_id_[id]->fresh_word = word;
  live_.push_back(by_id_[id].get());
  std::fill_n(by_unit_.begin() + *first, data_units + 2 * margin, live_.back());
  next_unit_ = *first + data_units + 2 * margin;
  return data;
}

void GlobalMemory::prepare_to_overwrite(void* data, size_t size) const {
  if (!arena_.use_huge_pages(static_cast<std::byte*>(data) - arena_.data(), size)) {
    throw OutOfMemory(fmt::format("{} bytes of device memory", size));
  }
}

void GlobalMemory::note_write(BufferId id, const Footprint& bytes) const {
  constexpr auto kStretch = static_cast<int64_t>(Mapping::kHugePageBytes);
  // So a kernel that writes a few rows of a large tensor still takes little RAM.
  constexpr int64_t kBytesWorthAHugePage = kStretch / 16;
  Allocation& allocation = at(id);
  // Host code might write meanwhile. Huge pages must also be aligned.
  if (allocation.size < kStretch || allocation.is_written_unseen ||
      reinterpret_cast<uintptr_t>(allocation.data) % kStretch != 0) {
    return;
  }
  allocation.bytes_written.resize(allocation.size / kStretch);
  bytes.for_each([&](ByteRange run) {
    const auto stretch = static_cast<size_t>(run.begin / kStretch);
    if (stretch >= allocation.bytes_written.size()) return;
    uint32_t& written = allocation.bytes_written[stretch];
    if (written >= kBytesWorthAHugePage) return;
    written += static_cast<uint32_t>(std::min(run.size(), kStretch));
    const size_t offset = allocation.data - arena_.data() + stretch * kStretch;
    if (written >= kBytesWorthAHugePage && !arena_.fill_ahead(offset, allocation.fresh_word)) {
      throw OutOfMemory(fmt::format("{} bytes of device memory", kStretch));
    }
  });
}

GlobalMemory::Allocation* GlobalMemory::starting_at(const void* data) const {
  Allocation* allocation = locate(data);
  return allocation != nullptr && allocation->data == data ? allocation : nullptr;
}

bool GlobalMemory::release(const void* data) {
  Allocation* allocation = starting_at(data);
  if (allocation == nullptr) return false;
  arena_.discard(allocation->data - arena_.data(), allocation->size + kSlackBytes);
  std::replace(by_unit_.begin(), by_unit_.end(), allocation, static_cast<Allocation*>(nullptr));
  std::erase(live_, allocation);
  std::erase(opened_, allocation);
  std::erase_if(opened_pages_, [=](const auto& pages) { return pages.first == allocation; });
  by_id_[allocation->id].reset();
  return true;
}

void GlobalMemory::open(Allocation& allocation) const {
  mprotect(allocation.data, allocation.size + kSlackBytes, PROT_READ | PROT_WRITE);
  allocation.is_closed = false;
  opened_.push_back(&allocation);
}

bool GlobalMemory::open_bytes(const void* data, size_t size) const {
  Allocation* allocation = locate(data);
  if (allocation == nullptr || !allocation->holds(data, size)) return false;
  if (!allocation->is_closed) return true;
  const ByteRange bytes = allocation->range_of(data, size);
  const std::span pages(allocation->data + (bytes.begin & -page_bytes()), allocation->data + bytes.end);
  mprotect(pages.data(), pages.size(), PROT_READ | PROT_WRITE);
  opened_pages_.emplace_back(allocation, pages);
  return true;
}

void GlobalMemory::set_host_rights(Allocation& allocation, HostRights rights) {
  allocation.host_rights = rights;
  open(allocation);
}

void GlobalMemory::open_all() const {
  for (Allocation* allocation : live_) {
    if (allocation->is_closed) open(*allocation);
  }
}

void GlobalMemory::close_opened() {
  for (const auto& [allocation, pages] : opened_pages_) {
    if (allocation->is_closed) mprotect(pages.data(), pages.size(), protection_for(allocation->host_rights));
  }
  opened_pages_.clear();
  for (Allocation* allocation : opened_) {
    if (allocation->is_closed || allocation->host_rights == HostRights::All) continue;
    mprotect(allocation->data, allocation->size + kSlackBytes, protection_for(allocation->host_rights));
    allocation->is_closed = true;
  }
  opened_.clear();
}

void GlobalMemory::set_role(const void* data, Role role) {
  if (Allocation* allocation = starting_at(data)) allocation->role = role;
}

void GlobalMemory::set_name(const void* data, std::string name) {
  if (const Allocation* allocation = starting_at(data)) buffers_.rename(allocation->id, std::move(name));
}

bool GlobalMemory::holds(const void* data, size_t size) const {
  const Allocation* allocation = find(reinterpret_cast<uintptr_t>(data));
  return allocation != nullptr && allocation->holds(data, size);
}

void GlobalMemory::mark_written(const void* data, size_t size) {
  Allocation& allocation = *locate(data);
  allocation.undefined.assign(allocation.range_of(data, size), kDefinedTag);
}

void GlobalMemory::copy(void* to, const void* from, size_t size) {
  Allocation& source = *locate(from);
  Allocation& target = *locate(to);
  const ByteRange read = source.range_of(from, size);
  if (source.is_written_unseen) mark_host_writes(source, read);
  const int64_t shift = target.range_of(to, size).begin - read.begin;
  std::vector<std::pair<ByteRange, TagMap::Tag>> runs;
  source.undefined.for_each(read, [&](ByteRange run, TagMap::Tag tag) { runs.emplace_back(run, tag); });
  for (const auto& [run, tag] : runs) target.undefined.assign({run.begin + shift, run.end + shift}, tag);
  std::memmove(to, from, size);
}

void GlobalMemory::notice_host_writes() {
  for (Allocation* allocation : live_) {
    if (allocation->is_written_unseen) mark_host_writes(*allocation, {0, allocation->size});
  }
}

std::vector<ByteRange> GlobalMemory::undefined_runs(const void* data, size_t size) {
  Allocation& allocation = *locate(data);
  const ByteRange bytes = allocation.range_of(data, size);
  if (allocation.is_written_unseen) mark_host_writes(allocation, bytes);
  std::vector<ByteRange> runs;
  allocation.undefined.for_each(bytes, [&](ByteRange run, UndefinedTag tag) {
    if (tag == kDefinedTag) return;
    if (runs.empty() || runs.back().end != run.begin) runs.push_back(run);
    runs.back().end = run.end;
  });
  return runs;
}

}  // namespace ascsim
