// Each of these is another view of its input, or a copy from such a view.
#include "ascsim/opdev/host_operators.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "library/aclnn/copies.h"
#include "library/aclnn/failures.h"
#include "library/aclnn/run.h"
#include "library/aclnn/types.h"

namespace ascsim::aclnn {
namespace {

// Null if the work fails, or if a step before it has.
template <class Work>
auto planned(std::initializer_list<const void*> arguments, const Work& work) -> decltype(work()) {
  decltype(work()) result = nullptr;
  if (std::count(arguments.begin(), arguments.end(), nullptr) == 0) guarded_planning([&] { result = work(); });
  return result;
}

void require_fit(bool fits, const char* what, const aclTensor& x, const ge::AscendString& argument) {
  if (!fits)
    throw InputError(fmt::format("{} of {} cannot take {}", what, x.ToString().GetString(), argument.GetString()));
}

tool::Shape numbers_in(const aclIntArray& array) { return {array.GetData(), array.GetData() + array.Size()}; }

size_t checked_axis(const char* what, const aclTensor& x, int64_t axis, size_t rank) {
  const auto count = static_cast<int64_t>(std::max<size_t>(rank, 1));
  require_fit(axis >= -count && axis < count, what, x, fmt::format("the axis {}", axis).c_str());
  return axis < 0 ? axis + count : axis;
}

std::set<size_t> checked_axes(const char* what, const aclTensor& x, const aclIntArray& axes, size_t rank) {
  std::set<size_t> all;
  for (const int64_t axis : numbers_in(axes)) all.insert(checked_axis(what, x, axis, rank));
  require_fit(all.size() == axes.Size(), what, x, axes.ToString());
  return all;
}

aclTensor* dense_copy_of(const char* what, const aclTensor& view, op::DataType dtype, aclOpExecutor& executor) {
  const bool is_private = op::IsPrivateFormat(view.stored_format);
  aclTensor* copy = executor.AllocTensor(is_private ? view.stored_shape : view.shape, view.shape, dtype,
                                         view.stored_format, view.original_format);
  copy->format = view.format;
  add_copy(executor, what, view, *copy);
  return copy;
}

aclTensor* reshaped(const char* what, const aclTensor& x, const op::Shape& shape, aclOpExecutor& executor) {
  require_fit(shape.GetShapeSize() == x.Numel(), what, x, op::ToString(shape));
  const aclTensor* dense = op::IsContiguous(&x) ? &x : dense_copy_of(what, x, x.dtype, executor);
  return executor.CreateView(dense, shape, dense->offset);
}

aclTensor* broadcast(const char* what, const aclTensor& x, const op::Shape& shape, aclOpExecutor& executor) {
  op::Shape wide;
  require_fit(op::BroadcastInferShape(x.shape, shape, wide) && wide == shape, what, x, op::ToString(shape));
  aclTensor view = x;
  view.strides.insert(view.strides.begin(), shape.GetDimNum() - x.shape.GetDimNum(), 0);
  for (size_t axis = 0; axis < x.shape.GetDimNum(); ++axis) {
    if (x.shape[axis] == 1) view.strides[shape.GetDimNum() - x.shape.GetDimNum() + axis] = 0;
  }
  view.shape = shape;
  return dense_copy_of(what, view, x.dtype, executor);
}

const aclTensor* filled_like(const char* what, const aclTensor* x, int value, aclOpExecutor* executor) {
  return planned({x}, [&] {
    aclTensor* result =
        broadcast(what, *executor->ConvertToTensor(executor->AllocScalar(value), x->dtype), x->shape, *executor);
    result->format = result->stored_format = result->original_format = x->format;
    return result;
  });
}

const aclTensor* copied_into(const char* what, const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return planned({x, y}, [&] {
    require_fit(x->dtype == y->dtype, what, *x, y->ToString());
    add_copy(*executor, what, *x, *y);
    return y;
  });
}

bool can_become(const aclTensor& x, const aclTensor& y) {
  const Storage& storage = *x.storage;
  const bool is_whole = x.offset == 0 && storage.bytes <= bytes_spanned_by(x);
  return storage.is_intermediate && !storage.within && is_whole && !y.IsFromWorkspace() && !y.storage->is_on_host &&
         x.dtype == y.dtype && bytes_spanned_by(x) == bytes_spanned_by(y) && op::IsContiguous(&x) &&
         op::IsContiguous(&y);
}

}  // namespace
}  // namespace ascsim::aclnn

namespace l0op {

using namespace ascsim::aclnn;

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor) {
  return planned({x}, [&]() -> const aclTensor* {
    return op::IsPrivateFormat(x->stored_format) ? x : reshaped("Contiguous", *x, x->shape, *executor);
  });
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return planned({x, y}, [&] {
    if (can_become(*x, *y)) {
      x->storage->within = y->storage;
      x->storage->bytes_before = ge::GetSizeInBytes(y->offset + y->storage->offset, y->dtype);
      return y;
    }
    const bool is_in_place = x->storage == y->storage && x->offset == y->offset &&
                             (x->strides == y->strides || (op::IsContiguous(x) && op::IsContiguous(y)));
    return is_in_place ? y : copied_into("ViewCopy", x, y, executor);
  });
}

const aclTensor* TensorMove(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return copied_into("TensorMove", x, y, executor);
}

const aclTensor* Cast(const aclTensor* x, op::DataType dtype, aclOpExecutor* executor) {
  return planned({x}, [&] { return x->dtype == dtype ? x : dense_copy_of("Cast", *x, dtype, *executor); });
}

const aclTensor* CastOnlyForConvBackward(const aclTensor* x, op::DataType dtype, aclOpExecutor* executor) {
  return Cast(x, dtype, executor);
}

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor) {
  return planned({x}, [&]() -> const aclTensor* {
    op::Shape known = shape;
    for (size_t axis = 0; axis < known.GetDimNum(); ++axis) {
      if (known[axis] == -1 && shape.GetShapeSize() < 0) known[axis] = x->Numel() / -shape.GetShapeSize();
    }
    aclTensor* view = reshaped("Reshape", *x, known, *executor);
    return known.GetDimNum() == x->shape.GetDimNum() ? view : ReFormat(view, ge::FORMAT_ND, nullptr);
  });
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return shape != nullptr ? Reshape(x, shape_of(numbers_in(*shape)), executor) : nullptr;
}

const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return planned({x, axes}, [&] {
    const std::set<size_t> named = checked_axes("SqueezeNd", *x, *axes, x->shape.GetDimNum());
    op::Shape shape;
    for (size_t axis = 0; axis < x->shape.GetDimNum(); ++axis) {
      if (x->shape[axis] != 1 || !(named.empty() || named.contains(axis))) shape.AppendDim(x->shape[axis]);
    }
    return reshaped("SqueezeNd", *x, shape, *executor);
  });
}

const aclTensor* SqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
  return SqueezeNd(x, executor->AllocIntArray(&axis, 1), executor);
}

const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* axes, aclOpExecutor* executor) {
  return planned({x, axes}, [&] {
    ascsim::tool::Shape extents = extents_of(x->shape);
    for (const size_t axis : checked_axes("UnsqueezeNd", *x, *axes, extents.size() + axes->Size())) {
      extents.insert(extents.begin() + axis, 1);
    }
    return reshaped("UnsqueezeNd", *x, shape_of(extents), *executor);
  });
}

const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t axis, aclOpExecutor* executor) {
  return UnsqueezeNd(x, executor->AllocIntArray(&axis, 1), executor);
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor) {
  if (x == nullptr) return nullptr;
  aclTensor* result = executor != nullptr ? executor->CreateView(x, x->shape, x->offset) : const_cast<aclTensor*>(x);
  result->format = result->stored_format = result->original_format = format;
  return result;
}

const aclTensor* TransData(const aclTensor* x, op::Format format, int64_t /*groups*/, aclOpExecutor* /*executor*/) {
  return planned({x}, [&] {
    if (op::GetPrimaryFormat(x->stored_format) == format) return x;
    throw ascsim::UnsupportedSource(fmt::format("ascsim does not model the built-in operator TransData, from {} to {}",
                                                ge::GetFormatName(x->stored_format), ge::GetFormatName(format)));
  });
}

const aclTensor* TransDataSpecial(const aclTensor* x, op::Format format, int64_t groups, aclOpExecutor* executor) {
  return TransData(x, format, groups, executor);
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* order, aclOpExecutor* executor) {
  return planned({x, order}, [&] {
    const size_t rank = x->shape.GetDimNum();
    require_fit(checked_axes("Transpose", *x, *order, rank).size() == rank, "Transpose", *x, order->ToString());
    aclTensor view = *x;
    for (size_t axis = 0; axis < rank; ++axis) {
      const size_t source = checked_axis("Transpose", *x, (*order)[axis], rank);
      view.shape[axis] = x->shape[source];
      view.strides[axis] = x->strides[source];
    }
    return dense_copy_of("Transpose", view, x->dtype, *executor);
  });
}

const aclTensor* Slice(const aclTensor* x, const aclIntArray* starts, const aclIntArray* sizes,
                       aclOpExecutor* executor) {
  return planned({x, starts, sizes}, [&] {
    const size_t rank = x->shape.GetDimNum();
    require_fit(starts->Size() == rank && sizes->Size() == rank, "Slice", *x, sizes->ToString());
    aclTensor view = *x;
    for (size_t axis = 0; axis < rank; ++axis) {
      const int64_t start = (*starts)[axis];
      const int64_t size = (*sizes)[axis] == -1 ? x->shape[axis] - start : (*sizes)[axis];
      require_fit(start >= 0 && size >= 0 && size <= x->shape[axis] - start, "Slice", *x, sizes->ToString());
      view.shape[axis] = size;
      view.offset += start * x->strides[axis];
    }
    view.stored_shape = view.shape;
    return dense_copy_of("Slice", view, x->dtype, *executor);
  });
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor) {
  return planned({x, shape}, [&] { return broadcast("BroadcastTo", *x, shape_of(numbers_in(*shape)), *executor); });
}

aclTensor* ConcatD(const aclTensorList* parts, int64_t axis, op::DataType dtype, aclOpExecutor* executor) {
  return planned({parts}, [&] {
    const KernelCall::Tensors tensors = tensors_in(parts);
    if (tensors.empty() || std::count(tensors.begin(), tensors.end(), nullptr) > 0)
      throw NullArgument("a part of ConcatD");
    op::Shape shape = tensors.front()->shape;
    const size_t along = checked_axis("ConcatD", *tensors.front(), axis, shape.GetDimNum());
    require_fit(!shape.IsScalar(), "ConcatD", *tensors.front(), "an axis");
    shape[along] = 0;
    for (const aclTensor* part : tensors) shape[along] += part->shape[along];
    aclTensor* result = executor->AllocTensor(shape, dtype, tensors.front()->format);
    aclTensor place = use_in_step(*result);
    for (const aclTensor* part : tensors) {
      place.shape[along] = part->shape[along];
      place.stored_shape = place.shape;
      require_fit(place.shape == part->shape, "ConcatD", *tensors.front(), part->ToString());
      add_copy(*executor, "ConcatD", *part, place);
      place.offset += part->shape[along] * place.strides[along];
    }
    return result;
  });
}

aclTensor* ConcatD(const aclTensorList* parts, int64_t axis, aclOpExecutor* executor) {
  const bool has_first = parts != nullptr && parts->Size() > 0 && (*parts)[0] != nullptr;
  return ConcatD(parts, axis, has_first ? (*parts)[0]->dtype : ge::DT_UNDEFINED, executor);
}

const aclTensor* Fill(const aclTensor* /*extents*/, const aclTensor* value, const aclIntArray* shape,
                      aclOpExecutor* executor) {
  return planned({value, shape}, [&] {
    return broadcast("Fill", *reshaped("Fill", *value, {}, *executor), shape_of(numbers_in(*shape)), *executor);
  });
}

const aclTensor* ZerosLike(const aclTensor* x, aclOpExecutor* executor) {
  return filled_like(__func__, x, 0, executor);
}
const aclTensor* OnesLike(const aclTensor* x, aclOpExecutor* executor) { return filled_like(__func__, x, 1, executor); }

}  // namespace l0op

const aclTensor* op::CopyToNpu(const aclTensor* x, aclOpExecutor* executor) {
  return ascsim::aclnn::planned({x},
                                [&] { return ascsim::aclnn::dense_copy_of("CopyToNpu", *x, x->dtype, *executor); });
}

aclnnStatus op::CopyNpuToNpu(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor) {
  return ascsim::aclnn::copied_into("CopyNpuToNpu", x, y, executor) != nullptr ? ACLNN_SUCCESS : ACLNN_ERR_INNER;
}
