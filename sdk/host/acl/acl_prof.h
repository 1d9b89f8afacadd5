// The profiler's calls compile, and end the run with no verdict: `ascsim run --profile` does their job.
#pragma once

#include <cstddef>
#include <cstdint>

#include "acl/acl.h"
#include "ascsim/host_platform.h"

#define ACL_PROF_ACL_API 0x1ULL
#define ACL_PROF_TASK_TIME 0x2ULL
#define ACL_PROF_AICORE_METRICS 0x4ULL
#define ACL_PROF_AICPU 0x8ULL

enum aclprofAicoreMetrics {
  ACL_AICORE_ARITHMETIC_UTILIZATION,
  ACL_AICORE_PIPE_UTILIZATION,
  ACL_AICORE_MEMORY_BANDWIDTH,
  ACL_AICORE_L0B_AND_WIDTH,
  ACL_AICORE_RESOURCE_CONFLICT_RATIO,
  ACL_AICORE_MEMORY_UB,
  ACL_AICORE_L2_CACHE,
  ACL_AICORE_NONE = 0xFF,
};

struct aclprofConfig;
struct aclprofAicoreEvents;

#define ASCSIM_PROFILER_CALL(Result, name, ...) \
  inline Result name(__VA_ARGS__) { ::ascsim::abi::unsupported(#name " (for a profile, pass --profile)"); }

ASCSIM_PROFILER_CALL(aclError, aclprofInit, const char*, size_t)
ASCSIM_PROFILER_CALL(aclError, aclprofFinalize, void)
ASCSIM_PROFILER_CALL(aclprofConfig*, aclprofCreateConfig, uint32_t*, uint32_t, aclprofAicoreMetrics,
                     const aclprofAicoreEvents*, uint64_t)
ASCSIM_PROFILER_CALL(aclError, aclprofDestroyConfig, const aclprofConfig*)
ASCSIM_PROFILER_CALL(aclError, aclprofStart, const aclprofConfig*)
ASCSIM_PROFILER_CALL(aclError, aclprofStop, const aclprofConfig*)

#undef ASCSIM_PROFILER_CALL
