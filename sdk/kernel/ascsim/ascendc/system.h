// The core's identity, the workspace, the kernel's type and asserts.
#pragma once

#include <ctime>  // clock(), which the link redirects

#include "ascsim/abi/clock.h"
#include "ascsim/abi/core.h"
#include "ascsim/abi/workspace.h"
#include "ascsim/ascendc/qualifiers.h"

// Variables, not macros: kernels declare their own under these names.
inline const int64_t& block_idx = ascsim::abi::running_core.launch_block;
inline const int64_t& block_num = ascsim::abi::running_core.block_count;

enum KernelMetaType : uint8_t {
  KERNEL_TYPE_AIV_ONLY,
  KERNEL_TYPE_AIC_ONLY,
  KERNEL_TYPE_MIX_AIV_1_0,
  KERNEL_TYPE_MIX_AIC_1_0,
  KERNEL_TYPE_MIX_AIC_1_1,
  KERNEL_TYPE_MIX_AIC_1_2,
  KERNEL_TYPE_AICORE,
  KERNEL_TYPE_VECTORCORE,
  KERNEL_TYPE_MIX_AICORE,
  KERNEL_TYPE_MIX_VECTOR_CORE,
  KERNEL_TYPE_MAX,
};

namespace ascsim {

#if defined(ASCENDC_CPU_DEBUG)
// By SetKernelMode(AIV_MODE), which overrules a kernel that asks for cube cores.
inline bool launches_vector_cores_only = false;
#else
inline constexpr bool launches_vector_cores_only = false;
#endif

ASCSIM_API void declare_task_type(KernelMetaType type, bool for_this_key) {
  // These are the types of older chips, which the vendor's compiler passes over for ours.
  if (type >= KERNEL_TYPE_AICORE) return;
  const bool vector_only = type == KERNEL_TYPE_AIV_ONLY;
  const bool lacks_cube = type == KERNEL_TYPE_MIX_AIV_1_0 || launches_vector_cores_only;
  abi::declare_task_type(vector_only                    ? abi::TaskType::VectorOnly
                         : lacks_cube                   ? abi::TaskType::VectorWithBarrier
                         : type == KERNEL_TYPE_AIC_ONLY ? abi::TaskType::CubeOnly
                                                        : abi::TaskType::WithCube,
                         for_this_key);
}

}  // namespace ascsim

#ifndef KERNEL_TASK_TYPE_DEFAULT
#define KERNEL_TASK_TYPE_DEFAULT(type) \
  (ASCSIM_TASK_TYPE(type, 0, 0)::ascsim::declare_task_type(type, false)) ASCSIM_STATEMENT_END
#endif
#ifndef KERNEL_TASK_TYPE
#define KERNEL_TASK_TYPE(key, type)                                              \
  (ASCSIM_TASK_TYPE(type, 1, key)::ascsim::abi::running_core.tiling_key == (key) \
       ? ::ascsim::declare_task_type(type, true)                                 \
       : void()) ASCSIM_STATEMENT_END
#endif

#define ASCSIM_ASSERT(api, condition) ((condition) ? void() : ::ascsim::abi::assertion_failed(api, #condition))
#define ascendc_assert(condition, ...) ASCSIM_ASSERT("ascendc_assert", condition)
#ifndef ASSERT_MSG
#define ASSERT_MSG(condition, ...) ASCSIM_ASSERT("ASSERT_MSG", condition)
#endif
#if defined(ASCSIM_REWRITE)
#undef assert
#define assert(condition, ...) ASCSIM_ASSERT("assert", condition)
#endif

// The device leaves these two out, so shipped kernels name undeclared variables in them. Where a condition does not
// compile, `ascsim cc` drops it by this marker.
#if defined(ASCENDC_CPU_DEBUG)
#define ASCSIM_DEBUG_ASSERT(api, condition) ASCSIM_ASSERT(api, condition)
#elif defined(ASCSIM_REWRITE)
#define ASCSIM_DEBUG_ASSERT(api, condition) ::ascsim::droppable_assertion(ASCSIM_ASSERT(api, condition))
#else
#define ASCSIM_DEBUG_ASSERT(api, condition)
#endif
#ifndef ASSERT
#define ASSERT(...) ASCSIM_DEBUG_ASSERT("ASSERT", (__VA_ARGS__))
#endif
#define ASCENDC_ASSERT(condition, ...) ASCSIM_DEBUG_ASSERT("ASCENDC_ASSERT", condition)

namespace ascsim {
using droppable_assertion = void;
}  // namespace ascsim

namespace AscendC {

inline constexpr int32_t MIX = 0;
inline constexpr int32_t AIC = 1;
inline constexpr int32_t AIV = 2;
#if defined(ASCENDC_CPU_DEBUG)
inline constexpr int32_t MIX_TYPE = MIX, AIC_TYPE = AIC, AIV_TYPE = AIV;
#endif

}  // namespace AscendC

#if defined(__DAV_CUBE__)
inline constexpr int32_t g_coreType = AscendC::AIC;
#else
inline constexpr int32_t g_coreType = AscendC::AIV;
#endif

namespace AscendC {

inline int64_t GetBlockIdx() { return ascsim::abi::running_core.block_index; }
inline int64_t GetBlockNum() { return ascsim::abi::running_core.block_count; }
inline int64_t GetSubBlockIdx() { return ascsim::abi::running_core.sub_block_index; }
inline int64_t GetSubBlockNum() { return ascsim::abi::running_core.sub_block_count; }
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }

ASCSIM_API int64_t GetSystemCycle() { return ascsim::abi::system_cycle(); }

ASCSIM_API void* GetSsbufBaseAddr() { return ascsim::abi::shared_scalar_buffer(); }

ASCSIM_API uint8_t* GetUserWorkspace(uint8_t* workspace) {
#if defined(ASCENDC_CPU_DEBUG)
  return ascsim::abi::user_workspace(workspace);
#else
  return ascsim::abi::user_workspace_on_device(workspace);
#endif
}
ASCSIM_API void SetSysWorkspace(uint8_t* workspace) { ascsim::abi::set_system_workspace(workspace); }
ASCSIM_API void SetSysWorkspaceForce(uint8_t* workspace) { ascsim::abi::set_system_workspace(workspace); }

// Fetching instructions takes no time here, so there is nothing to fetch ahead.
inline void ICachePreLoad(int64_t /*length*/) {}
inline int64_t GetICachePreloadStatus() { return 0; }
#define PRELOAD(length) ::AscendC::ICachePreLoad(length)

enum class EngineType : int32_t { AIC = 1, AIV = 2 };

template <EngineType engine, auto function, class... Args>
ASCSIM_INLINE void Async(Args... arguments) {
  if constexpr (static_cast<int32_t>(engine) == g_coreType) function(arguments...);
}

[[noreturn]] ASCSIM_API void Trap() { ascsim::abi::assertion_failed("Trap", nullptr); }

}  // namespace AscendC

[[noreturn]] ASCSIM_API void __trap() {
  ascsim::abi::assertion_failed("__trap", nullptr);
}  // NOLINT(bugprone-reserved-identifier): the vendor's name

inline int64_t get_block_idx() { return ascsim::abi::running_core.launch_block; }
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
ASCSIM_API uint8_t* GetSysWorkSpacePtr() { return ascsim::abi::system_workspace(); }
