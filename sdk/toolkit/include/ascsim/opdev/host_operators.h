// The vendor's built-in operators that only move, fill or convert data. The host does their work, on the stream.
// Each returns null, and logs why, if its arguments do not fit.
#pragma once

#include "ascsim/opdev/executor.h"

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
// As the vendor's, it makes a dense intermediate `x` the memory of a dense `y`, so that kernels write `y` themselves.
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* TensorMove(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
const aclTensor* Cast(const aclTensor* x, op::DataType dtype, aclOpExecutor* executor);
const aclTensor* CastOnlyForConvBackward(const aclTensor* x, op::DataType dtype, aclOpExecutor* executor);

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor);
// With no executor, it changes `x` itself.
const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor);
// Only to the format that `x` has.
const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor);
const aclTensor* TransDataSpecial(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor);

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* order, aclOpExecutor* executor);
const aclTensor* Slice(const aclTensor* x, const aclIntArray* starts, const aclIntArray* sizes,
                       aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
aclTensor* ConcatD(const aclTensorList* parts, int64_t axis, op::DataType dtype, aclOpExecutor* executor);
aclTensor* ConcatD(const aclTensorList* parts, int64_t axis, aclOpExecutor* executor);
const aclTensor* Fill(const aclTensor* extents, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor);
const aclTensor* ZerosLike(const aclTensor* x, aclOpExecutor* executor);
const aclTensor* OnesLike(const aclTensor* x, aclOpExecutor* executor);

}  // namespace l0op

namespace op {

const aclTensor* CopyToNpu(const aclTensor* x, aclOpExecutor* executor);
aclnnStatus CopyNpuToNpu(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);

}  // namespace op
