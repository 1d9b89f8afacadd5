// A compiled case, which a caller may simulate as often as it likes.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "run/cases/case.h"
#include "run/session/device_arguments.h"
#include "run/session/run_options.h"
#include "run/session/session.h"

namespace ascsim::tool {

struct Outcome {
  RunReport report{};
  std::unique_ptr<Session> session{};          // null if the source needs something that is not modelled
  std::optional<DeviceArguments> arguments{};  // of a bare kernel that ran to its end
  bool program_exited = false;                 // by itself, with a status
};

class Simulator {
 public:
  // Plans the launch and compiles. Throws InputError.
  Simulator(Case given, RunOptions options);

  // The case in the kernel form, with every choice made.
  const Case& plan() const { return plan_; }
  const RunOptions& options() const { return options_; }
  bool is_program() const;
  // Throws UnsupportedSource if there is none.
  const std::filesystem::path& binary() const;
  // The text of the user's own files, by name.
  const std::map<std::string, std::string>& sources() const { return manifest_.files; }

  // The same case, compiled as if some of its sources held other texts; no file of the user's changes. Texts of files
  // that it does not read are ignored. Throws InputError and UnsupportedSource.
  Simulator with_edits(const SourceTexts& edited) const;

  // From now on, its runs list the hazards that are normally silent.
  void make_strict() { plan_.strict = true; }

  // Findings that this accepts fail no test of a GoogleTest program. They stay in the report.
  using Excuse = std::function<bool(const FindingReport&)>;
  void excuse(Excuse accepts) { excuse_ = std::move(accepts); }

  // Loads the binary afresh, and calls `attach` before it is launched. An earlier outcome must have let go of its
  // session. Throws InputError.
  Outcome run(const std::function<void(Session&)>& attach = {}) const { return run(options_.device.schedule, attach); }
  Outcome run(Schedule schedule, const std::function<void(Session&)>& attach = {}) const;

 private:
  void compile_build();
  void adopt_binary();
  void build_binary();
  void run_program(Outcome& outcome) const;
  std::vector<Host::TestMessage> test_messages(Session& session) const;
  void launch_bare_kernel(Outcome& outcome) const;

  Case plan_;
  RunOptions options_;
  std::filesystem::path binary_;
  Manifest manifest_;
  std::optional<std::string> unsupported_;
  Excuse excuse_;
};

// What `ascsim cc` and a run both compile with.
CompileOptions compile_options_of(const Case& given, const RunOptions& options);

}  // namespace ascsim::tool
