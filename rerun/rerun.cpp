#include "rerun/rerun.h"

#include <fmt/core.h>

#include <csignal>
#include <sstream>
#include <tuple>

#include "base/private_files.h"
#include "base/process_pool.h"
#include "base/stop_signals.h"
#include "base/text.h"
#include "report/json_report.h"

namespace ascsim::tool {
namespace {

void mix_in_memory(size_t& hash, const GlobalMemory& memory) {
  for (const GlobalMemory::Allocation* allocation : memory.live()) {
    if (allocation->role == GlobalMemory::Role::Workspace) continue;
    const std::string_view bytes(reinterpret_cast<const char*>(allocation->data), allocation->size);
    hash = hash * 1'000'003 + std::hash<std::string_view>{}(bytes);
  }
}

// Gives "VALUES NOTES_LENGTH\n", the notes and the report.
std::string rerun_here(const Rerun& request) {
  size_t values = 0;
  std::string notes;
  RunReport report;
  try {
    std::optional<Simulator> copy;
    if (request.revision != nullptr) copy = request.simulator->with_edits(request.revision->texts());
    const Simulator& simulator = copy ? *copy : *request.simulator;
    // Where the system cannot do this, a program writes its files once more.
    if (simulator.is_program()) std::ignore = keep_files_private();
    Outcome outcome = simulator.run(request.schedule, [&](Session& session) {
      session.after_each_launch([&] { mix_in_memory(values, session.device().memory()); });
      if (request.attach) request.attach(session);
    });
    if (request.inspect) notes = request.inspect(simulator, outcome);
    report = std::move(outcome.report);
    if (request.revision != nullptr) request.revision->map_back(report);
  } catch (const std::exception& error) {
    report = {.input_error = error.what()};
  }
  std::ostringstream result;
  result << fmt::format("{:016x} {}\n", values, notes.size()) << notes;
  write_whole_json(result, report);
  return result.str();
}

RerunResult decode_rerun(const std::string& text) {
  if (text.empty()) return {{.input_error = "the process of the rerun died"}};
  RerunResult result;
  std::istringstream in(text);
  size_t length = 0;
  (in >> result.values >> length).ignore();
  result.notes.resize(length);
  in.read(result.notes.data(), std::ssize(result.notes));
  result.report = read_json(in);
  return result;
}

}  // namespace

uint64_t RerunResult::cycles() const {
  uint64_t sum = 0;
  for (const LaunchReport& launch : report.launches) sum += launch.cycles;
  return sum;
}

void restore_file_names(RunReport& report, const SourceTexts& sources) {
  for (const auto& source : sources) {
    const std::string converted = as_utf8(source.first);
    if (converted == source.first) continue;
    for_each_frame(report, [&](CodeLine& frame) {
      if (frame.file == converted) frame.file = source.first;
    });
  }
}

std::vector<RerunResult> rerun_all(std::span<const Rerun> reruns, size_t at_once) {
  std::vector<RerunResult> results(reruns.size(), {{.stop = {{Stop::Reason::Interrupted, "it was interrupted"}}}});
  if (was_interrupted()) return results;
  bool interrupted = false;
  run_in_processes(
      reruns.size(), at_once, [&](size_t i) { return rerun_here(reruns[i]); },
      [&](size_t i, const ProcessEnd& end) {
        interrupted = end.interrupted;
        if (interrupted) return;
        results[i] = decode_rerun(end.result);
        restore_file_names(results[i].report, reruns[i].simulator->sources());
      });
  // The pool took the signal, and callers ask was_interrupted().
  if (interrupted) std::raise(SIGINT);
  return results;
}

RerunResult rerun(const Rerun& request) { return std::move(rerun_all({&request, 1}, 1).front()); }

}  // namespace ascsim::tool
