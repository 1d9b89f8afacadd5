#include "sim/isa/copy/transfer.h"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace ascsim {
namespace {

constexpr int kUndefinedByte = 0xFF;

// Calls visit(to, from) at each point of the grid, innermost axis fastest.
template <class Visit>
void for_each_point(std::span<const Axis> axes, Place to, Place from, const Visit& visit) {
  if (axes.empty()) return visit(to, from);
  const Axis& outer = axes.back();
  for (int64_t i = 0; i < outer.count; ++i, to.offset += outer.to_stride, from.offset += outer.from_stride) {
    if (axes.size() == 1) {
      visit(to, from);
    } else {
      for_each_point(axes.first(axes.size() - 1), to, from, visit);
    }
  }
}

template <class Visit>
void for_each_burst(const Bursts& bursts, const Visit& visit) {
  for_each_point({bursts.axes.data(), bursts.axes.size()}, bursts.to, bursts.from, visit);
}

// Order does not matter to a footprint, so the shortest strides go first, where they may close up into one run.
Footprint footprint_of(const Bursts& bursts, Place start, int64_t Axis::*stride) {
  if (bursts.axes.empty()) return Footprint(start.range(bursts.bytes));
  decltype(bursts.axes) sorted;
  for (const Axis& axis : bursts.axes) {
    const auto longer = [&](const Axis& other) { return other.to_stride > axis.*stride; };
    sorted.insert(std::find_if(sorted.begin(), sorted.end(), longer), Axis{axis.count, axis.*stride});
  }
  std::span<const Axis> axes(sorted.data(), sorted.size());
  int64_t length = bursts.bytes;
  for (; !axes.empty() && axes[0].to_stride <= length; axes = axes.subspan(1)) {
    length += (axes[0].count - 1) * axes[0].to_stride;
  }
  if (axes.empty()) return Footprint(start.range(length));
  Footprint footprint;
  for_each_point(axes.subspan(1), start, start, [&](Place at, Place /*unused*/) {
    footprint.add(Stripe{at.offset, length, axes[0].to_stride, axes[0].count});
  });
  return footprint;
}

void repeat_element(std::byte* to, int64_t bytes, const void* element, int64_t element_bytes) {
  int64_t done = std::min(bytes, element_bytes);
  std::memcpy(to, element, done);
  for (; done < bytes; done *= 2) std::memcpy(to + done, to, std::min(done, bytes - done));
}

}  // namespace

int64_t Bursts::count() const {
  int64_t total = 1;
  for (const Axis& axis : axes) {
    if (__builtin_mul_overflow(total, axis.count, &total)) total = INT64_MAX;
  }
  return total;
}

Footprint Bursts::written() const { return footprint_of(*this, to, &Axis::to_stride); }
Footprint Bursts::read() const { return footprint_of(*this, from, &Axis::from_stride); }

std::optional<int64_t> Bursts::find_collision() const {
  // As a rule each axis steps over all that those with shorter strides cover.
  const auto steps_over_others = [&](const Axis& axis) {
    int64_t covered = bytes;
    for (const Axis& other : axes) {
      if (&other != &axis && other.to_stride <= axis.to_stride) covered += (other.count - 1) * other.to_stride;
    }
    return axis.to_stride >= covered;
  };
  if (std::ranges::all_of(axes, steps_over_others)) return std::nullopt;
  std::vector<std::pair<int64_t, int64_t>> starts;  // each with its distance to the source
  for_each_burst(*this, [&](Place at, Place in) { starts.emplace_back(at.offset, in.offset - at.offset); });
  std::ranges::sort(starts);
  const auto found = std::ranges::adjacent_find(
      starts, [&](const auto& a, const auto& b) { return b.first < a.first + bytes && a.second != b.second; });
  return found == starts.end() ? std::nullopt : std::optional(std::next(found)->first);
}

Access& Transfer::reads_from(const Bursts& bursts) {
  if (cost.kind == CostClass::Transfer && !bursts.axes.empty() && bursts.bytes > cost.element_bytes) {
    cost.repeats = static_cast<uint32_t>(bursts.count());
  }
  Access& access = reads(bursts.from, bursts.read(), cost.element_bytes);
  access.traits.bypasses_l2 = bursts.bypasses_l2 && access.space == Space::GM;
  return access;
}

Access& Transfer::writes_to(const Bursts& bursts) {
  Access& access = writes(bursts.to, bursts.written(), cost.element_bytes);
  access.traits.bypasses_l2 = bursts.bypasses_l2 && access.space == Space::GM;
  return access;
}

Access& Transfer::updates(const Bursts& bursts, AtomicUpdate update) {
  atomic_ = update;
  Access& access = touch(AccessKind::Atomic, bursts.to, bursts.written(), abi::bytes_of(update.type));
  access.traits.float_add = update.depends_on_order();
  return access;
}

void Transfer::add(const Bursts& part) {
  if (part.bytes == 0 || part.count() == 0) return;
  leaves_undefined_bytes = leaves_undefined_bytes || part.source == Bursts::Source::Undefined;
  Bursts& kept = parts_.emplace_back(part);
  // Bursts that adjoin become one, which is what makes a dense copy a single memmove.
  while (!kept.axes.empty() && kept.axes[0].to_stride == kept.bytes) {
    const int64_t from_stride = kept.axes[0].from_stride;
    if (kept.source == Bursts::Source::Memory && from_stride == 0 && kept.bytes == cost.element_bytes && !atomic_) {
      kept.source = Bursts::Source::OneElement;
    }
    if (kept.source == Bursts::Source::Memory && from_stride != kept.bytes) break;
    if (kept.source == Bursts::Source::OneElement && from_stride != 0) break;
    kept.bytes *= kept.axes[0].count;
    kept.axes.erase(kept.axes.begin());
  }
}

void Transfer::trace(Dataflow& flow) const {
  for (const Bursts& part : parts_) {
    if (part.source == Bursts::Source::Constant) continue;
    for_each_burst(part, [&](Place to, Place from) {
      if (atomic_) {
        const uint32_t bits = abi::bits_of(atomic_->type);
        flow.lanes(to, bits, from, bits, part.bytes * 8 / bits);
        flow.lanes(to, bits, to, bits, part.bytes * 8 / bits);
      } else if (part.source == Bursts::Source::Memory) {
        flow.copy(to, from, part.bytes);
      } else if (part.source == Bursts::Source::OneElement) {
        flow.mix(to, part.bytes, from, cost.element_bytes);
      } else {
        flow.leave_undefined(to, part.bytes, Undefined::Filler);
      }
    });
  }
}

void Transfer::move(const Bursts& part, Place to, Place from, int64_t bytes) const {
  if (atomic_) return atomic_->apply(to.data(), from.data(), bytes);
  switch (part.source) {
    case Bursts::Source::Memory: std::memmove(to.data(), from.data(), bytes); return;
    case Bursts::Source::OneElement: return repeat_element(to.data(), bytes, from.data(), cost.element_bytes);
    case Bursts::Source::Constant: return repeat_element(to.data(), bytes, &part.constant, cost.element_bytes);
    case Bursts::Source::Undefined: std::memset(to.data(), kUndefinedByte, bytes); return;
  }
}

void Transfer::execute() const {
  for (const Bursts& part : parts_) {
    // A conversion to Nz is thousands of single blocks, which a copy of a known size moves without a call.
    if (part.bytes == kBlockBytes && part.source == Bursts::Source::Memory && part.to.space != part.from.space &&
        !atomic_) {
      for_each_burst(part, [](Place to, Place from) { std::memcpy(to.data(), from.data(), kBlockBytes); });
      continue;
    }
    for_each_burst(part, [&](Place to, Place from) { move(part, to, from, part.bytes); });
  }
}

void Transfer::execute_within(ByteRange allocation) const {
  for (const Bursts& part : parts_) {
    for_each_burst(part, [&](Place to, Place from) {
      const bool loads = to.space != Space::GM;
      if (loads && part.source != Bursts::Source::Memory) {
        const bool lacks_element =
            part.source == Bursts::Source::OneElement && !allocation.contains(from.range(cost.element_bytes));
        if (!lacks_element) return move(part, to, from, part.bytes);
        std::memset(to.data(), kUndefinedByte, part.bytes);
        return;
      }
      if (loads) std::memset(to.data(), kUndefinedByte, part.bytes);
      const ByteRange burst = (loads ? from : to).range(part.bytes);
      const ByteRange inside = burst.intersection(allocation);
      const int64_t skipped = inside.begin - burst.begin;
      if (!inside.empty()) move(part, to + skipped, from + skipped, inside.size());
    });
  }
}

}  // namespace ascsim
