// Graphs: the work of streams, captured once and run any number of times.
#include <fmt/format.h>

#include <fstream>

#include "ascsim/host_abi.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

aclError refuse_graph_call(const char* call, std::string_view reason, Severity severity = Severity::Error) {
  return host_state().refuse(ACL_ERROR_INVALID_PARAM, call, reason, severity);
}

constexpr std::string_view kNoGraph = "the graph was destroyed or never captured";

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

aclError aclmdlRIExecuteAsync(aclmdlRI graph, aclrtStream stream) {
  const HostLock lock;
  const Handle* found = host_state().find(graph, Handle::Kind::Graph);
  if (found == nullptr) return refuse_graph_call(__func__, kNoGraph);
  if (const aclError error = host_state().check_stream(__func__, stream)) return error;
  for (const GraphTask& task : found->tasks) {
    if (const aclError error = task.run(stream)) return error;
  }
  return ACL_SUCCESS;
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
  for (const GraphTask& task : found->tasks) names.push_back('"' + rewrite::escape(task.name) + '"');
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
  tool::host_state().capture_of(stream)->tasks.push_back({kernel, run});
}

}  // namespace ascsim::abi
