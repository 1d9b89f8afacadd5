#include "traces/page_timeline.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>

#include "report/buffer_names.h"
#include "report/json_tree.h"
#include "report/resolve.h"
#include "source/outline.h"
#include "traces/traced_core.h"

namespace ascsim::tool {
namespace {

// Many kernels make every flag in one helper, whose line then says nothing. A call under which only syncs ran is a
// call of such a helper, and stands for what it wraps.
class SyncWrappers {
 public:
  SyncWrappers(const std::vector<Operation>& operations, SourceMap& sources) {
    std::set<SiteId> of_syncs;
    for (const Operation& operation : operations) {
      if (operation.kind == SpanKind::Sync && operation.sync.kind != SyncKind::ResultWait)
        of_syncs.insert(operation.site);
    }
    for (const Operation& operation : operations) {
      const bool is_access =
          operation.kind == SpanKind::Scalar && !operation.api.empty() && !of_syncs.contains(operation.site);
      if (operation.kind != SpanKind::Work && !is_access) continue;
      for (const SourceFrame& frame : sources.frames(operation.site))
        working_.emplace(frame.file, frame.line, frame.column);
    }
  }

  CallStack unwrapped(CallStack stack) const {
    while (stack.size() > 1 && !working_.contains({stack[1].file, stack[1].line, stack[1].column})) {
      stack.erase(stack.begin());
    }
    return stack;
  }

  void unwrap(PathReport& path) const {
    for (PathStep& step : path.steps) step.place.stack = unwrapped(step.place.stack);
    for (IdlePipe& idle : path.idle) {
      idle.wait.stack = unwrapped(idle.wait.stack);
      if (idle.waits_for) idle.waits_for->stack = unwrapped(idle.waits_for->stack);
    }
  }

 private:
  std::set<std::tuple<std::string, int, int>> working_;
};

std::string sync_name(const SyncLabel& sync) {
  switch (sync.kind) {
    case SyncKind::Flag: return fmt::format("flag {}_{}", name_of(sync.from), name_of(sync.to));
    case SyncKind::Mutex:
      return sync.from == sync.to ? "mutex" : fmt::format("mutex {}_{}", name_of(sync.from), name_of(sync.to));
    case SyncKind::CrossCore: return sync.mode == 2 || sync.mode == 4 ? "cross-core flag" : "other cores";
    case SyncKind::Barrier: return "barrier";
    case SyncKind::BarrierAll: return "barrier on all pipes";
    case SyncKind::StoreBarrier: return "store barrier";
    case SyncKind::ResultWait: return "vector result";
    case SyncKind::UnitFlag: return "unit flag";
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

Json place_data(const CallStack& stack) {
  if (stack.empty()) return nullptr;
  return {{"file", stack[0].file}, {"line", stack[0].line}, {"text", stack[0].text}};
}

Json operation_data(const Operation& operation, const CallStack& stack) {
  const bool is_sync = operation.kind == SpanKind::Sync;
  const bool has_id = is_sync && operation.sync.kind <= SyncKind::CrossCore;
  return {{"title", title_of(operation)},
          {"kind", is_sync || operation.kind == SpanKind::BlockEnd ? "sync"
                   : operation.kind == SpanKind::Issue             ? "issue"
                                                                   : "work"},
          {"sync", has_id ? fmt::format("{}, id {}", sync_name(operation.sync), operation.sync.id) : ""},
          {"cause", cause_of(operation)},
          {"stuck", operation.stuck},
          {"place", place_data(stack)}};
}

// Differences keep the numbers short, and one string is far cheaper than an array of JSON values.
// `shown_rows` turns a recorded row's number into the page's.
std::string packed(const RecordedRow& row, const Placement& placement, const std::map<int32_t, size_t>& shown_rows) {
  const auto since = [](Cycle from, Cycle to) { return static_cast<int64_t>(to - from); };
  std::string numbers;
  Cycle previous = 0;
  for (const RecordedSpan& span : row.spans) {
    numbers += fmt::format("{}{},{},{},{},{},{},{},{}", numbers.empty() ? "" : ",", span.operation,
                           placement.index_of_block(span.block), since(previous, span.reached),
                           since(span.reached, span.start), since(span.start, span.end), since(span.end, span.done),
                           span.signal_row < 0 ? 0 : shown_rows.at(span.signal_row) + 1,
                           span.signal_row < 0 ? 0 : since(span.signal_at, span.start));
    previous = span.end;
  }
  return numbers;
}

Json totals_data(Pipe pipe, const PipeTotals& totals) {
  Json waits = Json::array();
  for (const auto& [operation, cycles] : totals.waits) waits.push_back({{"operation", operation}, {"cycles", cycles}});
  return {{"pipe", name_of(pipe)}, {"busy", totals.busy}, {"waits", std::move(waits)}};
}

Json kinds_data(const RecordedLaunch& launch) {
  const Placement& placement = launch.placement;
  Json kinds = Json::array();
  for (const bool is_cube : {true, false}) {
    const CoreId cores = is_cube ? placement.cube_cores() : placement.vector_cores();
    if (cores == 0) continue;
    const CoreId first = is_cube ? placement.vector_cores() : 0;
    Cycle running = 0;
    for (CoreId core = first; core < first + cores; ++core) {
      const auto& [begin, end] = launch.core_windows[core];
      running += begin < end ? end - begin : 0;
    }
    Json totals = Json::array();
    for (const Pipe pipe : pipes_as_shown(is_cube ? launch.cube_kind : launch.vector_kind)) {
      totals.push_back(totals_data(pipe, (is_cube ? launch.cube_totals : launch.vector_totals)[pipe]));
    }
    kinds.push_back({{"name", placement.mix.is_mixed() ? TracedCore::of(placement, first).kind_name() : ""},
                     {"cores", cores},
                     {"running", running},
                     {"totals", std::move(totals)}});
  }
  return kinds;
}

// UB is there even without buffers, if the launch has vector cores.
Json memories_data(const RecordedLaunch& launch, SourceMap& sources, const std::deque<BufferInfo>& buffers) {
  std::map<Space, Json> layouts;
  if (launch.placement.mix.vector != 0) layouts[Space::UB] = Json::array();
  for (const BufferId id : launch.buffers) {
    if (id == kNoBuffer || buffers.at(id).space == Space::GM || buffers[id].space == Space::Register) continue;
    const BufferInfo& buffer = buffers[id];
    layouts[as_owned(buffer.space)].push_back({{"name", buffer_name(buffer, sources)},
                                               {"begin", buffer.bytes.begin},
                                               {"end", buffer.bytes.end},
                                               {"place", place_data(stack_of(buffer.site, sources))}});
  }
  Json memories = Json::array();
  for (auto& [space, layout] : layouts) {
    const int64_t bytes = (space == Space::UB ? launch.vector_kind : launch.cube_kind).memories[space].usable;
    if (bytes != 0 || space == Space::UB) {
      memories.push_back({{"name", name_of(space)}, {"bytes", bytes}, {"buffers", std::move(layout)}});
    }
  }
  return memories;
}

Json cores_data(const RecordedLaunch& launch) {
  const Placement& placement = launch.placement;
  const auto pipes_of = [&](CoreId core) {
    return pipes_as_shown(placement.is_cube_core(core) ? launch.cube_kind : launch.vector_kind);
  };
  std::map<int32_t, size_t> shown_rows;
  for (const CoreId core : cores_as_shown(placement)) {
    for (const Pipe pipe : pipes_of(core)) shown_rows.emplace(RecordedLaunch::row_of(core, pipe), shown_rows.size());
  }
  Json cores = Json::array();
  for (const CoreId core : cores_as_shown(placement)) {
    Json rows = Json::array();
    for (const Pipe pipe : pipes_of(core)) {
      const RecordedRow& row = launch.rows[RecordedLaunch::row_of(core, pipe)];
      rows.push_back({{"pipe", name_of(pipe)}, {"steps", packed(row, placement, shown_rows)}});
    }
    cores.push_back({{"id", core}, {"name", TracedCore::of(placement, core).title()}, {"rows", std::move(rows)}});
  }
  return cores;
}

Json launch_data(const RecordedLaunch& launch, SourceMap& sources, const std::deque<BufferInfo>& buffers) {
  return {{"clock_hz", launch.clock_hz},     {"cycles", launch.cycles},
          {"dropped", launch.spans_dropped}, {"cut_at", launch.cut_at},
          {"kinds", kinds_data(launch)},     {"memories", memories_data(launch, sources, buffers)},
          {"cores", cores_data(launch)}};
}

}  // namespace

PageTimeline timeline_of(const RunReport& report, const RunRecorder& recorder, SourceMap& sources,
                         const std::deque<BufferInfo>& buffers) {
  const SyncWrappers wrappers(recorder.operations(), sources);
  Json operations = Json::array();
  for (const Operation& operation : recorder.operations()) {
    operations.push_back(operation_data(operation, wrappers.unwrapped(stack_of(operation.site, sources))));
  }
  Json launches = Json::array();
  for (const RecordedLaunch& launch : recorder.launches()) launches.push_back(launch_data(launch, sources, buffers));
  PageTimeline timeline{dump(std::move(operations), -1), dump(std::move(launches), -1), {}, report.critical_paths};
  for (PathReport& path : timeline.critical_paths) wrappers.unwrap(path);

  for (const FindingReport& finding : report.findings) {
    // The report has no cycles for a step that lay far back when the finding was made. Host code has no step.
    const auto cycles_of = [&](const AccessReport& access) {
      return access.cycles || access.stack.empty() ? access.cycles : recorder.cycles_of(finding.launch, access);
    };
    timeline.times.push_back({cycles_of(finding.first), finding.second ? cycles_of(*finding.second) : std::nullopt});
    for (const CodeLine& frame : frames_of(finding)) {
      if (!timeline.sources.contains(frame.file)) timeline.sources[frame.file] = source_lines(sources, frame.file, 0);
    }
  }
  return timeline;
}

CallStack frames_of(const FindingReport& finding) {
  CallStack frames;
  const auto add = [&](const CallStack& stack) { frames.insert(frames.end(), stack.begin(), stack.end()); };
  add(finding.first.stack);
  add(finding.first.call);
  if (finding.second) add(finding.second->stack);
  if (finding.second) add(finding.second->call);
  for (const NoteReport& note : finding.notes) add(note.stack);
  return frames;
}

}  // namespace ascsim::tool
