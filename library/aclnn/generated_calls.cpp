// The first half of an aclnn call that was written out from an OpDef.
#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <span>

#include "ascsim/generated_aclnn.h"
#include "ascsim/opdev/host_operators.h"
#include "library/aclnn/copies.h"
#include "library/aclnn/failures.h"
#include "library/aclnn/launches.h"
#include "library/aclnn/packages.h"
#include "library/aclnn/run.h"
#include "library/aclnn/types.h"
#include "operators/tables/arguments.h"
#include "run/acl/host_state.h"

namespace ascsim::aclnn {
namespace {

class GeneratedCall {
 public:
  GeneratedCall(const char* type, std::span<const Argument> arguments, aclOpExecutor& executor)
      : definition_(operator_of_type(type).definition()), arguments_(arguments), executor_(executor) {}

  void plan() {
    KernelCall call{.type = definition_.type};
    const size_t combination = choose_combination();
    for (const Port& port : definition_.inputs) call.inputs.push_back(input_of(port, combination));
    for (const Port& port : definition_.outputs) {
      const size_t twin = tool::port_named(definition_.inputs, port.name);
      call.outputs.push_back(twin < call.inputs.size() ? call.inputs[twin] : output_of(port));
    }
    for (const auto& attribute : definition_.attributes) call.attributes.push_back(value_of(attribute));
    plan_launch(executor_, call);
    for (const auto& [dense, view] : updated_copies_) add_copy(executor_, "ViewCopy", *dense, *view);
    executor_.steps.emplace_back([shaped = shaped_outputs_](Run& run) {
      if (run.is_replay) return;
      for (const auto& [written, given] : shaped) {
        given->SetViewShape(written->shape);
        given->stored_shape = given->original_shape = written->shape;
      }
    });
  }

 private:
  using Port = tool::OperatorDefinition::Port;
  using Presence = tool::OperatorDefinition::Presence;

  // Null if it is absent, or if this version of the call lacks it.
  const Argument* find(Side side, const std::string& name) const {
    for (const Argument& argument : arguments_) {
      if (argument.side == side && argument.name == name && argument.value != nullptr) return &argument;
    }
    return nullptr;
  }

  // None for values that the host holds.
  KernelCall::Tensors tensors_given(Side side, const Port& port) const {
    const Argument* argument = find(side, port.name);
    if (argument == nullptr && port.presence == Presence::Required) throw NullArgument(port.name);
    if (argument == nullptr) return {};
    if (argument->kind == Kind::Tensor) return {static_cast<const aclTensor*>(argument->value)};
    if (argument->kind != Kind::TensorList) return {};
    const KernelCall::Tensors tensors = tensors_in(static_cast<const aclTensorList*>(argument->value));
    const auto absent = std::find(tensors.begin(), tensors.end(), nullptr);
    if (absent != tensors.end()) throw NullArgument(fmt::format("{}[{}]", port.name, absent - tensors.begin()));
    return tensors;
  }

  // Leaves those of `open` in which the port has this dtype. False, and no change, if there are none.
  static bool narrow(std::vector<size_t>& open, const Port& port, op::DataType dtype) {
    std::vector<size_t> left = open;
    std::erase_if(left, [&](size_t combination) { return port.dtypes[combination] != dtype_of(dtype).name; });
    if (!left.empty()) open = left;
    return !left.empty();
  }

  void narrow_by_tensors(Side side, const Port& port, std::vector<size_t>& open) const {
    const KernelCall::Tensors tensors = tensors_given(side, port);
    if (tensors.empty() || narrow(open, port, tensors.front()->dtype)) return;
    const std::string_view given = dtype_of(tensors.front()->dtype).name;
    const bool is_ever_taken = std::count(port.dtypes.begin(), port.dtypes.end(), given) > 0;
    std::set<std::string> taken;
    for (const size_t combination : open) taken.insert(port.dtypes[combination]);
    throw InputError(fmt::format("`{}` is {}, and {} takes {} there{}", port.name, given, definition_.type,
                                 fmt::join(taken, ", "), is_ever_taken ? ", with the dtypes before it" : ""));
  }

  // The tensors must agree with it. Values that the host holds are converted, unless one takes them as they are.
  size_t choose_combination() const {
    const std::vector<Port>& ports = definition_.inputs.empty() ? definition_.outputs : definition_.inputs;
    std::vector<size_t> open(ports.empty() ? 1 : ports.front().dtypes.size());
    std::iota(open.begin(), open.end(), 0);
    for (const Port& port : definition_.inputs) narrow_by_tensors(Side::Input, port, open);
    for (const Port& port : definition_.outputs) {
      const bool is_input = tool::port_named(definition_.inputs, port.name) < definition_.inputs.size();
      if (!is_input) narrow_by_tensors(Side::Output, port, open);
    }
    for (const Port& port : definition_.inputs) {
      const Argument* argument = find(Side::Input, port.name);
      if (argument != nullptr && argument->kind == Kind::IntArray) narrow(open, port, ge::DT_INT64);
      if (argument != nullptr && argument->kind == Kind::Scalar) {
        narrow(open, port, static_cast<const aclScalar*>(argument->value)->GetDataType());
      }
    }
    return open.front();
  }

  const aclTensor* tensor_of_values(const Argument& argument, op::DataType dtype) {
    const void* value = argument.value;
    switch (argument.kind) {
      case Kind::Scalar: return executor_.ConvertToTensor(static_cast<const aclScalar*>(value), dtype);
      case Kind::IntArray: return executor_.ConvertToTensor(static_cast<const aclIntArray*>(value), dtype);
      case Kind::FloatArray: return executor_.ConvertToTensor(static_cast<const aclFloatArray*>(value), dtype);
      case Kind::BoolArray: return executor_.ConvertToTensor(static_cast<const aclBoolArray*>(value), dtype);
      default: break;
    }
    const auto& scalars = *static_cast<const aclScalarList*>(value);
    std::vector<long double> numbers;
    for (uint64_t i = 0; i < scalars.Size(); ++i) {
      if (scalars[i] == nullptr) throw NullArgument(fmt::format("{}[{}]", argument.name, i));
      numbers.push_back(scalars[i]->number());
    }
    return executor_.ConvertToTensor(numbers.data(), numbers.size(), dtype);
  }

  // Tiling sees the shape of the view, and ND for a format that only names the axes.
  aclTensor* as_tiling_sees(const aclTensor& tensor) {
    constexpr std::array kLikeNd{ge::FORMAT_NCL, ge::FORMAT_NCHW, ge::FORMAT_NHWC, ge::FORMAT_NCDHW, ge::FORMAT_DHWCN};
    auto* view = executor_.keep<aclTensor>(tensor);
    view->original_shape = view->shape;
    if (!op::IsPrivateFormat(view->stored_format)) view->stored_shape = view->shape;
    if (!definition_.has_strict_formats && std::count(kLikeNd.begin(), kLikeNd.end(), view->stored_format) > 0) {
      view->stored_format = view->original_format = ge::FORMAT_ND;
    }
    view->shows_strides = !op::IsContiguous(view);
    return view;
  }

  // As in the vendor's code, AutoContiguous on one input serves all that have no IgnoreContiguous.
  const aclTensor* made_dense(const aclTensor& view, const Port& port) {
    const auto is_copied = [](const Port& input) { return input.gaps == Port::Gaps::Copied; };
    if (std::none_of(definition_.inputs.begin(), definition_.inputs.end(), is_copied)) {
      throw InputError(fmt::format(
          "`{}` is not contiguous, and the OpDef has no AutoContiguous() or IgnoreContiguous()", port.name));
    }
    const aclTensor* dense = executor_.AllocTensor(view.shape, view.dtype, view.stored_format);
    add_copy(executor_, "Contiguous", view, *dense);
    const bool is_updated = tool::port_named(definition_.outputs, port.name) < definition_.outputs.size();
    if (is_updated) updated_copies_.emplace_back(dense, &view);
    return dense;
  }

  KernelCall::Tensors input_of(const Port& port, size_t combination) {
    const Argument* argument = find(Side::Input, port.name);
    if (argument != nullptr && argument->kind != Kind::Tensor && argument->kind != Kind::TensorList) {
      const auto dtype = static_cast<op::DataType>(tool::named_dtype(port.dtypes[combination]).id);
      const aclTensor* values = tensor_of_values(*argument, dtype);
      return tensors_in(values->IsEmpty() && port.presence == Presence::Optional ? nullptr : values);
    }
    KernelCall::Tensors tensors = tensors_given(Side::Input, port);
    for (const aclTensor*& tensor : tensors) {
      tensor = as_tiling_sees(*tensor);
      if (tensor->shows_strides && port.gaps != Port::Gaps::Passed) tensor = made_dense(*tensor, port);
    }
    return tensors;
  }

  KernelCall::Tensors output_of(const Port& port) {
    KernelCall::Tensors tensors = tensors_given(Side::Output, port);
    for (const aclTensor*& tensor : tensors) {
      const aclTensor* view = as_tiling_sees(*tensor);
      if (port.shape_depends_on_values) shaped_outputs_.emplace_back(view, const_cast<aclTensor*>(tensor));
      if (view->shows_strides && port.gaps != Port::Gaps::Passed) {
        const HostLock lock;
        tool::host_state().warn(
            executor_.call, fmt::format("output `{}` is not contiguous, and the kernel gets it as it is", port.name));
      }
      tensor = view;
    }
    return tensors;
  }

  AttributeValue value_of(const tool::OperatorDefinition::Attribute& attribute) const {
    const Argument* argument = find(Side::Attribute, attribute.name);
    if (argument == nullptr && attribute.is_required) throw NullArgument(attribute.name);
    if (argument == nullptr) return {};
    switch (argument->kind) {
      case Kind::Bool: return *static_cast<const bool*>(argument->value);
      case Kind::Int: return *static_cast<const int64_t*>(argument->value);
      case Kind::Float: return *static_cast<const double*>(argument->value);
      case Kind::IntArray: return static_cast<const aclIntArray*>(argument->value);
      case Kind::FloatArray: return static_cast<const aclFloatArray*>(argument->value);
      case Kind::BoolArray: return static_cast<const aclBoolArray*>(argument->value);
      default: return std::string(static_cast<const char*>(argument->value));
    }
  }

  const tool::OperatorDefinition& definition_;
  std::span<const Argument> arguments_;
  aclOpExecutor& executor_;
  std::vector<std::pair<const aclTensor*, const aclTensor*>> updated_copies_;  // each with the view that it is of
  std::vector<std::pair<const aclTensor*, aclTensor*>> shaped_outputs_;        // each with the caller's tensor
};

}  // namespace

aclnnStatus plan(const char* call, const char* type, const Argument* arguments, size_t count, uint64_t* workspace_bytes,
                 aclOpExecutor** executor) {
  const Planning planning(call);
  return guarded_planning([&] {
    if (workspace_bytes == nullptr) throw NullArgument("workspaceSize");
    if (executor == nullptr) throw NullArgument("executor");
    UniqueExecutor made(call);
    GeneratedCall(type, {arguments, count}, *made.get()).plan();
    *workspace_bytes = made->GetWorkspaceSize();
    made.ReleaseTo(executor);
  });
}

}  // namespace ascsim::aclnn
