// The three jobs of the program.
#include <algorithm>

#include "runtime.h"

namespace ascsim::toolkit {
namespace {

// The vendor's build sizes the buffer for the kernel's largest struct, which is not known here.
constexpr size_t kTilingCapacity = 256 << 10;

template <class Context>
void run_stage(const char* stage, uint32_t (*callback)(Context*)) {
  if (callback == nullptr) return;
  reply().stage = stage;
  take_logged_errors();
  Context context(requested_node());
  const uint32_t status = callback(&context);
  if (status != ge::GRAPH_SUCCESS) finish(Reply::Outcome::Refused);
}

std::vector<int64_t> sizes_of(const gert::Shape& shape) {
  return {&shape[0], &shape[0] + std::min(shape.GetDimNum(), gert::Shape::kMaxDimNum)};
}

bool is_unknown(const std::vector<int64_t>& sizes) {
  return std::any_of(sizes.begin(), sizes.end(), [](int64_t size) { return size < 0; });
}

void infer(const Callbacks& callbacks) {
  Side& outputs = requested_node().outputs;
  run_stage("dtype inference", callbacks.infer_dtype);
  run_stage("shape inference", callbacks.infer_shape);
  const auto is_open = [](const Slot& slot) { return is_unknown(sizes_of(slot.tensor.GetOriginShape())); };
  const bool needs_bounds = callbacks.infer_range && std::any_of(outputs.slots.begin(), outputs.slots.end(), is_open);
  if (needs_bounds) run_stage("shape range inference", callbacks.infer_range);

  reply().outputs = request().outputs;
  for (size_t port = 0; port < outputs.ports.size(); ++port) {
    size_t index = outputs.ports[port].GetInstanceStart();
    for (TensorMessage& tensor : reply().outputs[port].tensors) {
      const Slot& slot = outputs.slots[index++];
      tensor.dtype = name_of(slot.tensor.GetDataType());
      tensor.shape =
          sizes_of(needs_bounds && is_open(slot) ? *slot.shape_range.GetMax() : slot.tensor.GetOriginShape());
    }
  }
}

void tile(const Callbacks& callbacks) {
  if (callbacks.tile == nullptr) finish(Reply::Outcome::BadInput, "registers no tiling function for this chip");
  Node& node = requested_node();
  node.tiling_data = reinterpret_cast<gert::TilingData*>(gert::TilingData::CreateCap(kTilingCapacity).release());
  if (callbacks.make_compile_info != nullptr) node.compile_info = callbacks.make_compile_info();
  run_stage("tiling preparation", callbacks.parse);
  run_stage("tiling", callbacks.tile);

  const size_t bytes = node.tiling_data->GetDataSize();
  if (bytes > kTilingCapacity) finish(Reply::Outcome::Crashed, "it made more data than its buffer holds");
  const Launch& launch = node.launch;
  reply().tiling = {launch.key,
                    launch.blocks,
                    {static_cast<const char*>(node.tiling_data->GetData()), bytes},
                    {launch.workspaces, launch.workspaces + launch.workspace_count},
                    launch.needs_atomic_clearing,
                    launch.local_memory_bytes,
                    launch.schedule_mode};
}

}  // namespace
}  // namespace ascsim::toolkit

int main() {
  using namespace ascsim::toolkit;
  reply().stage = "definition";
  const Declaration declaration = declaration_of(request().type);
  const Callbacks& callbacks = callbacks_of(request().type);
  switch (request().job) {
    case Request::Job::Describe:
      reply().declaration = declaration;
      reply().registered = callbacks.registered;
      reply().registered.infers_shapes = callbacks.infer_shape != nullptr;
      break;
    case Request::Job::Infer: infer(callbacks); break;
    case Request::Job::Tile: tile(callbacks); break;
  }
  finish(Reply::Outcome::Done);
}
