// Stands in for aclnn_kernels/common/op_error_check.h where a checkout has none. Each check ends with `leave` if it
// finds the fault that it is named after.
#pragma once

#include "ascsim/opdev/opdev.h"

#define ASCSIM_REFUSE_IF(is_wrong, leave, ...) \
  if (is_wrong) {                              \
    OP_LOGE(0, __VA_ARGS__);                   \
    leave;                                     \
  }
#define ASCSIM_REFUSE_TENSOR_IF(is_wrong, leave, tensor, why) \
  ASCSIM_REFUSE_IF(is_wrong, leave, "%s is %s, %s", #tensor, (tensor)->ToString().GetString(), why)
#define ASCSIM_RANK_OF(tensor) static_cast<int64_t>((tensor)->GetViewShape().GetDimNum())

#define OP_CHECK_NULL(value, leave) ASCSIM_REFUSE_IF((value) == nullptr, leave, "%s is null", #value)
#define OP_CHECK_COMM_INPUT(size, executor)           \
  OP_CHECK_NULL(size, return ACLNN_ERR_PARAM_NULLPTR) \
  OP_CHECK_NULL(executor, return ACLNN_ERR_PARAM_NULLPTR)
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE ASCSIM_REFUSE_IF
#define OP_CHECK_INFERSHAPE ASCSIM_REFUSE_IF

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, allowed, leave) \
  ASCSIM_REFUSE_TENSOR_IF(!op::CheckType((tensor)->GetDataType(), allowed), leave, tensor, "not of " #allowed)
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, dtype, leave) \
  ASCSIM_REFUSE_TENSOR_IF((tensor)->GetDataType() != (dtype), leave, tensor, "not of " #dtype)
#define OP_CHECK_DTYPE_NOT_SAME(a, b, leave) OP_CHECK_DTYPE_NOT_MATCH(a, b->GetDataType(), leave)
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, leave)                                                   \
  ASCSIM_REFUSE_IF(!op::CanCast(from, to), leave, "%s cannot be cast to %s", op::ToString(from).GetString(), \
                   op::ToString(to).GetString())

#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, leave) \
  ASCSIM_REFUSE_TENSOR_IF((tensor)->GetViewShape() != (shape), leave, tensor, "which differs from " #shape)
#define OP_CHECK_SHAPE_NOT_EQUAL(a, b, leave) OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(a, b->GetViewShape(), leave)
#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, leave)                                         \
  ASCSIM_REFUSE_TENSOR_IF(!op::CheckBroadcastShape((tensor)->GetViewShape(), shape), leave, tensor, \
                          "which does not broadcast with " #shape)
#define OP_CHECK_BROADCAST(a, b, leave) OP_CHECK_BROADCAST_WITH_SHAPE(a, b->GetViewShape(), leave)
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(a, b, result, leave) \
  OP_CHECK_BROADCAST(a, b, leave) op::BroadcastInferShape((a)->GetViewShape(), (b)->GetViewShape(), result);

#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) \
  ASCSIM_REFUSE_TENSOR_IF(ASCSIM_RANK_OF(tensor) != static_cast<int64_t>(rank), leave, tensor, "not of rank " #rank)
#define OP_CHECK_MAX_DIM(tensor, rank, leave) \
  ASCSIM_REFUSE_TENSOR_IF(ASCSIM_RANK_OF(tensor) > static_cast<int64_t>(rank), leave, tensor, "of a rank over " #rank)
#define OP_CHECK_MIN_DIM(tensor, rank, leave) \
  ASCSIM_REFUSE_TENSOR_IF(ASCSIM_RANK_OF(tensor) < static_cast<int64_t>(rank), leave, tensor, "of a rank under " #rank)
#define OP_CHECK_TENSORLIST_SIZE_EQUAL(a, b, leave) \
  ASCSIM_REFUSE_IF((a)->Size() != (b)->Size(), leave, "%s and %s differ in length", #a, #b)
