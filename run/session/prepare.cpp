#include "run/session/prepare.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>

#include "base/input_error.h"
#include "base/text.h"
#include "compile/checkout/definition.h"
#include "compile/checkout/unit_suite.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

bool contains(const std::vector<std::string_view>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void require_total_within_limit(int64_t bytes) {
  if (bytes <= kMaxCaseBytes) return;
  throw InputError(
      fmt::format("its tensors take {} bytes together, and the limit is {} GiB", bytes, kMaxCaseBytes >> 30));
}

const op::Operator& find_operator(std::span<const op::Operator> operators, const std::string& name) {
  std::vector<std::string_view> names;
  for (const op::Operator& port : operators) {
    if (port.name == name) return port;
    names.push_back(port.name);
  }
  throw InputError(fmt::format("unknown operator `{}`; the operators are {}", printable(name), fmt::join(names, ", ")));
}

// Leaves the inputs loaded, since a port may read their values.
op::Plan ask_port(const op::Operator& port, Case& given) {
  OperatorCall& call = *given.call;
  if (!contains(port.chips, given.chip->name)) {
    throw InputError(
        fmt::format("{} runs on {}, not on {}", port.name, fmt::join(port.chips, " and "), given.chip->name));
  }
  if (call.strategy && !contains(port.strategies, *call.strategy)) {
    throw InputError(fmt::format("unknown strategy `{}`; those of {} are {}", printable(*call.strategy), port.name,
                                 fmt::join(port.strategies, ", ")));
  }
  if (!call.layouts.empty()) throw InputError("`layouts` is for an operator's folder, not for a bundled operator");
  int64_t total = 0;
  for (const auto& [name, spec] : call.inputs) total += spec.type.bytes();
  require_total_within_limit(total);

  std::map<std::string, op::Input> inputs;
  for (auto& [name, spec] : call.inputs) {
    spec.source = load(spec).data;
    inputs[name] = {spec.type.dtype, spec.type.shape, std::get<Bytes>(spec.source)};
  }
  const op::Call request({std::string(given.chip->name), cores_of(given), given.chip->ub_bytes()}, std::move(inputs),
                         call.attributes, call.strategy);
  try {
    op::Plan plan = port.plan(request);
    request.refuse_unknown_names();
    return plan;
  } catch (const op::Refusal& refusal) {
    throw InputError(fmt::format("{}: {}", port.name, refusal.what()));
  }
}

Argument argument_named(const std::string& name, const op::Plan& plan, OperatorCall& call) {
  using Kind = Argument::Kind;
  if (name == op::kWorkspace) return {Kind::Workspace, name, {{DType::Uint8, {plan.workspace_bytes}}}};
  if (name == op::kTiling) return {Kind::Tiling, name, {{DType::Uint8, {std::ssize(plan.tiling)}}, plan.tiling}};
  if (auto input = call.inputs.extract(name)) return {Kind::Tensor, name, std::move(input.mapped())};
  for (const op::Output& output : plan.outputs) {
    if (output.name != name) continue;
    return {.name = name, .data = {{output.dtype, output.shape}}, .fully_written = output.fully_written};
  }
  return {Kind::Absent, name};
}

void check_expected_output(const ExpectedOutput& expected, const op::Plan& plan) {
  std::vector<std::string_view> names;
  for (const op::Output& output : plan.outputs) {
    names.push_back(output.name);
    if (output.name != expected.name) continue;
    const TensorType given{output.dtype, output.shape};
    const TensorType& wanted = expected.data.type;
    if (given.dtype == wanted.dtype && given.bytes() == wanted.bytes() && same_layout(given.shape, wanted.shape))
      return;
    throw InputError(fmt::format("outputs.{}: the case expects {}, but the operator gives {}", expected.name,
                                 wanted.text(), given.text()));
  }
  throw InputError(
      fmt::format("unknown output `{}`; the operator gives {}", printable(expected.name), fmt::join(names, ", ")));
}

}  // namespace

void override_settings(Case& given, const RunOptions& options) {
  if (options.compile.chip != nullptr) given.chip = options.compile.chip;
  if (options.device.cores != 0) given.cores = options.device.cores;
  if (options.compile.auto_sync) {
    given.auto_sync = options.compile.auto_sync;
    given.auto_sync_source = "the command line";
  }
  given.strict = given.strict || options.strict;
  given.werror = given.werror || options.werror;
  // The last definition wins, and the first folder.
  given.defines.insert(given.defines.end(), options.compile.defines.begin(), options.compile.defines.end());
  given.includes.insert(given.includes.begin(), options.compile.includes.begin(), options.compile.includes.end());
  given.forced_includes.insert(given.forced_includes.end(), options.compile.forced_includes.begin(),
                               options.compile.forced_includes.end());
}

const Chip& default_chip() { return chip_of(Arch::Ascend950); }

CoreId cores_of(const Case& given) {
  const CoreId most = given.chip->vector_cores;
  if (given.cores > most) {
    throw InputError(fmt::format("{} has {} vector cores, not {}", given.chip->own_name(), most, given.cores));
  }
  return given.cores != 0 ? given.cores : most;
}

void plan_operator(Case& given, std::span<const op::Operator> operators, const fs::path& kernels_folder) {
  const op::Operator& port = find_operator(operators, given.call->name);
  if (given.chip == nullptr) given.chip = &chip_named(std::string(port.default_chip));
  const op::Plan plan = ask_port(port, given);
  spdlog::info("{}: strategy {}, {} blocks, tiling key {}", port.name, plan.strategy, plan.blocks, plan.tiling_key);
  for (const op::Output& output : plan.outputs) spdlog::info("output {}", output.name);

  given.sources = {kernels_folder / plan.source};
  given.defines.insert(given.defines.begin(), plan.defines.begin(), plan.defines.end());
  given.entry = plan.entry;
  given.blocks = plan.blocks;
  given.tiling_key = plan.tiling_key;
  for (const std::string& name : plan.arguments) given.arguments.push_back(argument_named(name, plan, *given.call));
  for (const ExpectedOutput& expected : given.outputs) check_expected_output(expected, plan);
}

void plan_unit_suite(Case& given) {
  const UnitSuite suite = read_unit_suite(given.unit_suite, given.chip);
  for (const fs::path& source : suite.sources) spdlog::info("suite source {}", source.string());
  if (given.chip == nullptr) given.chip = suite.chip;
  given.sources = suite.sources;
  given.helpers = suite.helpers;
  given.suites_first_key = suite.first_key;
  given.defines.insert(given.defines.begin(), suite.defines.begin(), suite.defines.end());
  given.includes.insert(given.includes.end(), suite.includes.begin(), suite.includes.end());
  given.forced_includes.insert(given.forced_includes.begin(), suite.forced_includes.begin(),
                               suite.forced_includes.end());
  if (!given.auto_sync) {
    given.auto_sync = suite.device_build.auto_sync;
    given.auto_sync_source = suite.device_build.auto_sync_source;
  }
  given.warnings.insert(given.warnings.end(), suite.device_build.warnings.begin(), suite.device_build.warnings.end());
  given.no_dcache_flush = suite.device_build.no_dcache_flush;
  given.vf_fusion = suite.device_build.vf_fusion;
}

void credit_operator_build(Case& given) {
  if (given.auto_sync || given.sources.empty()) return;
  const std::optional<OperatorFolder> folder = operator_folder_of(given.sources.front());
  if (!folder) return;
  const KernelBuild build = kernel_build_of(*folder, read_operator_names(folder->path).type, *given.chip);
  if (build.auto_sync) return;
  given.auto_sync = false;
  given.auto_sync_source = build.auto_sync_source;
}

void require_within_limits(const Case& given) {
  int64_t total = 0;
  for (const Argument& argument : given.arguments) {
    if (argument.kind != Argument::Kind::Alias) total += argument.data.type.bytes();
  }
  require_total_within_limit(total);
}

}  // namespace ascsim::tool
