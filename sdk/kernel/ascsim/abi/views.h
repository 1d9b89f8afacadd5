// What a tensor or a pointer was derived from, and what a kernel says about its length.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// An address in UB may carry the number of a view in its high bits: a buffer, or a tensor with a stated length.
// Arithmetic keeps them, so a pointer tells what it was derived from. A kernel never sees them in a number.
inline constexpr size_t kMostViews = 512;
inline constexpr int kViewShift = 36;

// Only so many views can be mapped. The number of a further one stands higher still, and only a tensor carries it.
inline constexpr int kUnmappedViewShift = 48;
inline constexpr size_t kMostUnmappedViews = 65535;

ASCSIM_INLINE constexpr uintptr_t as_pointer(uintptr_t address) {
  return address & ((uintptr_t{1} << kUnmappedViewShift) - 1);
}

ASCSIM_INLINE constexpr uintptr_t bits_of_view(size_t view) { return (kMostViews + view) << kViewShift; }
// At least kMostViews for a plain address.
ASCSIM_INLINE constexpr size_t view_in(uintptr_t address) {
  return (as_pointer(address) - bits_of_view(0) + (uintptr_t{1} << (kViewShift - 1))) >> kViewShift;
}
ASCSIM_INLINE constexpr uintptr_t without_view(uintptr_t address) {
  return view_in(address) < kMostViews ? as_pointer(address) - bits_of_view(view_in(address)) : address;
}

// The same start, for a tensor that is `bytes` long. A length of 0 states nothing.
LocalRef with_length(const char* api, LocalRef start, uint32_t bytes);

// GlobalTensor::GetSize, after a SetGlobalBuffer that gave no size.
void use_missing_size();

}  // namespace ascsim::abi

// An address as a number, which has no view. Any address outside UB stays as it is.
extern "C" uint64_t ascsim_plain_address(uint64_t address) noexcept;
