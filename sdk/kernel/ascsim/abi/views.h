// What a tensor or a pointer was derived from, and what a kernel says about its length.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

// An address in UB may carry the number of a view in its high bits: a buffer, or a tensor with a stated length.
// Arithmetic keeps them, so a pointer tells what it was derived from. A cast to the device's 32 bits drops them, and
// leaves the plain address.
inline constexpr size_t kMostViews = 512;
inline constexpr int kViewShift = 36;

ASCSIM_INLINE constexpr uintptr_t bits_of_view(size_t view) { return (kMostViews + view) << kViewShift; }
// At least kMostViews for a plain address.
ASCSIM_INLINE constexpr size_t view_in(uintptr_t address) {
  return (address - bits_of_view(0) + (uintptr_t{1} << (kViewShift - 1))) >> kViewShift;
}
ASCSIM_INLINE constexpr uintptr_t without_view(uintptr_t address) {
  return view_in(address) < kMostViews ? address - bits_of_view(view_in(address)) : address;
}

// The same start, for a tensor that is `bytes` long. A length of 0 states nothing.
LocalRef with_length(const char* api, LocalRef start, uint32_t bytes);

// GlobalTensor::GetSize, after a SetGlobalBuffer that gave no size.
void use_missing_size();

}  // namespace ascsim::abi
