#include "library/process_session.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "base/text.h"
#include "compile/cache.h"
#include "compile/resources.h"
#include "library/process_life.h"
#include "report/causes.h"
#include "report/distinct_findings.h"
#include "report/text_report.h"
#include "run/acl/host_state.h"
#include "run/session/prepare.h"
#include "run/session/unwritten_outputs.h"
#include "sim/core/host.h"
#include "sim/memory/memory_limits.h"
#include "sim/memory/undefined_outputs.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// The environment may name a part of the family that the kernels were compiled for.
DeviceOptions device_for(const Chip* compiled_for) {
  DeviceOptions device = process_settings().device;
  if (device.chip == nullptr) {
    const Chip* named = chip_of_environment();
    const bool refines =
        named != nullptr && (compiled_for == nullptr || (named->arch == compiled_for->arch && !named->part.empty()));
    device.chip = refines ? named : compiled_for != nullptr ? compiled_for : &default_chip();
  }
  device.cores = cores_of({.chip = device.chip, .cores = device.cores});
  return device;
}

bool names_tiling_keys(const Manifest& manifest) {
  return std::any_of(manifest.files.begin(), manifest.files.end(), [](const auto& file) {
    return file.second.find("TILING_KEY_") != std::string::npos ||
           file.second.find("ASCENDC_TPL_") != std::string::npos;
  });
}

std::string folder_name_for(std::string_view kernel, const std::vector<std::string>& findings) {
  constexpr size_t kLongestName = 64;
  constexpr size_t kHashDigits = 8;
  std::string name(bare_kernel_name(kernel).substr(0, kLongestName));
  std::replace_if(
      name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return name + '-' + content_hash(findings).substr(0, kHashDigits);
}

// True for the first process of the command that asks.
bool claim(const fs::path& marker) {
  const int file = open(marker.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR);
  return file >= 0 && close(file) == 0;
}

void print_to_standard_error(const std::string& text) {
  std::fflush(stdout);
  std::fwrite(text.data(), 1, text.size(), stderr);
}

}  // namespace

std::string label_of_process() {
  if (std::string label = process_settings().label; !label.empty()) return label;
  if (const char* test = std::getenv("PYTEST_CURRENT_TEST"))
    return std::string(test).substr(0, std::string_view(test).rfind(" ("));
  static const std::string command = [] {
    constexpr size_t kLongestCommand = 200;
    std::ifstream file("/proc/self/cmdline");
    std::string words(std::istreambuf_iterator<char>(file), {});
    std::replace(words.begin(), words.end(), '\0', ' ');
    return words.substr(0, std::min(words.find_last_not_of(' ') + 1, kLongestCommand));
  }();
  return command;
}

ProcessSession::ProcessSession(const Chip* compiled_for)
    : gate_(process_settings().gate),
      session_(
          device_for(compiled_for), [this](const Launch& given) { return launch(given); },
          [this] { publish_host_findings(); }, [this] { end_at_stop(); }),
      chip_(*session_.device().options().chip),
      process_(getpid()) {
  session_.host().tell_tests([this] { return std::exchange(test_messages_, {}); });
  whole_.add(blank_report());
  new_.add(blank_report());
}

std::string ProcessSession::misfit_of(const Chip& compiled_for) {
  if (compiled_for.arch == chip().arch) return {};
  return fmt::format("it is compiled for the {}, and this process's one device is a {}", compiled_for.name,
                     chip().name);
}

RunReport ProcessSession::blank_report() {
  return {.name = label_of_process(),
          .chip = std::string(chip().name),
          .auto_sync = session_.checker().options().auto_sync,
          .werror = process_settings().werror,
          .auto_sync_source = auto_sync_source_,
          .part = std::string(chip().part)};
}

LaunchResult ProcessSession::simulate(const Launch& launch, const ProcessSettings& settings) {
  const CompileOptions& built = launch.manifest->options;
  DeviceOptions device = settings.device;
  device.flushes_cache_at_exit = !built.no_dcache_flush;
  device.has_views = launch.image->binary == nullptr || launch.manifest->headers_hash == headers_hash();
  session_.device().change_options(device);
  session_.reserve_ub_for(built);
  // A request that came between launches is not for this one.
  take_requested_stop();
  ++simulated_launches_;
  if (settings.timeout == 0) return session_.launch(launch.request);
  const TimeLimit limit = device_time_limit(settings.timeout);
  return session_.launch(launch.request);
}

// Only the first launch of each kernel in the whole command.
LaunchResult ProcessSession::profile(const Launch& launch, const ProcessSettings& settings) {
  const std::string& kernel = launch.request.kernel;
  const std::string name = folder_name_for(kernel, {kernel, launch.manifest->sources.at(0)});
  if (!claim(settings.exec_folder / ("profile-" + name))) return simulate(launch, settings);
  if (!profiler_) session_.device().add_timeline_observer(profiler_.emplace());
  const fs::path folder = settings.profile_folder / name;
  LaunchResult result;
  profiler_->record(folder, settings.profiles_timeline, session_.sources(),
                    [&] { result = simulate(launch, settings); });
  return result;
}

LaunchResult ProcessSession::launch(const Launch& launch) {
  const ProcessSettings settings = process_settings();
  const Manifest& manifest = *launch.manifest;
  const bool is_replay = !settings.save_next_launch.empty();
  const bool is_recorded = !settings.exec_folder.empty() && !is_replay;
  if (is_replay) change_process_settings([](ProcessSettings& now) { now.save_next_launch.clear(); });
  if (is_recorded)
    ReportChannel(log_in(settings.exec_folder)).promise_report("a process ended in the middle of a launch");
  const std::optional<bool> auto_sync = launch.auto_sync ? launch.auto_sync : manifest.options.auto_sync;
  auto_sync_source_ = settings.auto_sync ? "the settings" : auto_sync ? "the build" : kDefaultSource;
  session_.set_checks(
      {settings.auto_sync.value_or(auto_sync.value_or(false)), settings.strict, manifest.options.vf_fusion});

  note_launch_for_exit();
  ExecRecord record{.launch = {getpid(), simulated_launches_}};
  const SiteId first_site = session_.device().sites_end();
  const bool is_first = known_manifests_.insert(&manifest).second;
  LaunchResult result;
  result.kernel = launch.request.kernel;
  std::optional<SavedLaunch> saved;
  RunReport trouble;
  try {
    if (is_first) gate_.add_suppressions_of(manifest.files);
    if (const std::string misfit = misfit_of(*manifest.options.chip); !misfit.empty())
      throw InputError(fmt::format("{} cannot run: {}", launch.request.kernel, misfit));
    if (is_recorded || is_replay) saved.emplace(launch, session_.device());
    if (is_replay && !saved->obstacle().empty()) throw InputError("the launch cannot be saved: " + saved->obstacle());
    if (is_replay) saved->write(settings.save_next_launch, case_settings());
    const bool is_profiled = is_recorded && !settings.profile_folder.empty();
    result = is_profiled ? profile(launch, settings) : simulate(launch, settings);
  } catch (const std::bad_alloc& error) {
    trouble.stop = {Stop::Reason::Limit, message_of(error)};
  } catch (const std::runtime_error& error) {
    trouble.input_error = error.what();
  } catch (const std::exception& error) {
    trouble.stop = {Stop::Reason::Unsupported, std::string("internal error: ") + error.what()};
  }
  if (!result.completed) session_.host().excuse_unwritten_bytes();

  RunReport news = session_.take_news();
  const std::set<BufferId> outputs = std::exchange(host_state().next_outputs, {});
  if (result.completed) report_unwritten_outputs(outputs, session_, news);
  if (is_first) news.warnings = manifest.warnings;
  add_report_of_process(std::move(trouble), news);
  RunReport judged = judge(std::move(news), record);
  if (is_recorded) describe_launch(launch, first_site, record);
  if (is_recorded && saved) save_if_failing(*saved, judged, record.report);
  publish(std::move(judged), record, is_recorded);
  return result;
}

void ProcessSession::describe_launch(const Launch& launch, SiteId first_site, ExecRecord& record) {
  if (launch.manifest->sources.empty()) return;
  record.source = launch.manifest->sources.front();
  record.tiling_key = launch.request.tiling_key;
  record.reach = reach_since(first_site, session_);
  if (!sent_manifests_.insert(launch.manifest).second) return;
  Manifest build = *launch.manifest;
  record.has_keys = names_tiling_keys(build);
  for (auto& [file, text] : build.files) text.clear();
  record.build = encode_manifest(build);
}

Json ProcessSession::case_settings() {
  const hazard::CheckerOptions& checks = session_.checker().options();
  return {{"chip", chip().own_name()},
          {"cores", session_.device().options().cores},
          {"auto_sync", checks.auto_sync},
          {"strict", checks.strict},
          {"werror", process_settings().werror}};
}

// One case for each finding is enough, however many launches and processes meet it.
void ProcessSession::save_if_failing(const SavedLaunch& saved, const RunReport& judged, RunReport& news) {
  std::vector<std::string> unsaved;
  for (const FindingReport& finding : judged.findings) {
    const std::string identity = identity_across_cases(finding);
    if (judged.fails_on(finding) && saved_findings_.insert(identity).second) unsaved.push_back(identity);
  }
  if (unsaved.empty() || news.launches.empty()) return;
  const ProcessSettings settings = process_settings();
  std::vector<std::string> key = unsaved;
  key.emplace_back(chip().own_name());
  const std::string name = folder_name_for(news.launches.front().kernel, key);
  const fs::path folder = settings.gate.mismatch_folder / name;
  std::string obstacle = saved.obstacle();
  try {
    if (obstacle.empty() && claim(settings.exec_folder / name)) saved.write(folder, case_settings());
  } catch (const std::runtime_error& error) {
    obstacle = error.what();
  }
  for (FindingReport& finding : news.findings) {
    if (std::count(unsaved.begin(), unsaved.end(), identity_across_cases(finding)) == 0) continue;
    finding.notes.push_back({obstacle.empty() ? "the launch is saved as a case, for `ascsim run`: " + folder.string()
                                              : "the launch is not saved as a case: " + obstacle});
  }
}

RunReport ProcessSession::judge(RunReport news, ExecRecord& record) {
  RunReport part = blank_report();
  add_report_of_process(std::move(news), part);
  ReportTally distinct;
  distinct.add(std::move(part));
  RunReport& report = record.report = distinct.report();
  for (const UnusedSuppression& used : gate_.suppress_in(report)) record.used_suppressions.push_back(text_of(used));
  std::erase_if(report.unused_suppressions,
                [&](const UnusedSuppression& unused) { return !sent_suppressions_.insert(text_of(unused)).second; });
  RunReport judged = report;
  judged.name = kWholeSuite;
  gate_.excuse_known(judged);
  judged.name = report.name;
  judged.unused_suppressions.clear();
  return judged;
}

void ProcessSession::publish(RunReport judged, const ExecRecord& record, bool is_recorded) {
  const ProcessSettings settings = process_settings();
  if (is_recorded) send_record(settings.exec_folder, record);
  if (std::exchange(process_, getpid()) != getpid()) whole_ = ReportTally(kMostLaunchesListed);
  whole_.add(judged, record.launch);
  new_.add(judged, record.launch);
  if (of_work_) of_work_->add(judged);
  if (settings.is_quiet) return;
  note_verdict_for_exit(verdict_of_part(judged));
  group_by_cause(judged.findings);
  if (session_.host().has_tests())
    test_messages_ = test_messages_for(std::exchange(judged.findings, {}), judged.werror);
  print(std::move(judged));
}

// Below `ascsim exec`, whose summary has each finding in full, one line tells a test's log why it failed.
void ProcessSession::print(RunReport judged) {
  const auto was_printed = [&](const std::string& key) { return !printed_.insert(key).second; };
  std::erase_if(judged.findings,
                [&](const FindingReport& finding) { return was_printed(identity_across_cases(finding)); });
  for (auto* texts : {&judged.unchecked, &judged.failures, &judged.warnings}) std::erase_if(*texts, was_printed);
  if (judged.stop && was_printed(judged.stop->message)) judged.stop.reset();
  std::ostringstream text;
  if (!judged.input_error.empty() && !was_printed(judged.input_error)) {
    text << "ascsim: error: " << printable(judged.input_error) << '\n';
  }
  if (process_settings().exec_folder.empty()) {
    const bool has_news = !judged.findings.empty() || judged.stop || !judged.unchecked.empty() ||
                          !judged.failures.empty() || !judged.warnings.empty();
    judged.input_error.clear();
    if (has_news)
      write_text(text, judged, {.colour = wants_colour(STDERR_FILENO), .launches = false, .verdict = false});
  } else {
    for (const FindingReport& finding : judged.findings) {
      const std::string whole = text_of(finding);
      if (judged.fails_on(finding)) text << whole.substr(0, whole.find('\n') + 1);
    }
  }
  if (text.tellp() > 0) print_to_standard_error(text.str());
}

void ProcessSession::publish_between_launches(RunReport news, LaunchId about) {
  ExecRecord record{.launch = about};
  RunReport judged = judge(std::move(news), record);
  publish(std::move(judged), record, !process_settings().exec_folder.empty());
}

// Undefined data that a kernel has stored is judged only when the host reads it.
void ProcessSession::publish_host_findings() {
  RunReport news = session_.take_news();
  for (FindingReport& finding : std::exchange(news.findings, {})) {
    if (finding.code == Code::StreamRace || finding.first.api == kHostCode) {
      news.findings.push_back(std::move(finding));
    } else {
      publish_between_launches({.findings = {finding}}, {getpid(), finding.launch});
    }
  }
  publish_between_launches(std::move(news));
}

void ProcessSession::end_at_stop() {
  const std::string message = session_.device().host_stop().value_or(Stop{}).message;
  publish_host_findings();
  if (process_settings().is_quiet) throw UnsupportedSource(message);
  finish(false);
  exit_at_once();
}

RunReport ProcessSession::take_new_report() {
  RunReport report = std::exchange(new_, ReportTally(kMostLaunchesListed)).report();
  new_.add(blank_report());
  return report;
}

RunReport ProcessSession::report_of(const std::function<void()>& work) {
  of_work_.emplace();
  work();
  return std::exchange(of_work_, std::nullopt).value_or(ReportTally()).report();
}

void ProcessSession::finish(bool would_pass_unchecked) {
  const ProcessSettings settings = process_settings();
  if (process_ != getpid()) return;
  session_.device().outputs().judge_unread();
  if (!session_.checker().findings().empty()) publish_host_findings();
  if (settings.is_quiet) return;
  RunReport idle = whole_.report();
  const size_t known = idle.findings.size();
  report_idle_program(session_, idle);
  if (idle.findings.size() > known) publish_between_launches({.findings = {idle.findings.back()}});
  RunReport report = whole_.report();
  Verdict verdict = verdict_of_part(report);
  // Below `ascsim exec`, it is the whole command that owes a launch.
  if (verdict == Verdict::Passed && would_pass_unchecked && settings.exec_folder.empty() &&
      session_.host().has_prepared_a_launch()) {
    verdict = Verdict::NoVerdict;
    note_verdict_for_exit(verdict);
  }
  if (verdict == Verdict::Passed && (whole_.launches() == 0 || !settings.exec_folder.empty())) return;
  group_by_cause(report.findings);
  print_to_standard_error(
      fmt::format("ascsim: {}, {} cycles\n", counted(whole_.launches(), "launch"), with_separators(whole_.cycles())) +
      verdict_line_of(report, {.colour = wants_colour(STDERR_FILENO)}));
}

}  // namespace ascsim::tool
