// Lays out the requested call as the contexts show it.
#include <algorithm>
#include <cctype>
#include <cstdio>

#include "runtime.h"

namespace ascsim::toolkit {
namespace {

// Host code reads a few elements past the end of short lists, and a bool as an integer.
constexpr size_t kSpareElements = 8;

template <class T, class Values>
const gert::ContinuousVector* list_of(const Values& values) {
  auto* list = reinterpret_cast<gert::TypedContinuousVector<T>*>(
      gert::ContinuousVector::Create<T>(values.size() + kSpareElements).release());
  list->Init(values.size());
  list->SetSize(values.size());
  std::copy(values.begin(), values.end(), list->MutableData());
  return list;
}

const void* value_of(const Attribute& attribute) {
  switch (attribute.type) {
    case AttributeType::Bool:
    case AttributeType::Int: return list_of<int64_t>(attribute.integers)->GetData();
    case AttributeType::Float: return list_of<float>(attribute.reals)->GetData();
    case AttributeType::String: return list_of<char>(attribute.text)->GetData();
    case AttributeType::ListBool: return list_of<bool>(attribute.integers);
    case AttributeType::ListInt: return list_of<int64_t>(attribute.integers);
    case AttributeType::ListFloat: return list_of<float>(attribute.reals);
    case AttributeType::ListListInt: break;
  }
  auto* lists = new const gert::ContinuousVector*[attribute.lists.size()];
  for (size_t i = 0; i < attribute.lists.size(); ++i) lists[i] = list_of<int64_t>(attribute.lists[i]);
  return new gert::ContinuousVectorVector(lists, attribute.lists.size());
}

gert::Shape shape_of(const std::vector<int64_t>& sizes) {
  if (sizes.size() > gert::Shape::kMaxDimNum) finish(Reply::Outcome::BadInput, "cannot be given more than 25 axes");
  gert::Shape shape;
  for (const int64_t size : sizes) shape.AppendDim(size);
  return shape;
}

// Null if the values are not there, which is an error only once they are asked for.
void* values_of(const TensorMessage& tensor, int64_t bytes) {
  if (bytes < 0 || (tensor.file.empty() && bytes > 0)) return nullptr;
  auto* values = new int64_t[bytes / sizeof(int64_t) + kSpareElements]();
  if (bytes == 0) return values;
  std::FILE* file = std::fopen(tensor.file.c_str(), "rb");
  if (file == nullptr || std::fread(values, bytes, 1, file) != 1) {
    finish(Reply::Outcome::BadInput, "cannot read " + std::to_string(bytes) + " bytes from " + tensor.file);
  }
  std::fclose(file);
  return values;
}

void fill(Slot& slot, const TensorMessage& tensor) {
  gert::StorageShape shape;
  shape.MutableOriginShape() = slot.least = slot.most = shape_of(tensor.original_shape);
  shape.MutableStorageShape() = shape_of(tensor.shape);
  const gert::StorageFormat format(format_named(tensor.original_format), format_named(tensor.format), {});
  const ge::DataType dtype = plain_dtype(tensor.dtype);
  for (const int64_t stride : tensor.strides) slot.strides.AppendStride(stride);
  if (!tensor.strides.empty()) slot.offset = tensor.offset;
  if (tensor.is_read_by_host) {
    const int64_t bytes = ge::GetSizeInBytes(shape.GetStorageShape().GetShapeSize(), dtype);
    slot.tensor = gert::Tensor(shape, format, gert::kOnHost, dtype, values_of(tensor, bytes));
  } else {
    slot.tensor = gert::Tensor(shape, format, gert::kOnDeviceHbm, dtype, nullptr);
  }
}

// An absent input gives its index to the next one. An absent output keeps it.
void fill(Side& side, const std::vector<PortMessage>& ports, bool keeps_absent) {
  for (const PortMessage& port : ports) {
    const size_t start = side.slots.size();
    for (const TensorMessage& tensor : port.tensors) {
      fill(side.slots.emplace_back(), tensor);
      side.slots.back().port = port.name;
    }
    if (keeps_absent && port.tensors.empty() && !port.is_list) side.slots.emplace_back().exists = false;
    side.ports.emplace_back(start, side.slots.size() - start);
  }
}

Node* make_node() {
  auto* node = new Node;
  fill(node->inputs, request().inputs, false);
  fill(node->outputs, request().outputs, true);
  const std::vector<Attribute>& attributes = request().attributes;
  auto* values = new const void*[attributes.size()];
  std::transform(attributes.begin(), attributes.end(), values, value_of);
  node->attributes = new gert::RuntimeAttrs(values, attributes.size());
  return node;
}

}  // namespace

std::string name_of(ge::DataType type) {
  if (type == ge::DT_FLOAT) return "float32";
  if (type == ge::DT_DOUBLE) return "float64";
  std::string name = ge::TypeUtils::DataTypeToSerialString(type);
  if (name.find("UNDEFINED") != std::string::npos) return {};
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name.substr(name.find('_') + 1);
}

ge::DataType plain_dtype(const std::string& name) {
  if (name.empty()) return ge::DT_UNDEFINED;
  for (int id = 0; id < ge::DT_MAX; ++id) {
    if (name_of(static_cast<ge::DataType>(id)) == name) return static_cast<ge::DataType>(id);
  }
  finish(Reply::Outcome::BadInput, "cannot be given the unknown dtype '" + name + "'");
}

ge::Format format_named(const std::string& name) {
  const ge::Format format = ge::TypeUtils::SerialStringToFormat(name);
  if (format == ge::FORMAT_RESERVED)
    finish(Reply::Outcome::BadInput, "cannot be given the unknown format '" + name + "'");
  return format;
}

Node& requested_node() {
  static Node* const node = make_node();
  return *node;
}

}  // namespace ascsim::toolkit

// An aclnn function that is written by hand may pass a double for a float attribute. A generated one never does.
const double* gert::RuntimeAttrs::as_double(size_t index) const {
  using namespace ascsim::toolkit;
  if (index >= count_) return nullptr;
  const Attribute& attribute = request().attributes[index];
  if (attribute.type != AttributeType::Float) return static_cast<const double*>(values_[index]);
  if (!request().has_own_aclnn) {
    finish(Reply::Outcome::BadInput, "reads its attribute '" + attribute.name +
                                         "' as a double, but it is a float, and there is no op_api to pass a double");
  }
  return static_cast<const double*>(list_of<double>(attribute.reals)->GetData());
}
