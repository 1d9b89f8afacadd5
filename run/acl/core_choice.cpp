#include "run/acl/core_choice.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "ascsim/abi/core.h"
#include "base/input_error.h"
#include "run/acl/host_state.h"
#include "sim/core/core.h"
#include "sim/core/host.h"

namespace ascsim::tool {
namespace {

// By KernelMode.
constexpr std::array<std::optional<CoreMix>, 4> kMixOfMode{std::nullopt, kCubeOnly, kVectorOnly, kOneToOne};

// Takes any arguments, since on our hosts it is the caller that cleans them up.
void skip_kernel() {}

CodeImage* readable_image_of(const void* address) {
  static std::string what;  // the call below does not return to free a local
  try {
    return host_state().code.image_of(address);
  } catch (const InputError& error) {
    what = std::string("the kernels of ") + error.what();
  }
  abi::unsupported(what.c_str());
}

void choose_cores_for(CodeImage& image, const std::vector<const void*>& functions, LaunchRequest& request) {
  if (image.cube_build() == nullptr || functions.empty()) return;
  std::vector<uint64_t> offsets;
  offsets.reserve(functions.size());
  for (const void* function : functions) offsets.push_back(reinterpret_cast<uintptr_t>(function) - image.place.bias);
  const auto [known, is_new] = image.needs.try_emplace({offsets, request.tiling_key});
  if (is_new) known->second = image.cube_build()->needs_of(offsets, request.tiling_key);
  const CubeBuild::Needs& needs = known->second;
  request.mix = needs.mix;
  request.mix_is_inferred = needs.is_inferred;
  const auto loaded = [&](uint64_t offset) { return reinterpret_cast<std::byte*>(image.place.bias + offset); };
  for (const CubeBuild::SharedVariable& variable : needs.variables) {
    request.shared_variables.push_back({loaded(variable.address), loaded(variable.copy), variable.bytes});
  }
}

// Any other kernel would run if it were called.
bool answers_probes(const Manifest& whole, const abi::HostLaunch& launch) {
  return whole.options.is_executable || (whole.has_cube_build && !launch.is_simt);
}

// A pointer or a wrapper may hide the kernel, so this makes the call once, and the kernel only says where it is.
Probe probe(const abi::HostLaunch& launch, uint64_t tiling_key) {
  std::optional<Probe>& found = host_state().probe;
  found.emplace();
  abi::running_core.tiling_key = tiling_key;
  launch.run(launch.closure);
  return std::exchange(found, std::nullopt).value_or(Probe{});
}

abi::KernelCode open_kernel(const abi::CompiledUnit* unit, const void* within_kernel, const void* frame) {
  if (abi::is_probing()) {
    Probe& found = host_state().probe.value();
    if (found.kernels.empty()) found.unit = unit;
    found.kernels.push_back(within_kernel);
    return skip_kernel;
  }
  Core* core = running.core;
  if (core == nullptr || !core->kind().is_cube) return nullptr;
  const CodeImage& image = *host_state().code.image_of(within_kernel);
  const uint64_t offset = reinterpret_cast<uintptr_t>(within_kernel) - image.place.bias;
  const std::optional<uint64_t> other =
      image.cube_build() != nullptr ? image.cube_build()->counterpart_of(offset) : std::nullopt;
  if (!other) abi::unsupported("a kernel that exists only in the build for vector cores, on a cube core");
  // Call sites are to begin in the other build.
  core->move_to_stack(core->stack(), frame);
  return reinterpret_cast<abi::KernelCode>(image.place.bias + *other);
}

}  // namespace

void choose_cores(const abi::KernelEntry& entry, LaunchRequest& request) {
  choose_cores_for(*host_state().code.image_of(&entry),
                   {reinterpret_cast<const void*>(entry.function), reinterpret_cast<const void*>(entry.call)}, request);
}

void find_kernel(const abi::HostLaunch& given, Launch& launch) {
  HostState& state = host_state();
  CodeImage* image = readable_image_of(reinterpret_cast<const void*>(given.run));
  launch.image = image;
  launch.manifest = image != nullptr ? image->whole_manifest() : nullptr;
  if (launch.manifest != nullptr && !answers_probes(*launch.manifest, given)) return;

  Probe found = probe(given, launch.request.tiling_key);
  if (!found.kernels.empty()) launch.image = image = readable_image_of(launch.function = found.kernels.front());
  if (image == nullptr || (found.kernels.empty() && launch.manifest == nullptr)) {
    abi::unsupported("a launch that calls no kernel which ascsim's compiler has built");
  }
  launch.manifest = image->units.contains(found.unit) ? &image->units.at(found.unit) : image->whole_manifest();
  if (given.is_simt) return;
  if (found.kernels.size() == 1) launch.values = std::move(found.values);
  choose_cores_for(*image, found.kernels, launch.request);
  if (given.is_debug_run && state.mix_of_debug_runs && launch.manifest->has_cube_build) {
    launch.request.mix = *state.mix_of_debug_runs;
    launch.request.mix_is_inferred = false;
  }
}

}  // namespace ascsim::tool

namespace ascsim::abi {

bool is_probing() { return running.core == nullptr && tool::running_host() != nullptr && tool::host_state().probe; }

void show_arguments(const void* const* values, const ParameterType* types, size_t count) {
  auto& shown = tool::host_state().probe.value().values.emplace();
  for (size_t i = 0; i < count; ++i) {
    const auto* bytes = static_cast<const std::byte*>(values[i]);
    shown.push_back({{bytes, bytes + types[i].size}, types[i].kind == ParameterKind::Pointer});
  }
}

KernelCode enter_kernel(const void* within_kernel, const void* frame) {
  return tool::open_kernel(nullptr, within_kernel, frame);
}

KernelCode enter_kernel_of(const CompiledUnit& unit, const void* within_kernel, const void* frame) {
  return tool::open_kernel(&unit, within_kernel, frame);
}

void set_kernel_mode(int mode) {
  const HostLock lock;
  tool::host_state().mix_of_debug_runs = tool::kMixOfMode.at(static_cast<size_t>(mode) % tool::kMixOfMode.size());
}

}  // namespace ascsim::abi
