#pragma once

#include "aclnn/aclnn_base.h"

extern "C" {

// out = 2 * transpose(self[1:, :]) + 10, with a column of ones after it. With `squares`, it needs a built-in operator.
ACLNN_API aclnnStatus aclnnShiftColumnsGetWorkspaceSize(const aclTensor* self, bool squares, aclTensor* out,
                                                        uint64_t* workspaceSize, aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnShiftColumns(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor,
                                        aclrtStream stream);
}
