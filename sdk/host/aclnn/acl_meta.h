// The arguments of aclnn calls. Each call of an operator is planned by aclnnXGetWorkspaceSize, and run by aclnnX.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "acl/acl.h"

#ifndef ACL_FUNC_VISIBILITY
#define ACL_FUNC_VISIBILITY __attribute__((visibility("default")))
#endif
#ifndef ACLNN_API
#define ACLNN_API __attribute__((visibility("default")))
#endif

// Bindings that find these calls with dlsym declare the types themselves, under this macro.
#ifndef ACLNN_META
#define ACLNN_META
struct aclOpExecutor;
struct aclTensor;
struct aclScalar;
struct aclIntArray;
struct aclFloatArray;
struct aclBoolArray;
struct aclTensorList;
struct aclScalarList;
using aclnnStatus = int32_t;
constexpr aclnnStatus OK = 0;
#endif

extern "C" {

// `strides` and `offset` count elements, and null strides are those of a dense tensor.
aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType dtype, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* stored_shape, uint64_t stored_rank,
                           void* data);
aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* shape, uint64_t rank, aclDataType dtype,
                          const int64_t* strides, int64_t offset, aclFormat format, const int64_t* stored_shape,
                          uint64_t stored_rank, void* data);
aclScalar* aclCreateScalar(void* value, aclDataType dtype);
aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count);
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count);
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count);
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t count);
aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t count);

aclnnStatus aclDestroyTensor(const aclTensor* tensor);
aclnnStatus aclDestroyScalar(const aclScalar* scalar);
aclnnStatus aclDestroyIntArray(const aclIntArray* array);
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array);
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array);
// These two destroy the members too.
aclnnStatus aclDestroyTensorList(const aclTensorList* list);
aclnnStatus aclDestroyScalarList(const aclScalarList* list);

// The caller frees the arrays of these three with delete[].
aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank);
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank);
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank);
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset);
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format);
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dtype);
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data);
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* count);
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* count);
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* count);
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* count);
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* count);

// An executor ends with its run, unless it is repeatable.
aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor);
aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor);

// Each moves the tensor that it is given, for all executors.
aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data);
aclnnStatus aclSetTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* data);
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* executor, size_t index, size_t member, aclTensorList* list,
                                    void* data);
aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* executor, size_t index, size_t member, aclTensorList* list,
                                         void* data);
aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* executor, size_t index, size_t member, aclTensorList* list,
                                          void* data);

}  // extern "C"

#define AclSetTensorAddr aclSetTensorAddr
#define AclSetInputTensorAddr aclSetInputTensorAddr
#define AclSetOutputTensorAddr aclSetOutputTensorAddr
#define AclSetDynamicTensorAddr aclSetDynamicTensorAddr
#define AclSetDynamicInputTensorAddr aclSetDynamicInputTensorAddr
#define AclSetDynamicOutputTensorAddr aclSetDynamicOutputTensorAddr
