// Executors: what they hold, and how they run.
#include "library/aclnn/run.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <set>

#include "ascsim/generated_aclnn.h"
#include "library/aclnn/failures.h"
#include "library/aclnn/types.h"
#include "library/c_calls.h"
#include "run/acl/host_state.h"
#include "sim/memory/origins.h"

namespace ascsim::aclnn {
namespace {

struct LiveExecutors {
  std::mutex mutex;
  std::set<const aclOpExecutor*> all;
};

// Never destroyed, since a program's own statics may hold executors.
LiveExecutors& live_executors() {
  static auto* const live = new LiveExecutors;
  return *live;
}

bool is_live(const aclOpExecutor* executor) {
  const std::lock_guard lock(live_executors().mutex);
  return live_executors().all.contains(executor);
}

void require_live(const aclOpExecutor* executor) {
  if (executor == nullptr) throw NullArgument("executor");
  if (is_live(executor)) return;
  throw InputError("`executor` was destroyed, or has run already and aclSetAclOpExecutorRepeatable was not called");
}

void check_workspace(const aclOpExecutor& executor, const void* workspace, uint64_t stated_bytes) {
  const uint64_t bytes = executor.GetWorkspaceSize();
  if (bytes == 0) return;
  if (workspace == nullptr) throw NullArgument("workspace");
  if (stated_bytes < bytes) throw InputError(fmt::format("`workspaceSize` is {}, under {}", stated_bytes, bytes));
  if (!tool::host_state().device.memory().holds(workspace, bytes)) {
    throw InputError(fmt::format("`workspace` is not {} bytes of live device memory", bytes));
  }
}

// The steps have memory of their own, but on the device they might write all of this.
void use_workspace(const aclOpExecutor& executor, void* workspace, aclrtStream stream) {
  const uint64_t bytes = executor.GetWorkspaceSize();
  if (bytes == 0) return;
  tool::begin_task(stream, executor.call);
  tool::touch_in_task(workspace, bytes, AccessKind::Write);
  tool::end_task();
  GlobalMemory::Allocation& allocation =
      *tool::host_state().device.memory().find(reinterpret_cast<uintptr_t>(workspace));
  allocation.undefined.assign(allocation.range_of(workspace, bytes), kFreshTag);
}

void run_steps(tool::ProcessSession& session, const aclOpExecutor& executor, aclrtStream stream, bool is_replay) {
  Run running(session, executor, stream, is_replay);
  for (const auto& step : executor.steps) step(running);
}

void capture_steps(tool::ProcessSession& session, const aclOpExecutor& executor, aclrtStream stream) {
  const auto kept = std::make_shared<aclOpExecutor>();
  kept->call = executor.call;
  kept->steps = executor.steps;
  tool::host_state().capture(stream, executor.call, [&session, kept](aclrtStream on) {
    const HostLock lock;
    return guarded(kept->call, [&] { run_steps(session, *kept, on, true); });
  });
}

}  // namespace

Run::Run(tool::ProcessSession& in_session, const aclOpExecutor& executor, aclrtStream on_stream, bool replays)
    : session(in_session), call(executor.call), stream(on_stream), is_replay(replays) {}

Run::~Run() {
  tool::HostState& state = tool::host_state();
  for (Storage* storage : placed_) storage->address = nullptr;
  for (std::byte* data : allocations_) state.release(*state.device.memory().find(reinterpret_cast<uintptr_t>(data)));
}

std::byte* Run::allocate(size_t bytes) {
  return allocations_.emplace_back(tool::host_state().device.memory().allocate(bytes, "an intermediate of " + call));
}

std::byte* Run::device_address_of(const aclTensor& tensor) {
  Storage* storage = tensor.storage.get();
  if (storage->is_on_host) {
    std::byte* copy = allocate(storage->values.size());
    std::copy(storage->values.begin(), storage->values.end(), copy);
    tool::host_state().device.memory().mark_written(copy, storage->values.size());
    return copy + (static_cast<std::byte*>(tensor.GetData()) - storage->values.data());
  }
  while (storage->within) storage = storage->within.get();
  if (storage->is_intermediate && std::count(placed_.begin(), placed_.end(), storage) == 0) {
    storage->address = allocate(storage->bytes);
    placed_.push_back(storage);
  }
  return static_cast<std::byte*>(tensor.GetData());
}

int64_t bytes_spanned_by(const aclTensor& tensor) {
  if (op::IsPrivateFormat(tensor.stored_format)) return ge::GetSizeInBytes(tensor.Size(), tensor.dtype);
  if (tensor.IsEmpty()) return 0;
  int64_t last = 0;
  for (size_t axis = 0; axis < std::min(tensor.strides.size(), tensor.shape.GetDimNum()); ++axis) {
    int64_t reach = 0;
    if (tensor.shape[axis] < 0 || ge::MulOverflow(tensor.shape[axis] - 1, tensor.strides[axis], reach) || reach < 0 ||
        ge::AddOverflow(last, reach, last) || last > tool::kMaxTensorBytes * 8) {
      throw InputError(fmt::format("{} with the strides {} is no view of memory", tensor.ToString().GetString(),
                                   op::ToString(tensor.strides).GetString()));
    }
  }
  return ge::GetSizeInBytes(last + 1, tensor.dtype);
}

aclTensor use_in_step(const aclTensor& tensor) {
  dtype_of(tensor.dtype);
  if (tensor.offset < 0) throw InputError(fmt::format("{} has a negative offset", tensor.ToString().GetString()));
  const int64_t bytes = std::max(bytes_spanned_by(tensor), ge::GetSizeInBytes(tensor.Size(), tensor.dtype));
  tensor.storage->bytes = std::max(tensor.storage->bytes, ge::GetSizeInBytes(tensor.offset, tensor.dtype) + bytes);
  return tensor;
}

aclnnStatus run(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor, aclrtStream stream) {
  return guarded(is_live(executor) ? std::string(executor->call) : "an aclnn call", [&] {
    require_live(executor);
    const std::unique_ptr<aclOpExecutor> ending(executor->is_repeatable ? nullptr : executor);
    tool::with_process_session(nullptr, [&](tool::ProcessSession& session) {
      tool::HostState& state = tool::host_state();
      if (stream != nullptr && state.find(stream, tool::Handle::Kind::Stream) == nullptr) {
        throw InputError("`stream` was destroyed or never created");
      }
      check_workspace(*executor, workspace, workspace_bytes);
      if (state.capture_of(stream) != nullptr) return capture_steps(session, *executor, stream);
      use_workspace(*executor, workspace, stream);
      run_steps(session, *executor, stream, false);
    });
  });
}

}  // namespace ascsim::aclnn

aclOpExecutor::aclOpExecutor() : call(ascsim::aclnn::planned_call()) {
  const std::lock_guard lock(ascsim::aclnn::live_executors().mutex);
  ascsim::aclnn::live_executors().all.insert(this);
}

aclOpExecutor::~aclOpExecutor() {
  const std::lock_guard lock(ascsim::aclnn::live_executors().mutex);
  ascsim::aclnn::live_executors().all.erase(this);
}

aclTensor* aclOpExecutor::AllocTensor(const Shape& stored, const Shape& original, DataType dtype, Format stored_format,
                                      Format original_format) {
  auto* tensor = keep<aclTensor>(aclTensor{.dtype = dtype,
                                           .stored_shape = stored,
                                           .original_shape = original,
                                           .format = original_format,
                                           .stored_format = stored_format,
                                           .original_format = original_format});
  tensor->SetViewShape(original);
  intermediates.emplace_back(tensor->storage)->is_intermediate = true;
  return tensor;
}

aclTensor* aclOpExecutor::AllocHostTensor(const Shape& stored, const Shape& original, DataType dtype,
                                          Format stored_format, Format original_format) {
  aclTensor* tensor = AllocTensor(stored, original, dtype, stored_format, original_format);
  const int64_t bytes = std::max<int64_t>(ge::GetSizeInBytes(tensor->Size(), dtype), 0);
  *tensor->storage = {.values = std::vector<std::byte>(bytes), .is_on_host = true};
  return tensor;
}

const aclTensor* aclOpExecutor::ConvertToTensor(const aclScalar* scalar, DataType dtype) {
  if (scalar == nullptr) return nullptr;
  aclTensor* tensor = AllocHostTensor(Shape(), dtype);
  tensor->set_element(0, scalar->number(), dtype);
  if (op::IsComplexType(dtype)) {
    const ascsim::tool::DType lane = ascsim::aclnn::dtype_of(dtype).lane;
    ascsim::tool::store_bits(lane, tensor->storage->values.data(), 1,
                             ascsim::tool::encode(lane, scalar->ToComplex128().imag()));
  }
  return tensor;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const Shape& shape, int64_t offset) {
  auto* view = keep<aclTensor>(*tensor);
  view->SetViewShape(shape);
  view->stored_shape = view->original_shape = shape;
  view->offset = offset;
  view->shows_strides = false;
  return view;
}

aclTensor* aclOpExecutor::CreateView(const aclTensor* tensor, const Shape& shape, const Shape& stored,
                                     const op::Strides& strides, int64_t offset) {
  aclTensor* view = CreateView(tensor, shape, offset);
  // The kernel gets the address of the first element, and tiling is told how many lie from there on.
  view->stored_shape = {stored.GetShapeSize() - offset};
  view->strides = strides;
  view->shows_strides = true;
  return view;
}

uint64_t aclOpExecutor::GetWorkspaceSize() const {
  uint64_t bytes = kernel_workspace_bytes;
  for (const auto& storage : intermediates) bytes += storage->is_intermediate && !storage->within ? storage->bytes : 0;
  return bytes;
}

void UniqueExecutor::ReleaseTo(aclOpExecutor** to) {
  if (to == nullptr) return;
  *to = executor_.release();
  ascsim::aclnn::note_planned_executor();
}

aclnnStatus CommonOpExecutorRun(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor,
                                aclrtStream stream) {
  return ascsim::aclnn::run(workspace, workspace_bytes, executor, stream);
}

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor) {
  return ascsim::aclnn::guarded(__func__, [&] {
    ascsim::aclnn::require_live(executor);
    executor->is_repeatable = true;
  });
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor) {
  return ascsim::aclnn::guarded(__func__, [&] {
    ascsim::aclnn::require_live(executor);
    delete executor;
  });
}
