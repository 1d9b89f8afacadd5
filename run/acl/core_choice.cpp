#include "run/acl/core_choice.h"

#include <dlfcn.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "ascsim/abi/core.h"
#include "run/acl/host_state.h"
#include "sim/core/core.h"
#include "sim/core/host.h"

namespace ascsim::tool {
namespace {

// By KernelMode.
constexpr std::array<std::optional<CoreMix>, 4> kMixOfMode{std::nullopt, kCubeOnly, kVectorOnly, kOneToOne};

// Takes any arguments, since on our hosts it is the caller that cleans them up.
void skip_kernel() {}

std::byte* start_of_binary(const void* address) {
  Dl_info image{};
  dladdr(address, &image);
  return static_cast<std::byte*>(image.dli_fbase);
}

void choose_cores_for(const std::vector<const void*>& functions, LaunchRequest& request) {
  if (functions.empty()) return;
  std::byte* start = start_of_binary(functions.front());
  std::vector<uint64_t> offsets;
  offsets.reserve(functions.size());
  for (const void* function : functions) offsets.push_back(static_cast<const std::byte*>(function) - start);
  const CubeBuild::Needs needs = host_state().binary.cube_build()->needs_of(offsets, request.tiling_key);
  request.mix = needs.mix;
  request.mix_is_inferred = needs.is_inferred;
  for (const CubeBuild::SharedVariable& variable : needs.variables) {
    request.shared_variables.push_back({start + variable.address, start + variable.copy, variable.bytes});
  }
}

}  // namespace

void choose_cores(const abi::KernelEntry& entry, LaunchRequest& request) {
  if (host_state().binary.cube_build() == nullptr) return;
  choose_cores_for({reinterpret_cast<const void*>(entry.function), reinterpret_cast<const void*>(entry.call)}, request);
}

void choose_cores(const abi::HostLaunch& launch, LaunchRequest& request) {
  HostState& state = host_state();
  if (state.binary.cube_build() == nullptr || launch.is_simt) return;
  // A pointer or a wrapper may hide the kernel, so this makes the call once, and the kernel only says where it is.
  state.probed_kernels.emplace();
  abi::running_core.tiling_key = request.tiling_key;
  launch.run(launch.closure);
  choose_cores_for(*std::exchange(state.probed_kernels, std::nullopt), request);
  if (launch.is_debug_run && state.mix_of_debug_runs) {
    request.mix = *state.mix_of_debug_runs;
    request.mix_is_inferred = false;
  }
}

}  // namespace ascsim::tool

namespace ascsim::abi {

KernelCode enter_kernel(const void* within_kernel, const void* frame) {
  tool::HostState& state = tool::host_state();
  Core* core = running.core;
  if (core == nullptr && state.probed_kernels) {
    state.probed_kernels->push_back(within_kernel);
    return tool::skip_kernel;
  }
  if (core == nullptr || !core->kind().is_cube) return nullptr;
  std::byte* start = tool::start_of_binary(within_kernel);
  const std::optional<uint64_t> other =
      state.binary.cube_build()->counterpart_of(static_cast<const std::byte*>(within_kernel) - start);
  if (!other) unsupported("a kernel that exists only in the build for vector cores, on a cube core");
  // Call sites are to begin in the other build.
  core->move_to_stack(core->stack(), frame);
  return reinterpret_cast<KernelCode>(start + *other);
}

void set_kernel_mode(int mode) {
  const HostLock lock;
  tool::host_state().mix_of_debug_runs = tool::kMixOfMode.at(static_cast<size_t>(mode) % tool::kMixOfMode.size());
}

}  // namespace ascsim::abi
