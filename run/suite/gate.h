// What stands between a run's findings and its verdict: suppressions and baselines.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "run/session/simulation.h"
#include "run/suite/baselines.h"
#include "run/suite/suite_case.h"
#include "run/suite/suppressions.h"

namespace ascsim::tool {

struct GateOptions {
  std::vector<std::filesystem::path> suppressions;
  std::filesystem::path baseline;
  std::filesystem::path cycle_baseline;
  bool update_baselines = false;
  double cycle_tolerance = 2;                            // in percent
  std::filesystem::path mismatch_folder = "ascsim-out";  // gets what the kernel wrote to a wrong output
};

class Gate {
 public:
  // Reads every file, so that a bad one is refused before any run.
  explicit Gate(GateOptions options);

  // For a command with several chips: the runs that follow are on this one. Null when they have ended.
  void begin_chip(const Chip* chip) { chip_ = chip; }
  const Chip* chip() const { return chip_; }
  // Marks a report as that chip's, even if its case never ran.
  void label(RunReport& report) const;
  // For wrong outputs and explored cases. Each of several chips has its own.
  std::filesystem::path out_folder() const;

  // Those of the files, and those in the comments of its sources.
  std::vector<Suppression> suppressions_of(const Simulator& simulator) const;
  // Accepts what suppress_in() and judge() will remove from the simulator's report. It must not outlive this.
  Simulator::Excuse excuse_for(const Simulator& simulator) const;
  void save_wrong_outputs(const Case& given, Outcome& outcome) const;
  // Returns the suppressions used.
  std::vector<UnusedSuppression> suppress_in(const Simulator& simulator, RunReport& report) const;
  // For a process that meets its sources one by one: their comments count from now on. Throws InputError.
  void add_suppressions_of(const SourceTexts& sources);
  std::vector<UnusedSuppression> suppress_in(RunReport& report) const { return suppress(report, suppressions_); }
  Faults unknown_faults(RunReport report) const;
  // As judge(), but the findings stay apart.
  void excuse_known(RunReport& report);
  // Applies the baselines, or records the report in them.
  void judge(RunReport& report);
  // As CycleBaseline::lack_of_entries, for all the cases of a command.
  std::string lack_of_cycles(std::span<const RunReport> reports) const;
  void save_baselines() const;

 private:
  GateOptions options_;
  const Chip* chip_ = nullptr;
  std::vector<Suppression> suppressions_;
  std::set<std::string> sources_read_;
  std::optional<FindingBaseline> findings_;
  std::optional<CycleBaseline> cycles_;
};

}  // namespace ascsim::tool
