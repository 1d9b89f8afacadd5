#include "sim/memory/undefined_flow.h"

#include <fmt/core.h>

#include <algorithm>

#include "sim/memory/overruns.h"

namespace ascsim {
namespace {

// Whether the bytes lie in the last block of a burst, behind its first byte.
bool pads_last_block(const Footprint& bursts, ByteRange bytes) {
  const auto stripes = bursts.stripes();
  return std::any_of(stripes.begin(), stripes.end(), [&](const Stripe& stripe) {
    const int64_t burst = stripe.count == 1 ? 0 : (bytes.begin - stripe.begin) / stripe.stride;
    const int64_t end = stripe.begin + burst * stripe.stride + stripe.length;
    return burst < stripe.count && ByteRange{end - kBlockBytes + 1, end}.contains(bytes);
  });
}

}  // namespace

void UndefinedFlow::begin(const Issue& issue) {
  issue_ = issue;
  outflows_.clear();
}

// Calls visit(run, tag) with offsets from `from`.
template <class Visit>
void UndefinedFlow::for_each_undefined(Place from, int64_t bytes, Visit&& visit) {
  const ByteRange range = from.range(bytes);
  const ByteRange bounds = readable_through(memory_, from, range.end);
  const auto visit_read = [&](ByteRange run, UndefinedTag tag) {
    if (tag == kDefinedTag || run.empty()) return;
    visit(ByteRange{run.begin - from.offset, run.end - from.offset}, origins_.after_read(tag, issue_, from.buffer));
  };
  if (range.overlaps(bounds))
    memory_.undefined(from.space, from.buffer).for_each(range.intersection(bounds), visit_read);
  if (bounds.contains(range)) return;
  // Further outside GM than one block reaches, the read is an error of its own already.
  if (from.space == Space::GM && range.end - bounds.end >= kBlockBytes) return;
  const UndefinedTag outside = origins_.tag_for({Undefined::OutOfBounds, Origin::Call::of(issue_)});
  visit_read({range.begin, std::min(range.end, bounds.begin)}, outside);
  visit_read({std::max(range.begin, bounds.end), range.end}, outside);
}

UndefinedTag UndefinedFlow::worst_in(Place from, int64_t bytes) {
  UndefinedTag worst = kDefinedTag;
  for_each_undefined(from, bytes, [&](ByteRange, UndefinedTag tag) { worst = origins_.worst(worst, tag); });
  return worst;
}

void UndefinedFlow::flow(Place to, int64_t bytes, UndefinedTag tag) {
  if (bytes <= 0 || tag == kDefinedTag) return;
  if (!outflows_.empty()) {
    Outflow& last = outflows_.back();
    if (last.tag == tag && last.bytes.end == to.offset && last.space == to.space && last.buffer == to.buffer) {
      last.bytes.end += bytes;
      return;
    }
  }
  outflows_.push_back({to.space, to.buffer, to.range(bytes), tag});
}

void UndefinedFlow::flow_bits(Place to, int64_t first_bit, int64_t end_bit, UndefinedTag tag) {
  for (int64_t bit = first_bit; bit < end_bit;) {
    const int64_t whole_bytes = bit % 8 == 0 ? (end_bit - bit) / 8 : 0;
    const int64_t stop = whole_bytes > 0 ? bit + whole_bytes * 8 : std::min(end_bit, bit / 8 * 8 + 8);
    const auto bits = static_cast<uint8_t>(whole_bytes > 0 ? 0xFF : ((1U << (stop - bit)) - 1) << (bit % 8));
    flow(to + bit / 8, std::max<int64_t>(whole_bytes, 1), with_undefined_bits(tag, bits));
    bit = stop;
  }
}

void UndefinedFlow::copy(Place to, Place from, int64_t bytes) {
  for_each_undefined(from, bytes, [&](ByteRange run, UndefinedTag tag) { flow(to + run.begin, run.size(), tag); });
}

void UndefinedFlow::lanes(Place to, uint32_t to_lane_bits, Place from, uint32_t from_lane_bits, int64_t count,
                          int64_t to_bit, int64_t from_bit) {
  const int64_t end_bit = from_bit + count * from_lane_bits;
  const auto mark_undefined = [&](int64_t low_bit, int64_t high_bit, UndefinedTag tag) {
    const int64_t first = (std::max(low_bit, from_bit) - from_bit) / from_lane_bits;
    const int64_t end = (std::min(high_bit, end_bit) - from_bit + from_lane_bits - 1) / from_lane_bits;
    if (high_bit > from_bit && low_bit < end_bit)
      flow_bits(to, to_bit + first * to_lane_bits, to_bit + end * to_lane_bits, tag);
  };
  const int64_t skipped = from_bit / 8;
  for_each_undefined(from + skipped, (end_bit + 7) / 8 - skipped, [&](ByteRange run, UndefinedTag tag) {
    const int64_t low = (run.begin + skipped) * 8;
    const int64_t high = (run.end + skipped) * 8;
    if (from_lane_bits >= 8 || undefined_bits_of(tag) == 0xFF) return mark_undefined(low, high, tag);
    for (int64_t bit = low; bit < high; ++bit) {
      if ((undefined_bits_of(tag) >> bit % 8 & 1) != 0) mark_undefined(bit, bit + 1, tag);
    }
  });
}

void UndefinedFlow::mix(Place to, int64_t to_bytes, Place from, int64_t from_bytes) {
  const UndefinedTag worst = worst_in(from, from_bytes);
  if (worst != kDefinedTag) flow(to, to_bytes, with_undefined_bits(worst, 0xFF));
}

int64_t UndefinedFlow::undefined_bytes(Place from, int64_t bytes) {
  int64_t count = 0;
  for_each_undefined(from, bytes, [&](ByteRange run, UndefinedTag) { count += run.size(); });
  return count;
}

uint8_t UndefinedFlow::undefined_bits(Place byte) { return undefined_bits_of(worst_in(byte, 1)); }

void UndefinedFlow::carry(Place to_byte, uint8_t bits, Place from_byte) {
  const UndefinedTag source = worst_in(from_byte, 1);
  if (source != kDefinedTag) flow(to_byte, 1, with_undefined_bits(source, bits));
}

void UndefinedFlow::leave_undefined(Place to, int64_t bytes, Undefined reason) {
  flow(to, bytes, origins_.tag_for({reason, Origin::Call::of(issue_)}));
}

void UndefinedFlow::use(Place from, int64_t bytes, std::string_view purpose) {
  const UndefinedTag worst = worst_in(from, bytes);
  if (worst == kDefinedTag) return;
  const FaultAccess user{issue_, ScalarAccess{from.space, AccessKind::Read, from.buffer, from.range(bytes)}};
  report_(origins_.describe_use(worst, user, fmt::format("is used by {} as {}", issue_.api, purpose)));
}

UndefinedTag UndefinedFlow::as_stored(const Outflow& outflow, bool may_pad, std::span<const Access> accesses) {
  Origin origin = origins_[outflow.tag];
  origin.stored = Origin::Call::of(issue_);
  origin.stored_by = issue_.block;
  origin.pads_block = may_pad && std::any_of(accesses.begin(), accesses.end(), [&](const Access& access) {
                        return access.space == Space::GM && pads_last_block(access.bytes, outflow.bytes);
                      });
  origin.replaced_data = origin.pads_block && outflow.replaces_data;
  memory_.gm().at(outflow.buffer).holds_undefined_stores = true;
  return origins_.tag_for(origin, undefined_bits_of(outflow.tag));
}

void UndefinedFlow::finish(std::span<const Access> accesses, bool moves_whole_blocks) {
  for (Outflow& outflow : outflows_) {
    if (outflow.space != Space::GM || !moves_whole_blocks) continue;
    const ByteRange bytes = outflow.bytes.intersection(memory_.extent(Space::GM, outflow.buffer));
    if (bytes.empty()) continue;
    memory_.undefined(Space::GM, outflow.buffer).for_each(bytes, [&](ByteRange, UndefinedTag old) {
      outflow.replaces_data = outflow.replaces_data || old == kDefinedTag;
    });
  }
  for (const Access& access : accesses) {
    if (!access.writes() || access.bytes.empty()) continue;
    TagMap& undefined = memory_.undefined(access.space, access.buffer);
    access.bytes.for_each([&](ByteRange run) { undefined.assign(run, kDefinedTag); });
  }
  for (const Outflow& outflow : outflows_) {
    const ByteRange bytes = outflow.bytes.intersection(memory_.extent(outflow.space, outflow.buffer));
    if (bytes.empty()) continue;
    const UndefinedTag tag =
        outflow.space == Space::GM ? as_stored(outflow, moves_whole_blocks, accesses) : outflow.tag;
    memory_.undefined(outflow.space, outflow.buffer).update(bytes, [&](ByteRange, UndefinedTag old) {
      return origins_.worst(old, tag);
    });
  }
}

}  // namespace ascsim
