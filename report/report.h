// The outcome of one run, as plain data that is already resolved to source lines. Every format renders from it.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hazard/finding.h"
#include "report/fix_outcome.h"
#include "sim/events/launch_result.h"
#include "sim/events/timeline.h"
#include "source/text_edit.h"

namespace ascsim::tool {

// One frame of a call stack in the user's code.
struct CodeLine {
  std::string function{};
  std::string file{};
  int line = 0;
  int column = 0;
  std::string text{};  // empty where the source is not at hand

  friend bool operator==(const CodeLine&, const CodeLine&) = default;
};

// Innermost first. Empty where no kernel code is to blame.
using CallStack = std::vector<CodeLine>;

struct TouchedBytes {
  AccessKind kind = AccessKind::Read;
  Space memory = Space::UB;
  ByteRange bytes{};
  std::string buffer{};    // as the source or the host names it; empty for a bare address
  std::string elements{};  // "sum[0..63]"; empty where the bytes are not whole elements of a buffer
  CallStack declared{};    // of a UB buffer; it tells two of one name apart
};

// From the start of the launch.
struct CycleSpan {
  uint64_t begin = 0;
  uint64_t end = 0;
};

struct AccessReport {
  CoreId core = 0;
  BlockId block = 0;
  std::optional<uint16_t> thread{};  // within a SIMT call, x fastest
  uint64_t sequence = 0;
  Pipe pipe = Pipe::S;
  std::string api{};
  std::string role{};
  CallStack stack{};
  std::optional<TouchedBytes> touched{};
  std::optional<CycleSpan> cycles{};
  CallStack call{};  // the stack of a SIMT thread ends with its function; this is where that was called
  // Only in a launch that has cube cores, where `core` and `block` count the vector cores first.
  std::optional<std::string> core_name{};  // "AIC 3" or "AIV 7"
  std::optional<BlockId> block_index{};    // GetBlockIdx()
};

struct NoteReport {
  std::string text{};
  CallStack stack{};
};

struct FixReport {
  std::string sync{};
  std::string file{};               // empty if no safe place is known
  int line = 0;                     // to insert before
  std::vector<std::string> code{};  // whole lines, indented for that place
  bool exact = true;                // false if that line must first be split, or its statement be given braces
  std::vector<LineEdit> edits{};    // the whole change, braces included; empty if it is left to the user
  bool verified = false;            // it is part of the patch that `--fix` has compiled and rerun
};

// The values are text, so that NaN and 64-bit integers survive every format.
struct ElementMismatch {
  std::vector<int64_t> index{};
  std::string expected{};
  std::string actual{};
};

// What a witness does to one tensor or, in a program, to one allocation.
struct ChangedOutput {
  std::string name{};
  std::string dtype{};  // empty for an allocation, whose elements are words of 4 bytes, indexed by their offsets
  uint64_t changed_bytes = 0;
  uint64_t changed_elements = 0;
  std::vector<ElementMismatch> elements{};  // the first few; `expected` is what program order gives
};

// A rerun under a legal schedule in which one race goes the wrong way.
struct WitnessReport {
  enum class Outcome : uint8_t {
    Changes,
    Faults,
    Hangs,
    Unchanged,
    Masked,    // outputs change only through other races that go wrong with it
    Unturned,  // no schedule that was tried turned it round
    Unknown,   // `detail` says why
  };

  Outcome outcome = Outcome::Unknown;
  uint64_t changed_bytes = 0;
  bool alone = false;  // the same schedule with this race the right way round gives what program order gives
  uint32_t launch = 0;
  std::vector<ChangedOutput> outputs{};
  std::string detail{};  // the fault, or what stopped the rerun
  CallStack stack{};     // of that fault
  std::optional<int> program_exit{};
  std::string schedule{};  // for --schedule
  std::string replay{};    // the whole command

  bool shows_harm() const { return outcome <= Outcome::Hangs; }
};

// What a `redundant-sync` note proposes.
struct AdviceReport {
  std::string sync{};
  std::vector<std::string> replacement{};  // the names of the syncs that do in its place
  int64_t cycles_saved = 0;                // by this edit alone, over `cases` cases
  uint64_t cases = 1;
  std::vector<LineEdit> edits{};  // empty if it takes more than rewriting whole statements
};

// All the advice, taken together.
struct AdviceSummary {
  uint64_t syncs = 0;  // that were judged
  uint64_t advised = 0;
  uint64_t cycles = 0;
  uint64_t cycles_after = 0;
  uint64_t reruns = 0;
  std::vector<std::string> remarks{};
};

struct FindingReport {
  Code code = Code::Crash;
  Severity severity = Severity::Error;
  std::optional<hazard::Hazard> hazard{};
  std::optional<Space> memory{};
  uint64_t count = 1;
  uint32_t launch = 0;  // indexes RunReport::launches
  std::string message{};
  std::string buffer{};
  ByteRange bytes{};  // that both accesses touch
  AccessReport first{};
  std::optional<AccessReport> second{};
  std::vector<NoteReport> notes{};
  std::string help{};
  std::optional<FixReport> fix{};
  bool auto_sync_would_mend = false;
  bool expected = false;  // the case asks for it, so it does not fail the run
  std::optional<WitnessReport> witness{};
  std::optional<AdviceReport> advice{};
  std::optional<hazard::Sync> sync{};  // what would order the accesses, for `--fix`; not part of the published report
  std::optional<NoteReport> cause{};   // the mistake that other findings may share; see causes.h

  // The access whose line the finding is filed under.
  const AccessReport& culprit() const { return second && !second->stack.empty() ? *second : first; }
};

// As data flows through either kind of core.
inline constexpr std::array<Pipe, kPipeCount> kPipesAsShown{Pipe::S, Pipe::V,   Pipe::MTE2, Pipe::MTE1,
                                                            Pipe::M, Pipe::FIX, Pipe::MTE3};
static_assert(kPipesAsShown.back() != Pipe::S, "each pipe needs a place");

// In microseconds, for each pipe that the cores have.
using BusyTimes = PerPipe<std::optional<double>>;

struct LaunchReport {
  std::string kernel{};
  BlockId blocks = 0;
  uint64_t cycles = 0;
  double time_us = 0;
  uint64_t instructions = 0;
  BusyTimes busy_us{};  // means over the cores that have the pipe
  bool completed = true;
  std::optional<std::string> kernel_type{};  // with cube cores: "cube", "mixed 1:1" or "mixed 1:2"
  std::optional<bool> type_is_inferred{};
  // Only of a mixed launch.
  std::optional<BusyTimes> cube_busy_us{};
  std::optional<BusyTimes> vector_busy_us{};
};

// A call on one pipe. The launch's own overhead has neither a pipe nor a stack.
struct PathPlace {
  std::optional<Pipe> pipe{};
  std::string api{};
  CallStack stack{};
  std::optional<std::string> core_kind{};  // in a mixed launch, "AIC" or "AIV"
};

struct PathStep {
  PathPlace place{};
  uint64_t cycles = 0;
  double share = 0;  // of the kernel's cycles
};

struct IdlePipe {
  Pipe pipe = Pipe::S;
  WaitReason reason = WaitReason::None;
  PathPlace wait{};                      // on that pipe, or on S, which then issues nothing to it
  std::optional<PathPlace> waits_for{};  // the work whose end let the wait pass
  uint64_t cycles = 0;                   // summed over the cores
  uint64_t count = 0;
  double share = 0;  // of the kernel's cycles on all its cores of that kind
};

// Of all the launches of one kernel. Both lists have the costliest first.
struct PathReport {
  std::string kernel{};
  uint64_t launches = 0;
  uint64_t cycles = 0;  // which the steps add up to
  std::vector<PathStep> steps{};
  std::vector<IdlePipe> idle{};
};

// One output tensor against its reference.
struct OutputReport {
  std::string name{};
  std::string dtype{};
  uint64_t elements = 0;
  uint64_t mismatches = 0;
  double rtol = 0;
  double atol = 0;
  double max_abs_error = 0;              // over the elements where it is finite
  std::vector<ElementMismatch> worst{};  // worst first
  std::string saved_to{};                // the file that holds what the kernel wrote, if any
  // Of a system test, whose rule may allow some mismatches, or judge the output as a whole.
  std::string standard{};
  uint64_t allowed_mismatches = 0;
  std::string fault{};  // what is wrong besides the number of mismatches

  bool passes() const { return mismatches <= allowed_mismatches && fault.empty(); }
};

struct StopReport {
  Stop::Reason reason = Stop::Reason::Unsupported;
  std::string message{};
  std::vector<AccessReport> positions{};
};

struct UnusedSuppression {
  std::string file{};
  int line = 0;
  std::string text{};
};

// The call of an operator from a vendor-style folder, as its own tiling planned it.
struct CallReport {
  std::string type{};
  std::string arguments{};  // "x float16[8, 64], alpha=0.5"
  CoreId cores = 0;
  uint64_t tiling_key = 0;
  int64_t workspace_bytes = 0;
  std::string unchecked{};  // why its values were not checked; empty if they were
  std::string saved_to{};   // the table that holds it, if exploration found it
};

inline constexpr const char* kDefaultSource = "the default";

// The values are the exit codes.
enum class Verdict : uint8_t { Passed = 0, Failed = 1, BadInput = 2, NoVerdict = 3 };

struct RunReport {
  std::string name{};  // of the case, source or binary
  std::string chip{};
  bool auto_sync = false;
  bool werror = false;
  int program_exit = 0;
  std::vector<LaunchReport> launches{};
  std::vector<FindingReport> findings{};
  std::vector<OutputReport> outputs{};
  uint64_t suppressed = 0;  // findings that are left out of `findings`
  std::vector<UnusedSuppression> unused_suppressions{};
  std::optional<StopReport> stop{};
  std::vector<std::string> failures{};       // further reasons to fail, such as an expected finding that did not come
  std::string input_error{};                 // why the case could not be run at all
  std::optional<double> seconds{};           // on the host's clock; `ascsim test` sets it
  std::optional<FixOutcome> mending{};       // under `--fix`
  std::vector<PathReport> critical_paths{};  // only where they were asked for
  std::optional<AdviceSummary> advice{};
  std::vector<std::string> warnings{};  // about how the run was set up; they change no verdict
  std::optional<CallReport> call{};
  std::string skipped{};                 // why a suite left the case out; it then has no verdict
  std::vector<std::string> unchecked{};  // each names something that was owed and not checked, so there is no pass
  std::string auto_sync_source{};        // where `auto_sync` came from: a flag, a file and line, or a default
  std::string file{};                    // stands for the run where no line is to blame: its case file, or its source
  std::string part{};                    // of `chip`, if one was named
  bool has_other_chips = false;          // the command runs the same case on others too
  uint64_t baselined = 0;                // those among `suppressed` that a baseline knows

  std::string chip_or_part() const { return part.empty() ? chip : part; }
  // What tells it from the other reports of its command.
  std::string label() const { return has_other_chips ? name + " on " + chip_or_part() : name; }
  bool fails_on(const FindingReport& finding) const;
  // Why it cannot pass even if nothing is wrong: `unchecked`, or that nothing was launched.
  std::vector<std::string> causes_of_no_verdict() const;
  // The one place that decides. A pass needs a launch, and all that was owed.
  Verdict verdict() const;
};

Verdict worse_of(Verdict a, Verdict b);
// The worst of the cases that were not skipped.
Verdict verdict_of(std::span<const RunReport> suite);

LaunchReport report_of(const LaunchResult& launch);

// The spellings of the report.
std::string_view name_of(Verdict verdict);
std::string_view name_of(Stop::Reason reason);
std::string_view name_of(AccessKind kind);
std::string_view name_of(WaitReason reason);
std::string_view name_of(WitnessReport::Outcome outcome);

// What decided the verdict, in a few words: "2 errors, 1 wrong output".
std::string summary_of(const RunReport& report);

}  // namespace ascsim::tool
