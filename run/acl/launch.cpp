// The launches of a program, by `<<<>>>` and by ICPU_RUN_KF.
#include "run/acl/launch.h"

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
#include "sim/core/running.h"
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
void name_allocations(HostState& state, const Launch& launch) {
  const KernelSignature* signature = signature_for(*launch.manifest, launch.request.kernel, launch.pointers.size());
  if (signature == nullptr) return;
  GlobalMemory& memory = state.device.memory();
  for (size_t i = launch.pointers.size(); i-- > 0;) {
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

void require_compiled_key(const Manifest& manifest, uint64_t key) {
  const uint64_t built_for = manifest.options.tiling_key.value_or(key);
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

void note_arguments(HostState& state, std::span<const void* const> pointers) {
  state.latest_arguments.clear();
  for (const void* pointer : pointers) {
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

// False if it was stopped.
bool run_launch(HostState& state, const Launch& launch) {
  const std::string& kernel = launch.request.kernel;
  name_allocations(state, launch);
  follow_launches();
  begin_task(launch.queue, "the launch of " + kernel);
  const LaunchResult result = state.launcher(launch);
  state.elapsed_us += result.timing.time_us;
  if (result.completed) {
    note_unwritten_argument(state);
  } else {
    // The caller of a launch on no stream has its result at once.
    state.last_error = ACL_ERROR_RT_VECTOR_CORE_EXCEPTION;
    if (launch.queue || !in_adopted_process()) {
      state.has_failed_launch = true;
      state.launch_error = state.last_error;
    }
    state.recent_message = fmt::format("{}: the kernel did not run to its end", kernel);
  }
  if (state.fail_test != nullptr && state.messages_of_launch) state.test_messages = state.messages_of_launch();
  return !result.stop;
}

Launch launch_of(HostState& state, const abi::HostLaunch& given) {
  Launch launch{.request = {.kernel = kernel_of(given),
                            .blocks = static_cast<BlockId>(given.blocks),
                            .body = [&given] { given.run(given.closure); },
                            .tiling_key = key_of(state, given),
                            .dynamic_ub_bytes = given.dynamic_ub_bytes,
                            .states_ub_size = !given.is_debug_run,
                            .is_direct = !given.is_debug_run},
                .queue = given.is_debug_run ? Queue() : Queue(given.stream),
                .pointers = std::vector(given.pointers, given.pointers + given.argument_count)};
  find_kernel(given, launch);
  require_compiled_key(*launch.manifest, launch.request.tiling_key);
  return launch;
}

}  // namespace

bool carry_out(const Launch& launch) {
  HostState& state = host_state();
  note_arguments(state, launch.pointers);
  bool has_ended = false;
  const double started_at_us = state.elapsed_us;
  state.test_messages.clear();
  try {
    has_ended = run_launch(state, launch);
  } catch (...) {
    state.driver_failure = std::current_exception();
  }
  state.latest_arguments.clear();
  state.deliver_test_messages(0);
  end_task();
  if (has_ended) check_launch_time(state, state.elapsed_us - started_at_us);
  return has_ended;
}

}  // namespace ascsim::tool

namespace ascsim::abi {

void launch(const HostLaunch& launch) {
  if (running.core != nullptr) unsupported("a launch from inside a kernel");
  const HostLock lock;
  tool::HostState& state = tool::host_state();
  if (const aclError error = tool::check_launch(state, launch)) {
    tool::note_arguments(state, {launch.pointers, launch.argument_count});
    for (auto* allocation : std::exchange(state.latest_arguments, {})) tool::excuse_unwritten(*allocation);
    state.launch_error = error;
    return;
  }
  const bool has_ended = tool::carry_out(tool::launch_of(state, launch));
  // An adopted process goes on, as after any launch that fails.
  if (!has_ended && !in_adopted_process()) abandon_host_code();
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
