#include "rerun/witness/prover.h"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>

#include "base/input_error.h"
#include "base/message.h"
#include "base/private_files.h"
#include "base/process.h"
#include "base/stop_signals.h"
#include "base/text.h"
#include "report/json_report.h"
#include "rerun/witness/each_line.h"
#include "rerun/witness/trial.h"
#include "sim/core/host_threads.h"

namespace ascsim::tool {
namespace {

// A race that does no harm in the launch that first shows it is tried in so many launches in all.
constexpr int kMostLaunchesTried = 4;
// Without --timeout, what is left of a program gets this long, plus a multiple of the time that it has run.
constexpr double kLeastProgramSeconds = 60;
constexpr double kProgramTimeFactor = 50;
constexpr double kSecondsToStop = 5;
// How long after the overtaking access the delayed one comes in a replay's traces.
constexpr uint64_t kDelayMargin = 16;

// What makes a replay's traces show the race as its witness has it. The steps inside a vector function share a span.
std::optional<Delay> delay_for(const FindingReport& race, bool delays_first) {
  if (!race.second || race.code == Code::VfRace || race.code == Code::SimtRace || race.code == Code::StaleCache)
    return {};
  const AccessReport& late = delays_first ? race.first : *race.second;
  const AccessReport& early = delays_first ? *race.second : race.first;
  if (!late.cycles || !early.cycles || (late.core == early.core && late.block != early.block)) return {};
  const bool in_flight = late.block == early.block && (late.pipe == early.pipe || late.pipe == Pipe::S);
  const uint64_t from = in_flight ? late.cycles->end : late.cycles->begin;
  if (from >= early.cycles->end + kDelayMargin) return {};
  const auto cycles = static_cast<uint32_t>(std::min<uint64_t>(early.cycles->end + kDelayMargin - from, INT32_MAX));
  return Delay{race.launch, late.block, late.sequence, cycles, in_flight};
}

std::string encoded(const WitnessReport& witness) {
  return encode_message(RunReport{.findings = {{.witness = witness}}});
}

WitnessReport answer_of(const Fork& fork) {
  const int status = wait_for(fork.child());
  const std::string answer = fork.answer();
  if (answer.empty()) {
    const bool died = status != -1 && WIFSIGNALED(status);
    return {.detail = died ? fmt::format("its rerun died: {}", strsignal(WTERMSIG(status))) : "its rerun failed"};
  }
  return decode_message<RunReport>(answer).findings.at(0).witness.value();
}

// Each race is tried in a fork of the run, made just after the launch that has it. So every rerun starts from the very
// memory that the launch did, whatever the program read or drew at random, and a program can go on to its exit status.
class Prover {
 public:
  Prover(const Simulator& simulator, const WitnessOptions& options) : simulator_(simulator), options_(options) {}

  Outcome run(const std::function<void(Session&)>& attach) {
    Outcome outcome;
    try {
      outcome = simulator_.run([&](Session& session) {
        if (attach) attach(session);
        watch(session);
      });
    } catch (...) {
      if (fork_) _exit(1);
      throw;
    }
    if (fork_) end_fork(outcome);
    if (options_.replay && !replayed_ && !outcome.report.stop) refuse_replay("the run has no such launch");
    for (auto& [index, race] : races_) outcome.report.findings[index].witness = concluded(race, outcome);
    return outcome;
  }

 private:
  struct Race {
    WitnessReport witness{};
    std::optional<int> exit_in_program_order{};
    uint64_t occurrences = 0;
    int launches_tried = 0;
  };

  void watch(Session& session) {
    session_ = &session;
    if (options_.replay && options_.replay->delay) session.device().set_delay(*options_.replay->delay);
    session.device().set_rerunner([this](Reruns& reruns, const LaunchResult& result) {
      if (!fork_) options_.replay ? replay(reruns, result) : prove(reruns, result);
      ++launch_;
    });
  }

  std::span<const Argument> arguments() const { return simulator_.plan().arguments; }
  const std::vector<hazard::Finding>& findings() const { return session_->checker().findings(); }

  [[noreturn]] void refuse_replay(std::string_view why) const {
    throw InputError(
        fmt::format("--schedule {}: {}; a witness replays only with the sources, inputs and options that gave it",
                    options_.replay->text(), why));
  }

  void replay(Reruns& reruns, const LaunchResult& result) {
    const RaceSchedule& schedule = *options_.replay;
    if (launch_ != schedule.launch || result.stop) return;
    const std::vector<Attempt> attempts =
        schedule.finding < findings().size() ? attempts_for(findings(), schedule.finding) : std::vector<Attempt>{};
    if (schedule.attempt >= attempts.size() || !result.completed) refuse_replay("the run has no such race");
    const RaceTrial::Result judged = RaceTrial(*session_, reruns, arguments()).judge(attempts[schedule.attempt]);
    WitnessReport& witness = races_[schedule.finding].witness = judged.witness;
    witness.launch = launch_;
    witness.schedule = schedule.text();
    reruns.adopt(judged.rerun);
    replayed_ = true;
  }

  void prove(Reruns& reruns, const LaunchResult& result) {
    std::optional<WitnessReport> control;
    for (size_t index = 0; index < findings().size(); ++index) {
      if (!is_race(findings()[index])) continue;
      Race& race = races_[index];
      const bool recurs = std::exchange(race.occurrences, findings()[index].count) != findings()[index].count;
      if (!recurs || race.witness.shows_harm() || ++race.launches_tried > kMostLaunchesTried) continue;
      if (!result.completed || was_interrupted()) {
        if (race.launches_tried == 1) race.witness.detail = "the launch did not run to its end";
        continue;
      }
      WitnessReport witness = in_fork([&] { return search(reruns, index); });
      const bool has_exit = witness.program_exit.has_value();
      if (!fork_ && has_exit && !control) control = in_fork([&] { return keep_program_order(reruns); });
      if (fork_) return;
      if (race.launches_tried == 1 || witness.outcome < race.witness.outcome) race.witness = std::move(witness);
      if (has_exit) race.exit_in_program_order = control->program_exit;
    }
  }

  // In the fork this returns only if the program is to go on.
  WitnessReport in_fork(const std::function<WitnessReport()>& work) {
    const PausedLimits paused;
    // A fork has only the thread that made it, so a program with several cannot go on in it.
    const bool has_threads = count_host_threads() > 0;
    try {
      fork_.emplace("the rerun");
    } catch (const std::system_error& error) {
      return {.detail = error.what()};
    }
    if (!fork_->is_child()) {
      WitnessReport witness = answer_of(*fork_);
      fork_.reset();
      return witness;
    }
    fork_->detach_files();
    return forked_witness_ = be_fork(work, has_threads);
  }

  WitnessReport be_fork(const std::function<WitnessReport()>& work, bool has_threads) noexcept {
    const double so_far = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
    const double timeout = simulator_.options().timeout;
    kill_after(timeout > 0 ? timeout + kSecondsToStop : 0);
    WitnessReport witness = work();
    fork_->set_answer(encoded(witness));
    if (!simulator_.is_program() || !witness.shows_harm() || has_threads || !keep_files_private()) _exit(0);
    kill_after(timeout > 0 ? timeout : kLeastProgramSeconds + kProgramTimeFactor * so_far);
    return witness;
  }

  WitnessReport search(Reruns& reruns, size_t index) {
    const TimeLimit limit = device_time_limit(simulator_.options().timeout);
    const std::vector<Attempt> attempts = attempts_for(findings(), index);
    RaceTrial::Result found = RaceTrial(*session_, reruns, arguments()).search(attempts);
    found.witness.launch = launch_;
    if (found.witness.outcome > WitnessReport::Outcome::Masked) return found.witness;
    RaceSchedule schedule{index, found.attempt, launch_};
    const FindingReport race = session_->resolved(findings()[index]);
    if (race.launch == launch_) schedule.delay = delay_for(race, attempts[found.attempt].delays_first);
    found.witness.schedule = schedule.text();
    reruns.adopt(found.rerun);
    return found.witness;
  }

  // Stale data, or having its files kept private, may alter a program's exit status with no help from a race.
  static WitnessReport keep_program_order(Reruns& reruns) {
    reruns.adopt(reruns.run({}));
    return {.outcome = WitnessReport::Outcome::Changes};
  }

  [[noreturn]] void end_fork(const Outcome& outcome) {
    if (outcome.program_exited) forked_witness_.program_exit = outcome.report.program_exit;
    fork_->set_answer(encoded(forked_witness_));
    _exit(0);
  }

  WitnessReport concluded(const Race& race, const Outcome& outcome) const {
    const int status = outcome.report.program_exit;
    WitnessReport witness = race.witness;
    if (!simulator_.is_program() || !witness.shows_harm()) return witness;
    if (options_.replay && outcome.program_exited) witness.program_exit = status;
    if (!options_.replay && race.exit_in_program_order != status) witness.program_exit.reset();
    if (!witness.program_exit && witness.detail.empty()) {
      witness.detail = "the rerun could not follow the program to its exit status; the replay does";
    }
    return witness;
  }

  const Simulator& simulator_;
  const WitnessOptions& options_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  Session* session_ = nullptr;
  uint32_t launch_ = 0;
  std::map<size_t, Race> races_;  // by the finding's index
  bool replayed_ = false;

  std::optional<Fork> fork_;  // outside in_fork(), set only in the child
  WitnessReport forked_witness_;
};

}  // namespace

void require_program_order(const WitnessOptions& witness, const RunOptions& options) {
  if (!witness.wanted || (options.device.schedule.kind == Schedule::Kind::Program && !witness.each_line_late)) return;
  throw InputError("--witness chooses a schedule for each race, so --schedule late, random and each do not apply");
}

Outcome run_with_witnesses(const Simulator& simulator, const WitnessOptions& options, const SuiteCase& named,
                           const std::vector<std::string>& program_arguments,
                           const std::function<void(Session&)>& attach) {
  if (options.each_line_late) return run_with_each_line_late(simulator, attach);
  if (!options.wanted && !options.replay) return simulator.run(attach);
  Outcome outcome = Prover(simulator, options).run(attach);
  for (size_t index = 0; index < outcome.report.findings.size() && !options.replay; ++index) {
    std::optional<WitnessReport>& witness = outcome.report.findings[index].witness;
    if (!witness || witness->schedule.empty()) continue;
    std::vector<std::string> words{options.executable, "run", named.input};
    words.insert(words.end(), options.repeated_words.begin(), options.repeated_words.end());
    words.insert(words.end(), named.input_options.begin(), named.input_options.end());
    const std::string traces = fmt::format("witness-{}", index + 1);
    words.insert(words.end(),
                 {"--schedule", witness->schedule, "--vcd", traces + ".vcd", "--perfetto", traces + ".json"});
    if (!program_arguments.empty()) words.emplace_back("--");
    words.insert(words.end(), program_arguments.begin(), program_arguments.end());
    std::transform(words.begin(), words.end(), words.begin(), shell_word);
    witness->replay = fmt::format("{}", fmt::join(words, " "));
  }
  return outcome;
}

}  // namespace ascsim::tool
