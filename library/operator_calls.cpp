#include "library/operator_calls.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/scope_exit.hpp>
#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "library/c_calls.h"
#include "library/operator_json.h"
#include "library/registered_memory.h"
#include "operators/cases/launch_arguments.h"
#include "operators/cases/operator_rows.h"
#include "operators/cases/operator_under_test.h"
#include "run/acl/host_state.h"
#include "run/cases/case_reader.h"
#include "run/session/device_arguments.h"
#include "run/session/prepare.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

ascsim_operator& open_named_operator(const fs::path& path, const JsonNode& given) {
  given.allow_keys({"chip", "defines", "includes", "auto_sync", "opbase"});
  const std::optional<OperatorFolder> folder = fs::is_directory(path) ? operator_folder_of(path) : std::nullopt;
  if (!folder) throw InputError(path.string() + " is no operator's folder");
  CompileOptions compile;
  const auto chip = given.find("chip");
  compile.chip = chip ? &chip_named(chip->text()) : chosen_chip();
  if (compile.chip == nullptr) compile.chip = &chip_for(*folder, nullptr);
  for (const JsonNode& define : given.list_at("defines")) compile.defines.push_back(define.text());
  for (const JsonNode& include : given.list_at("includes")) compile.includes.push_back(fs::absolute(include.text()));
  if (const auto auto_sync = given.find("auto_sync")) compile.auto_sync = auto_sync->boolean();
  if (const auto opbase = given.find("opbase")) compile.opbase = fs::absolute(opbase->text());
  return open_operator(*folder, compile);
}

// One call at a time uses an operator's host code.
template <class Work>
auto with_call(ascsim_operator& op, const CallMaker& make_call, const Work& work) {
  const std::lock_guard lock(op.mutex);
  const fs::path folder = op.tested.value().new_folder() += fmt::format("-{}", getpid());
  BOOST_SCOPE_EXIT_ALL(&) {
    std::error_code kept;  // it then goes with the cache's scratch folder
    fs::remove_all(folder, kept);
  };
  return work(make_call(folder));
}

size_t count_tensors(const SystemCase& call) {
  size_t count = 0;
  for (const auto* side : {&call.inputs, &call.outputs}) {
    for (const StatedArgument& argument : *side) count += argument.tensors.size();
  }
  return count;
}

DeviceArguments::Addresses addresses_of_tensors(const ascsim_plan& plan, std::span<void* const> tensors,
                                                void* workspace) {
  if (tensors.size() != count_tensors(plan.call)) {
    throw InputError(
        fmt::format("the call has {} tensors, but {} addresses were given", count_tensors(plan.call), tensors.size()));
  }
  GlobalMemory& memory = host_state().device.memory();
  DeviceArguments::Addresses addresses;
  auto next = tensors.begin();
  for (const Argument& argument : plan.launch.arguments) {
    const bool is_tensor = argument.kind == Argument::Kind::Tensor || argument.kind == Argument::Kind::Alias;
    if (is_tensor && next != tensors.end()) {
      if (argument.data.type.bytes() > 0 && memory.find(reinterpret_cast<uintptr_t>(*next)) == nullptr) {
        throw InputError(fmt::format("`{}` is not in live device memory", argument.name));
      }
      addresses[argument.name] = static_cast<std::byte*>(*next);
      if (!argument.fully_written) memory.set_role(*next, GlobalMemory::Role::Workspace);
      memory.set_name(*next++, argument.name);
    }
    if (argument.kind != Argument::Kind::Workspace || workspace == nullptr || workspace_bytes_of(plan) == 0) continue;
    if (!memory.holds(workspace, workspace_bytes_of(plan))) {
      throw InputError(fmt::format("the workspace is not {} bytes of device memory", workspace_bytes_of(plan)));
    }
    memory.set_name(workspace, argument.name);
    memory.set_role(workspace, GlobalMemory::Role::Workspace);
    addresses[argument.name] = static_cast<std::byte*>(workspace) + kReservedWorkspaceBytes;
  }
  return addresses;
}

// As the runtime does for an output with an InitValue.
void initialise_outputs(const ascsim_plan& plan, const DeviceArguments::Addresses& given) {
  GlobalMemory& memory = host_state().device.memory();
  for (const Argument& argument : plan.launch.arguments) {
    const auto* bytes = std::get_if<Bytes>(&argument.data.source);
    if (bytes == nullptr || bytes->empty() || !given.contains(argument.name)) continue;
    std::byte* address = given.at(argument.name);
    if (!memory.holds(address, bytes->size())) {
      throw InputError(fmt::format("output `{}` is not {} bytes of device memory", argument.name, bytes->size()));
    }
    std::copy(bytes->begin(), bytes->end(), address);
    memory.mark_written(address, bytes->size());
  }
}

}  // namespace

ascsim_operator& open_operator(const OperatorFolder& folder, const CompileOptions& compile) {
  auto op = std::make_unique<ascsim_operator>();
  op->options.compile = compile;
  with_process_session(compile.chip, [&](ProcessSession& session) {
    if (const std::string misfit = session.misfit_of(*compile.chip); !misfit.empty()) {
      throw InputError(
          fmt::format("{}: {}; choose the chip before the device is first used", folder.path.string(), misfit));
    }
    op->options.compile.chip = &session.chip();
    op->options.device.cores = session.session().device().options().cores;
  });
  op->tested.emplace(folder.host_sources.empty() ? folder.path.filename().string() : folder.type, folder,
                     *op->options.compile.chip, op->options, OperatorRequest{});
  // For the sake of its scratch folders.
  before_exit([kept = op.get()] {
    if (kept->mutex.try_lock()) kept->tested.reset();
  });
  return *op.release();
}

std::unique_ptr<ascsim_plan> plan_call(ascsim_operator& op, const CallMaker& make_call) {
  return with_call(op, make_call, [&](SystemCase call) {
    Case launch = op.tested.value().plan_launch(call);
    ascsim_module*& module = op.modules[{launch.defines, launch.tiling_key}];
    if (module == nullptr && launch.blocks != 0) module = &load_module(launch, op.options);
    const ascsim_module* launched = launch.blocks != 0 ? module : nullptr;
    return std::make_unique<ascsim_plan>(ascsim_plan{std::move(call), std::move(launch), launched});
  });
}

SystemCase infer_call(ascsim_operator& op, const CallMaker& make_call) {
  return with_call(op, make_call, [&](SystemCase call) {
    op.tested.value().host().infer_outputs(call);
    return call;
  });
}

// Nothing for an operator that asks for none, though its kernel still gets the reserved part.
int64_t workspace_bytes_of(const ascsim_plan& plan) {
  const int64_t asked = plan.launch.vendor_call.value().workspace_bytes;
  return asked > 0 ? std::max(asked, kReservedWorkspaceBytes) : 0;
}

void run_plan(ProcessSession& session, ascsim_plan& plan, std::span<void* const> tensors, void* workspace,
              void* stream) {
  const Case& launch = plan.launch;
  const DeviceArguments::Addresses given = addresses_of_tensors(plan, tensors, workspace);
  initialise_outputs(plan, given);
  if (plan.module == nullptr) return;
  GlobalMemory& memory = host_state().device.memory();
  const DeviceArguments arguments(memory, launch.arguments, {}, given);
  BOOST_SCOPE_EXIT_ALL(&) {
    for (const auto& [name, address] : arguments.addresses()) {
      const GlobalMemory::Allocation* own = memory.find(reinterpret_cast<uintptr_t>(address));
      if (own != nullptr && !given.contains(name)) host_state().release(*own);
    }
  };
  launch_entry(session, *plan.module, plan.module->binary.entry(launch.entry), arguments.values(),
               {.kernel = {},
                .blocks = launch.blocks.value_or(1),
                .tiling_key = launch.tiling_key,
                .workspace = arguments.workspace(),
                .dynamic_ub_bytes = launch.dynamic_ub_bytes.value_or(0),
                .states_ub_size = launch.dynamic_ub_bytes.has_value()},
               stream);
  take_written_shapes([&](const std::string& name) { return arguments.view(name); }, plan.call);
}

extern "C" {

ascsim_status ascsim_open_operator(const char* folder, const char* options, ascsim_operator** op) {
  return guarded_call([&] {
    required(op, "op");
    *op = &open_named_operator(required(folder, "folder"), json_argument(options, "the options"));
  });
}

ascsim_status ascsim_describe_operator(const ascsim_operator* op, const char** description) {
  return guarded_call(
      [&] { *required(description, "description") = handed_out(dump(json_of(required(op, "op")->definition()), -1)); });
}

ascsim_status ascsim_plan_call(ascsim_operator* op, const char* call, ascsim_plan** plan) {
  return guarded_call([&] {
    required(plan, "plan");
    const JsonNode given = json_argument(required(call, "call"), "the call");
    const auto read = [&](const fs::path& folder) { return read_call(given, op->definition(), folder); };
    *plan = plan_call(*required(op, "op"), read).release();
  });
}

ascsim_status ascsim_describe_plan(const ascsim_plan* plan, const char** description) {
  return guarded_call([&] {
    const Case& launch = required(plan, "plan")->launch;
    const Json tree{{"outputs", json_of(plan->call.outputs)},
                    {"workspace_bytes", workspace_bytes_of(*plan)},
                    {"tiling_key", launch.tiling_key},
                    {"blocks", launch.blocks.value_or(1)},
                    {"warnings", launch.warnings}};
    *required(description, "description") = handed_out(dump(tree, -1));
  });
}

ascsim_status ascsim_run_plan(ascsim_plan* plan, void* const* tensors, size_t count, void* workspace, void* stream) {
  return guarded_call([&] {
    if (count != 0) required(tensors, "tensors");
    with_process_session(nullptr, [&](ProcessSession& session) {
      RegisteredUse registered;
      std::vector<void*> on_device(tensors, tensors + count);
      for (void*& tensor : on_device) tensor = registered.on_device(tensor);
      run_plan(session, *required(plan, "plan"), on_device, registered.on_device(workspace), stream);
    });
  });
}

void ascsim_destroy_plan(ascsim_plan* plan) { delete plan; }

}  // extern "C"
}  // namespace ascsim::tool
