#include "traces/perfetto_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "base/text.h"
#include "report/report.h"

namespace ascsim::tool {
namespace {

constexpr int kLaunchProcess = 1;

// For text that printable() has passed: it is UTF-8, and a tab is its only control character.
std::string json_string(std::string_view text) {
  std::string out = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\t') out += '\\';
    out += letter == '\t' ? 't' : letter;
  }
  return out + '"';
}

// The format counts in microseconds.
std::string time_of(Cycle cycles) { return fmt::format("{}.{:03}", cycles / 1000, cycles % 1000); }

}  // namespace

PerfettoWriter::PerfettoWriter(std::ostream& out, SourceMap& sources, TraceSelection selection)
    : out_(out), selection_(std::move(selection)), lines_(sources) {
  out_ << R"({"displayTimeUnit":"ns","otherData":{"format":1,"time":"1 ns stands for 1 cycle"},"traceEvents":[)";
  name_row({kLaunchProcess, kLaunchProcess}, "process", "launches", 0);
}

// Thread ids are unique in the whole trace, as a system's are.
PerfettoWriter::Row PerfettoWriter::row_of(CoreId core, Pipe pipe, bool in_flight) const {
  const TracedCore traced = TracedCore::of(placement_, core);
  const auto place = std::find(kPipesAsShown.begin(), kPipesAsShown.end(), pipe) - kPipesAsShown.begin();
  const auto rank =
      static_cast<int>(traced.kind == TracedCore::Kind::Cube ? static_cast<size_t>(place) : index_of(pipe));
  const int process = 100'000 * static_cast<int>(traced.kind) + 100 * (traced.index + 1);
  return {process, process + 1 + 2 * rank + (in_flight ? 1 : 0)};
}

void PerfettoWriter::on_timeline_begin(const LaunchInfo& launch, double clock_hz) {
  kernel_ = printable(launch.kernel);
  placement_ = launch.placement();
  launch_arguments_ = fmt::format(R"("blocks":{},"clock_hz":{:.0f})", placement_.launch_blocks(), clock_hz);
  for (const CoreId core : cores_as_shown(placement_)) {
    const TracedCore traced = TracedCore::of(placement_, core);
    if (!shows_core(core) || !named_cores_.insert(traced).second) continue;
    name_row(row_of(core, Pipe::S), "process", launch.mix.cube == 0 ? traced.identifier() : traced.title(),
             static_cast<int>(named_cores_.size()));
    for (const Pipe pipe : pipes_as_shown(launch.kind_of(core))) {
      name_row(row_of(core, pipe), "thread", name_of(pipe), row_of(core, pipe).thread);
      if (pipe == Pipe::S) continue;
      const Row row = row_of(core, pipe, true);
      name_row(row, "thread", fmt::format("{} in flight", name_of(pipe)), row.thread);
    }
  }
}

void PerfettoWriter::on_span(const Span& span) {
  draw_marks(marks_.take(span));
  if (!shows_core(span.issue.core)) return;
  if (origin_ + span.done < selection_.from || origin_ + span.reached >= selection_.to) return;

  const SiteLines::Line& line = lines_.at(span.issue.site);
  const std::string arguments =
      fmt::format(R"("line":{},"source":{},"block":{},"sequence":{})", json_string(line.full), json_string(line.text),
                  placement_.index_of_block(span.issue.block), span.issue.sequence);
  const Row row = row_of(span.issue.core, span.pipe);
  const std::string name = step_name(span);
  slice(row, "wait", (span.stuck ? "stuck on " : "wait for ") + wait_name(span), span.reached, span.start, arguments);
  if (span.stuck) return;
  slice(row, span.kind == SpanKind::Sync ? "sync" : "work", name, span.start, span.end, arguments);
  // The slices of a row may not overlap, so each shows only the time that no earlier one covers.
  if (span.kind == SpanKind::Work) {
    slice(row_of(span.issue.core, span.pipe, true), "in flight", name, std::max(span.end, span.done - span.busy),
          span.done, arguments);
  }
  // Only the store that a replayed race holds back outlasts its turn on S.
  if (span.kind == SpanKind::Scalar && span.done > span.end) {
    const Row in_flight = row_of(span.issue.core, Pipe::S, true);
    name_row(in_flight, "thread", "S in flight", in_flight.thread);
    slice(in_flight, "in flight", name, span.end, span.done, arguments);
  }
  if (span.awaited) arrow(*span.awaited, span);
}

void PerfettoWriter::on_timeline_end(const LaunchTiming& timing) {
  draw_marks(marks_.take_rest(timing.cycles));
  slice({kLaunchProcess, kLaunchProcess}, "launch", kernel_, 0, timing.cycles, launch_arguments_);
  origin_ += timing.cycles;
}

void PerfettoWriter::finish() {
  draw_marks(marks_.take_rest(0));
  out_ << "\n]}\n";
}

void PerfettoWriter::event(char phase, Row row, std::string_view name, std::string_view fields) {
  out_ << fmt::format(R"({}{{"ph":"{}","pid":{},"tid":{},"name":{},{}}})", separator_, phase, row.process, row.thread,
                      json_string(name), fields);
  separator_ = ",\n";
}

void PerfettoWriter::name_row(Row row, std::string_view kind, std::string_view name, int rank) {
  event('M', row, fmt::format("{}_name", kind), fmt::format(R"("args":{{"name":{}}})", json_string(name)));
  event('M', row, fmt::format("{}_sort_index", kind), fmt::format(R"("args":{{"sort_index":{}}})", rank));
}

void PerfettoWriter::slice(Row row, std::string_view category, std::string_view name, Cycle begin, Cycle end,
                           std::string_view arguments) {
  const Cycle from = std::max(origin_ + begin, selection_.from);
  const Cycle to = std::min(origin_ + end, selection_.to);
  if (from >= to) return;
  event('X', row, name,
        fmt::format(R"("cat":"{}","ts":{},"dur":{},"args":{{{}}})", category, time_of(from), time_of(to - from),
                    arguments));
}

void PerfettoWriter::arrow(const Signal& from, const Span& to) {
  if (!shows_core(from.core) || !shows(from.set_at) || !shows(to.start)) return;
  ++arrows_;
  const std::string name = token_name(to.sync);
  event('s', row_of(from.core, from.pipe), name,
        fmt::format(R"("cat":"flag","id":{},"ts":{})", arrows_, time_of(origin_ + from.set_at)));
  event('f', row_of(to.issue.core, to.pipe), name,
        fmt::format(R"("cat":"flag","id":{},"ts":{},"bp":"e")", arrows_, time_of(origin_ + to.start)));
}

void PerfettoWriter::draw_marks(const std::vector<FindingMark>& marks) {
  for (const FindingMark& mark : marks) {
    if (!shows_core(mark.issue.core) || !shows(mark.cycle)) continue;
    event('i', row_of(mark.issue.core, mark.issue.pipe), mark.code,
          fmt::format(R"("cat":"finding","s":"p","ts":{},"args":{{"message":{},"line":{}}})",
                      time_of(origin_ + mark.cycle), json_string(mark.message),
                      json_string(lines_.at(mark.issue.site).full)));
  }
}

}  // namespace ascsim::tool
