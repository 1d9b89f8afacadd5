// Tensors, scalars, arrays and lists, and the calls that make and read them.
#include "ascsim/opdev/values.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <numeric>
#include <set>

#include "library/aclnn/failures.h"
#include "library/aclnn/types.h"

namespace ascsim::aclnn {
namespace {

template <class T>
T* present(T* pointer, const char* name) {
  if (pointer == nullptr) throw NullArgument(name);
  return pointer;
}

op::Shape checked_shape(const int64_t* extents, uint64_t rank, const char* name) {
  if (rank > op::MAX_DIM_NUM) throw InputError(fmt::format("`{}` has {} axes, over {}", name, rank, op::MAX_DIM_NUM));
  return shape_of({rank > 0 ? present(extents, name) : extents, rank});
}

// Null if it is refused.
template <class T, class Element>
T* new_array(const char* call, const Element* values, uint64_t count) {
  T* made = nullptr;
  guarded(call, [&] { made = new T(count > 0 ? present(values, "value") : values, count); });
  return made;
}

template <class T>
aclnnStatus destroyed(const T* object) {
  delete object;
  return ACLNN_SUCCESS;
}

// A tensor may be in a list twice.
template <class T>
aclnnStatus destroyed_with_members(const T* list) {
  if (list == nullptr) return ACLNN_SUCCESS;
  for (const auto* member : std::set(list->GetData(), list->GetData() + list->Size())) delete member;
  return destroyed(list);
}

template <class T, class Result, class Get>
aclnnStatus give_property(const char* call, const T* object, Result* to, const Get& get) {
  return guarded(call, [&] { *present(to, "the result") = std::invoke(get, *present(object, "the object")); });
}

template <class Get>
aclnnStatus give_numbers(const char* call, const aclTensor* tensor, int64_t** to, uint64_t* count, const Get& get) {
  return guarded(call, [&] {
    const op::ShapeVector numbers = get(*present(tensor, "tensor"));
    *present(count, "the count") = numbers.size();
    present(to, "the result");
    *to = new int64_t[numbers.size()];
    std::copy(numbers.begin(), numbers.end(), *to);
  });
}

aclnnStatus move_member(const char* call, size_t member, aclTensorList* list, void* data) {
  return guarded(call, [&] {
    if (member >= present(list, "tensors")->Size()) throw InputError(fmt::format("the list has no tensor {}", member));
    present((*list)[member], "that tensor")->SetStorageAddr(data);
  });
}

const Storage& outermost(const Storage& storage) { return storage.within ? outermost(*storage.within) : storage; }

uintptr_t address_in(const Storage& storage) {
  if (storage.within) return address_in(*storage.within) + storage.bytes_before;
  return reinterpret_cast<uintptr_t>(storage.is_on_host ? storage.values.data() : storage.address);
}

// Whether the axes, from the outermost in this order, leave no gap.
bool is_dense_in_order(const aclTensor& tensor, const std::vector<size_t>& order) {
  int64_t expected = 1;
  for (auto axis = order.rbegin(); axis != order.rend(); ++axis) {
    if (tensor.shape[*axis] != 1 && tensor.strides[*axis] != expected) return false;
    expected *= tensor.shape[*axis];
  }
  return true;
}

std::vector<size_t> axes_of(const aclTensor& tensor) {
  std::vector<size_t> axes(std::min(tensor.shape.GetDimNum(), tensor.strides.size()));
  std::iota(axes.begin(), axes.end(), 0);
  return axes;
}

}  // namespace
}  // namespace ascsim::aclnn

void* aclTensor::GetStorageAddr() const { return reinterpret_cast<void*>(ascsim::aclnn::address_in(*storage)); }

void* aclTensor::GetData() const {
  const int64_t before = std::max<int64_t>(ge::GetSizeInBytes(offset + storage->offset, dtype), 0);
  return reinterpret_cast<void*>(ascsim::aclnn::address_in(*storage) + before);
}

bool aclTensor::IsFromWorkspace() const { return ascsim::aclnn::outermost(*storage).is_intermediate; }

void aclTensor::set_element(int64_t index, long double value, op::DataType type) const {
  using namespace ascsim::aclnn;
  guarded_planning([&] {
    const ascsim::tool::NamedDType& named = dtype_of(type);
    if (index < 0 || ge::GetSizeInBytes(index + 1, type) > std::ssize(storage->values)) {
      throw ascsim::InputError(fmt::format("the host holds no element {} of {}", index, ToString().GetString()));
    }
    ascsim::tool::store_bits(named.lane, storage->values.data(), named.is_complex() ? 2 * index : index,
                             converted(value, named.lane));
  });
}

ge::AscendString aclTensor::ToString() const {
  return fmt::format("{}{}", op::ToString(dtype).GetString(), op::ToString(shape).GetString()).c_str();
}

aclScalar::aclScalar(const void* value, op::DataType type) : dtype_(type) {
  std::memcpy(bytes_.data(), value, std::max<int64_t>(ge::GetSizeInBytes(1, type), 0));
}

long double aclScalar::number() const {
  return ascsim::tool::load_element(ascsim::aclnn::dtype_of(dtype_).lane, bytes_.data());
}

uint64_t aclScalar::ToUint64() const { return ascsim::aclnn::converted(number(), ascsim::tool::DType::Uint64); }

op::complex128 aclScalar::ToComplex128() const {
  const ascsim::tool::NamedDType& named = ascsim::aclnn::dtype_of(dtype_);
  if (!named.is_complex()) return ToDouble();
  return {ToDouble(), static_cast<double>(ascsim::tool::load_element(named.lane, bytes_.data() + Size() / 2))};
}

bool aclScalar::exceeds(op::DataType type) const {
  return std::isfinite(number()) &&
         std::abs(number()) > ascsim::tool::largest_value(ascsim::aclnn::dtype_of(type).lane);
}

ge::AscendString aclScalar::ToString() const {
  return ascsim::tool::element_text(ascsim::aclnn::dtype_of(dtype_).lane, number()).c_str();
}

bool op::IsContiguous(const aclTensor* tensor) {
  return tensor == nullptr || IsPrivateFormat(tensor->stored_format) || tensor->IsEmpty() ||
         ascsim::aclnn::is_dense_in_order(*tensor, ascsim::aclnn::axes_of(*tensor));
}

bool op::CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors) {
  return std::all_of(tensors.begin(), tensors.end(), [&](const aclTensor* tensor) {
    std::vector<size_t> order = ascsim::aclnn::axes_of(*tensor);
    std::stable_sort(order.begin(), order.end(),
                     [&](size_t a, size_t b) { return tensor->strides[a] > tensor->strides[b]; });
    const aclTensor& first = **tensors.begin();
    return tensor->shape == first.shape && tensor->strides == first.strides &&
           ascsim::aclnn::is_dense_in_order(*tensor, order);
  });
}

namespace ascsim::aclnn {
extern "C" {

aclnnStatus aclnnInit(const char* /*config_path*/) { return ACLNN_SUCCESS; }
aclnnStatus aclnnFinalize() { return ACLNN_SUCCESS; }

aclnnStatus aclInitTensor(aclTensor* tensor, const int64_t* shape, uint64_t rank, aclDataType dtype,
                          const int64_t* strides, int64_t offset, aclFormat format, const int64_t* stored_shape,
                          uint64_t stored_rank, void* data) {
  return guarded("aclCreateTensor", [&] {
    present(tensor, "tensor")->SetViewShape(checked_shape(shape, rank, "viewDims"));
    if (strides != nullptr) tensor->strides.assign(strides, strides + rank);
    tensor->stored_shape = checked_shape(stored_shape, stored_shape != nullptr ? stored_rank : 0, "storageDims");
    tensor->original_shape = tensor->stored_shape;
    tensor->offset = offset;
    tensor->dtype = op::ToOpDataType(dtype);
    tensor->format = tensor->stored_format = tensor->original_format = op::ToOpFormat(format);
    tensor->storage->address = data;
  });
}

aclTensor* aclCreateTensor(const int64_t* shape, uint64_t rank, aclDataType dtype, const int64_t* strides,
                           int64_t offset, aclFormat format, const int64_t* stored_shape, uint64_t stored_rank,
                           void* data) {
  auto tensor = std::make_unique<aclTensor>();
  const aclnnStatus status =
      aclInitTensor(tensor.get(), shape, rank, dtype, strides, offset, format, stored_shape, stored_rank, data);
  return status == ACLNN_SUCCESS ? tensor.release() : nullptr;
}

aclScalar* aclCreateScalar(void* value, aclDataType dtype) {
  aclScalar* made = nullptr;
  guarded(__func__, [&] {
    dtype_of(op::ToOpDataType(dtype));
    made = new aclScalar(present(value, "value"), op::ToOpDataType(dtype));
  });
  return made;
}

aclIntArray* aclCreateIntArray(const int64_t* values, uint64_t count) {
  return new_array<aclIntArray>(__func__, values, count);
}
aclFloatArray* aclCreateFloatArray(const float* values, uint64_t count) {
  return new_array<aclFloatArray>(__func__, values, count);
}
aclBoolArray* aclCreateBoolArray(const bool* values, uint64_t count) {
  return new_array<aclBoolArray>(__func__, values, count);
}
aclTensorList* aclCreateTensorList(const aclTensor* const* tensors, uint64_t count) {
  return new_array<aclTensorList>(__func__, tensors, count);
}
aclScalarList* aclCreateScalarList(const aclScalar* const* scalars, uint64_t count) {
  return new_array<aclScalarList>(__func__, scalars, count);
}

aclnnStatus aclDestroyTensor(const aclTensor* tensor) { return destroyed(tensor); }
aclnnStatus aclDestroyScalar(const aclScalar* scalar) { return destroyed(scalar); }
aclnnStatus aclDestroyIntArray(const aclIntArray* array) { return destroyed(array); }
aclnnStatus aclDestroyFloatArray(const aclFloatArray* array) { return destroyed(array); }
aclnnStatus aclDestroyBoolArray(const aclBoolArray* array) { return destroyed(array); }
aclnnStatus aclDestroyTensorList(const aclTensorList* list) { return destroyed_with_members(list); }
aclnnStatus aclDestroyScalarList(const aclScalarList* list) { return destroyed_with_members(list); }

aclnnStatus aclGetViewShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank) {
  return give_numbers(__func__, tensor, shape, rank, [](const aclTensor& x) { return op::ToShapeVector(x.shape); });
}
aclnnStatus aclGetStorageShape(const aclTensor* tensor, int64_t** shape, uint64_t* rank) {
  return give_numbers(__func__, tensor, shape, rank,
                      [](const aclTensor& x) { return op::ToShapeVector(x.stored_shape); });
}
aclnnStatus aclGetViewStrides(const aclTensor* tensor, int64_t** strides, uint64_t* rank) {
  return give_numbers(__func__, tensor, strides, rank, [](const aclTensor& x) { return x.strides; });
}
aclnnStatus aclGetViewOffset(const aclTensor* tensor, int64_t* offset) {
  return give_property(__func__, tensor, offset, &aclTensor::offset);
}
aclnnStatus aclGetFormat(const aclTensor* tensor, aclFormat* format) {
  return give_property(__func__, tensor, format, [](const aclTensor& x) { return op::ToAclFormat(x.format); });
}
aclnnStatus aclGetDataType(const aclTensor* tensor, aclDataType* dtype) {
  return give_property(__func__, tensor, dtype, [](const aclTensor& x) { return op::ToAclDataType(x.dtype); });
}
aclnnStatus aclGetRawTensorAddr(const aclTensor* tensor, void** data) {
  return give_property(__func__, tensor, data, &aclTensor::GetStorageAddr);
}
aclnnStatus aclGetIntArraySize(const aclIntArray* array, uint64_t* count) {
  return give_property(__func__, array, count, &aclIntArray::Size);
}
aclnnStatus aclGetFloatArraySize(const aclFloatArray* array, uint64_t* count) {
  return give_property(__func__, array, count, &aclFloatArray::Size);
}
aclnnStatus aclGetBoolArraySize(const aclBoolArray* array, uint64_t* count) {
  return give_property(__func__, array, count, &aclBoolArray::Size);
}
aclnnStatus aclGetTensorListSize(const aclTensorList* list, uint64_t* count) {
  return give_property(__func__, list, count, &aclTensorList::Size);
}
aclnnStatus aclGetScalarListSize(const aclScalarList* list, uint64_t* count) {
  return give_property(__func__, list, count, &aclScalarList::Size);
}

aclnnStatus aclSetRawTensorAddr(aclTensor* tensor, void* data) {
  return guarded("aclSetTensorAddr", [&] { present(tensor, "tensor")->SetStorageAddr(data); });
}
aclnnStatus aclSetTensorAddr(aclOpExecutor* /*executor*/, size_t /*index*/, aclTensor* tensor, void* data) {
  return aclSetRawTensorAddr(tensor, data);
}
aclnnStatus aclSetInputTensorAddr(aclOpExecutor* /*executor*/, size_t /*index*/, aclTensor* tensor, void* data) {
  return aclSetRawTensorAddr(tensor, data);
}
aclnnStatus aclSetOutputTensorAddr(aclOpExecutor* /*executor*/, size_t /*index*/, aclTensor* tensor, void* data) {
  return aclSetRawTensorAddr(tensor, data);
}
aclnnStatus aclSetDynamicTensorAddr(aclOpExecutor* /*executor*/, size_t /*index*/, size_t member, aclTensorList* list,
                                    void* data) {
  return move_member(__func__, member, list, data);
}
aclnnStatus aclSetDynamicInputTensorAddr(aclOpExecutor* /*executor*/, size_t /*index*/, size_t member,
                                         aclTensorList* list, void* data) {
  return move_member(__func__, member, list, data);
}
aclnnStatus aclSetDynamicOutputTensorAddr(aclOpExecutor* /*executor*/, size_t /*index*/, size_t member,
                                          aclTensorList* list, void* data) {
  return move_member(__func__, member, list, data);
}

}  // extern "C"
}  // namespace ascsim::aclnn
