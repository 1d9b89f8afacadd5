#include "run/session/simulation.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/stop_signals.h"
#include "base/text.h"
#include "compile/compiler.h"
#include "report/causes.h"
#include "report/repeats.h"
#include "run/acl/core_choice.h"
#include "run/session/prepare.h"
#include "run/session/suite_folder.h"
#include "run/session/unwritten_outputs.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Programs read their data by relative paths, and may change the working directory themselves.
class WorkingFolder {
 public:
  explicit WorkingFolder(const fs::path& folder) {
    if (!folder.empty()) fs::current_path(folder);
  }
  WorkingFolder(const WorkingFolder&) = delete;
  WorkingFolder& operator=(const WorkingFolder&) = delete;
  ~WorkingFolder() {
    std::error_code gone;  // writing the outputs reports it
    fs::current_path(before_, gone);
  }

 private:
  fs::path before_ = fs::current_path();
};

template <class Work>
void blaming(const Case& given, const Work& work) {
  try {
    work();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", given.origin, error.what()));
  }
}

bool fits(const Argument& argument, const Parameter& parameter) {
  using Kind = Parameter::Kind;
  if ((argument.kind == Argument::Kind::Value) == (parameter.kind == Kind::Pointer)) return false;
  if (parameter.kind == Kind::Pointer) return true;
  const TensorType& type = argument.data.type;
  if (static_cast<size_t>(type.bytes()) != parameter.size) return false;
  if (!argument.is_scalar) return true;
  if (parameter.kind != Kind::Other) return is_floating(type.dtype) == (parameter.kind == Kind::Float);
  return plain_dtype(parameter.type).value_or(type.dtype) == type.dtype;
}

std::string description_of(const Argument& argument) {
  if (argument.kind != Argument::Kind::Value) return "a pointer";
  if (argument.is_scalar) return fmt::format("a scalar of {}", dtype_name(argument.data.type.dtype));
  return fmt::format("a struct of {} bytes", argument.data.type.bytes());
}

void check_arguments(std::span<const Argument> all, const Entry& entry) {
  std::vector<const Argument*> arguments;
  for (const Argument& argument : all) {
    if (argument.is_passed) arguments.push_back(&argument);
  }
  std::vector<std::string> declared;
  declared.reserve(entry.parameters.size());
  for (const Parameter& parameter : entry.parameters) {
    declared.push_back(parameter.type + (parameter.name.empty() ? "" : " ") + parameter.name);
  }
  if (arguments.size() != declared.size()) {
    throw InputError(fmt::format("{}({}) takes {}, but is given {}{}", entry.name, fmt::join(declared, ", "),
                                 counted(declared.size(), "argument"), arguments.size(),
                                 arguments.empty() ? "; give them with --arg or in a case" : ""));
  }
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (fits(*arguments[i], entry.parameters[i])) continue;
    throw InputError(fmt::format("argument `{}` is {}, but {} takes `{}` there, which has {} bytes", arguments[i]->name,
                                 description_of(*arguments[i]), entry.name, declared[i], entry.parameters[i].size));
  }
}

}  // namespace

CompileOptions compile_options_of(const Case& given, const RunOptions& options) {
  CompileOptions compile = options.compile;
  compile.chip = given.chip != nullptr ? given.chip : &default_chip();
  compile.defines = given.defines;
  compile.includes = given.includes;
  compile.forced_includes = given.forced_includes;
  compile.entry = given.entry;
  compile.tiling_key = given.unit_suite.empty() ? given.tiling_key : given.suites_first_key;
  compile.is_unit_suite = !given.unit_suite.empty();
  compile.helpers = given.helpers;
  compile.auto_sync = given.auto_sync;
  compile.no_dcache_flush = options.no_dcache_flush.value_or(given.no_dcache_flush);
  compile.vf_fusion = options.vf_fusion.value_or(given.vf_fusion);
  if (!given.tiling_struct.empty()) {
    compile.prelude = fmt::format(
        "#include \"ascsim/ascendc/number_types.h\"\n"
        "struct tiling_struct_from_REGISTER_TILING_DEFAULT_or_case {{\n{}}};\n",
        given.tiling_struct);
  }
  return compile;
}

Simulator::Simulator(Case given, RunOptions options) : plan_(std::move(given)), options_(std::move(options)) {
  override_settings(plan_, options_);
  if (plan_.is_build) blaming(plan_, [&] { compile_build(); });
  if (!plan_.binary.empty()) adopt_binary();
  blaming(plan_, [&] {
    if (plan_.call) plan_operator(plan_, options_.ports, resource_folder() / "kernels");
    if (!plan_.unit_suite.empty()) plan_unit_suite(plan_);
    if (plan_.chip == nullptr) plan_.chip = &default_chip();
    credit_operator_build(plan_);
    plan_.cores = cores_of(plan_);
    require_within_limits(plan_);
  });
  plan_.no_dcache_flush = options_.no_dcache_flush.value_or(plan_.no_dcache_flush);
  plan_.vf_fusion = options_.vf_fusion.value_or(plan_.vf_fusion);
  try {
    build_binary();
  } catch (const UnsupportedSource& source) {
    unsupported_ = source.what();
    return;
  }
  blaming(plan_, [&] {
    if (is_program() && (plan_.blocks || plan_.tiling_key != 0)) {
      throw InputError("a program chooses its own blocks and tiling keys; name an entry to launch one kernel of it");
    }
    if (!is_program() && !plan_.program_arguments.empty()) {
      throw InputError("program arguments need a program, and this is a bare kernel");
    }
  });
}

// From the sources as they are now, so that the case can show that a fix works. Failing those, from its own copies.
void Simulator::compile_build() {
  Manifest build = decode_manifest(read_input(plan_.binary, kMaxSourceBytes));
  build.options.entry = plan_.entry;
  const auto is_there = [](const fs::path& source) { return fs::exists(source); };
  const bool has_sources = !build.sources.empty() && std::all_of(build.sources.begin(), build.sources.end(), is_there);
  plan_.binary = has_sources ? compile_edited(build, {}) : rebuild(build);
  plan_.is_build = false;
}

void Simulator::adopt_binary() {
  const CompileOptions built = read_manifest(plan_.binary).options;
  blaming(plan_, [&] {
    if (plan_.chip != nullptr && plan_.chip->arch != built.chip->arch) {
      throw InputError(fmt::format("the binary is compiled for {}, not for {}", built.chip->name, plan_.chip->name));
    }
    if (!plan_.defines.empty() || !plan_.includes.empty() || !plan_.forced_includes.empty() ||
        !options_.compile.dtypes.empty()) {
      throw InputError("defines and includes cannot change a binary; pass them to `ascsim cc`");
    }
  });
  if (plan_.chip == nullptr) plan_.chip = built.chip;
  if (!plan_.auto_sync && built.auto_sync) {
    plan_.auto_sync = built.auto_sync;
    plan_.auto_sync_source = "the binary";
  }
  plan_.no_dcache_flush = built.no_dcache_flush;
  plan_.vf_fusion = built.vf_fusion;
}

void Simulator::build_binary() {
  // Opening a binary rebuilds it if it is stale, which must not count against the time limit.
  const KernelBinary binary(plan_.binary.empty() ? compile(plan_.sources, compile_options_of(plan_, options_))
                                                 : plan_.binary);
  binary_ = binary.path();
  manifest_ = binary.manifest();
  const uint64_t built_for = manifest_.options.tiling_key.value_or(plan_.tiling_key);
  if (built_for == plan_.tiling_key || is_program()) return;
  if (!manifest_.options.embed_sources) {
    throw UnsupportedSource(fmt::format("{}: it is compiled for tiling key {}, not for {}, and carries no sources",
                                        plan_.origin, built_for, plan_.tiling_key));
  }
  manifest_.options.tiling_key = plan_.tiling_key;
  binary_ = rebuild(manifest_);
  manifest_ = read_manifest(binary_);
}

Simulator Simulator::with_edits(const SourceTexts& edited) const {
  Simulator copy = *this;
  SourceTexts own;
  for (auto& [file, text] : copy.manifest_.files) {
    const auto found = edited.find(file);
    if (found != edited.end()) own[file] = text = found->second;
  }
  if (own.empty()) return copy;
  copy.binary_ = plan_.binary.empty() ? compile_edited(manifest_, own) : rebuild(copy.manifest_);
  copy.manifest_ = read_manifest(copy.binary_);
  return copy;
}

const fs::path& Simulator::binary() const {
  if (unsupported_) throw UnsupportedSource(*unsupported_);
  return binary_;
}

bool Simulator::is_program() const { return manifest_.has_main && plan_.entry.empty() && plan_.arguments.empty(); }

Outcome Simulator::run(Schedule schedule, const std::function<void(Session&)>& attach) const {
  Outcome outcome{{.name = plan_.name,
                   .chip = std::string(plan_.chip->name),
                   .auto_sync = plan_.auto_sync.value_or(false),
                   .werror = plan_.werror}};
  RunReport& report = outcome.report;
  report.part = plan_.chip->part;
  std::error_code missing;
  const bool has_file = manifest_.sources.empty() || std::filesystem::is_regular_file(plan_.origin, missing);
  report.file = has_file ? plan_.origin : manifest_.sources.front().string();
  report.call = plan_.vendor_call;
  report.unchecked = plan_.unchecked;
  report.auto_sync_source = plan_.auto_sync ? plan_.auto_sync_source : kDefaultSource;
  report.warnings = manifest_.warnings;
  report.warnings.insert(report.warnings.end(), plan_.warnings.begin(), plan_.warnings.end());
  if (unsupported_) {
    report.stop = {Stop::Reason::Unsupported, *unsupported_};
    return outcome;
  }
  DeviceOptions device = options_.device;
  device.chip = plan_.chip;
  device.cores = plan_.cores;
  device.schedule = schedule;
  device.flushes_cache_at_exit = !plan_.no_dcache_flush;
  bool loaded = false;
  try {
    outcome.session = std::make_unique<Session>(
        binary_, device, hazard::CheckerOptions{report.auto_sync, plan_.strict, plan_.vf_fusion});
    if (options_.zeroes_device_memory) outcome.session->device().memory().allocate_zeros();
    const TimeLimit limit = device_time_limit(options_.timeout);
    loaded = outcome.session->load();
    if (attach) attach(*outcome.session);
    if (is_program()) run_program(outcome);
    if (!is_program() && loaded) blaming(plan_, [&] { launch_bare_kernel(outcome); });
  } catch (const std::bad_alloc& error) {
    report.stop = {Stop::Reason::Limit, message_of(error)};
    if (!loaded) return {std::move(report)};
  }
  outcome.session->report_to(report);
  if (!loaded && !report.stop && report.verdict() != Verdict::Failed) {
    report.failures.emplace_back("a static constructor ended the run before any launch");
  }
  if (is_program()) report_idle_program(*outcome.session, report);
  // A launch that could not be checked, as for a tiling key that the kernel lacks, already says why it wrote nothing.
  if (!outcome.arguments || report.launches.empty() || report.unchecked != plan_.unchecked) return outcome;
  const auto view_named = [&](const std::string& name) { return outcome.arguments->view(name); };
  for (const ExpectedOutput& output : plan_.outputs) {
    report.outputs.push_back(
        output.judge ? output.judge(view_named)
                     : compare(output.name, outcome.arguments->view(output.name), output.data, output.tolerance));
  }
  if (!report.stop && report.failures.empty()) {
    report_unwritten_outputs(plan_, *outcome.session, report);
  }
  return outcome;
}

void Simulator::run_program(Outcome& outcome) const {
  std::vector<std::string> arguments = plan_.program_arguments;
  arguments.insert(arguments.begin(), plan_.binary.empty() ? plan_.sources.front() : plan_.binary);
  std::optional<SuiteFolder> suite_folder;
  if (!plan_.unit_suite.empty()) {
    suite_folder.emplace(operator_folder_of(plan_.sources.front()).value_or(OperatorFolder{}), manifest_.files);
  }
  outcome.session->host().tell_tests([this, &session = *outcome.session, users_folder = fs::current_path()] {
    const WorkingFolder folder(users_folder);  // baselines and messages have paths relative to it
    return test_messages(session);
  });
  const WorkingFolder folder(suite_folder ? suite_folder->working_folder() : plan_.program_folder);
  const KillDeadline deadline(options_.timeout);
  const std::optional<int> status = outcome.session->host().run_main(std::move(arguments));
  outcome.program_exited = status.has_value();
  outcome.report.program_exit = status.value_or(0);
}

std::vector<Host::TestMessage> Simulator::test_messages(Session& session) const {
  std::vector<FindingReport> findings = session.findings_of_launch();
  merge_repeats(findings);
  if (excuse_) std::erase_if(findings, excuse_);
  group_by_cause(findings);
  return test_messages_for(findings, plan_.werror);
}

void Simulator::launch_bare_kernel(Outcome& outcome) const {
  Session& session = *outcome.session;
  const Entry& entry = session.binary().entry(plan_.entry);
  check_arguments(plan_.arguments, entry);
  DeviceArguments arguments(session.device().memory(), plan_.arguments, plan_.outputs);
  LaunchRequest request{.kernel = entry.name,
                        .blocks = plan_.blocks.value_or(1),
                        .body = entry.bind(arguments.values()),
                        .tiling_key = plan_.tiling_key,
                        .workspace = arguments.workspace(),
                        .dynamic_ub_bytes = plan_.dynamic_ub_bytes.value_or(0),
                        .states_ub_size = plan_.dynamic_ub_bytes.has_value(),
                        .is_direct = plan_.is_direct};
  choose_cores(*entry.code, request);
  if (request.blocks == 0 || session.launch(request).completed) outcome.arguments = std::move(arguments);
}

}  // namespace ascsim::tool
