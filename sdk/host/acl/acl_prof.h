// The profiler's calls compile, and end the run with no verdict: `ascsim run --profile` does their job.
#pragma once

// NOLINTBEGIN(modernize-*): C reads this too
#include <stddef.h>
#include <stdint.h>

#include "acl/acl.h"

#define ACL_PROF_ACL_API 0x1ULL
#define ACL_PROF_TASK_TIME 0x2ULL
#define ACL_PROF_AICORE_METRICS 0x4ULL
#define ACL_PROF_AICPU 0x8ULL

typedef enum aclprofAicoreMetrics {
  ACL_AICORE_ARITHMETIC_UTILIZATION,
  ACL_AICORE_PIPE_UTILIZATION,
  ACL_AICORE_MEMORY_BANDWIDTH,
  ACL_AICORE_L0B_AND_WIDTH,
  ACL_AICORE_RESOURCE_CONFLICT_RATIO,
  ACL_AICORE_MEMORY_UB,
  ACL_AICORE_L2_CACHE,
  ACL_AICORE_NONE = 0xFF,
} aclprofAicoreMetrics;

typedef struct aclprofConfig aclprofConfig;
typedef struct aclprofAicoreEvents aclprofAicoreEvents;

#define ASCSIM_PROFILER_CALL(Result, name) ASCSIM_ACL_STOP(Result, name, #name " (for a profile, pass --profile)")

// clang-format off
ASCSIM_PROFILER_CALL(aclError, aclprofInit)
ASCSIM_PROFILER_CALL(aclError, aclprofFinalize)
ASCSIM_PROFILER_CALL(aclprofConfig*, aclprofCreateConfig)
ASCSIM_PROFILER_CALL(aclError, aclprofDestroyConfig)
ASCSIM_PROFILER_CALL(aclError, aclprofStart)
ASCSIM_PROFILER_CALL(aclError, aclprofStop)
// clang-format on

#undef ASCSIM_PROFILER_CALL
// NOLINTEND(modernize-*)
