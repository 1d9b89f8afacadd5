#pragma once

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <cstdint>
#include <span>

namespace ascsim {

// Signed, because a faulty kernel can reach below the start of a memory.
struct ByteRange {
  int64_t begin = 0;
  int64_t end = 0;

  constexpr int64_t size() const { return end - begin; }
  constexpr bool empty() const { return end <= begin; }
  constexpr bool contains(ByteRange other) const { return begin <= other.begin && other.end <= end; }
  constexpr ByteRange intersection(ByteRange other) const {
    return {std::max(begin, other.begin), std::min(end, other.end)};
  }
  constexpr bool overlaps(ByteRange other) const { return !intersection(other).empty(); }
  friend constexpr bool operator==(ByteRange, ByteRange) = default;
};

// `count` runs of `length` bytes, each starting `stride` bytes after the one before.
struct Stripe {
  int64_t begin = 0;
  int64_t length = 0;
  int64_t stride = 0;
  int64_t count = 1;
};

// The exact bytes that one operand touches. Its runs come in no promised order and may overlap.
class Footprint {
 public:
  Footprint() = default;
  explicit Footprint(ByteRange range) { add(range); }

  void add(ByteRange range) { add(Stripe{range.begin, range.size()}); }

  void add(Stripe stripe) {
    if (stripe.length <= 0 || stripe.count <= 0) return;
    const int64_t reach = stripe.stride * (stripe.count - 1);
    if (stripe.stride < 0) stripe = {stripe.begin + reach, stripe.length, -stripe.stride, stripe.count};
    const ByteRange span{stripe.begin, stripe.begin + std::abs(reach) + stripe.length};
    if (stripe.stride <= stripe.length || stripe.count == 1) stripe = {span.begin, span.size()};
    hull_ = empty() ? span : ByteRange{std::min(hull_.begin, span.begin), std::max(hull_.end, span.end)};
    if (!extend_last(stripe)) stripes_.push_back(stripe);
  }

  bool empty() const { return stripes_.empty(); }
  ByteRange hull() const { return hull_; }
  std::span<const Stripe> stripes() const { return {stripes_.data(), stripes_.size()}; }

  template <class Visit>
  void for_each(Visit&& visit) const {
    for (const Stripe& stripe : stripes_) {
      for (int64_t i = 0, at = stripe.begin; i < stripe.count; ++i, at += stripe.stride) {
        visit(ByteRange{at, at + stripe.length});
      }
    }
  }

  Footprint clipped_to(ByteRange limits) const {
    Footprint inside;
    for_each([&](ByteRange run) { inside.add(run.intersection(limits)); });
    return inside;
  }

 private:
  bool extend_last(const Stripe& next) {
    if (stripes_.empty()) return false;
    Stripe& last = stripes_.back();
    const bool adjoins = last.begin + last.length == next.begin;
    if (!adjoins || last.count != 1 || next.count != 1) return false;
    last.length += next.length;
    return true;
  }

  boost::container::small_vector<Stripe, 1> stripes_;
  ByteRange hull_;
};

}  // namespace ascsim
