#include "aclnn_shift_columns.h"

#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "opdev/make_op_executor.h"

namespace l0op {

const aclTensor* Square(const aclTensor* x, aclOpExecutor* executor);

OP_TYPE_REGISTER(Shift);

static const aclTensor* Shift(const aclTensor* x, aclOpExecutor* executor) {
  const int64_t step = 7;
  const aclTensor* amount = executor->ConvertToTensor(executor->AllocScalar(3), op::DataType::DT_FLOAT);
  const aclTensor* steps = executor->ConvertToTensor(&step, 1, op::DataType::DT_INT64);
  aclTensor* y = executor->AllocTensor(op::DataType::DT_FLOAT, op::Format::FORMAT_ND, op::Format::FORMAT_ND);
  INFER_SHAPE(Shift, OP_INPUT(x, amount, steps), OP_OUTPUT(y));
  ADD_TO_LAUNCHER_LIST_AICORE(Shift, OP_INPUT(x, amount, steps, nullptr), OP_OUTPUT(y), OP_ATTR(2.0F));
  return y;
}

}  // namespace l0op

aclnnStatus aclnnShiftColumnsGetWorkspaceSize(const aclTensor* self, bool squares, aclTensor* out,
                                              uint64_t* workspaceSize, aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnShiftColumns, DFX_IN(self), DFX_OUT(out));
  OP_CHECK_WRONG_DIMENSION(self, 2, return ACLNN_ERR_PARAM_INVALID);
  auto made = CREATE_EXECUTOR();
  aclOpExecutor* steps = made.get();
  const auto pair = [&](int64_t first, int64_t second) {
    const int64_t numbers[] = {first, second};
    return steps->AllocIntArray(numbers, 2);
  };
  const aclTensor* x = l0op::Cast(l0op::Contiguous(self, steps), op::DataType::DT_FLOAT, steps);
  x = l0op::Transpose(l0op::Slice(x, pair(1, 0), pair(-1, -1), steps), pair(1, 0), steps);
  if (squares) x = l0op::Square(x, steps);
  const aclTensor* parts[] = {l0op::Shift(x, steps),
                              l0op::OnesLike(l0op::Slice(x, pair(0, 0), pair(-1, 1), steps), steps)};
  const aclTensor* joined = l0op::ConcatD(steps->AllocTensorList(parts, 2), -1, steps);
  CHECK_RET(l0op::ViewCopy(l0op::Cast(joined, out->GetDataType(), steps), out, steps), ACLNN_ERR_INNER_NULLPTR);
  *workspaceSize = made->GetWorkspaceSize();
  made.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnShiftColumns(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) {
  return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}
