// The other calls of the runtime. Each compiles with any arguments, and ends the run by name, with no verdict.
#pragma once

// NOLINTBEGIN(modernize-*): C reads this too
#include <stddef.h>
#include <stdint.h>

#include "ascsim/acl/errors.h"
#include "ascsim/acl/types.h"

#ifdef __cplusplus
extern "C" {
#endif
__attribute__((noreturn)) void ascsim_acl_is_not_modelled(const char* what);
#ifdef __cplusplus
}
#endif

typedef void* aclrtBinary;
typedef void* aclrtDrvMemHandle;
typedef void* aclrtCntNotify;
typedef void* aclrtTaskGrp;
typedef struct aclDataBuffer aclDataBuffer;
typedef struct aclrtExceptionInfo aclrtExceptionInfo;
typedef void (*aclrtCallback)(void*);
typedef void (*aclrtExceptionInfoCallback)(aclrtExceptionInfo*);

#define ACL_STREAM_WAIT_VALUE_GEQ 0x0U
#define ACL_STREAM_WAIT_VALUE_EQ 0x1U
#define ACL_STREAM_WAIT_VALUE_AND 0x2U
#define ACL_STREAM_WAIT_VALUE_NOR 0x3U
#define ACL_RT_MEM_ATTACH_GLOBAL 0x1U

typedef enum aclrtCallbackBlockType { ACL_CALLBACK_NO_BLOCK, ACL_CALLBACK_BLOCK } aclrtCallbackBlockType;
typedef enum aclrtHostRegisterType {
  ACL_HOST_REGISTER_MAPPED = 0,
  ACL_HOST_REGISTER_IOMEMORY = 4,
  ACL_HOST_REGISTER_READONLY = 8
} aclrtHostRegisterType;
typedef enum aclrtFloatOverflowMode {
  ACL_RT_OVERFLOW_MODE_SATURATION,
  ACL_RT_OVERFLOW_MODE_INFNAN,
  ACL_RT_OVERFLOW_MODE_UNDEF
} aclrtFloatOverflowMode;
typedef enum aclrtCmoType {
  ACL_RT_CMO_TYPE_PREFETCH,
  ACL_RT_CMO_TYPE_WRITEBACK,
  ACL_RT_CMO_TYPE_INVALID,
  ACL_RT_CMO_TYPE_FLUSH,
} aclrtCmoType;
typedef enum aclrtReduceKind {
  ACL_RT_MEMCPY_SDMA_AUTOMATIC_SUM = 10,
  ACL_RT_MEMCPY_SDMA_AUTOMATIC_MAX,
  ACL_RT_MEMCPY_SDMA_AUTOMATIC_MIN,
  ACL_RT_MEMCPY_SDMA_AUTOMATIC_EQUAL,
} aclrtReduceKind;
typedef enum aclrtDeviceStatus { ACL_RT_DEVICE_STATUS_NORMAL, ACL_RT_DEVICE_STATUS_ABNORMAL } aclrtDeviceStatus;
typedef enum aclrtMemAllocationType { ACL_MEM_ALLOCATION_TYPE_PINNED } aclrtMemAllocationType;
typedef enum aclrtMemHandleType { ACL_MEM_HANDLE_TYPE_NONE = 0, ACL_MEM_HANDLE_TYPE_POSIX = 2 } aclrtMemHandleType;
typedef enum aclrtMemGranularityOptions {
  ACL_RT_MEM_ALLOC_GRANULARITY_MINIMUM,
  ACL_RT_MEM_ALLOC_GRANULARITY_RECOMMENDED,
  ACL_RT_MEM_ALLOC_GRANULARITY_UNDEF = 0xFFFF,
} aclrtMemGranularityOptions;
typedef struct aclrtPhysicalMemProp {
  aclrtMemHandleType handleType;
  aclrtMemAllocationType allocationType;
  aclrtMemAttr memAttr;
  aclrtMemLocation location;
  uint64_t reserve;
} aclrtPhysicalMemProp;

// Defines a call that takes any arguments, for which C has no one spelling.
#if defined(__cplusplus)
#define ASCSIM_ACL_STOP(Result, name, what) \
  extern "C++" template <class... Argument> \
  Result name(Argument&&...) {              \
    ascsim_acl_is_not_modelled(what);       \
  }
#elif defined(__clang__)
#define ASCSIM_ACL_STOP(Result, name, what) \
  static inline Result name(...) __attribute__((overloadable)) { ascsim_acl_is_not_modelled(what); }
#elif __GNUC__ >= 13 && __STDC_VERSION__ > 201710L
#define ASCSIM_ACL_STOP(Result, name, what) \
  static inline Result name(...) { ascsim_acl_is_not_modelled(what); }
#else
#define ASCSIM_ACL_STOP(Result, name, what) \
  static inline Result name() { ascsim_acl_is_not_modelled(what); }
#endif
#define ASCSIM_ACL_AS(Result, name) ASCSIM_ACL_STOP(Result, name, #name)
#define ASCSIM_ACL(name) ASCSIM_ACL_AS(aclError, name)

// clang-format off
ASCSIM_ACL_AS(aclDataBuffer*, aclCreateDataBuffer)
ASCSIM_ACL_AS(void*, aclGetDataBufferAddr)
ASCSIM_ACL_AS(uint32_t, aclGetDataBufferSize)
ASCSIM_ACL_AS(size_t, aclGetDataBufferSizeV2)
ASCSIM_ACL_AS(aclrtBinary, aclrtCreateBinary)
ASCSIM_ACL_AS(uint32_t, aclrtGetDeviceIdFromExceptionInfo)
ASCSIM_ACL_AS(uint32_t, aclrtGetErrorCodeFromExceptionInfo)
ASCSIM_ACL_AS(uint32_t, aclrtGetStreamIdFromExceptionInfo)
ASCSIM_ACL_AS(uint32_t, aclrtGetTaskIdFromExceptionInfo)
ASCSIM_ACL_AS(uint32_t, aclrtGetThreadIdFromExceptionInfo)

ASCSIM_ACL(aclDestroyDataBuffer) ASCSIM_ACL(aclFinalizeCallbackRegister) ASCSIM_ACL(aclFinalizeCallbackUnRegister)
ASCSIM_ACL(aclGetCannAttribute) ASCSIM_ACL(aclGetCannAttributeList) ASCSIM_ACL(aclInitCallbackRegister)
ASCSIM_ACL(aclInitCallbackUnRegister) ASCSIM_ACL(aclUpdateDataBuffer) ASCSIM_ACL(aclmdlFinalizeDump)
ASCSIM_ACL(aclmdlInitDump) ASCSIM_ACL(aclmdlRIAbort) ASCSIM_ACL(aclmdlRIAddCondTask) ASCSIM_ACL(aclmdlRIBindStream)
ASCSIM_ACL(aclmdlRIBuildBegin) ASCSIM_ACL(aclmdlRIBuildEnd) ASCSIM_ACL(aclmdlRICaptureTaskGrpBegin)
ASCSIM_ACL(aclmdlRICaptureTaskGrpEnd) ASCSIM_ACL(aclmdlRICaptureTaskUpdateBegin)
ASCSIM_ACL(aclmdlRICaptureTaskUpdateEnd) ASCSIM_ACL(aclmdlRICaptureThreadExchangeMode)
ASCSIM_ACL(aclmdlRICaptureToModelRIBegin) ASCSIM_ACL(aclmdlRICondHandleCreate) ASCSIM_ACL(aclmdlRICondHandleGetCondPtr)
ASCSIM_ACL(aclmdlRIDebugPrint) ASCSIM_ACL(aclmdlRIDestroyRegisterCallback) ASCSIM_ACL(aclmdlRIDestroyUnregisterCallback)
ASCSIM_ACL(aclmdlRIEndTask) ASCSIM_ACL(aclmdlRIGetId) ASCSIM_ACL(aclmdlRIGetName) ASCSIM_ACL(aclmdlRIGetStreams)
ASCSIM_ACL(aclmdlRIGetTasksByStream) ASCSIM_ACL(aclmdlRIKernelTaskGetAttribute) ASCSIM_ACL(aclmdlRISetName)
ASCSIM_ACL(aclmdlRITaskDisable) ASCSIM_ACL(aclmdlRITaskGetParams) ASCSIM_ACL(aclmdlRITaskGetSeqId)
ASCSIM_ACL(aclmdlRITaskGetType) ASCSIM_ACL(aclmdlRITaskSetParams) ASCSIM_ACL(aclmdlRIUnbindStream)
ASCSIM_ACL(aclmdlRIUpdate) ASCSIM_ACL(aclmdlSetDump) ASCSIM_ACL(aclrtActiveStream) ASCSIM_ACL(aclrtAllocBuf)
ASCSIM_ACL(aclrtAppendBufChain) ASCSIM_ACL(aclrtBinaryGetDevAddress)
ASCSIM_ACL(aclrtBinaryGetFunctionByEntry) ASCSIM_ACL(aclrtBinaryGetGlobal) ASCSIM_ACL(aclrtBinaryLoad)
ASCSIM_ACL(aclrtBinarySetExceptionCallback)
ASCSIM_ACL(aclrtCacheLastTaskExtendInfo) ASCSIM_ACL(aclrtCacheLastTaskOpInfo)
ASCSIM_ACL(aclrtCheckArchCompatibility) ASCSIM_ACL(aclrtCheckMemType) ASCSIM_ACL(aclrtCmoAsync)
ASCSIM_ACL(aclrtCmoAsyncWithBarrier) ASCSIM_ACL(aclrtCmoAsyncWithDesc) ASCSIM_ACL(aclrtCmoGetDescSize)
ASCSIM_ACL(aclrtCmoSetDesc) ASCSIM_ACL(aclrtCmoWaitBarrier) ASCSIM_ACL(aclrtCntNotifyCreate)
ASCSIM_ACL(aclrtCntNotifyDestroy) ASCSIM_ACL(aclrtCntNotifyGetId) ASCSIM_ACL(aclrtCntNotifyRecord)
ASCSIM_ACL(aclrtCntNotifyReset) ASCSIM_ACL(aclrtCntNotifyWaitWithTimeout) ASCSIM_ACL(aclrtCopyBufRef)
ASCSIM_ACL(aclrtCreateLabel) ASCSIM_ACL(aclrtCreateLabelList) ASCSIM_ACL(aclrtCreateStreamV2)
ASCSIM_ACL(aclrtCtxGetFloatOverflowAddr)
ASCSIM_ACL(aclrtDestroyBinary) ASCSIM_ACL(aclrtDestroyLabel) ASCSIM_ACL(aclrtDestroyLabelList)
ASCSIM_ACL(aclrtDeviceCanAccessPeer) ASCSIM_ACL(aclrtDeviceDisablePeerAccess) ASCSIM_ACL(aclrtDeviceEnablePeerAccess)
ASCSIM_ACL(aclrtDeviceGetBareTgid) ASCSIM_ACL(aclrtDeviceGetByPCIBusId) ASCSIM_ACL(aclrtDeviceGetHostAtomicCapabilities)
ASCSIM_ACL(aclrtDeviceGetLimit) ASCSIM_ACL(aclrtDeviceGetP2PAtomicCapabilities) ASCSIM_ACL(aclrtDeviceGetPCIBusId)
ASCSIM_ACL(aclrtDeviceGetUuid) ASCSIM_ACL(aclrtDeviceL2CacheFlush) ASCSIM_ACL(aclrtDevicePeerAccessStatus)
ASCSIM_ACL(aclrtDeviceSetLimit) ASCSIM_ACL(aclrtDeviceTaskAbort) ASCSIM_ACL(aclrtExceptionInfoCallbackRegister)
ASCSIM_ACL(aclrtExceptionInfoCallbackUnregister) ASCSIM_ACL(aclrtFreeBuf) ASCSIM_ACL(aclrtFreePhysical)
ASCSIM_ACL(aclrtFunctionGetAvailDynUbufPerBlock) ASCSIM_ACL(aclrtFunctionGetBinary)
ASCSIM_ACL(aclrtFunctionGetParamCount) ASCSIM_ACL(aclrtFunctionGetParamInfo) ASCSIM_ACL(aclrtGetArgsFromExceptionInfo)
ASCSIM_ACL(aclrtGetBufChainNum) ASCSIM_ACL(aclrtGetBufData) ASCSIM_ACL(aclrtGetBufDataLen)
ASCSIM_ACL(aclrtGetBufFromChain) ASCSIM_ACL(aclrtGetBufUserData) ASCSIM_ACL(aclrtGetDeviceCapability)
ASCSIM_ACL(aclrtGetDeviceSatMode) ASCSIM_ACL(aclrtGetDeviceUtilizationRate) ASCSIM_ACL(aclrtGetDevicesTopo)
ASCSIM_ACL(aclrtGetErrorVerbose) ASCSIM_ACL(aclrtGetEventAvailNum) ASCSIM_ACL(aclrtGetEventId)
ASCSIM_ACL(aclrtGetFloatOverflowStatus) ASCSIM_ACL(aclrtGetFuncBySymbol) ASCSIM_ACL(aclrtGetFuncHandleFromExceptionInfo)
ASCSIM_ACL(aclrtGetFunctionAddr) ASCSIM_ACL(aclrtGetFunctionAttribute) ASCSIM_ACL(aclrtGetFunctionName)
ASCSIM_ACL(aclrtGetFunctionSize) ASCSIM_ACL(aclrtGetLogicDevIdByPhyDevId)
ASCSIM_ACL(aclrtGetLogicDevIdByUserDevId) ASCSIM_ACL(aclrtGetMemUceInfo)
ASCSIM_ACL(aclrtGetMemUsageInfo) ASCSIM_ACL(aclrtGetMemcpyDescSize) ASCSIM_ACL(aclrtGetNotifyId)
ASCSIM_ACL(aclrtGetOpExecuteTimeout) ASCSIM_ACL(aclrtGetOpTimeOutInterval) ASCSIM_ACL(aclrtGetOverflowStatus)
ASCSIM_ACL(aclrtGetPhyDevIdByLogicDevId) ASCSIM_ACL(aclrtGetPhyDevIdByUserDevId) ASCSIM_ACL(aclrtGetPrimaryCtxState)
ASCSIM_ACL(aclrtGetStreamAttribute) ASCSIM_ACL(aclrtGetStreamAvailableNum) ASCSIM_ACL(aclrtGetStreamOverflowSwitch)
ASCSIM_ACL(aclrtGetStreamResLimit) ASCSIM_ACL(aclrtGetSymbolAddress) ASCSIM_ACL(aclrtGetSymbolSize)
ASCSIM_ACL(aclrtGetThreadLastTaskId) ASCSIM_ACL(aclrtGetUserDevIdByLogicDevId)
ASCSIM_ACL(aclrtGetUserDevIdByPhyDevId) ASCSIM_ACL(aclrtHostGetDevicePointer) ASCSIM_ACL(aclrtHostMemMapCapabilities)
ASCSIM_ACL(aclrtIpcGetEventHandle) ASCSIM_ACL(aclrtIpcMemClose) ASCSIM_ACL(aclrtIpcMemGetExportKey)
ASCSIM_ACL(aclrtIpcMemImportByKey) ASCSIM_ACL(aclrtIpcMemImportPidInterServer) ASCSIM_ACL(aclrtIpcMemSetAttr)
ASCSIM_ACL(aclrtIpcMemSetImportPid) ASCSIM_ACL(aclrtIpcOpenEventHandle)
ASCSIM_ACL(aclrtKernelArgsAppendPlaceHolder)
ASCSIM_ACL(aclrtKernelArgsGetHandleMemSize) ASCSIM_ACL(aclrtKernelArgsGetMemSize)
ASCSIM_ACL(aclrtKernelArgsGetPlaceHolderBuffer) ASCSIM_ACL(aclrtKernelArgsInitByUserMem)
ASCSIM_ACL(aclrtLaunchCallback) ASCSIM_ACL(aclrtLaunchKernel)
ASCSIM_ACL(aclrtLaunchKernelV2)
ASCSIM_ACL(aclrtLaunchKernelWithHostArgs) ASCSIM_ACL(aclrtLaunchSIMTKernelWithArgsArray)
ASCSIM_ACL(aclrtLaunchSIMTKernelWithHostArgs) ASCSIM_ACL(aclrtMallocForTaskScheduler) ASCSIM_ACL(aclrtMallocPhysical)
ASCSIM_ACL(aclrtMapMem) ASCSIM_ACL(aclrtMemAllocManaged) ASCSIM_ACL(aclrtMemExportToShareableHandle)
ASCSIM_ACL(aclrtMemExportToShareableHandleV2) ASCSIM_ACL(aclrtMemGetAccess) ASCSIM_ACL(aclrtMemGetAddressRange)
ASCSIM_ACL(aclrtMemGetAllocationGranularity) ASCSIM_ACL(aclrtMemGetAllocationPropertiesFromHandle)
ASCSIM_ACL(aclrtMemImportFromShareableHandle) ASCSIM_ACL(aclrtMemImportFromShareableHandleV2)
ASCSIM_ACL(aclrtMemManagedAdvise) ASCSIM_ACL(aclrtMemManagedGetAttr) ASCSIM_ACL(aclrtMemManagedGetAttrs)
ASCSIM_ACL(aclrtMemManagedPrefetchAsync) ASCSIM_ACL(aclrtMemManagedPrefetchBatchAsync) ASCSIM_ACL(aclrtMemMapNoAccess)
ASCSIM_ACL(aclrtMemMapSelectedLink) ASCSIM_ACL(aclrtMemMapSetLink) ASCSIM_ACL(aclrtMemP2PMap)
ASCSIM_ACL(aclrtMemRetainAllocationHandle) ASCSIM_ACL(aclrtMemSetAccess) ASCSIM_ACL(aclrtMemSetPidToShareableHandle)
ASCSIM_ACL(aclrtMemSetPidToShareableHandleV2) ASCSIM_ACL(aclrtMemUceRepair) ASCSIM_ACL(aclrtMemcpyAsyncWithDesc)
ASCSIM_ACL(aclrtMemcpyAsyncWithOffset) ASCSIM_ACL(aclrtMemcpyBatchAsyncV2) ASCSIM_ACL(aclrtMemcpyBatchV2)
ASCSIM_ACL(aclrtMemcpyFromSymbol) ASCSIM_ACL(aclrtMemcpyFromSymbolAsync) ASCSIM_ACL(aclrtMemcpyToSymbol)
ASCSIM_ACL(aclrtMemcpyToSymbolAsync) ASCSIM_ACL(aclrtNotifyBatchReset) ASCSIM_ACL(aclrtNotifyGetExportKey)
ASCSIM_ACL(aclrtNotifyImportByKey) ASCSIM_ACL(aclrtNotifySetImportPid) ASCSIM_ACL(aclrtNotifySetImportPidInterServer)
ASCSIM_ACL(aclrtNpuClearFloatOverFlowStatus) ASCSIM_ACL(aclrtNpuGetFloatOverFlowStatus)
ASCSIM_ACL(aclrtPersistentTaskClean) ASCSIM_ACL(aclrtProcessHostFunc) ASCSIM_ACL(aclrtProcessReport)
ASCSIM_ACL(aclrtProfTrace) ASCSIM_ACL(aclrtQueryDeviceStatus) ASCSIM_ACL(aclrtRandomNumAsync)
ASCSIM_ACL(aclrtReduceAsync) ASCSIM_ACL(aclrtRegDeviceStateCallback) ASCSIM_ACL(aclrtRegStreamStateCallback)
ASCSIM_ACL(aclrtRegisterCpuFunc) ASCSIM_ACL(aclrtReleaseMemAddress) ASCSIM_ACL(aclrtRepairError)
ASCSIM_ACL(aclrtReserveMemAddress) ASCSIM_ACL(aclrtReserveMemAddressNoUCMemory) ASCSIM_ACL(aclrtResetDeviceResLimit)
ASCSIM_ACL(aclrtResetFloatOverflowStatus) ASCSIM_ACL(aclrtResetOverflowStatus) ASCSIM_ACL(aclrtResetStreamResLimit)
ASCSIM_ACL(aclrtSetBufDataLen) ASCSIM_ACL(aclrtSetBufUserData) ASCSIM_ACL(aclrtSetDeviceResLimit)
ASCSIM_ACL(aclrtSetDeviceSatMode) ASCSIM_ACL(aclrtSetDeviceTaskAbortCallback) ASCSIM_ACL(aclrtSetExceptionInfoCallback)
ASCSIM_ACL(aclrtSetLabel) ASCSIM_ACL(aclrtSetMemcpyDesc) ASCSIM_ACL(aclrtSetOpWaitTimeout)
ASCSIM_ACL(aclrtSetStreamAttribute) ASCSIM_ACL(aclrtSetStreamConfigOpt) ASCSIM_ACL(aclrtSetStreamOverflowSwitch)
ASCSIM_ACL(aclrtSetStreamResLimit) ASCSIM_ACL(aclrtSetTsDevice)
ASCSIM_ACL(aclrtSnapShotCallbackRegister) ASCSIM_ACL(aclrtSnapShotCallbackUnregister)
ASCSIM_ACL(aclrtSnapShotProcessBackup) ASCSIM_ACL(aclrtSnapShotProcessLock) ASCSIM_ACL(aclrtSnapShotProcessRestore)
ASCSIM_ACL(aclrtSnapShotProcessUnlock) ASCSIM_ACL(aclrtStreamAbort) ASCSIM_ACL(aclrtStreamStop)
ASCSIM_ACL(aclrtSubscribeHostFunc) ASCSIM_ACL(aclrtSubscribeReport) ASCSIM_ACL(aclrtSwitchLabelByIndex)
ASCSIM_ACL(aclrtSwitchStream) ASCSIM_ACL(aclrtTaskUpdateAsync) ASCSIM_ACL(aclrtUnSubscribeHostFunc)
ASCSIM_ACL(aclrtUnSubscribeReport) ASCSIM_ACL(aclrtUnmapMem) ASCSIM_ACL(aclrtUnuseStreamResInCurrentThread)
ASCSIM_ACL(aclrtUseStreamResInCurrentThread) ASCSIM_ACL(aclrtValueWait) ASCSIM_ACL(aclrtValueWrite)
ASCSIM_ACL(aclsysGetCANNVersion) ASCSIM_ACL(aclsysGetVersionStr)
// clang-format on

#undef ASCSIM_ACL
#undef ASCSIM_ACL_AS
    // NOLINTEND(modernize-*)
