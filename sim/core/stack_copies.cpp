#include "sim/core/stack_copies.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "sim/core/running.h"
#include "sim/memory/origins.h"

namespace ascsim {
namespace {

std::optional<StackCopies::Run> part_of(const StackCopies::Run& run, uintptr_t begin, uintptr_t end) {
  begin = std::max(begin, run.address);
  end = std::min(end, run.address + run.bytes);
  if (begin >= end) return std::nullopt;
  return {{begin, static_cast<int64_t>(end - begin), run.source + static_cast<int64_t>(begin - run.address)}};
}

}  // namespace

void StackCopies::begin_copy(const void* to, int64_t bytes, AddressRange stack) {
  const auto address = reinterpret_cast<uintptr_t>(to);
  if (stack.contains(address)) destination_ = {address, static_cast<uintptr_t>(bytes)};
}

void StackCopies::place_arrivals() {
  store(destination_.begin, static_cast<int64_t>(destination_.size));
  for (const Run& run : std::exchange(arriving_, {})) runs_.push_back(run);
  running.own_stack.size = std::min(running.own_stack.size, destination_.begin - running.own_stack.begin);
}

bool StackCopies::take(Place from, int64_t bytes, const TagMap& tags) {
  if (destination_.size == 0) return false;
  tags.for_each(from.range(bytes), [&](ByteRange run, UndefinedTag tag) {
    const int64_t offset = run.begin - from.offset;
    if (tag != kDefinedTag) arriving_.push_back({destination_.begin + offset, run.size(), from + offset});
  });
  return true;
}

std::optional<StackCopies::Run> StackCopies::load(uintptr_t address, int64_t bytes) {
  for (const Run& run : runs_) {
    const std::optional<Run> part = part_of(run, address, address + bytes);
    // Code without hooks may have written there, or the frame may be another function's by now.
    if (!part || std::memcmp(reinterpret_cast<const void*>(part->address), part->source.data(), part->bytes) != 0) {
      continue;
    }
    if (destination_.size == 0) return part;
    arriving_.push_back({destination_.begin + (part->address - address), part->bytes, part->source});
  }
  return std::nullopt;
}

void StackCopies::store(uintptr_t address, int64_t bytes) {
  const auto is_hit = [=](const Run& run) { return part_of(run, address, address + bytes).has_value(); };
  if (std::none_of(runs_.begin(), runs_.end(), is_hit)) return;
  for (const Run& run : std::exchange(runs_, {})) {
    for (const std::optional<Run>& part : {part_of(run, 0, address), part_of(run, address + bytes, UINTPTR_MAX)}) {
      if (part) runs_.push_back(*part);
    }
  }
}

}  // namespace ascsim
