// The launches of a program, by `<<<>>>` and by ICPU_RUN_KF.
#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <span>
#include <utility>

#include "ascsim/abi/core.h"
#include "ascsim/host_abi.h"
#include "run/acl/core_choice.h"
#include "run/acl/host_state.h"
#include "sim/core/host.h"
#include "sim/memory/global_memory.h"

namespace ascsim::tool {
namespace {

constexpr int64_t kMaxBlocks = 65535;

// ICPU_RUN_KF gives the text of all its arguments; the kernel is the first.
std::string kernel_named_in(std::string_view text) {
  if (text.starts_with('[')) return "lambda";
  int depth = 0;
  const auto end = std::find_if(text.begin(), text.end(), [&](char c) {
    depth += static_cast<int>(c == '<' || c == '(') - static_cast<int>(c == '>' || c == ')');
    return c == ',' && depth == 0;
  });
  return {text.begin(), end};
}

// A wrapper or a pointer hides the kernel's name; then the number of arguments may still tell.
const KernelSignature* signature_for(const Manifest& manifest, std::string_view kernel, size_t argument_count) {
  std::vector<const KernelSignature*> fitting;
  for (const KernelSignature& signature : manifest.kernels) {
    if (signature.parameters.size() != argument_count) continue;
    if (bare_kernel_name(signature.name) == bare_kernel_name(kernel)) return &signature;
    fitting.push_back(&signature);
  }
  return fitting.size() == 1 ? fitting.front() : nullptr;
}

// Reports call an allocation after the parameter that points at it.
void name_allocations(HostState& state, const abi::HostLaunch& launch, std::string_view kernel) {
  const KernelSignature* signature = signature_for(state.binary.manifest(), kernel, launch.argument_count);
  if (signature == nullptr) return;
  GlobalMemory& memory = state.device.memory();
  for (size_t i = launch.argument_count; i-- > 0;) {
    const std::string& name = signature->parameters[i].name;
    const GlobalMemory::Allocation* allocation = memory.find(reinterpret_cast<uintptr_t>(launch.pointers[i]));
    if (allocation == nullptr || name.empty()) continue;
    memory.set_name(launch.pointers[i], name);
    if (allocation->role == GlobalMemory::Role::Tensor && boost::algorithm::icontains(name, "workspace")) {
      memory.set_role(allocation->data, GlobalMemory::Role::Workspace);
    }
  }
}

uint64_t key_of(const HostState& state, const abi::HostLaunch& launch) {
  return launch.is_debug_run ? state.tiling_key : 0;
}

void require_compiled_key(const HostState& state, uint64_t key) {
  const uint64_t built_for = state.binary.manifest().options.tiling_key.value_or(key);
  if (built_for == key) return;
  static std::string what;  // the call below does not return to free a local
  what =
      fmt::format("tiling key {0} in a program compiled for key {1} alone (define TILING_KEY_VAR={0})", key, built_for);
  abi::unsupported(what.c_str());
}

std::string kernel_of(const abi::HostLaunch& launch) {
  return launch.is_debug_run ? kernel_named_in(launch.kernel) : launch.kernel;
}

aclError check_launch(HostState& state, const abi::HostLaunch& launch) {
  const std::string call = "the launch of " + kernel_of(launch);
  if (const aclError error = state.check_stream(call, launch.stream)) return error;
  if (launch.blocks >= 1 && launch.blocks <= kMaxBlocks) return ACL_SUCCESS;
  return state.refuse(ACL_ERROR_RT_PARAM_INVALID, call,
                      fmt::format("a launch takes 1 to {} blocks, not {}", kMaxBlocks, launch.blocks));
}

void note_arguments(HostState& state, const abi::HostLaunch& launch) {
  state.latest_arguments.clear();
  for (const void* pointer : std::span(launch.pointers, launch.argument_count)) {
    GlobalMemory::Allocation* allocation = state.device.memory().find(reinterpret_cast<uintptr_t>(pointer));
    if (allocation == nullptr) continue;
    state.launch_arguments.insert(allocation->id);
    state.latest_arguments.push_back(allocation);
  }
}

void note_unwritten_argument(HostState& state) {
  for (const GlobalMemory::Allocation* argument : state.latest_arguments) {
    if (!state.unwritten_argument.empty() || argument->role != GlobalMemory::Role::Tensor) continue;
    const std::vector<ByteRange> runs = state.device.memory().undefined_runs(argument->data, argument->size);
    if (runs.size() == 1 && runs[0].size() == argument->size) {
      state.unwritten_argument = state.device.buffers()[argument->id].name;
    }
  }
}

void check_launch_time(HostState& state, double time_us) {
  if (state.launch_timeout_us == 0 || time_us <= static_cast<double>(state.launch_timeout_us)) return;
  state.warn("the launch",
             fmt::format("it may time out after {} us, as the program has asked, since it takes about {:.0f} us",
                         state.launch_timeout_us, time_us));
}

// False if the program must end.
bool run_launch(HostState& state, const abi::HostLaunch& launch) {
  const std::string kernel = kernel_of(launch);
  name_allocations(state, launch, kernel);
  // A static constructor may launch before the binary has been named to the device.
  state.device.add_image(reinterpret_cast<const void*>(launch.run));
  follow_launches();
  begin_task(launch.is_debug_run ? Queue() : Queue(launch.stream), "the launch of " + kernel);
  LaunchRequest request{.kernel = kernel,
                        .blocks = static_cast<BlockId>(launch.blocks),
                        .body = [&] { launch.run(launch.closure); },
                        .tiling_key = key_of(state, launch),
                        .dynamic_ub_bytes = launch.dynamic_ub_bytes,
                        .states_ub_size = !launch.is_debug_run,
                        .is_direct = !launch.is_debug_run};
  choose_cores(launch, request);
  const LaunchResult result = state.launcher(request);
  state.elapsed_us += result.timing.time_us;
  if (result.completed) {
    note_unwritten_argument(state);
  } else {
    state.has_failed_launch = true;
    state.last_error = state.launch_error = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    state.recent_message = fmt::format("{}: the kernel did not run to its end", kernel);
  }
  if (state.fail_test != nullptr && state.messages_of_launch) state.test_messages = state.messages_of_launch();
  return !result.stop;
}

}  // namespace
}  // namespace ascsim::tool

namespace ascsim::abi {

void launch(const HostLaunch& launch) {
  if (!in_host_code()) unsupported("a launch from inside a kernel");
  const HostLock lock;
  tool::HostState& state = tool::host_state();
  tool::require_compiled_key(state, tool::key_of(state, launch));
  tool::note_arguments(state, launch);
  if (const aclError error = tool::check_launch(state, launch)) {
    for (auto* allocation : std::exchange(state.latest_arguments, {})) tool::excuse_unwritten(*allocation);
    state.launch_error = error;
    return;
  }
  bool goes_on = false;
  const double started_at_us = state.elapsed_us;
  state.test_messages.clear();
  try {
    goes_on = tool::run_launch(state, launch);
  } catch (...) {
    state.driver_failure = std::current_exception();
  }
  state.latest_arguments.clear();
  state.deliver_test_messages(0);
  tool::end_task();
  if (goes_on) tool::check_launch_time(state, state.elapsed_us - started_at_us);
  if (!goes_on) abandon_host_code();
}

void set_tiling_key(uint64_t key) {
  const HostLock lock;
  tool::host_state().tiling_key = key;
}

Platform platform() {
  const DeviceOptions& options = tool::host_state().device.options();
  return {options.cores != 0 ? options.cores : options.chip->vector_cores,
          static_cast<uint64_t>(options.chip->ub_bytes()), options.chip->features.high_level_uses_registers,
          static_cast<uint32_t>(options.chip->npu_arch)};
}

}  // namespace ascsim::abi
