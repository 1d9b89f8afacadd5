// Graphs: the work of streams, captured once and run any number of times.
#include <fmt/format.h>

#include <fstream>

#include "ascsim/host_abi.h"
#include "run/acl/handles.h"
#include "sim/core/host.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

aclError refuse_graph_call(const char* call, std::string_view reason, Severity severity = Severity::Error) {
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, reason, severity);
}

constexpr std::string_view kNoGraph = "the graph was destroyed or never captured";
constexpr const char* kInBranch = "the earlier work is in a branch of the graph that is run here";

// The tasks of the stream that began the capture run on `stream`, and those of each other one on a stream of their own.
aclrtStream branch_for(Handle& graph, const GraphTask& task, aclrtStream stream) {
  if (task.stream == graph.origin || host_state().capture_of(stream) != nullptr) return stream;
  Handle*& branch = graph.branches[task.stream];
  if (branch == nullptr) branch = &host_state().create_stream({kInBranch, host_site()});
  return branch;
}

aclError run_graph(const char* call, aclmdlRI handle, aclrtStream stream) {
  const HostLock lock;
  HostState& state = host_state();
  Handle* graph = state.find(handle, Handle::Kind::Graph);
  if (graph == nullptr) return refuse_graph_call(call, kNoGraph);
  aclError error = state.check_stream(call, stream);
  if (error != ACL_SUCCESS) return error;
  for (const GraphTask& task : graph->tasks) {
    state.captured_site = task.site;
    if (error == ACL_SUCCESS) error = task.run(branch_for(*graph, task, stream));
  }
  state.captured_site = kNoSite;
  for (const auto& [captured, branch] : graph->branches) {
    state.streams.wait(stream_id_of(stream), state.streams.progress_of(branch->stream_id));
  }
  return error;
}

}  // namespace

extern "C" {

aclError aclmdlRICaptureBegin(aclrtStream stream, aclmdlRICaptureMode mode) {
  const HostLock lock;
  HostState& state = host_state();
  if (const aclError error = state.check_stream(__func__, stream)) return error;
  if (stream == nullptr) return refuse_graph_call(__func__, "the default stream cannot be captured");
  if (state.capture_of(stream) != nullptr) return refuse_graph_call(__func__, "the stream is being captured already");
  Handle& graph = state.create(Handle::Kind::Graph);
  graph.origin = stream;
  graph.mode = mode;
  state.find(stream, Handle::Kind::Stream)->capture = &graph;
  return ACL_SUCCESS;
}

aclError aclmdlRICaptureEnd(aclrtStream stream, aclmdlRI* graph) {
  const HostLock lock;
  Handle* const captured = host_state().capture_of(stream);
  if (captured == nullptr || captured->origin != stream) {
    return refuse_graph_call(__func__, "no capture was begun on this stream");
  }
  if (graph == nullptr) return refuse_graph_call(__func__, "the result pointer is null");
  for (const auto& [address, handle] : host_state().handles) {
    if (handle->capture == captured) handle->capture = nullptr;
  }
  captured->mode = ACL_MODEL_RI_CAPTURE_MODE_RELAXED;
  *graph = captured;
  return ACL_SUCCESS;
}

aclError aclmdlRICaptureGetInfo(aclrtStream stream, aclmdlRICaptureStatus* status, aclmdlRI* graph) {
  const HostLock lock;
  if (const aclError error = host_state().check_stream(__func__, stream)) return error;
  Handle* const captured = host_state().capture_of(stream);
  if (graph != nullptr) *graph = captured;
  if (status != nullptr)
    *status = captured != nullptr ? ACL_MODEL_RI_CAPTURE_STATUS_ACTIVE : ACL_MODEL_RI_CAPTURE_STATUS_NONE;
  return ACL_SUCCESS;
}

aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream) { return run_graph(__func__, graph, stream); }

aclError aclmdlRIExecute(aclmdlRI graph, int32_t timeout_ms) {
  const HostLock lock;
  Handle& stream = host_state().create_stream({kInBranch, host_site()});
  if (const aclError error = run_graph(__func__, graph, &stream)) return error;
  check_timeout(__func__, timeout_ms);
  wait_for_stream(&stream);
  return take_launch_error();
}

aclError aclmdlRIDestroy(aclmdlRI graph) {
  const HostLock lock;
  Handle* found = host_state().find(graph, Handle::Kind::Graph);
  if (found == nullptr) return refuse_graph_call(__func__, kNoGraph, Severity::Warning);
  found->is_live = false;
  found->tasks.clear();
  return ACL_SUCCESS;
}

aclError aclmdlRIDebugJsonPrint(aclmdlRI graph, const char* path, uint32_t /*flags*/) {
  const HostLock lock;
  const Handle* found = host_state().find(graph, Handle::Kind::Graph);
  if (found == nullptr) return refuse_graph_call(__func__, kNoGraph, Severity::Warning);
  if (path == nullptr) return refuse_graph_call(__func__, "the path is null", Severity::Warning);
  std::vector<std::string> names;
  names.reserve(found->tasks.size());
  for (const GraphTask& task : found->tasks) {
    if (!task.name.empty()) names.push_back('"' + rewrite::escape(task.name) + '"');
  }
  std::ofstream file(path);
  file << fmt::format("[{}]\n", fmt::join(names, ", ")) << std::flush;
  return file ? ACL_SUCCESS : refuse_graph_call(__func__, fmt::format("cannot write {}", path), Severity::Warning);
}

}  // extern "C"
}  // namespace ascsim::tool

namespace ascsim::abi {

bool is_capturing(void* stream) {
  const HostLock lock;
  return tool::host_state().capture_of(stream) != nullptr;
}

void capture_launch(void* stream, const char* kernel, const CapturedLaunch& launch) {
  const HostLock lock;
  const std::shared_ptr<void> closure(launch.closure, launch.destroy);
  const auto run = [closure, make = launch.launch](aclrtStream on) {
    make(closure.get(), on);
    return ACL_SUCCESS;
  };
  tool::host_state().capture(stream, kernel, run);
}

}  // namespace ascsim::abi
