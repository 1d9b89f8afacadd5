#include "driver/command_line.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <sstream>
#include <thread>

#include "driver/commands.h"
#include "driver/option_set.h"
#include "driver/vendor_compiler_options.h"
#include "run/cases/case_reader.h"
#include "tensor/tolerance.h"

namespace ascsim::tool {
namespace {

const InputKinds kCompiledNow{InputKind::Source, InputKind::OperatorSource, InputKind::Port, InputKind::OperatorFolder,
                              InputKind::UnitSuite};
const InputKinds kTakesDtypes{InputKind::Source, InputKind::OperatorSource, InputKind::UnitSuite};
const InputKinds kInCheckout{InputKind::OperatorSource, InputKind::OperatorFolder, InputKind::UnitSuite};
const InputKinds kLaunchedByHand{InputKind::Source, InputKind::OperatorSource, InputKind::Binary, InputKind::UnitSuite};
const InputKinds kOperators{InputKind::OperatorFolder};

constexpr uint64_t kMostCores = std::numeric_limits<CoreId>::max();

void choose_schedule(const std::string& text, RunOptions& options, WitnessOptions& witness) {
  constexpr std::string_view kSeeded = "random:";
  if (text == "late") {
    options.device.schedule = {Schedule::Kind::Late};
  } else if (text == "random") {
    options.device.schedule = {Schedule::Kind::Random};
  } else if (text.starts_with(kSeeded)) {
    const uint64_t seed = OptionSet::whole_number("--schedule", text.substr(kSeeded.size()), 0, UINT64_MAX);
    options.device.schedule = {Schedule::Kind::Random, seed};
  } else if (text.starts_with("race:")) {
    witness.replay = RaceSchedule::parse(text);
  } else if (text == "each") {
    witness.each_line_late = true;
  } else if (text != "program") {
    throw InputError(
        fmt::format("--schedule: expected program, late, random[:SEED], each or race:..., not `{}`", text));
  }
}

void select_cycles(const std::string& text, TraceSelection& to) {
  const std::string option = "--trace-cycles";
  const size_t colon = text.find(':');
  if (colon == std::string::npos) throw InputError(fmt::format("{}: expected [FROM]:[TO], not `{}`", option, text));
  if (colon > 0) to.from = OptionSet::whole_number(option, text.substr(0, colon), 0, INT64_MAX);
  if (colon + 1 < text.size()) to.to = OptionSet::whole_number(option, text.substr(colon + 1), to.from + 1, INT64_MAX);
}

void select_cores(const std::string& text, TraceSelection& to) {
  std::istringstream cores(text);
  for (std::string core; std::getline(cores, core, ',');) {
    to.cores.push_back(OptionSet::whole_number("--trace-cores", core, 0, kMostCores));
  }
}

// `chips` is null for a command that takes only one.
void add_chip_option(OptionSet& options, const Chip*& first, std::vector<const Chip*>* chips) {
  const std::string name = "--chip,--npu-arch,--npu-soc";
  const std::string help = "910b or 950, a vendor's spelling of either, or a part (default: the input's, or 950)";
  if (chips == nullptr) {
    options.one(name, "CHIP", first, help, [](const std::string& word) { return &chip_named(word); });
    return;
  }
  const auto take = [&first, chips](const std::string& words) {
    std::istringstream list(words + ',');
    for (std::string word; std::getline(list, word, ',');) {
      const Chip* chip = &chip_named(word);
      if (std::count(chips->begin(), chips->end(), chip) == 0) chips->push_back(chip);
    }
    first = chips->front();
  };
  options.many(name, "CHIP,...", help + "; with several, the run covers each", take).replayed();
}

void add_source_options(OptionSet& options, RunOptions& to, std::vector<const Chip*>* chips = nullptr) {
  options.heading("Compiling");
  add_chip_option(options, to.compile.chip, chips);
  options.list("-D", "NAME[=VALUE]", to.compile.defines, "Define a macro").only_for(kCompiledNow).replayed();
  options.list("-I", "FOLDER", to.compile.includes, "Search a folder for headers").only_for(kCompiledNow).replayed();
  options.list("--include", "FILE", to.compile.forced_includes, "Read a header before the source")
      .only_for(kCompiledNow)
      .reads()
      .replayed();
  options
      .list("--dtype", "[ARG=]DTYPE[:FORMAT]", to.compile.dtypes,
            "Define DTYPE_ARG, ORIG_DTYPE_ARG and FORMAT_ARG; without ARG, for all arguments of the operator")
      .only_for(kTakesDtypes)
      .replayed();
  options.text("--opbase", "FOLDER", to.compile.opbase, "The checkout of opbase, if it is not beside the operator's")
      .only_for(kInCheckout)
      .replayed();
}

void add_compile_options(OptionSet& options, RunOptions& to, std::vector<const Chip*>* chips = nullptr) {
  add_source_options(options, to, chips);
  options
      .on_or_off("--auto-sync", "on|off", to.compile.auto_sync,
                 "Whether the device compiler will insert its syncs (default: the input's, or off)")
      .replayed();
  options.toggle("--cce-auto-sync", to.compile.auto_sync, "The vendor's spelling of --auto-sync").replayed();
  options
      .toggle("--cce-no-dcache-flush", to.no_dcache_flush,
              "Kernels do not flush the scalar cache when they end; =false overrides the input")
      .replayed();
  options
      .on_or_off("--cce-simd-vf-fusion", "true|false", to.vf_fusion,
                 "The device compiler fuses register functions, and may add barriers")
      .replayed();
}

void add_run_options(OptionSet& options, RunOptions& to, WitnessOptions& witness, std::vector<const Chip*>& chips) {
  add_compile_options(options, to, &chips);
  options.heading("Simulating");
  options.whole("--cores", to.device.cores, 1, kMostCores, "Use only this many vector cores").replayed();
  options.flag("--zero-device-memory", to.zeroes_device_memory, "Fresh device memory holds zeros, and is defined")
      .excludes({"--poison-device-memory"})
      .replayed();
  options.flag("--poison-device-memory", to.poisons_device_memory, "Fresh device memory is undefined (the default)")
      .replayed();
  options.flag("--strict", to.strict, "Also list the hazards that are normally silent").replayed();
  options.flag("--werror", to.werror, "Let warnings fail the run").replayed();
  options.flag("--witness", witness.wanted, "Rerun each race in reverse order, and show what it does to the outputs");
  options.once("--schedule", "program|late|random[:SEED]|each|race:...",
               "The order in which effects reach memory; race: replays a witness",
               [&to, &witness](const std::string& word) { choose_schedule(word, to, witness); });
  options
      .amount("--timeout", "SECONDS", to.timeout,
              fmt::format("Stop a simulation after this long; 0 for never (default: {})", to.timeout))
      .replayed();
  options
      .whole("--l2-size", to.device.l2_bytes, 1 << 16, uint64_t{1} << 32,
             "Time the run with an L2 cache of this many bytes (default: the chip's)")
      .replayed();
  options
      .whole("--work-limit", to.device.work_limit, 1, UINT64_MAX,
             fmt::format("Stop a launch after this much work (default: {})", to.device.work_limit))
      .replayed();
}

void add_known_findings_options(OptionSet& options, GateOptions& to) {
  options.heading("Known findings and cycles");
  options.list("--suppressions", "FILE", to.suppressions, "Leave out the findings that this file names").reads();
  options.text("--baseline", "FILE", to.baseline, "Leave out the findings recorded in this file").reads();
}

void add_gate_options(OptionSet& options, GateOptions& to) {
  add_known_findings_options(options, to);
  options.text("--cycle-baseline", "FILE", to.cycle_baseline, "Fail what is slower than recorded in this file").reads();
  options
      .amount("--cycle-tolerance", "PERCENT", to.cycle_tolerance,
              fmt::format("How much slower is still fine (default: {})", to.cycle_tolerance))
      .needs({"--cycle-baseline"});
  options.flag("--update-baselines", to.update_baselines, "Record this run in the baselines")
      .needs({"--baseline", "--cycle-baseline"});
}

void add_report_files(OptionSet& options, ReportPaths& to) {
  options.heading("Outputs");
  options.text("--json", "FILE", to.json, "The report as JSON; - is standard output").writes(FileUse::Report);
  options.text("--sarif", "FILE", to.sarif, "The findings as SARIF 2.1.0").writes(FileUse::Report);
  options.text("--junit", "FILE", to.junit, "The verdicts as JUnit XML").writes(FileUse::Report);
  options.text("--html", "FILE", to.html, "One page with the findings and, for one run, its timeline")
      .writes(FileUse::Report);
}

Option& add_lcov_option(OptionSet& options, ReportPaths& to) {
  return options.text("--lcov", "FILE", to.lcov, "Which sync lines and branches ran, as an lcov tracefile").writes();
}

void add_report_options(OptionSet& options, ReportPaths& to, GateOptions& gate,
                        std::string_view saved = "wrong outputs") {
  add_report_files(options, to);
  options.text("--mismatch-dir", "FOLDER", gate.mismatch_folder,
               fmt::format("Where {} are saved (default: ascsim-out)", saved));
}

void add_fix_options(OptionSet& options, FixOptions& to, bool& advise) {
  options.heading("Fixing");
  options.flag("--fix", to.prints, "Print a verified patch that fixes the races; the report goes to standard error");
  options.text("--fix-patch", "FILE", to.file, "Write that patch to a file").writes();
  options.flag("--advise", advise, "Find the syncs that can go or be narrowed, and what that saves");
}

void add_launch_options(OptionSet& options, RunCommand& to) {
  options.heading("Launching a bare kernel");
  options.text("--entry", "NAME", to.entry, "The kernel to launch, if there are several")
      .only_for(kLaunchedByHand)
      .replayed();
  options.whole("--blocks", to.blocks, 1, kMaxBlocks, "How many blocks to launch (default: 1)")
      .only_for(kLaunchedByHand)
      .replayed();
  options.whole("--tiling-key", to.tiling_key, 0, UINT64_MAX, "What TILING_KEY_IS compares with (default: 0)")
      .only_for(kLaunchedByHand)
      .replayed();
  options
      .list("--arg", "[NAME=]WHAT", to.arguments,
            "The next argument: x.npy, half[8,128], half[8,128]:x.bin, float[64]:uniform:-1,1, uint32:7, "
            "tiling:rows=uint32:8,scale=float:0.5, workspace:4096, absent, or an earlier tensor's name")
      .only_for(kLaunchedByHand)
      .replayed();
  options.list("--expect", "NAME=FILE", to.expects, "Compare a tensor with a .npy or .bin file afterwards").replayed();
  options.amount("--rtol", "X", to.rtol, "The relative tolerance of every expected output (default: the case's, or 0)")
      .replayed();
  options.amount("--atol", "X", to.atol, "The absolute tolerance, likewise").replayed();
  options.list("--save", "NAME=FILE", to.saves, "Write a tensor to a .npy or .bin file afterwards");
}

void add_operator_options(OptionSet& options, OperatorRequest& to) {
  const auto of_call = [](Option& option) { option.only_for(kOperators).replayed(); };
  options.heading("Calling an operator's folder");
  of_call(options.list("--input", "NAME=WHAT", to.flags.inputs,
                       "An input: x=float16[8,128][:FORMAT][:LOW..HIGH] or x=x.npy"));
  of_call(options.list("--attr", "NAME=VALUE", to.flags.attributes, "An attribute, as a Python literal"));
  of_call(options.list("--output", "NAME=WHAT", to.flags.outputs, "An output's type, or a .npy file to match"));
  of_call(options.whole("--seed", to.seed, 0, UINT64_MAX, "Of the inputs, and of --explore (default: 0)"));
  of_call(options.flag("--deterministic", to.is_deterministic, "Ask tiling and kernel for their deterministic mode"));
  of_call(options.flag("--no-golden", to.skips_golden, "Do not run the golden script, so check no values"));
  of_call(options.flag("--script-network", to.scripts_have_network, "Let input and golden scripts use the network"));
  of_call(options.one("--compare", "STANDARD", to.standard,
                      "How floats are compared: close, mixed, stat_rel_err or binary", &standard_named));
  options.heading("Choosing an operator's cases");
  options.list("--cases", "PATH", to.case_files, "A CSV table, or case files, in place of those in tests/st")
      .only_for(kOperators)
      .reads();
}

void add_trace_options(OptionSet& options, TraceRequest& to) {
  options.text("--vcd", "FILE", to.vcd, "Waveforms, with a GTKWave save file beside them").writes();
  options.text("--perfetto", "FILE", to.perfetto, "A timeline for Perfetto").writes();
  options.text("--profile", "FOLDER", to.profile, "CSV tables of time by pipe and by source line");
  options
      .many("--trace-cores", "N,...", "Only these cores in --vcd and --perfetto",
            [&to](const std::string& word) { select_cores(word, to.selection); })
      .needs({"--vcd", "--perfetto"});
  options
      .once("--trace-cycles", "[FROM]:[TO]", "Only these cycles in --vcd and --perfetto",
            [&to](const std::string& word) { select_cycles(word, to.selection); })
      .needs({"--vcd", "--perfetto"});
}

OptionSet declare(CLI::App& app, CompileCommand& to) {
  OptionSet options(app, "cc", "Compile sources into a kernel binary");
  options.paths("SOURCE", to.sources, "Ascend C sources");
  options.text("-o,--output", "KERNEL.ask", to.output, "The binary to write").required().writes(FileUse::Data);
  add_compile_options(options, to.options);
  options.text("--entry", "NAME<...>", to.entry, "An instance of a template kernel to make launchable");
  options.whole("--tiling-key", to.tiling_key, 0, UINT64_MAX,
                "The key to compile for, where the kernel needs one (default: its first)");
  options.flag("--no-sources", to.no_sources, "Leave the sources out of the binary");
  add_vendor_compiler_options(options, to);
  return options;
}

OptionSet declare(CLI::App& app, KeysCommand& to) {
  OptionSet options(app, "keys", "List the tiling keys of a kernel");
  options.path("SOURCE", to.source, "An Ascend C source");
  add_source_options(options, to.options);
  return options;
}

OptionSet declare(CLI::App& app, EnvCommand& to) {
  OptionSet options(app, "env", "Print the shell commands that make ascsim stand in for the vendor's toolkit");
  options.command().footer("Use it as: eval \"$(ascsim env --chip 910b)\"");
  options.one("--chip,--npu-arch,--npu-soc", "CHIP", to.chip,
              "910b, 950 or a part, for builds that name no other (default: that of the environment, or 950)",
              [](const std::string& word) { return &chip_named(word); });
  return options;
}

OptionSet declare(CLI::App& app, AclnnCommand& to) {
  OptionSet options(app, "aclnn", "Build the aclnn calls of operators into a library, or run their examples");
  options.paths("FOLDER", to.paths, "An operator's folder; with --examples, also one example");
  options.text("-o,--output", "FOLDER", to.output, "Write op_api/lib/libcust_opapi.so and op_api/include there");
  options.flag("--examples", to.runs_examples, "Build and check each examples/test_aclnn_*.cpp")
      .excludes({"--sources"});
  options.flag("--sources", to.writes_sources, "For npu_op_code_gen: write only the sources, from host sources")
      .needs({"--output"});
  add_chip_option(options, to.chip, nullptr);
  options.list("-D", "NAME[=VALUE]", to.host.defines, "Define a macro");
  options.list("-I", "FOLDER", to.host.includes, "Search a folder for headers");
  options.text("--opbase", "FOLDER", to.host.opbase, "The checkout of opbase, if it is not beside the operator's");
  return options;
}

OptionSet declare(CLI::App& app, RunCommand& to) {
  OptionSet options(app, "run", "Simulate and check one case, source or binary");
  options.command().footer("Whatever follows -- goes to a program as its arguments.");
  options.path("INPUT", to.input,
               "A case, a .cpp or .asc source, a kernel binary, an operator's folder or its tests/ut/op_kernel");
  add_run_options(options, to.options, to.witness, to.chips);
  add_launch_options(options, to);
  add_operator_options(options, to.request);
  options.text("--case", "NAME", to.case_name, "The case to run, if there are several").only_for(kOperators);
  add_report_options(options, to.reports, to.gate);
  add_trace_options(options, to.traces);
  add_fix_options(options, to.fix, to.advise);
  add_gate_options(options, to.gate);
  return options;
}

OptionSet declare(CLI::App& app, TestCommand& to) {
  constexpr uint64_t kMostJobs = 256;
  constexpr uint64_t kMostExplored = 1'000'000;
  to.jobs = std::clamp<size_t>(std::thread::hardware_concurrency(), 1, kMostJobs);
  OptionSet options(app, "test", "Run every case under some folders");
  options.paths("PATH", to.paths,
                "Folders to search for case.json and *.case.json, operators' folders, or single inputs");
  options.whole("-j,--jobs", to.jobs, 1, kMostJobs, "How many cases run at once (default: one for each CPU)");
  options.list("--filter", "PATTERN", to.filters, "Only the cases whose name contains this; * and ? are wild");
  options.once("--shard", "I/N", "Only the I-th of N shares of the cases, from 1",
               [&to](const std::string& word) { to.shard = parse_shard(word); });
  options.flag("--list", to.list, "Name the cases, and run nothing")
      .excludes({"--json", "--sarif", "--junit", "--html", "--lcov", "--fix", "--fix-patch", "--advise",
                 "--update-baselines", "--budget", "--resume"});
  options.heading("Sweeping a library of operators");
  options.text("--changed", "RANGE", to.git_range, "Only the operators that this git range touches")
      .only_for(kOperators);
  options.amount("--budget", "SECONDS", to.budget, "Share this much time among the operators").only_for(kOperators);
  options
      .text("--resume", "FOLDER", to.resume_folder,
            "Keep each finished operator's report here, and do not run it again")
      .only_for(kOperators)
      .excludes({"--fix", "--fix-patch", "--advise", "--update-baselines"});
  add_operator_options(options, to.request);
  options
      .whole("--max-elements", to.request.max_elements, 1, INT64_MAX,
             fmt::format("Skip cases with more input or output elements (default: {})", to.request.max_elements))
      .only_for(kOperators);
  options
      .whole("--explore", to.request.explored_cases, 1, kMostExplored,
             "Also run this many new shapes, dtypes and core counts; shrink and save those that fail")
      .only_for(kOperators);
  add_run_options(options, to.options, to.witness, to.chips);
  add_report_options(options, to.reports, to.gate);
  add_lcov_option(options, to.reports).only_for(kOperators);
  add_fix_options(options, to.fix, to.advise);
  add_gate_options(options, to.gate);
  return options;
}

OptionSet declare(CLI::App& app, MergeCommand& to) {
  OptionSet options(app, "merge", "Join the JSON reports of shards into one report");
  options.paths("REPORT", to.paths, "What --json has written");
  add_report_files(options, to.reports);
  add_lcov_option(options, to.reports);
  return options;
}

OptionSet declare(CLI::App& app, ExecCommand& to) {
  ProcessSettings& settings = to.settings;
  OptionSet options(app, "exec", "Check every launch of a command, and of the processes that it starts");
  options.command().footer("The command follows --, as in `ascsim exec -- ctest --test-dir build`.");
  options.heading("Simulating");
  add_chip_option(options, settings.device.chip, nullptr);
  options.on_or_off("--auto-sync", "on|off", settings.auto_sync,
                    "Whether the device compiler will insert its syncs (default: as each kernel was built)");
  options.whole("--cores", settings.device.cores, 1, kMostCores, "Use only this many vector cores");
  options.flag("--strict", settings.strict, "Also list the hazards that are normally silent");
  options.flag("--werror", settings.werror, "Let warnings fail the run");
  options.amount("--timeout", "SECONDS", settings.timeout, "Stop a launch after this long; 0 for never (default: 0)");
  options.whole("--work-limit", settings.device.work_limit, 1, UINT64_MAX,
                fmt::format("Stop a launch after this much work (default: {})", settings.device.work_limit));
  add_report_options(options, to.reports, settings.gate, "failing launches");
  options.text("--profile", "FOLDER", settings.profile_folder,
               "CSV tables of time for the first launch of each kernel");
  add_known_findings_options(options, settings.gate);
  options.flag("--update-baselines", settings.gate.update_baselines, "Record this run in the baseline")
      .needs({"--baseline"});
  return options;
}

// A command with its options.
template <class Command>
class Declared {
 public:
  explicit Declared(CLI::App& app) : options_(declare(app, command_)) {}

  Command& command() { return command_; }
  bool is_chosen() { return options_.command().parsed(); }
  void remove_old_reports() const { tool::remove_old_reports(options_.files()); }

  int run(const std::string& executable) {
    remove_old_reports();
    options_.check_combinations();
    command_.given = options_.given();
    if constexpr (requires { command_.witness; }) {
      command_.witness.executable = executable;
      command_.witness.repeated_words = command_.given.replayed_words;
    }
    return execute(command_);
  }

 private:
  Command command_;
  OptionSet options_;
};

}  // namespace

int dispatch(const std::string& executable, std::vector<std::string> words) {
  if (std::filesystem::path(executable).filename() == "bisheng") return run_compiler(words);
  if (!words.empty() && words[0] == "compiler") return run_compiler({words.begin() + 1, words.end()});
  if (!words.empty() && words[0] == "msopprof") return run_profiler({words.begin() + 1, words.end()});
  if (!words.empty() && words[0] == "mssanitizer") return run_sanitizer({words.begin() + 1, words.end()});
  CLI::App app("Simulates Ascend C kernels, and checks them for hazards.", "ascsim");
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);
  app.footer("Exit codes: 0 passed, 1 the kernel is at fault, 2 the input is at fault, 3 no verdict.");
  app.require_subcommand(0, 1);
  Declared<CompileCommand> compile(app);
  Declared<RunCommand> run(app);
  Declared<TestCommand> test(app);
  Declared<MergeCommand> merge(app);
  Declared<ExecCommand> exec(app);
  Declared<KeysCommand> keys(app);
  Declared<EnvCommand> env(app);
  Declared<AclnnCommand> aclnn(app);
  app.add_subcommand("compiler", "Compile and link as the vendor's compiler does; also called bisheng");
  std::string code;
  CLI::App& explain_app = *app.add_subcommand("explain", "Say what a finding means, or list the codes");
  explain_app.add_option("CODE", code, "Such as pipe-race");

  if (const auto dashes = std::find(words.begin(), words.end(), "--");
      dashes != words.end() && (words[0] == "run" || words[0] == "exec")) {
    (words[0] == "run" ? run.command().program_arguments : exec.command().words).assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  if (!words.empty() && words[0] == "cc") respell_vendor_compiler_options(words);
  try {
    std::reverse(words.begin(), words.end());  // as CLI11 takes them
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const std::runtime_error& error) {
    run.remove_old_reports();
    test.remove_old_reports();
    merge.remove_old_reports();
    exec.remove_old_reports();
    if (dynamic_cast<const CLI::ParseError*>(&error) == nullptr) throw;
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw InputError(fmt::format("{}; see `ascsim {}--help`", error.what(), command));
  }
  if (compile.is_chosen()) return compile.run(executable);
  if (keys.is_chosen()) return keys.run(executable);
  if (env.is_chosen()) return env.run(executable);
  if (aclnn.is_chosen()) return aclnn.run(executable);
  if (run.is_chosen()) return run.run(executable);
  if (test.is_chosen()) return test.run(executable);
  if (merge.is_chosen()) return merge.run(executable);
  if (exec.is_chosen()) return exec.run(executable);
  if (explain_app.parsed()) return explain(code);
  throw InputError(
      "expected a command: cc, run, test, merge, exec, keys, env, aclnn, compiler or explain; see `ascsim --help`");
}

}  // namespace ascsim::tool
