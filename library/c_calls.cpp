// Errors, settings and reports of the C interface.
#include "library/c_calls.h"

#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <exception>
#include <new>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>
#include <utility>

#include "base/logging.h"
#include "base/process.h"
#include "base/text.h"
#include "compile/resources.h"
#include "report/causes.h"
#include "report/ci_reports.h"
#include "report/text_report.h"
#include "run/suite/baselines.h"
#include "sim/memory/memory_limits.h"
#include "traces/html_report.h"

namespace ascsim::tool {
namespace {

std::string& latest_error() {
  static thread_local std::string message;
  return message;
}

ascsim_status failed_call(Verdict verdict, std::string message) {
  latest_error() = std::move(message);
  return static_cast<ascsim_status>(verdict);
}

void require_same_device(const DeviceOptions& wanted, const JsonNode& given) {
  if (!has_process_session()) return;
  with_process_session(nullptr, [&](ProcessSession& session) {
    const DeviceOptions& device = session.session().device().options();
    const bool has_chip = !given.find("chip") || wanted.chip == &session.chip();
    if (has_chip && (!given.find("cores") || wanted.cores == device.cores)) return;
    given.refuse(fmt::format("the device is in use already, as a {} with {} vector cores", device.chip->own_name(),
                             device.cores));
  });
}

void configure(const JsonNode& given) {
  given.allow_keys({"chip", "cores", "strict", "werror", "auto_sync", "timeout", "work_limit", "quiet", "label",
                    "skipped", "expected", "save_next_launch"});
  ProcessSettings wanted = process_settings();
  read_settings_into(wanted, given);
  const std::string skipped = given.text_at("skipped");
  const bool was_expected = given.find("expected") && given.at("expected").boolean();
  require_same_device(wanted.device, given);
  change_process_settings([&](ProcessSettings& settings) { read_settings_into(settings, given); });
  if (wanted.exec_folder.empty()) return;
  if (was_expected) send_record(wanted.exec_folder, {.report = {.name = label_of_process()}, .was_expected = true});
  if (!skipped.empty()) send_record(wanted.exec_folder, {{.name = label_of_process(), .skipped = skipped}});
}

std::string text_report_of(const RunReport& report) {
  std::ostringstream text;
  write_text(text, report);
  return text.str();
}

std::string json_with_texts(const RunReport& report) {
  Json tree = json_of(report);
  tree["text"] = text_report_of(report);
  for (size_t i = 0; i < report.findings.size(); ++i) {
    tree["findings"][i].update({{"text", text_of(report.findings[i])}, {"key", baseline_entry_of(report.findings[i])}});
  }
  return dump(std::move(tree), -1);
}

std::function<std::string(const RunReport&)> writer_of(std::string_view format) {
  if (format == "text") return text_report_of;
  if (format == "json") return json_with_texts;
  if (format != "html" && format != "sarif" && format != "junit") {
    throw InputError(fmt::format("expected text, json, html, sarif or junit, not `{}`", printable(format)));
  }
  return [format](const RunReport& report) {
    std::ostringstream text;
    if (format == "html") write_html(text, report);
    if (format == "sarif") write_sarif(text, {&report, 1});
    if (format == "junit") write_junit(text, {&report, 1});
    return text.str();
  };
}

void write_timeline(const std::filesystem::path& folder, std::string_view format, const std::filesystem::path& file) {
  if (format != "html" && format != "vcd" && format != "perfetto") {
    throw InputError(fmt::format("expected html, vcd or perfetto, not `{}`", printable(format)));
  }
  const MemoryFile printed;
  const int status = wait_for(
      start_program({.program = executable_path(),
                     .arguments = {"run", absolute(folder / "case.json"), fmt::format("--{}", format), absolute(file)},
                     .descriptors = {{STDOUT_FILENO, printed.descriptor()}, {STDERR_FILENO, printed.descriptor()}},
                     .environment = {{kExecVariable, ""}}}));
  const auto verdict = WIFEXITED(status) ? static_cast<Verdict>(WEXITSTATUS(status)) : Verdict::NoVerdict;
  constexpr off_t kMostQuoted = 4096;
  if (verdict == Verdict::BadInput || !exists(file)) throw InputError(printed.tail(kMostQuoted));
}

}  // namespace

ascsim_status guarded_call(const std::function<void()>& work) noexcept {
  try {
    log_to_standard_error();
    work();
    return ASCSIM_OK;
  } catch (const LaunchFailure& failure) {
    return failed_call(failure.verdict, failure.text);
  } catch (const std::bad_alloc& error) {
    return failed_call(Verdict::NoVerdict, message_of(error));
  } catch (const UnsupportedSource& error) {
    return failed_call(Verdict::NoVerdict, error.what());
  } catch (const std::runtime_error& error) {
    return failed_call(Verdict::BadInput, error.what());
  } catch (const std::exception& error) {
    return failed_call(Verdict::NoVerdict, std::string("internal error: ") + error.what());
  }
}

JsonNode json_argument(const char* text, const char* name) {
  return JsonNode::parse(text != nullptr ? text : "{}", name);
}

const char* handed_out(std::string text) {
  static thread_local std::string kept;
  kept = std::move(text);
  return kept.c_str();
}

extern "C" {

const char* ascsim_error() { return latest_error().c_str(); }

ascsim_status ascsim_configure(const char* settings) {
  return guarded_call([&] { configure(json_argument(settings, "the settings")); });
}

void ascsim_interrupt() { Device::request_stop(Stop::Reason::Interrupted); }

ascsim_status ascsim_report(ascsim_scope scope, const char* format, const char** report) {
  return guarded_call([&] {
    required(report, "report");
    const auto write = writer_of(required(format, "format"));
    if (scope != ASCSIM_NEW && scope != ASCSIM_PROCESS)
      throw InputError("`scope` is neither ASCSIM_NEW nor ASCSIM_PROCESS");
    RunReport taken{.name = label_of_process()};
    // Asking must not choose the chip.
    if (has_process_session()) {
      with_process_session(nullptr, [&](ProcessSession& session) {
        taken = scope == ASCSIM_NEW ? session.take_new_report() : session.whole_report();
      });
    }
    group_by_cause(taken.findings);
    *report = handed_out(write(taken));
  });
}

ascsim_status ascsim_write_timeline(const char* folder, const char* format, const char* file) {
  return guarded_call(
      [&] { write_timeline(required(folder, "folder"), required(format, "format"), required(file, "file")); });
}

}  // extern "C"
}  // namespace ascsim::tool
