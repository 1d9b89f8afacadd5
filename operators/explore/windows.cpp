#include "operators/explore/windows.h"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "operators/tables/arguments.h"

namespace ascsim::tool {
namespace {

using AttributeNames = std::initializer_list<const char*>;

constexpr AttributeNames kWindowSizeNames{"ksize", "kernel_size", "kernel_shape"};
constexpr AttributeNames kStrideNames{"strides", "stride"};
constexpr AttributeNames kDilationNames{"dilation", "dilations"};
constexpr AttributeNames kPaddingNames{"pads", "padding", "padding_mode"};

constexpr std::array<std::pair<std::string_view, std::string_view>, 4> kOtherLayouts{
    {{"NCHW", "NHWC"}, {"NHWC", "NCHW"}, {"NCDHW", "NDHWC"}, {"NDHWC", "NCDHW"}}};

// The first of these attributes that holds a T.
template <class T>
T* stated_as(Literal::Dict& attributes, AttributeNames names) {
  for (auto& [name, value] : attributes) {
    T* held = std::get_if<T>(&value.value);
    if (held != nullptr && std::find(names.begin(), names.end(), name) != names.end()) return held;
  }
  return nullptr;
}

bool is_switched_on(const Literal::Dict& attributes, const char* name) {
  const Literal* value = find_entry(attributes, name);
  return value != nullptr && value->number() == 1;
}

std::string layout_of(Literal::Dict& attributes, const StatedTensor& tensor) {
  const auto* stated = stated_as<std::string>(attributes, {"data_format"});
  return stated != nullptr ? *stated : tensor.format;
}

template <class Items>
void move_channels(Items& items, bool to_last) {
  std::rotate(items.begin() + 1, to_last ? items.begin() + 2 : items.end() - 1, items.end());
}

}  // namespace

std::optional<Pooling> Pooling::of(SystemCase& call, const OperatorDefinition& definition) {
  const auto* sizes = stated_as<Literal::List>(call.attributes, kWindowSizeNames);
  if (sizes == nullptr || sizes->empty()) return std::nullopt;
  size_t rank = 0;
  for (const StatedTensor* input : tensors_of(call.inputs)) rank = std::max(rank, input->shape.size());
  const bool is_gradient = definition.type.find("Grad") != std::string::npos;
  Pooling pooling(call);
  for (size_t i = 0; i < std::min(call.inputs.size(), definition.inputs.size()); ++i) {
    const bool is_full = i == 0 && definition.inputs[0].name.find("grad") == std::string::npos;
    for (StatedTensor& input : call.inputs[i].tensors) {
      if (input.shape.size() == rank) (is_full ? pooling.full_ : pooling.pooled_).push_back(&input);
    }
  }
  for (StatedTensor* output : tensors_of(call.outputs)) {
    if (output->shape.size() == rank) (is_gradient ? pooling.full_ : pooling.pooled_).push_back(output);
  }
  if (rank < 3 || pooling.full_.empty()) return std::nullopt;
  const size_t count = sizes->size() + 1 == rank ? sizes->size() : rank - 2;
  const size_t end = layout_of(call.attributes, *pooling.full_[0]).ends_with('C') ? rank - 1 : rank;
  for (size_t axis = end - count; axis < end; ++axis) pooling.axes_.push_back(axis);
  return pooling;
}

// A list has one item for all axes, or one for each pooled axis, or two, or one for each axis of the tensor.
Literal* Pooling::item(AttributeNames names, size_t index, std::optional<size_t> side) const {
  auto* items = stated_as<Literal::List>(call_->attributes, names);
  if (items == nullptr) return nullptr;
  if (items->size() == 1) return items->data();
  if (items->size() == axes_.size()) return &(*items)[index];
  if (side && items->size() == 2 * axes_.size()) return &(*items)[2 * index + *side];
  return items->size() == full_[0]->shape.size() ? &(*items)[axes_[index]] : nullptr;
}

Window Pooling::window(size_t index) const {
  const auto number = [](const Literal* stated, int64_t least, int64_t fallback) {
    const int64_t* whole = stated != nullptr ? stated->as<int64_t>() : nullptr;
    return whole != nullptr ? std::clamp<int64_t>(*whole, least, INT32_MAX) : fallback;
  };
  const int64_t size = number(item(kWindowSizeNames, index), 1, 1);
  return {size, number(item(kStrideNames, index), 1, size), number(item(kDilationNames, index), 1, 1),
          number(item(kPaddingNames, index, 0), 0, 0), number(item(kPaddingNames, index, 1), 0, 0)};
}

void Pooling::set_window(size_t index, const Window& window) {
  for (const auto& [stated, number] :
       {std::pair(item(kWindowSizeNames, index), window.size), std::pair(item(kStrideNames, index), window.stride),
        std::pair(item(kDilationNames, index), window.dilation),
        std::pair(item(kPaddingNames, index, 1), window.padding_after),
        std::pair(item(kPaddingNames, index, 0), window.padding_before)}) {
    if (stated != nullptr) *stated = {number};
  }
}

int64_t Pooling::pooled_extent(int64_t extent, const Window& window) const {
  if (is_switched_on(call_->attributes, "global_pooling")) return 1;
  const auto* mode = stated_as<std::string>(call_->attributes, kPaddingNames);
  const int64_t reach = window.dilation * (window.size - 1) + 1;
  if (mode != nullptr && *mode == "SAME") return (extent + window.stride - 1) / window.stride;
  if (mode != nullptr && *mode == "VALID") return std::max<int64_t>(extent - reach, 0) / window.stride + 1;
  const int64_t travel = std::max<int64_t>(extent + window.padding_before + window.padding_after - reach, 0);
  if (!is_switched_on(call_->attributes, "ceil_mode")) return travel / window.stride + 1;
  // The last window must start before the padding at the end.
  const int64_t steps = (travel + window.stride - 1) / window.stride;
  return steps * window.stride >= extent + window.padding_before ? steps : steps + 1;
}

void Pooling::update() {
  for (size_t index = 0; index < axes_.size(); ++index) {
    const int64_t extent = std::max<int64_t>(full_[0]->shape[axes_[index]], 1);
    Window cut = window(index);
    cut.size = std::min(cut.size, (extent - 1) / cut.dilation + 1);
    cut.padding_before = std::min(cut.padding_before, cut.size / 2);
    cut.padding_after = std::min(cut.padding_after, cut.size / 2);
    set_window(index, cut);
  }
  for (size_t index = 0; index < axes_.size(); ++index) {
    const int64_t extent = pooled_extent(full_[0]->shape[axes_[index]], window(index));
    for (StatedTensor* tensor : pooled_) tensor->shape[axes_[index]] = extent;
  }
}

void Pooling::swap_layout() {
  const std::string layout = layout_of(call_->attributes, *full_[0]);
  const size_t rank = full_[0]->shape.size();
  for (const auto& [from, to] : kOtherLayouts) {
    if (layout != from || from.size() != rank) continue;
    for (const std::vector<StatedTensor*>* tensors : {&full_, &pooled_}) {
      for (StatedTensor* tensor : *tensors) {
        move_channels(tensor->shape, to.ends_with('C'));
        if (tensor->format == from) tensor->format = tensor->original_format = to;
      }
    }
    for (const AttributeNames names : {kWindowSizeNames, kStrideNames, kDilationNames}) {
      auto* items = stated_as<Literal::List>(call_->attributes, names);
      if (items != nullptr && items->size() == rank) move_channels(*items, to.ends_with('C'));
    }
    if (auto* stated = stated_as<std::string>(call_->attributes, {"data_format"})) *stated = to;
  }
}

bool describes_windows(const std::string& attribute) {
  for (const AttributeNames names : {kWindowSizeNames, kStrideNames, kDilationNames, kPaddingNames}) {
    if (std::find(names.begin(), names.end(), attribute) != names.end()) return true;
  }
  return false;
}

}  // namespace ascsim::tool
