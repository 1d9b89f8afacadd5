// The runtime calls that a program needs to launch its kernels. There is one device. Work runs in the order of its
// calls, and is checked as if its streams ran side by side with the host.
#pragma once

// NOLINTBEGIN(modernize-*): C reads this too
#include <stddef.h>
#include <stdint.h>

#include "ascsim/acl/binaries.h"
#include "ascsim/acl/errors.h"
#include "ascsim/acl/types.h"
#include "ascsim/acl/unmodelled.h"

#ifdef __cplusplus
// A program may include this within `extern "C"`.
extern "C++" {
#include <cstddef>
#include <cstdint>

#include "ascsim/host_platform.h"
}

extern "C" {
#endif

aclError aclInit(const char* config_path);
aclError aclFinalize(void);
aclError aclFinalizeReference(uint64_t* left);
aclError aclrtGetVersion(int32_t* major, int32_t* minor, int32_t* patch);
aclError aclrtPeekAtLastError(aclrtLastErrLevel level);
// Each of these two forgets what it returns.
const char* aclGetRecentErrMsg(void);
aclError aclrtGetLastError(aclrtLastErrLevel level);

// The process and its contexts share one set. Only ACL_OPT_DETERMINISTIC can be turned on, and aclnn calls obey it.
aclError aclrtGetSysParamOpt(aclSysParamOpt option, int64_t* value);
aclError aclrtSetSysParamOpt(aclSysParamOpt option, int64_t value);
aclError aclrtCtxGetSysParamOpt(aclSysParamOpt option, int64_t* value);
aclError aclrtCtxSetSysParamOpt(aclSysParamOpt option, int64_t value);

aclError aclrtSetDevice(int32_t device);
aclError aclrtResetDevice(int32_t device);
aclError aclrtResetDeviceForce(int32_t device);
aclError aclrtGetDevice(int32_t* device);
aclError aclrtGetDeviceCount(uint32_t* count);
aclError aclrtGetDeviceInfo(uint32_t device, aclrtDevAttr attribute, int64_t* value);
aclError aclGetDeviceCapability(uint32_t device, aclDeviceInfo what, int64_t* value);
aclError aclrtGetDeviceResLimit(int32_t device, aclrtDevResLimitType type, uint32_t* value);
aclError aclrtGetResInCurrentThread(aclrtDevResLimitType type, uint32_t* value);
const char* aclrtGetSocName(void);
aclError aclrtGetMemInfo(aclrtMemAttr kind, size_t* available, size_t* total);
aclError aclrtGetHardwareSyncAddr(void** address);
aclError aclrtGetRunMode(aclrtRunMode* mode);
aclError aclrtSynchronizeDevice(void);
aclError aclrtSynchronizeDeviceWithTimeout(int32_t timeout_ms);
// A launch whose simulated time is longer gets a warning.
aclError aclrtSetOpExecuteTimeOut(uint32_t seconds);
aclError aclrtSetOpExecuteTimeOutWithMs(uint32_t milliseconds);
aclError aclrtSetOpExecuteTimeOutV2(uint64_t microseconds, uint64_t* actual);

aclError aclrtCreateContext(aclrtContext* context, int32_t device);
aclError aclrtDestroyContext(aclrtContext context);
aclError aclrtSetCurrentContext(aclrtContext context);
aclError aclrtGetCurrentContext(aclrtContext* context);
aclError aclrtCtxGetCurrentDefaultStream(aclrtStream* stream);

aclError aclrtCreateStream(aclrtStream* stream);
aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t priority, uint32_t flags);
aclError aclrtDestroyStream(aclrtStream stream);
aclError aclrtDestroyStreamForce(aclrtStream stream);
aclError aclrtSynchronizeStream(aclrtStream stream);
aclError aclrtSynchronizeStreamWithTimeout(aclrtStream stream, int32_t timeout_ms);
aclError aclrtStreamQuery(aclrtStream stream, aclrtStreamStatus* status);
// Calls the function at once, on the calling thread.
aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc function, void* argument);
aclError aclrtSetStreamFailureMode(aclrtStream stream, uint64_t mode);
aclError aclrtStreamGetId(aclrtStream stream, int32_t* id);
aclError aclrtStreamGetFlags(aclrtStream stream, uint32_t* flags);
aclError aclrtStreamGetPriority(aclrtStream stream, uint32_t* priority);
aclError aclrtDeviceGetStreamPriorityRange(int32_t* least, int32_t* greatest);

aclError aclrtCreateEvent(aclrtEvent* event);
aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flags);
aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flags);
aclError aclrtDestroyEvent(aclrtEvent event);
aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtRecordEventWithFlag(aclrtEvent event, aclrtStream stream, uint32_t flag);
aclError aclrtResetEvent(aclrtEvent event, aclrtStream stream);
aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event);
aclError aclrtStreamWaitEventWithTimeout(aclrtStream stream, aclrtEvent event, int32_t timeout_ms);
aclError aclrtSynchronizeEvent(aclrtEvent event);
aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout_ms);
aclError aclrtQueryEvent(aclrtEvent event, aclrtEventStatus* status);
aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status);
aclError aclrtQueryEventWaitStatus(aclrtEvent event, aclrtEventWaitStatus* status);
// The simulated time of the launches between the two.
aclError aclrtEventElapsedTime(float* milliseconds, aclrtEvent start, aclrtEvent end);
aclError aclrtEventGetTimestamp(aclrtEvent event, uint64_t* microseconds);

aclError aclrtCreateNotify(aclrtNotify* notify, uint64_t flags);
aclError aclrtDestroyNotify(aclrtNotify notify);
aclError aclrtRecordNotify(aclrtNotify notify, aclrtStream stream);
aclError aclrtWaitAndResetNotify(aclrtNotify notify, aclrtStream stream, uint32_t timeout_seconds);

aclError aclrtMalloc(void** data, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocAlign32(void** data, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocCached(void** data, size_t size, aclrtMemMallocPolicy policy);
aclError aclrtMallocWithCfg(void** data, size_t size, aclrtMemMallocPolicy policy, aclrtMallocConfig* config);
aclError aclrtFree(void* data);
aclError aclrtFreeWithDevSync(void* data);
aclError aclrtMemFlush(void* data, size_t size);
aclError aclrtMemInvalidate(void* data, size_t size);
aclError aclrtMallocHost(void** data, size_t size);
aclError aclrtMallocHostWithCfg(void** data, uint64_t size, aclrtMallocConfig* config);
aclError aclrtFreeHost(void* data);
aclError aclrtFreeHostWithDevSync(void* data);
aclError aclrtHostRegisterV2(void* data, uint64_t size, uint32_t flags);
aclError aclrtHostUnregister(void* data);
aclError aclrtPointerGetAttributes(const void* data, aclrtPtrAttributes* attributes);

// The addresses decide the direction. A `kind` that disagrees with them is reported.
aclError aclrtMemcpy(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind);
aclError aclrtMemcpyAsync(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream);
aclError aclrtMemcpyAsyncWithCondition(void* to, size_t capacity, const void* from, size_t count, aclrtMemcpyKind kind,
                                       aclrtStream stream);
aclError aclrtMemcpy2d(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                       aclrtMemcpyKind kind);
aclError aclrtMemcpy2dAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream);
aclError aclrtMemcpyBatch(void** to, size_t* capacities, void** from, size_t* counts, size_t copies,
                          aclrtMemcpyBatchAttr* places, size_t* first_copies, size_t place_count, size_t* failed);
aclError aclrtMemcpyBatchAsync(void** to, size_t* capacities, void** from, size_t* counts, size_t copies,
                               aclrtMemcpyBatchAttr* places, size_t* first_copies, size_t place_count, size_t* failed,
                               aclrtStream stream);
aclError aclrtMemset(void* to, size_t capacity, int32_t value, size_t count);
aclError aclrtMemsetAsync(void* to, size_t capacity, int32_t value, size_t count, aclrtStream stream);
aclError aclrtMemsetD32(void* to, size_t capacity, uint32_t value, size_t words);
aclError aclrtMemsetD32Async(void* to, size_t capacity, uint32_t value, size_t words, aclrtStream stream);

// Between the first two, the launches and asynchronous copies of a stream, and of those that wait for its events, are
// kept and not made. Running the graph makes them in the order of their calls.
aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode);
aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* graph);
aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* graph);
aclError aclmdlRIExecute(aclmdlRI graph, int32_t timeout_ms);
aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream);
aclError aclmdlRIDestroy(aclmdlRI graph);
// Writes the names of the tasks as a JSON array, which is not the vendor's format.
aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t flags);

float aclFloat16ToFloat(aclFloat16 value);
aclFloat16 aclFloatToFloat16(float value);
size_t aclDataTypeSize(aclDataType type);

#ifdef __cplusplus
}  // extern "C"

// Their forms for C++.
extern "C++" {
inline aclError aclrtSynchronizeDevice(int32_t timeout_ms) { return aclrtSynchronizeDeviceWithTimeout(timeout_ms); }
inline aclError aclrtSynchronizeStream(aclrtStream stream, int32_t timeout_ms) {
  return aclrtSynchronizeStreamWithTimeout(stream, timeout_ms);
}
inline aclError aclrtSynchronizeEvent(aclrtEvent event, int32_t timeout_ms) {
  return aclrtSynchronizeEventWithTimeout(event, timeout_ms);
}
inline aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event, int32_t timeout_ms) {
  return aclrtStreamWaitEventWithTimeout(stream, event, timeout_ms);
}
inline aclError aclrtCreateStream(aclrtStream* stream, uint32_t priority, uint32_t flags) {
  return aclrtCreateStreamWithConfig(stream, priority, flags);
}
inline aclError aclrtCreateEvent(aclrtEvent* event, uint32_t flags) { return aclrtCreateEventExWithFlag(event, flags); }
inline aclError aclrtSetOpExecuteTimeOut(uint64_t microseconds, uint64_t* actual) {
  return aclrtSetOpExecuteTimeOutV2(microseconds, actual);
}
template <class T>
aclError aclrtMalloc(T** data, size_t size, aclrtMemMallocPolicy policy, aclrtMallocConfig* config = nullptr) {
  if (config == nullptr) return aclrtMalloc(reinterpret_cast<void**>(data), size, policy);
  return aclrtMallocWithCfg(reinterpret_cast<void**>(data), size, policy, config);
}
template <class T>
aclError aclrtMalloc(T** data, size_t size, aclrtMallocConfig* config = nullptr) {
  return aclrtMalloc(data, size, ACL_MEM_MALLOC_HUGE_FIRST, config);
}
template <class T>
aclError aclrtMallocHost(T** data, size_t size, aclrtMallocConfig* config = nullptr) {
  if (config == nullptr) return aclrtMallocHost(reinterpret_cast<void**>(data), size);
  return aclrtMallocHostWithCfg(reinterpret_cast<void**>(data), size, config);
}
inline aclError aclrtHostRegister(void* data, uint64_t size, uint32_t flags) {
  return aclrtHostRegisterV2(data, size, flags);
}
inline aclError aclrtHostRegister(void* /*data*/, uint64_t /*size*/, aclrtHostRegisterType /*type*/, void* /*mapped*/) {
  ascsim::abi::unsupported("host memory that is mapped for the device");
}
}  // extern "C++"
#endif

static inline aclError aclrtStreamWaitEventWithFlag(aclrtStream stream, aclrtEvent event, uint32_t timeout_ms,
                                                    uint32_t flag) {
  if (flag != ACL_EVENT_WAIT_DEFAULT) ascsim_acl_is_not_modelled("aclrtStreamWaitEventWithFlag of an external event");
  return aclrtStreamWaitEventWithTimeout(stream, event, (int32_t)timeout_ms);
}

// Every package has the version that kernels are compiled for. A tiling may choose its key by it.
static inline aclError aclsysGetVersionNum(const char* package, int32_t* version) {
  if (!package || !version) return ACL_ERROR_INVALID_PARAM;
#if defined(ASC_DEVKIT_MINOR)
  *version = 90000000 + ASC_DEVKIT_MINOR * 100000;
#else
  *version = 90100000;
#endif
  return ACL_SUCCESS;
}
// NOLINTEND(modernize-*)
