// The device compiler's own names for the scalar unit's bit counts and cache control.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/abi/simt.h"
#include "ascsim/abi/sync.h"
#include "ascsim/ascendc/scalar_math.h"

// As templates they give way to a kernel's own functions of these names.
#define ASCSIM_BIT_INTRINSIC(name, Name)   \
  template <class = void>                  \
  constexpr int64_t name(uint64_t value) { \
    return AscendC::Name(value);           \
  }
ASCSIM_BIT_INTRINSIC(bcnt0, GetBitCount<0>)
ASCSIM_BIT_INTRINSIC(bcnt1, GetBitCount<1>)
ASCSIM_BIT_INTRINSIC(sff0, GetSFFValue<0>)
ASCSIM_BIT_INTRINSIC(sff1, GetSFFValue<1>)
ASCSIM_BIT_INTRINSIC(clz, CountLeadingZero)
#undef ASCSIM_BIT_INTRINSIC

// In a SIMT thread it is the threads' cache that is meant. A `target` of 1 names lines that cache UB.
ASCSIM_API void __builtin_cce_dcci(const volatile void* address, uint64_t entire, uint64_t target = 0) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  if (target == 1) return;
  if (ascsim::abi::in_thread()) return ascsim::abi::invalidate_thread_cache("__builtin_cce_dcci", at, entire != 0);
  ascsim::abi::clean_and_invalidate_cache(at, entire != 0);
}

enum cache_line_t : uint8_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t : uint8_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
enum mem_dsb_t : uint8_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };

ASCSIM_API void dcci(const volatile void* address, uint64_t entire, uint64_t target = CACHELINE_ALL) {
  __builtin_cce_dcci(address, entire, target);
}
ASCSIM_API void dsb(mem_dsb_t memory) {
  if (memory == DSB_SEQ) ascsim::abi::unsupported("dsb(DSB_SEQ)");
  ascsim::abi::store_barrier(memory != DSB_DDR, memory != DSB_UB);
}

ASCSIM_API void asc_dcci_entire_out() { ascsim::abi::clean_and_invalidate_cache(0, true); }
ASCSIM_API void asc_dcci_entire_all() { ascsim::abi::clean_and_invalidate_cache(0, true); }
