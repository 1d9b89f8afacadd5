// The spelling of the command line.
#include <fmt/core.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>
#include <sys/stat.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <iostream>
#include <limits>
#include <map>
#include <sstream>
#include <thread>

#include "driver/cases/case_reader.h"
#include "driver/cli/commands.h"
#include "driver/compile/compiler.h"
#include "driver/run/stop_signals.h"
#include "driver/system_test/tolerance.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;
using traces::Verdict;

// Numbers are spelt, and refused, as in a case.
uint64_t whole_number(const std::string& option, const std::string& text, uint64_t least, uint64_t most) {
  return JsonNode::of_text(text, option).whole(least, most);
}

Schedule schedule_named(const std::string& text) {
  constexpr std::string_view kSeeded = "random:";
  if (text == "program") return {Schedule::Kind::Program};
  if (text == "late") return {Schedule::Kind::Late};
  if (text == "random") return {Schedule::Kind::Random};
  if (!text.starts_with(kSeeded)) {
    throw InputError(
        fmt::format("--schedule: expected program, late, random[:SEED], each or race:..., not `{}`", text));
  }
  return {Schedule::Kind::Random, whole_number("--schedule", text.substr(kSeeded.size()), 0, UINT64_MAX)};
}

bool is_on(const std::string& option, const std::string& text) {
  if (text == "on" || text == "true") return true;
  if (text == "off" || text == "false") return false;
  throw InputError(fmt::format("{}: expected on or off, not `{}`", option, text));
}

void select_cycles(const std::string& text, traces::TraceSelection& to) {
  const std::string option = "--trace-cycles";
  const size_t colon = text.find(':');
  if (colon == std::string::npos) throw InputError(fmt::format("{}: expected [FROM]:[TO], not `{}`", option, text));
  if (colon > 0) to.from = whole_number(option, text.substr(0, colon), 0, INT64_MAX);
  if (colon + 1 < text.size()) to.to = whole_number(option, text.substr(colon + 1), to.from + 1, INT64_MAX);
}

// Declares a command's options, each of which takes exactly one word.
class Options {
 public:
  using Take = std::function<void(const std::string&)>;

  Options(CLI::App& app, const std::string& name, const std::string& purpose)
      : command_(*app.add_subcommand(name, purpose)) {
    command_.add_flag_callback(
        "-v,--verbose", [] { spdlog::set_level(spdlog::level::debug); }, "Log what is done to standard error");
  }

  CLI::App& command() { return command_; }
  void heading(const std::string& title) { command_.option_defaults()->group(title); }

  // `take` hears of every occurrence, so the last one wins unless it collects them.
  CLI::Option* add(const std::string& name, const std::string& word, const std::string& help, const Take& take) {
    const auto take_all = [take](const CLI::results_t& words) {
      std::for_each(words.begin(), words.end(), take);
      return true;
    };
    return command_.add_option(name, take_all, help)->type_name(word)->take_all();
  }

  template <class Text>
  CLI::Option* text(const std::string& name, const std::string& word, Text& to, const std::string& help) {
    return add(name, word, help, [&to, name](const std::string& given) {
      if (given.empty()) throw InputError(name + ": its value is empty");
      to = given;
    });
  }

  template <class Text>
  CLI::Option* list(const std::string& name, const std::string& word, std::vector<Text>& to, const std::string& help) {
    return add(name, word, help, [&to](const std::string& given) { to.emplace_back(given); });
  }

  template <class Whole>
  void whole(const std::string& name, Whole& to, uint64_t least, uint64_t most, const std::string& help) {
    add(name, "N", help, [=, &to](const std::string& given) { to = whole_number(name, given, least, most); });
  }

  void amount(const std::string& name, const std::string& word, double& to, const std::string& help) {
    add(name, word, help, [&to, name](const std::string& given) {
      constexpr double kMost = 1e9;
      const JsonNode node = JsonNode::of_text(given, name);
      to = static_cast<double>(node.number());
      if (!(to >= 0 && to <= kMost)) node.refuse(fmt::format("expected a number from 0 to {}, not {}", kMost, given));
    });
  }

  void flag(const std::string& name, bool& to, const std::string& help) {
    command_.add_flag_callback(
        name, [&to] { to = true; }, help);
  }

  void paths(const std::string& name, std::vector<fs::path>& to, const std::string& help) {
    list(name, "", to, help)->required()->expected(1, -1)->allow_extra_args();
  }

 private:
  CLI::App& command_;
};

void add_compile_options(Options& options, RunOptions& to) {
  options.heading("Compiling");
  options.add("--chip,--npu-arch,--npu-soc", "CHIP", "910b or 950, or a vendor's spelling of either",
              [&to](const std::string& name) { to.chip = &chip_named(name); });
  options.list("-D", "NAME[=VALUE]", to.defines, "Define a macro");
  options.list("-I", "FOLDER", to.includes, "Search a folder for headers");
  options.list("--include", "FILE", to.forced_includes, "Read a header before the source");
  options.list("--dtype", "[ARG=]DTYPE[:FORMAT]", to.dtypes,
               "Define DTYPE_ARG, ORIG_DTYPE_ARG and FORMAT_ARG; without ARG, for all arguments of the operator");
  options.text("--opbase", "FOLDER", to.opbase, "The checkout of opbase, if it is not beside the operator's");
  options.add("--auto-sync", "on|off", "Whether the device compiler will insert its syncs (default: off)",
              [&to](const std::string& word) { to.auto_sync = is_on("--auto-sync", word); });
  options.command()
      .add_flag("--cce-auto-sync{on}")
      ->description("The vendor's spelling of --auto-sync")
      ->each([&to](const std::string& word) { to.auto_sync = is_on("--cce-auto-sync", word); });
  options.flag("--cce-no-dcache-flush", to.no_dcache_flush, "Kernels do not flush the scalar cache when they end");
  options.add("--cce-simd-vf-fusion", "true|false",
              "The device compiler fuses register functions, and may add barriers",
              [&to](const std::string& word) { to.vf_fusion = is_on("--cce-simd-vf-fusion", word); });
}

void add_run_options(Options& options, RunOptions& to, WitnessOptions& witness) {
  add_compile_options(options, to);
  options.heading("Simulating");
  options.whole("--cores", to.cores, 1, std::numeric_limits<CoreId>::max(), "Use only this many vector cores");
  options.flag("--zero-device-memory", to.zeroes_device_memory, "aclrtMalloc gives zeros (the default)");
  options.flag("--poison-device-memory", to.poisons_device_memory, "aclrtMalloc and GmAlloc give all ones");
  options.flag("--strict", to.strict, "Also list the hazards that are normally silent");
  options.flag("--werror", to.werror, "Let warnings fail the run");
  options.flag("--witness", witness.wanted,
               "Rerun each race the wrong way round, and show what it does to the outputs");
  options.add("--schedule", "program|late|random[:SEED]|each|race:...",
              "The order in which effects reach memory; race: replays a witness",
              [&to, &witness](const std::string& word) {
                witness.replay = word.starts_with("race:") ? std::optional(RaceSchedule::parse(word)) : std::nullopt;
                witness.each_line_late = word == "each";
                to.schedule = witness.replay || witness.each_line_late ? Schedule{} : schedule_named(word);
              });
  options.amount("--timeout", "SECONDS", to.timeout,
                 fmt::format("Stop a simulation after this long; 0 for never (default: {})", to.timeout));
  options.whole("--l2-size", to.l2_bytes, 1 << 16, uint64_t{1} << 32,
                "Time the run with an L2 cache of this many bytes (default: the chip's)");
  options.whole("--work-limit", to.work_limit, 1, UINT64_MAX,
                fmt::format("Stop a launch after this much work (default: {})", to.work_limit));
}

void add_gate_options(Options& options, GateOptions& to) {
  options.heading("Known findings and cycles");
  options.list("--suppressions", "FILE", to.suppressions, "Leave out the findings that this file names");
  options.text("--baseline", "FILE", to.baseline, "Leave out the findings recorded in this file");
  options.text("--cycle-baseline", "FILE", to.cycle_baseline, "Fail what is slower than recorded in this file");
  options.amount("--cycle-tolerance", "PERCENT", to.cycle_tolerance,
                 fmt::format("How much slower is still fine (default: {})", to.cycle_tolerance));
  options.flag("--update-baselines", to.update_baselines, "Record this run in the baselines");
}

void add_report_options(Options& options, ReportPaths& to, GateOptions& gate) {
  options.heading("Outputs");
  options.text("--json", "FILE", to.json, "The report as JSON; - is standard output");
  options.text("--sarif", "FILE", to.sarif, "The findings as SARIF 2.1.0");
  options.text("--junit", "FILE", to.junit, "The verdicts as JUnit XML");
  options.text("--mismatch-dir", "FOLDER", gate.mismatch_folder, "Where wrong outputs are saved (default: ascsim-out)");
}

void add_fix_options(Options& options, FixOptions& to, bool& advise) {
  options.heading("Mending");
  options.flag("--fix", to.prints, "Print a verified patch that mends the races; the report goes to standard error");
  options.text("--fix-patch", "FILE", to.file, "Write that patch to a file");
  options.flag("--advise", advise, "Find the syncs that can go or be narrowed, and what that saves");
}

void add_launch_options(Options& options, RunCommand& to) {
  options.heading("Launching a bare kernel");
  options.text("--entry", "NAME", to.entry, "The kernel to launch, if there are several");
  options.whole("--blocks", to.blocks, 1, kMaxBlocks, "How many blocks to launch (default: 1)");
  options.whole("--tiling-key", to.tiling_key, 0, UINT64_MAX, "What TILING_KEY_IS compares with (default: 0)");
  options.list("--arg", "[NAME=]WHAT", to.arguments,
               "The next argument: x.npy, half[8,128], half[8,128]:x.bin, float[64]:uniform:-1,1, uint32:7, "
               "tiling:rows=uint32:8,scale=float:0.5, workspace:4096 or absent");
  options.list("--expect", "NAME=FILE", to.expects, "Compare a tensor with a .npy or .bin file afterwards");
  options.amount("--rtol", "X", to.tolerance.rtol, "The relative tolerance of --expect (default: 0)");
  options.amount("--atol", "X", to.tolerance.atol, "The absolute tolerance of --expect (default: 0)");
  options.list("--save", "NAME=FILE", to.saves, "Write a tensor to a .npy or .bin file afterwards");
}

void add_operator_options(Options& options, OperatorRequest& to) {
  options.heading("Calling an operator's folder");
  options.list("--input", "NAME=WHAT", to.flags.inputs, "An input: x=float16[8,128][:FORMAT][:LOW..HIGH] or x=x.npy");
  options.list("--attr", "NAME=VALUE", to.flags.attributes, "An attribute, as a Python literal");
  options.list("--output", "NAME=WHAT", to.flags.outputs, "An output's type, or a .npy file that it must match");
  options.whole("--seed", to.seed, 0, UINT64_MAX, "Of the inputs, and of --explore (default: 0)");
  options.flag("--deterministic", to.is_deterministic, "Ask the tiling and the kernel for their deterministic mode");
  options.flag("--no-golden", to.skips_golden, "Do not run the golden script, so check no values");
  options.add("--compare", "STANDARD", "How floats are compared: close, mixed or binary_equal",
              [&to](const std::string& word) { to.standard = standard_named(word); });
  options.heading("Choosing an operator's cases");
  options.list("--cases", "PATH", to.case_files, "A CSV table, or case files, in place of those in tests/st");
}

void add_trace_options(Options& options, traces::TraceRequest& to) {
  options.text("--vcd", "FILE", to.vcd, "Waveforms, with a GTKWave save file beside them");
  options.text("--perfetto", "FILE", to.perfetto, "A timeline for Perfetto");
  options.text("--profile", "FOLDER", to.profile, "CSV tables of time by pipe and by source line");
  options.add("--trace-cores", "N,...", "Only these cores in --vcd and --perfetto", [&to](const std::string& word) {
    std::istringstream cores(word);
    for (std::string core; std::getline(cores, core, ',');) {
      to.selection.cores.push_back(whole_number("--trace-cores", core, 0, std::numeric_limits<CoreId>::max()));
    }
  });
  options.add("--trace-cycles", "[FROM]:[TO]", "Only these cycles in --vcd and --perfetto",
              [&to](const std::string& word) { select_cycles(word, to.selection); });
}

CLI::App& declare(CLI::App& app, CompileCommand& to) {
  Options options(app, "cc", "Compile sources into a kernel binary");
  options.paths("SOURCE", to.sources, "Ascend C sources");
  options.text("-o,--output", "KERNEL.ask", to.output, "The binary to write")->required();
  add_compile_options(options, to.options);
  options.text("--entry", "NAME<...>", to.entry, "An instance of a template kernel to make launchable");
  options.whole("--tiling-key", to.tiling_key, 0, UINT64_MAX,
                "The key to compile for, where the kernel needs one (default: its first)");
  options.flag("--no-sources", to.no_sources, "Leave the sources out of the binary");
  return options.command();
}

CLI::App& declare(CLI::App& app, KeysCommand& to) {
  Options options(app, "keys", "List the tiling keys of a kernel");
  options.text("SOURCE", "", to.source, "An Ascend C source")->required();
  add_compile_options(options, to.options);
  return options.command();
}

CLI::App& declare(CLI::App& app, RunCommand& to) {
  Options options(app, "run", "Simulate and check one case, source or binary");
  options.command().footer("Whatever follows -- goes to a program as its arguments.");
  options
      .text("INPUT", "", to.input,
            "A case, a .cpp or .asc source, a kernel binary, an operator's folder or its tests/ut/op_kernel")
      ->required()
      ->multi_option_policy(CLI::MultiOptionPolicy::Throw);
  add_run_options(options, to.options, to.witness);
  add_launch_options(options, to);
  add_operator_options(options, to.request);
  options.text("--case", "NAME", to.case_name, "The case to run, if there are several");
  add_report_options(options, to.reports, to.gate);
  options.text("--html", "FILE", to.html, "One page with the findings and the timeline");
  add_trace_options(options, to.traces);
  add_fix_options(options, to.fix, to.advise);
  add_gate_options(options, to.gate);
  return options.command();
}

CLI::App& declare(CLI::App& app, TestCommand& to) {
  constexpr uint64_t kMostJobs = 256;
  constexpr uint64_t kMostExplored = 1'000'000;
  to.jobs = std::clamp<size_t>(std::thread::hardware_concurrency(), 1, kMostJobs);
  Options options(app, "test", "Run every case under some folders");
  options.paths("PATH", to.paths,
                "Folders to search for case.json and *.case.json, operators' folders, or single inputs");
  options.whole("-j,--jobs", to.jobs, 1, kMostJobs, "How many cases run at once (default: one for each CPU)");
  options.list("--filter", "PATTERN", to.filters, "Only the cases whose name contains this; * and ? are wild");
  options.add("--shard", "I/N", "Only the I-th of N shares of the cases, from 1",
              [&to](const std::string& word) { to.shard = parse_shard(word); });
  options.flag("--list", to.list, "Name the cases, and run nothing");
  add_operator_options(options, to.request);
  options.whole("--max-elements", to.request.max_elements, 1, INT64_MAX,
                fmt::format("Skip cases with more input or output elements (default: {})", to.request.max_elements));
  options.whole("--explore", to.request.explored_cases, 1, kMostExplored,
                "Also run this many new shapes, dtypes and core counts; shrink and save those that fail");
  add_run_options(options, to.options, to.witness);
  add_report_options(options, to.reports, to.gate);
  add_fix_options(options, to.fix, to.advise);
  add_gate_options(options, to.gate);
  return options.command();
}

// The options of a command that decide what is simulated, as they were given.
std::vector<std::string> simulating_words(const CLI::App& command) {
  std::vector<std::string> words;
  std::map<const CLI::Option*, size_t> taken;
  for (const CLI::Option* option : command.parse_order()) {
    const std::string& group = option->get_group();
    const std::string name = option->get_name();
    const size_t index = taken[option]++;
    const bool decides = group == "Compiling" || group == "Simulating" || group == "Launching a bare kernel" ||
                         group == "Calling an operator's folder";
    if (!decides || name == "--witness" || name == "--schedule" || name == "--save") continue;
    const bool is_flag = option->get_expected_min() == 0;
    words.push_back(is_flag && !option->get_fnames().empty() ? name + "=" + option->results().at(index) : name);
    if (!is_flag) words.push_back(option->results().at(index));
  }
  return words;
}

int dispatch(const std::string& executable, std::vector<std::string> words) {
  CLI::App app("Simulates Ascend C kernels, and checks them for hazards.", "ascsim");
  app.set_version_flag("--version", "ascsim " ASCSIM_VERSION);
  app.footer("Exit codes: 0 passed, 1 the kernel is at fault, 2 the input is at fault, 3 no verdict.");
  app.require_subcommand(0, 1);
  CompileCommand compile;
  KeysCommand keys;
  RunCommand run;
  TestCommand test;
  std::string code;
  const CLI::App& compile_app = declare(app, compile);
  const CLI::App& run_app = declare(app, run);
  const CLI::App& test_app = declare(app, test);
  const CLI::App& keys_app = declare(app, keys);
  CLI::App& explain_app = *app.add_subcommand("explain", "Say what a finding means, or list the codes");
  explain_app.add_option("CODE", code, "Such as pipe-race");

  if (const auto dashes = std::find(words.begin(), words.end(), "--"); dashes != words.end() && words[0] == "run") {
    run.program_arguments.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  try {
    std::reverse(words.begin(), words.end());  // as CLI11 takes them
    app.parse(words);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const std::string command = app.get_subcommands().empty() ? "" : app.get_subcommands()[0]->get_name() + " ";
    throw InputError(fmt::format("{}; see `ascsim {}--help`", error.what(), command));
  }
  run.witness.executable = test.witness.executable = executable;
  run.witness.repeated_words = simulating_words(run_app);
  test.witness.repeated_words = simulating_words(test_app);
  if (compile_app.parsed()) return execute(compile);
  if (keys_app.parsed()) return execute(keys);
  if (run_app.parsed()) return execute(run);
  if (test_app.parsed()) return execute(test);
  if (explain_app.parsed()) return explain(code);
  throw InputError("expected a command: cc, run, test, keys or explain; see `ascsim --help`");
}

int fail(Verdict verdict, std::string_view message) {
  std::cout.flush();
  std::cerr << "ascsim: error: " << message << '\n';
  return static_cast<int>(verdict);
}

// A pipe's reader may stop early on purpose, as `head` does.
bool lost_standard_output() {
  struct stat status {};
  const bool failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  return failed && fstat(STDOUT_FILENO, &status) == 0 && !S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode);
}

int guarded_dispatch(const std::string& executable, std::vector<std::string> words) {
  try {
    spdlog::set_default_logger(spdlog::stderr_color_st("ascsim"));
    spdlog::set_pattern("ascsim: %^%l%$: %v");
    spdlog::set_level(spdlog::level::warn);
    const int code = dispatch(executable, std::move(words));
    return lost_standard_output() ? fail(Verdict::BadInput, "cannot write to standard output") : code;
  } catch (const std::bad_alloc&) {
    return fail(Verdict::NoVerdict, "out of memory");
  } catch (const UnsupportedSource& error) {
    return fail(Verdict::NoVerdict, error.what());
  } catch (const std::runtime_error& error) {
    // Ctrl-C reaches the compiler too, which then looks like a compile error.
    return was_interrupted() ? fail(Verdict::NoVerdict, "interrupted") : fail(Verdict::BadInput, error.what());
  } catch (const std::exception& error) {
    return fail(Verdict::NoVerdict, std::string("internal error: ") + error.what());
  }
}

}  // namespace
}  // namespace ascsim::driver

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails the write, which is reported, instead of killing the run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  return ascsim::driver::guarded_dispatch(argv[0], {argv + 1, argv + argc});
}
