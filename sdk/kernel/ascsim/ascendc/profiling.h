// Marks for the vendor's profiler, which do nothing here: ascsim traces every instruction.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/ascendc/sync.h"

#ifndef TRACE_START
#define TRACE_START(...)
#define TRACE_STOP(...)
#endif

inline void asc_prof_start() {}
inline void asc_prof_stop() {}
template <pipe_t = PIPE_S>
void asc_mark_stamp(uint16_t /*index*/) {}
template <pipe_t, uint16_t>
void asc_mark_stamp() {}

ASCSIM_API void asc_time_stamp(uint32_t /*id*/) {
#if defined(ASCENDC_TIME_STAMP_ON)
  ascsim::abi::unsupported("the time stamps of ASCENDC_TIME_STAMP_ON");
#endif
}

namespace AscendC {

inline void MetricsProfStart() {}
inline void MetricsProfStop() {}
template <pipe_t>
void MarkStamp(uint16_t /*index*/) {}
template <pipe_t, uint16_t>
void MarkStamp() {}
ASCSIM_API void PrintTimeStamp(uint32_t id) { asc_time_stamp(id); }

}  // namespace AscendC
