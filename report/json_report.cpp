#include "report/json_report.h"

#include <fmt/core.h>

#include <istream>
#include <nlohmann/json.hpp>
#include <ostream>
#include <stdexcept>
#include <type_traits>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/text.h"
#include "report/json_tree.h"

namespace ascsim::tool {
namespace {

// Each record lists its fields once, for writing and for reading. `derived` fields are only written.

void fields(auto& io, ByteRange& range) {
  io("begin", range.begin);
  io("end", range.end);
}

void fields(auto& io, CycleSpan& span) {
  io("begin", span.begin);
  io("end", span.end);
}

void fields(auto& io, CodeLine& frame) {
  io("function", frame.function);
  io("file", frame.file);
  io("line", frame.line);
  io("column", frame.column);
  io("text", frame.text);
}

void place_fields(auto& io, const CallStack& stack) {
  io.derived("file", stack.empty() ? "" : stack[0].file);
  io.derived("line", stack.empty() ? 0 : stack[0].line);
}

void fields(auto& io, TouchedBytes& access) {
  io("kind", access.kind);
  io("memory", access.memory);
  io("bytes", access.bytes);
  io("buffer", access.buffer);
  io("elements", access.elements);
  io("declared", access.declared);
}

void fields(auto& io, AccessReport& access) {
  io("core", access.core);
  io("pipe", access.pipe);
  io("api", access.api);
  place_fields(io, access.stack);
  io("block", access.block);
  io("core_name", access.core_name);
  io("block_index", access.block_index);
  io("thread", access.thread);
  io("sequence", access.sequence);
  io("role", access.role);
  io("access", access.touched);
  io("cycles", access.cycles);
  io("stack", access.stack);
  io("call", access.call);
}

void fields(auto& io, NoteReport& note) {
  io("text", note.text);
  io("stack", note.stack);
}

void fields(auto& io, LineEdit& edit) {
  io("file", edit.file);
  io("line", edit.line);
  io("last_line", edit.last_line);
  io("code", edit.code);
}

void fields(auto& io, FixReport& fix) {
  io("sync", fix.sync);
  io("file", fix.file);
  io("line", fix.line);
  io("code", fix.code);
  io("exact", fix.exact);
  io("edits", fix.edits);
  io("verified", fix.verified);
}

void fields(auto& io, ElementMismatch& element) {
  io("index", element.index);
  io("expected", element.expected);
  io("actual", element.actual);
}

void fields(auto& io, ChangedOutput& output) {
  io("name", output.name);
  io("dtype", output.dtype);
  io("changed_bytes", output.changed_bytes);
  io("changed_elements", output.changed_elements);
  io("elements", output.elements);
}

void fields(auto& io, WitnessReport& witness) {
  io("changed_bytes", witness.changed_bytes);
  io("outcome", witness.outcome);
  io("alone", witness.alone);
  io("launch", witness.launch);
  io("outputs", witness.outputs);
  io("detail", witness.detail);
  io("stack", witness.stack);
  io("program_exit", witness.program_exit);
  io("schedule", witness.schedule);
  io("replay", witness.replay);
}

void fields(auto& io, AdviceReport& advice) {
  io("sync", advice.sync);
  io("replacement", advice.replacement);
  io("cycles_saved", advice.cycles_saved);
  io("cases", advice.cases);
  io("edits", advice.edits);
}

void fields(auto& io, AdviceSummary& summary) {
  io("syncs", summary.syncs);
  io("advised", summary.advised);
  io("cycles", summary.cycles);
  io("cycles_after", summary.cycles_after);
  io("reruns", summary.reruns);
  io("remarks", summary.remarks);
}

void fields(auto& io, hazard::Sync& sync) {
  io("kind", sync.kind);
  io("from", sync.from);
  io("to", sync.to);
  io("earlier", sync.earlier);
  io("later", sync.later);
  io("mode", sync.mode);
  io("set_id", sync.set_id);
  io("wait_id", sync.wait_id);
  io("set_by_cube", sync.set_by_cube);
}

void fields(auto& io, FindingReport& finding) {
  io("sync", finding.sync);
  io("code", finding.code);
  io("severity", finding.severity);
  io("hazard", finding.hazard);
  io("memory", finding.memory);
  io("count", finding.count);
  io("message", finding.message);
  io("first", finding.first);
  io("second", finding.second);
  io("fix", finding.fix);
  io("launch", finding.launch);
  io("buffer", finding.buffer);
  io("bytes", finding.bytes);
  io("notes", finding.notes);
  io("help", finding.help);
  io("auto_sync_would_mend", finding.auto_sync_would_mend);
  io("expected", finding.expected);
  io("witness", finding.witness);
  io("advice", finding.advice);
  io("cause", finding.cause);
}

struct PipeTime {
  double busy_us = 0;
};

void fields(auto& io, PipeTime& time) { io("busy_us", time.busy_us); }

void fields(auto& io, BusyTimes& busy_us) {
  for (const Pipe pipe : kPipes) {
    std::optional<PipeTime> time;
    if (busy_us[pipe]) time = PipeTime{*busy_us[pipe]};
    io(name_of(pipe).data(), time);
    if (time) busy_us[pipe] = time->busy_us;
  }
}

void fields(auto& io, LaunchReport& launch) {
  io("kernel", launch.kernel);
  io("blocks", launch.blocks);
  io("cycles", launch.cycles);
  io("time_us", launch.time_us);
  io("instructions", launch.instructions);
  io("pipes", launch.busy_us);
  io("kernel_type", launch.kernel_type);
  io("type_is_inferred", launch.type_is_inferred);
  io("cube_pipes", launch.cube_busy_us);
  io("vector_pipes", launch.vector_busy_us);
  io("completed", launch.completed);
}

void fields(auto& io, PathPlace& place) {
  io("pipe", place.pipe);
  io("core_kind", place.core_kind);
  io("api", place.api);
  place_fields(io, place.stack);
  io("stack", place.stack);
}

void fields(auto& io, PathStep& step) {
  io("cycles", step.cycles);
  io("share", step.share);
  fields(io, step.place);
}

void fields(auto& io, IdlePipe& idle) {
  io("pipe", idle.pipe);
  io("cycles", idle.cycles);
  io("share", idle.share);
  io("count", idle.count);
  io("reason", idle.reason);
  io("wait", idle.wait);
  io("waits_for", idle.waits_for);
}

void fields(auto& io, PathReport& path) {
  io("kernel", path.kernel);
  io("launches", path.launches);
  io("cycles", path.cycles);
  io("steps", path.steps);
  io("idle", path.idle);
}

void fields(auto& io, OutputReport& output) {
  io("name", output.name);
  io("dtype", output.dtype);
  io("elements", output.elements);
  io("mismatches", output.mismatches);
  io("rtol", output.rtol);
  io("atol", output.atol);
  io("max_abs_error", output.max_abs_error);
  io("worst", output.worst);
  io("saved_to", output.saved_to);
  io("standard", output.standard);
  io("allowed_mismatches", output.allowed_mismatches);
  io("fault", output.fault);
  io.derived("passes", output.passes());
}

void fields(auto& io, StopReport& stop) {
  io("reason", stop.reason);
  io("message", stop.message);
  io("positions", stop.positions);
}

void fields(auto& io, UnusedSuppression& suppression) {
  io("file", suppression.file);
  io("line", suppression.line);
  io("text", suppression.text);
}

void fields(auto& io, AddedSync& sync) {
  io("sync", sync.sync);
  io("file", sync.file);
  io("line", sync.line);
  io("executions", sync.executions);
}

void fields(auto& io, UnfixedFinding& finding) {
  io("code", finding.code);
  io("file", finding.file);
  io("line", finding.line);
  io("reason", finding.reason);
}

void fields(auto& io, FixOutcome& mending) {
  io("patch", mending.patch);
  io("folder", mending.folder);
  io("syncs", mending.syncs);
  io("mended", mending.mended);
  io("unmended", mending.unmended);
  io("output", mending.output);
  io("cycles_before", mending.cycles_before);
  io("cycles_after", mending.cycles_after);
}

void fields(auto& io, CallReport& call) {
  io("type", call.type);
  io("arguments", call.arguments);
  io("cores", call.cores);
  io("tiling_key", call.tiling_key);
  io("workspace_bytes", call.workspace_bytes);
  io("unchecked", call.unchecked);
  io("saved_to", call.saved_to);
}

void fields(auto& io, KeyExtent& key) {
  io("key", key.key);
  io("arguments", key.arguments);
  io("cases", key.cases);
}

void fields(auto& io, CoveredLine& line) {
  io("file", line.file);
  io("line", line.line);
  io("text", line.text);
  io("ran", line.ran);
}

void fields(auto& io, Extent& extent) {
  io("operator", extent.name);
  io("chip", extent.chip);
  io("cases", extent.cases);
  io("lines_reached", extent.lines_reached);
  io("keys", extent.keys);
  io("sync_lines", extent.sync_lines);
  io("branches", extent.branches);
}

void fields(auto& io, RunReport& report) {
  io.derived("format", kReportFormat);
  io("chip", report.chip);
  io("part", report.part);
  io("auto_sync", report.auto_sync);
  io("program_exit", report.program_exit);
  io("name", report.name);
  io("file", report.file);
  io.derived("verdict", name_of(report.verdict()));
  io.derived("summary", summary_of(report));
  io("werror", report.werror);
  io("launches", report.launches);
  io("findings", report.findings);
  io("outputs", report.outputs);
  io("suppressed", report.suppressed);
  io("baselined", report.baselined);
  io("unused_suppressions", report.unused_suppressions);
  io("stop", report.stop);
  io("failures", report.failures);
  io("warnings", report.warnings);
  io("input_error", report.input_error);
  io("seconds", report.seconds);
  io("mending", report.mending);
  io("critical_paths", report.critical_paths);
  io("advice", report.advice);
  io("call", report.call);
  io("skipped", report.skipped);
  io("unchecked", report.unchecked);
  io("auto_sync_source", report.auto_sync_source);
}

// Every enum of the report counts from 0 to its last value.
constexpr Code last_value(Code /*type*/) { return kCodes.back(); }
constexpr Severity last_value(Severity /*type*/) { return Severity::Error; }
constexpr hazard::Hazard last_value(hazard::Hazard /*type*/) { return hazard::Hazard::WAW; }
constexpr Space last_value(Space /*type*/) { return kSpaces.back(); }
constexpr Pipe last_value(Pipe /*type*/) { return kPipes.back(); }
constexpr AccessKind last_value(AccessKind /*type*/) { return AccessKind::Atomic; }
constexpr OutputCheck last_value(OutputCheck /*type*/) { return OutputCheck::Expected; }
constexpr WitnessReport::Outcome last_value(WitnessReport::Outcome /*type*/) { return WitnessReport::Outcome::Unknown; }
constexpr WaitReason last_value(WaitReason /*type*/) { return WaitReason::QueueFull; }
constexpr Stop::Reason last_value(Stop::Reason /*type*/) { return Stop::Reason::Interrupted; }

template <class Enum>
std::string_view spelling(Enum value) {
  using ascsim::name_of, hazard::name_of, tool::name_of;
  return name_of(value);
}

template <class T>
concept Leaf = std::is_arithmetic_v<T> || std::is_same_v<T, std::string> || std::is_same_v<T, hazard::Sync::Kind> ||
    std::is_same_v<T, AccessClass>;
template <class T>
concept List = std::is_same_v<T, std::vector<typename T::value_type>>;

struct Writer {
  Json object = Json::object();

  template <class T>
  static Json encode(T& value) {
    if constexpr (Leaf<T>) {
      return value;
    } else if constexpr (std::is_enum_v<T>) {
      return spelling(value);
    } else if constexpr (List<T>) {
      Json array = Json::array();
      for (auto& item : value) array.push_back(encode(item));
      return array;
    } else {
      Writer writer;
      fields(writer, value);
      return std::move(writer.object);
    }
  }

  void derived(const char* key, Json value) { object[key] = std::move(value); }
  void operator()(const char* key, auto& value) { object[key] = encode(value); }
  template <class T>
  void operator()(const char* key, std::optional<T>& value) {
    if (value) (*this)(key, *value);
  }
};

// A field that is missing keeps its default, so reports of earlier releases can be read.
struct Reader {
  const Json::object_t& object;

  template <class T>
  static void decode(const Json& json, T& value) {
    if constexpr (Leaf<T>) {
      json.get_to(value);
    } else if constexpr (std::is_enum_v<T>) {
      const auto name = json.get<std::string>();
      for (value = T{}; spelling(value) != name; value = static_cast<T>(static_cast<int>(value) + 1)) {
        if (value == last_value(value)) throw std::runtime_error(fmt::format("unknown name '{}'", name));
      }
    } else if constexpr (List<T>) {
      for (const Json& item : json.get_ref<const Json::array_t&>()) decode(item, value.emplace_back());
    } else {
      Reader reader{json.get_ref<const Json::object_t&>()};
      fields(reader, value);
    }
  }

  template <class T>
  static void decode(const Json& json, std::optional<T>& value) {
    decode(json, value.emplace());
  }

  void derived(const char* /*key*/, const Json& /*value*/) const {}
  void operator()(const char* key, auto& value) const {
    const auto field = object.find(key);
    if (field != object.end() && !field->second.is_null()) decode(field->second, value);
  }
};

void require_format(const Json& json) {
  if (json.at("format") == kReportFormat) return;
  throw std::runtime_error(fmt::format("its format is {}, not {}", json.at("format").dump(), kReportFormat));
}

RunReport run_in(const Json& json) {
  if (!json.contains("findings")) throw std::runtime_error("it has no `findings`");
  RunReport report;
  Reader::decode(json, report);
  return report;
}

void convert_strings(Json& tree) {
  if (tree.is_string()) tree = as_utf8(tree.get_ref<const std::string&>());
  if (!tree.is_structured()) return;
  for (Json& child : tree) convert_strings(child);
}

}  // namespace

Json json_of(const RunReport& report) {
  RunReport copy = report;
  copy.unchecked = report.causes_of_no_verdict();
  for (FindingReport& finding : copy.findings) finding.sync.reset();
  return Writer::encode(copy);
}

std::string dump(Json tree, int indent) {
  convert_strings(tree);
  return tree.dump(indent);
}

void write_json(std::ostream& out, const RunReport& report) { out << dump(json_of(report), 2) << '\n'; }

Json json_of(std::span<const Extent> extents) {
  std::vector<Extent> copy(extents.begin(), extents.end());
  return Writer::encode(copy);
}

void write_json(std::ostream& out, const SuiteReport& suite) {
  Json tree{{"format", kReportFormat}, {"cases", Json::array()}};
  for (const RunReport& report : suite.cases) tree["cases"].push_back(json_of(report));
  if (!suite.extents.empty()) tree["extents"] = json_of(suite.extents);
  if (suite.shard.count > 1) tree["shard"] = {{"index", suite.shard.index}, {"count", suite.shard.count}};
  out << dump(std::move(tree), 2) << '\n';
}

SuiteReport read_suite_report(const std::filesystem::path& file) {
  std::ifstream in = open_input(file);
  try {
    const Json json = Json::parse(in);
    require_format(json);
    SuiteReport suite;
    for (const Json& one : json.contains("cases") ? json["cases"] : Json::array({json}))
      suite.cases.push_back(run_in(one));
    Reader{json.get_ref<const Json::object_t&>()}("extents", suite.extents);
    if (json.contains("shard")) suite.shard = {json["shard"].at("index"), json["shard"].at("count")};
    return suite;
  } catch (const std::exception& error) {
    throw InputError(fmt::format("cannot read the report {}: {}", file.string(), error.what()));
  }
}

RunReport read_json(std::istream& in) {
  try {
    const Json json = Json::parse(in);
    require_format(json);
    return run_in(json);
  } catch (const std::exception& error) {
    throw std::runtime_error(fmt::format("cannot read the report: {}", error.what()));
  }
}

void to_json(nlohmann::json& json, const RunReport& report) {
  RunReport copy = report;
  copy.unchecked = report.causes_of_no_verdict();
  json = Writer::encode(copy);
}

void from_json(const nlohmann::json& json, RunReport& report) { Reader::decode(Json(json), report); }

}  // namespace ascsim::tool
