#include "run/session/session.h"

#include <spdlog/spdlog.h>

#include <utility>

#include "base/supervisor.h"
#include "compile/compiler.h"
#include "compile/resources.h"
#include "report/fix.h"
#include "report/resolve.h"
#include "report/text_report.h"
#include "run/session/missing_key.h"
#include "sim/core/host.h"
#include "sim/memory/undefined_outputs.h"

namespace ascsim::tool {
namespace {

// Whether the latest launch had an instruction that the device would not carry out.
bool refused_work(const hazard::Checker& checker) {
  for (size_t i = 0; i < checker.findings().size(); ++i) {
    const Code code = checker.findings()[i].code;
    const bool refuses = code == Code::OutOfBounds || code == Code::Misaligned || code == Code::BadArgument;
    if (refuses && checker.severities_in_launch()[i] == Severity::Error) return true;
  }
  return false;
}

DeviceOptions for_binary(DeviceOptions options, const KernelBinary& binary) {
  options.has_views = binary.manifest().headers_hash == headers_hash();
  return options;
}

}  // namespace

Session::Session(const std::filesystem::path& binary, const DeviceOptions& device, hazard::CheckerOptions checks)
    : binary_(std::in_place, binary, KernelBinary::Code::Stored),
      device_(for_binary(device, *binary_)),
      host_(
          device_, *binary_, [this](const Launch& given) { return launch(given.request); }, [this] { tell_parent(); }) {
  connect();
  set_checks(checks);
  reserve_ub_for(binary_->manifest().options);
}

Session::Session(const DeviceOptions& device, Host::Launcher launcher, std::function<void()> on_news,
                 std::function<void()> on_stop)
    : device_(device), host_(device_, std::move(launcher), std::move(on_news), std::move(on_stop)) {
  connect();
  open_sources(nullptr);
}

void Session::connect() {
  if (is_being_debugged()) device_.open_views();
  device_.add_observer(checker_);
  device_.add_timeline_observer(times_);
  checker_.add_listener(times_);
  host_.report_races_to([this](const hazard::Finding& race) { checker_.add(race); });
  device_.outputs().report_late_faults_to([this](const Fault& fault, uint32_t launch, Placement placement) {
    if (!binary_) placements_of_forgotten_[launch] = placement;
    checker_.add(fault, launch);
  });
}

void Session::set_checks(hazard::CheckerOptions checks) {
  checker_.set_options(checks);
  checks.auto_sync ? device_.set_sync_policy(checker_) : device_.clear_sync_policy();
}

void Session::reserve_ub_for(const CompileOptions& built) {
  auto chip = std::make_unique<BuiltChip>(*device_.options().chip, built);
  if (chip->chip().ub_bytes() == device_.options().chip->ub_bytes()) return;
  device_.change_chip(chip->chip());
  chip_ = std::move(chip);
}

void Session::open_sources(const void* binary) {
  const auto embedded_source = [this](const std::string& file) {
    const std::string* text = host_.code().source_text(file);
    return text != nullptr ? std::optional(*text) : std::nullopt;
  };
  sources_.emplace(DwarfSourceMap::Options{.image = binary,
                                           .addresses_of = [this](SiteId site) { return device_.addresses_of(site); },
                                           .hidden_folders = header_folders(),
                                           .hidden_parts = header_folders_anywhere(),
                                           .embedded_source = embedded_source,
                                           .omits_launch_lines = !binary_});
}

bool Session::load() {
  const bool loaded = host_.load();
  open_sources(binary().address());
  return loaded;
}

void Session::follow_critical_path() {
  if (!critical_path_) device_.add_timeline_observer(critical_path_.emplace());
}

LaunchResult Session::launch(const LaunchRequest& request) {
  spdlog::info("launching {} on {} blocks", request.kernel, request.blocks);
  forget_key_tests();
  if (in_forked_program())
    host_.forks().promise_report("a process that the program forked ended in the middle of a launch");
  LaunchResult result = device_.launch(request);
  const auto missing = missing_key(request.kernel);
  if (missing && result.completed) missing_keys_.insert(*missing);
  if (missing || !result.completed || refused_work(checker_)) host_.excuse_unwritten_bytes();
  launches_.push_back(report_of(result));
  for (BufferId buffer = 0; !has_written_gm_ && buffer < device_.buffers().size(); ++buffer) {
    has_written_gm_ = device_.buffers()[buffer].space == Space::GM && checker_.has_written(buffer);
  }
  if (!stop_) stop_ = result.stop;
  tell_parent();
  if (after_launch_) after_launch_();
  return result;
}

void Session::tell_parent() {
  if (!binary_) return;
  forked_reports_.pass_on(*this, launches_, missing_keys_, stop_ ? stop_ : device_.host_stop());
}

FindingReport Session::resolved(const hazard::Finding& finding) {
  FindingReport report = resolve(finding, sources(), device_.buffers(), &times_);
  if (const auto late = placements_of_forgotten_.find(finding.launch); late != placements_of_forgotten_.end()) {
    name_core(report.first, late->second);
    if (report.second) name_core(*report.second, late->second);
  }
  if (!finding.second || finding.code == Code::SimtRace) return report;
  // A sync of pipes or cores goes beside a SIMT call, never among its threads.
  hazard::Finding between_calls = finding;
  const auto step_out = [&](FaultAccess& access, AccessReport& shown) {
    const SiteId call = checker_.thread_call_of(finding.launch, access.issue);
    if (call != access.issue.site) shown.call = stack_of(call, sources());
    if (!shown.call.empty()) access.issue.site = call;
    return !shown.call.empty();
  };
  const bool first_moved = step_out(between_calls.first, report.first);
  if ((step_out(*between_calls.second, *report.second) || first_moved) && report.fix)
    report.fix = fix_for(between_calls, sources());
  return report;
}

std::vector<FindingReport> Session::findings_of_launch() {
  std::vector<FindingReport> met;
  // A static constructor may launch before the sources are known.
  if (!sources_) return met;
  for (size_t i = 0; i < checker_.findings().size(); ++i) {
    const std::optional<Severity> severity = checker_.severities_in_launch()[i];
    if (!severity) continue;
    met.push_back(resolved(checker_.findings()[i]));
    met.back().severity = *severity;
  }
  return met;
}

void Session::add_own_results(RunReport& report) {
  report.launches = launches_;
  report.unchecked.insert(report.unchecked.end(), missing_keys_.begin(), missing_keys_.end());
  if (critical_path_) report.critical_paths = critical_path_->reports(sources());
  for (const hazard::Finding& finding : checker_.findings()) report.findings.push_back(resolved(finding));
  if (const std::optional<Stop>& stop = stop_ ? stop_ : device_.host_stop()) {
    report.stop = resolve(*stop, sources(), device_.buffers(), times_.placement_of(launches_.size() - 1));
  }
}

RunReport Session::take_news() {
  RunReport news;
  add_own_results(news);
  launches_.clear();
  missing_keys_.clear();
  stop_.reset();
  device_.forget_host_stop();
  checker_.forget_findings();
  times_.forget();
  placements_of_forgotten_.clear();
  return news;
}

void Session::report_to(RunReport& report) {
  host_.end();
  device_.outputs().judge_unread();
  add_own_results(report);
  if (!report.stop) report.unchecked.insert(report.unchecked.end(), host_.unchecked().begin(), host_.unchecked().end());
  add_forked_reports(host_.news_of_forks(), report);
}

std::vector<Host::TestMessage> test_messages_for(std::span<const FindingReport> findings, bool werror) {
  std::vector<Host::TestMessage> messages;
  for (const FindingReport& finding : findings) {
    const CallStack& stack = (finding.second ? *finding.second : finding.first).stack;
    const CodeLine place = stack.empty() ? CodeLine{} : stack.front();
    const bool fails = finding.severity == Severity::Error || (werror && finding.severity == Severity::Warning);
    messages.push_back({place.file, place.line, text_of(finding), fails});
  }
  return messages;
}

void stop_device_on_interrupt() {
  catch_interrupts([] { Device::request_stop(Stop::Reason::Interrupted); });
}

TimeLimit device_time_limit(double seconds) {
  return {seconds, [](int /*signal*/) { Device::request_stop(Stop::Reason::Timeout); }};
}

}  // namespace ascsim::tool
