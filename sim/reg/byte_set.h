#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

namespace ascsim::reg {

inline constexpr int kBytes = 256;

// Some of the bytes of one register. Lane widths are powers of two up to 32.
class ByteSet {
 public:
  static constexpr int kWords = kBytes / 64;

  static constexpr ByteSet all() { return ~ByteSet(); }
  static constexpr ByteSet range(int begin, int end) {
    ByteSet set;
    for (int i = 0; i < kWords; ++i) set.words_[i] = low_bits(end - 64 * i) & ~low_bits(begin - 64 * i);
    return set;
  }
  // The `size` bytes at `at` in every lane.
  static constexpr ByteSet in_each_lane(int width, int at = 0, int size = 1) {
    ByteSet set;
    set.words_.fill(lowest_of_lanes(width) * (low_bits(size) << at));
    return set;
  }

  constexpr bool any() const { return (words_[0] | words_[1] | words_[2] | words_[3]) != 0; }
  constexpr bool full() const { return !(~*this).any(); }
  constexpr bool has(int byte) const { return (words_[byte / 64] >> byte % 64 & 1) != 0; }
  constexpr uint64_t eight_at(int byte) const { return words_[byte / 64] >> byte % 64 & 0xFF; }
  constexpr void add(int byte) { words_[byte / 64] |= uint64_t{1} << byte % 64; }
  constexpr void set_word(int index, uint64_t bits) { words_[index] = bits; }

  // All bytes of each lane that has one.
  constexpr ByteSet whole_lanes(int width) const {
    ByteSet set = *this;
    for (uint64_t& word : set.words_) {
      for (int shift = 1; shift < width; shift *= 2) word |= word >> shift;
      word = (word & lowest_of_lanes(width)) * low_bits(width);
    }
    return set;
  }

  // The first member from `byte` on, or kBytes.
  constexpr int next(int byte) const {
    for (int i = byte / 64; i < kWords; ++i) {
      const uint64_t rest = words_[i] & ~low_bits(byte - 64 * i);
      if (rest != 0) return 64 * i + std::countr_zero(rest);
    }
    return kBytes;
  }

  template <class Visit>
  void for_each_run(Visit&& visit) const {
    const ByteSet gaps = ~*this;
    for (int begin = next(0); begin < kBytes;) {
      const int end = gaps.next(begin);
      visit(begin, end);
      begin = next(end);
    }
  }
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (int i = 0; i < kWords; ++i) {
      for (uint64_t rest = words_[i]; rest != 0; rest &= rest - 1) visit(64 * i + std::countr_zero(rest));
    }
  }

  constexpr ByteSet operator~() const {
    ByteSet set;
    for (int i = 0; i < kWords; ++i) set.words_[i] = ~words_[i];
    return set;
  }
  constexpr ByteSet& operator|=(const ByteSet& other) {
    for (int i = 0; i < kWords; ++i) words_[i] |= other.words_[i];
    return *this;
  }
  constexpr ByteSet& operator&=(const ByteSet& other) {
    for (int i = 0; i < kWords; ++i) words_[i] &= other.words_[i];
    return *this;
  }
  friend constexpr ByteSet operator|(ByteSet a, const ByteSet& b) { return a |= b; }
  friend constexpr ByteSet operator&(ByteSet a, const ByteSet& b) { return a &= b; }

 private:
  static constexpr std::array<uint64_t, 6> kLowestOfLanes{UINT64_MAX,         0x5555555555555555, 0x1111111111111111,
                                                          0x0101010101010101, 0x0001000100010001, 0x0000000100000001};

  static constexpr uint64_t low_bits(int count) {
    return count >= 64 ? UINT64_MAX : (uint64_t{1} << std::max(count, 0)) - 1;
  }
  static constexpr uint64_t lowest_of_lanes(int width) {
    return kLowestOfLanes[std::countr_zero(static_cast<unsigned>(width))];
  }

  std::array<uint64_t, kWords> words_{};
};

}  // namespace ascsim::reg
