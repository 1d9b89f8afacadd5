// The commands, apart from their spelling. Each returns the exit code, and throws for bad input.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "driver/fix_output.h"
#include "driver/given_options.h"
#include "driver/report_files.h"
#include "kernels/operators.h"
#include "library/settings.h"
#include "operators/cases/request.h"
#include "operators/host/host_layout.h"
#include "rerun/witness/prover.h"
#include "run/session/run_options.h"
#include "run/suite/discovery.h"
#include "run/suite/gate.h"
#include "traces/trace_files.h"

namespace ascsim::tool {

struct CompileCommand {
  GivenOptions given;
  std::vector<std::filesystem::path> sources;
  std::filesystem::path output;
  RunOptions options;
  std::string entry;
  std::optional<uint64_t> tiling_key;
  bool no_sources = false;
  bool enables_simt = false;
};

struct KeysCommand {
  GivenOptions given;
  std::filesystem::path source;
  RunOptions options;
};

struct EnvCommand {
  GivenOptions given;
  const Chip* chip = nullptr;
};

struct RunCommand {
  GivenOptions given;
  std::filesystem::path input;
  RunOptions options{.ports = kernels::operators()};
  std::vector<const Chip*> chips;  // each once; `options` has the first
  WitnessOptions witness;
  GateOptions gate;
  ReportPaths reports;
  FixOptions fix;
  TraceRequest traces;
  bool advise = false;
  std::vector<std::string> program_arguments;
  OperatorRequest request;
  std::string case_name;  // among an operator's

  std::string entry;
  std::optional<BlockId> blocks;
  std::optional<uint64_t> tiling_key;
  std::vector<std::string> arguments;
  std::vector<std::string> expects;
  std::optional<double> rtol;
  std::optional<double> atol;
  std::vector<std::string> saves;
};

struct TestCommand {
  GivenOptions given;
  std::vector<std::filesystem::path> paths;
  RunOptions options{.timeout = 300, .ports = kernels::operators()};
  std::vector<const Chip*> chips;  // each once; `options` has the first
  WitnessOptions witness;
  GateOptions gate;
  ReportPaths reports;
  FixOptions fix;
  size_t jobs = 1;
  std::vector<std::string> filters;
  Shard shard;
  std::string git_range;
  double budget = 0;  // in seconds; 0 for none
  std::filesystem::path resume_folder;
  OperatorRequest request;
  bool list = false;
  bool advise = false;
};

struct MergeCommand {
  GivenOptions given;
  std::vector<std::filesystem::path> paths;
  ReportPaths reports;
};

struct ExecCommand {
  GivenOptions given;
  std::vector<std::string> words;
  ProcessSettings settings;
  ReportPaths reports;
};

struct AclnnCommand {
  GivenOptions given;
  std::vector<std::filesystem::path> paths;
  std::filesystem::path output;
  const Chip* chip = nullptr;
  HostOptions host;
  bool runs_examples = false;
  bool writes_sources = false;
};

int execute(const AclnnCommand& command);
int execute(const ExecCommand& command);
int execute(const CompileCommand& command);
int execute(const KeysCommand& command);
int execute(const EnvCommand& command);
int execute(const RunCommand& command);
int execute(const TestCommand& command);
int execute(const MergeCommand& command);
// `words` are a compiler's command line.
int run_compiler(const std::vector<std::string>& words);
// These take the command lines of the vendor's msopprof and mssanitizer.
int run_profiler(const std::vector<std::string>& words);
int run_sanitizer(const std::vector<std::string>& words);
// Lists the codes if `code` is empty.
int explain(const std::string& code);

}  // namespace ascsim::tool
