// Gathers the data that page/data.js describes, and puts it into the page.
#include "traces/html_report.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <ostream>

#include "page_template.h"
#include "traces/advice_wording.h"
#include "traces/buffer_names.h"
#include "traces/json_tree.h"
#include "traces/outline.h"
#include "traces/path_tables.h"
#include "traces/witness_wording.h"
#include "traces/wording.h"

namespace ascsim::traces {
namespace {

std::string sync_name(const SyncLabel& sync) {
  switch (sync.kind) {
    case SyncKind::Flag: return fmt::format("flag {}_{}", name_of(sync.from), name_of(sync.to));
    case SyncKind::Mutex:
      return sync.from == sync.to ? "mutex" : fmt::format("mutex {}_{}", name_of(sync.from), name_of(sync.to));
    case SyncKind::CrossCore: return "other cores";
    case SyncKind::Barrier: return "barrier";
    case SyncKind::BarrierAll: return "barrier on all pipes";
    case SyncKind::StoreBarrier: return "store barrier";
    case SyncKind::ResultWait: return "vector result";
    case SyncKind::PoolReset: return "pool reset";
  }
  return {};
}

// What the pipe waits for, if it does.
std::string cause_of(const Operation& operation) {
  if (operation.waited_for == WaitReason::QueueFull) return fmt::format("full {} queue", name_of(operation.pipe));
  if (operation.kind == SpanKind::BlockEnd) return "end of block";
  return operation.kind == SpanKind::Sync ? sync_name(operation.sync) : "earlier work";
}

std::string title_of(const Operation& operation) {
  switch (operation.kind) {
    case SpanKind::Scalar: return operation.api.empty() ? "scalar code" : fmt::format("scalar: {}", operation.api);
    case SpanKind::Issue: return fmt::format("issue {}", operation.api);
    case SpanKind::BlockEnd: return "end of block";
    default: return std::string(operation.api);
  }
}

Json place_of(SiteId site, SourceMap& sources) {
  const std::vector<SourceFrame>& frames = sources.frames(site);
  if (frames.empty()) return nullptr;
  return {
      {"file", frames[0].file}, {"line", frames[0].line}, {"text", sources.line_text(frames[0].file, frames[0].line)}};
}

Json operation_data(const Operation& operation, SourceMap& sources) {
  const bool is_sync = operation.kind == SpanKind::Sync;
  const bool has_id = is_sync && operation.sync.kind <= SyncKind::CrossCore;
  return {{"title", title_of(operation)},
          {"kind", is_sync || operation.kind == SpanKind::BlockEnd ? "sync"
                   : operation.kind == SpanKind::Issue             ? "issue"
                                                                   : "work"},
          {"sync", has_id ? fmt::format("{}, id {}", sync_name(operation.sync), operation.sync.id) : ""},
          {"cause", cause_of(operation)},
          {"stuck", operation.stuck},
          {"place", place_of(operation.site, sources)}};
}

// Differences keep the numbers short, and one string is far cheaper than an array of JSON values.
std::string packed(const RecordedLane& lane) {
  const auto since = [](Cycle from, Cycle to) { return static_cast<int64_t>(to - from); };
  std::string numbers;
  Cycle previous = 0;
  for (const RecordedSpan& span : lane.spans) {
    numbers += fmt::format("{}{},{},{},{},{},{},{},{}", numbers.empty() ? "" : ",", span.operation, span.block,
                           since(previous, span.reached), since(span.reached, span.start), since(span.start, span.end),
                           since(span.end, span.done), span.signal_lane + 1,
                           span.signal_lane < 0 ? 0 : since(span.signal_at, span.start));
    previous = span.end;
  }
  return numbers;
}

Json totals_data(const PipeTotals& totals) {
  Json waits = Json::array();
  for (const auto& [operation, cycles] : totals.waits) waits.push_back({{"operation", operation}, {"cycles", cycles}});
  return {{"busy", totals.busy}, {"waits", std::move(waits)}};
}

Json layout_data(const RecordedLaunch& launch, SourceMap& sources, const std::deque<BufferInfo>& buffers) {
  Json layout = Json::array();
  for (const BufferId id : launch.buffers) {
    if (id == kNoBuffer || buffers.at(id).space != Space::UB) continue;
    const BufferInfo& buffer = buffers[id];
    layout.push_back({{"name", buffer_name(buffer, sources)},
                      {"begin", buffer.bytes.begin},
                      {"end", buffer.bytes.end},
                      {"place", place_of(buffer.site, sources)}});
  }
  return layout;
}

Json launch_data(const RecordedLaunch& launch, SourceMap& sources, const std::deque<BufferInfo>& buffers) {
  Json lanes = Json::array();
  for (const RecordedLane& lane : launch.lanes) lanes.push_back(packed(lane));
  Json totals = Json::array();
  for (const PipeTotals& pipe : launch.totals) totals.push_back(totals_data(pipe));
  Cycle running = 0;
  for (const auto& [begin, end] : launch.core_windows) running += begin < end ? end - begin : 0;
  return {{"clock_hz", launch.clock_hz}, {"cycles", launch.cycles},
          {"running", running},          {"dropped", launch.spans_dropped},
          {"cut_at", launch.cut_at},     {"totals", std::move(totals)},
          {"ub_bytes", launch.ub_bytes}, {"buffers", layout_data(launch, sources, buffers)},
          {"lanes", std::move(lanes)}};
}

// The files that findings point into.
Json source_data(const RunReport& report, SourceMap& sources) {
  std::map<std::string, int> last_lines;
  const auto add = [&](const CallStack& stack) {
    for (const CodeLine& frame : stack) last_lines[frame.file] = std::max(last_lines[frame.file], frame.line);
  };
  for (const FindingReport& finding : report.findings) {
    add(finding.first.stack);
    if (finding.second) add(finding.second->stack);
    for (const NoteReport& note : finding.notes) add(note.stack);
  }
  Json files = Json::array();
  for (const auto& [file, line] : last_lines)
    files.push_back({{"file", file}, {"lines", source_lines(sources, file, line)}});
  return files;
}

// The JSON report, with the sentences that the text report would print.
Json report_data(const RunReport& report) {
  RunReport worded = report;
  for (FindingReport& finding : worded.findings) finding.notes = notes_of(finding);
  Json data = json_of(worded);
  data["setting"] = setting_of(report);
  if (report.advice) data["advice"]["sentences"] = sentences_of(*report.advice);
  for (size_t i = 0; i < report.findings.size(); ++i) {
    const FindingReport& finding = report.findings[i];
    Json& entry = data["findings"][i];
    entry["first"]["detail"] = detail_of(finding.first);
    if (finding.second) entry["second"]["detail"] = detail_of(*finding.second);
    if (finding.fix) entry["fix"]["advice"] = advice_of(finding);
    if (!finding.witness) continue;
    entry["witness"]["headline"] = headline_of(*finding.witness);
    entry["witness"]["details"] = details_of(*finding.witness);
  }
  for (size_t i = 0; i < report.critical_paths.size(); ++i) {
    constexpr size_t kPathRows = 40;
    data["critical_paths"][i] = {{"kernel", report.critical_paths[i].kernel},
                                 {"steps", steps_table(report.critical_paths[i], kPathRows).rows},
                                 {"idle", idle_table(report.critical_paths[i], kPathRows).rows}};
  }
  for (size_t i = 0; i < report.outputs.size(); ++i) data["outputs"][i]["outcome"] = outcome_of(report.outputs[i]);
  return data;
}

}  // namespace

void write_html(std::ostream& out, const RunReport& report, const RunRecorder& recorder, SourceMap& sources,
                const std::deque<BufferInfo>& buffers) {
  Json data{{"report", report_data(report)}, {"sources", source_data(report, sources)}};
  for (const Pipe pipe : kPipes) data["pipes"].push_back(name_of(pipe));
  data["operations"] = Json::array();
  for (const Operation& operation : recorder.operations())
    data["operations"].push_back(operation_data(operation, sources));
  data["launches"] = Json::array();
  for (const RecordedLaunch& launch : recorder.launches())
    data["launches"].push_back(launch_data(launch, sources, buffers));

  // With no `<` in it, nothing in the data can end its script element.
  std::string json;
  for (const char c : dump(std::move(data), -1)) c == '<' ? json += "\\u003c" : json += c;

  constexpr std::string_view kSlot = "{\"data\": null}";
  const std::string_view page = kPageTemplate;
  const size_t slot = page.find(kSlot);
  out << page.substr(0, slot) << json << page.substr(slot + kSlot.size());
}

}  // namespace ascsim::traces
