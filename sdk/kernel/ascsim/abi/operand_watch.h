// What `ascsim cc` makes a kernel call, so that a value which is undefined, or was changed by a narrowing, is seen when
// it reaches an operand. A value is followed by what it is: each site that computes one has a number, and each use
// lists the sites whose results it may hold a copy of.
#pragma once

#include <cstdint>
#include <string_view>

namespace ascsim::abi {

// Fills a local variable where it is declared. It is even, so a `bool` reads as false.
inline constexpr uint8_t kUndefinedByte = 0xC6;

inline constexpr std::string_view kGlobalViewCall = "GlobalTensor::operator[]";

enum WatchFlag : uint32_t {
  kMayBeUndefined = 1,
  kCounts = 2,    // it is a count, stride, size or offset
  kIsIndex = 4,   // of one element, which tables and radix sorts cut to a few bits on purpose
  kIsBranch = 8,  // and no operand
};

// The sites follow it as uint32_t, up to a 0.
struct WatchedUse {
  uint32_t bits;
  uint32_t flags;
};

}  // namespace ascsim::abi

// Each value is extended with zeros.
extern "C" {
void ascsim_watch_narrowing(uint32_t site, uint64_t wide, uint32_t wide_bits, uint32_t narrow_bits);
// `site` has computed `result` from `value`.
void ascsim_watch_result(uint32_t site, uint64_t result, uint64_t value, const ascsim::abi::WatchedUse* use);
// A stride has no effect unless `repeats` is above 1.
void ascsim_watch_operand(uint64_t value, const ascsim::abi::WatchedUse* use, const char* api, uint64_t repeats);
}
