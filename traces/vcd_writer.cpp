#include "traces/vcd_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace ascsim::tool {
namespace {

using Type = VcdDump::Type;
using Colour = WaveLayout::Colour;
using RowKind = WaveLayout::Row::Kind;

constexpr std::string_view kPreamble =
    "$version ascsim, format 1 $end\n"
    "$comment One nanosecond stands for one cycle. $end\n"
    "$timescale 1ns $end\n";

}  // namespace

VcdWriter::VcdWriter(SourceMap& sources, TraceSelection selection)
    : selection_(std::move(selection)),
      lines_(sources),
      dump_(selection_.from, selection_.to),
      kernel_(dump_.declare("npu.kernel", Type::Text)),
      finding_(dump_.declare("npu.finding", Type::Bit)),
      last_finding_(dump_.declare("npu.last_finding", Type::Text)) {}

void VcdWriter::on_timeline_begin(const LaunchInfo& launch, double /*clock_hz*/) {
  dump_.set(kernel_, origin_, dump_.text(printable(launch.kernel)));
  const Placement& placement = placement_ = launch.placement();
  arrivals_ = FlagArrivals(placement);
  of_launch_.assign(launch.cores, nullptr);
  for (const CoreId core : cores_as_shown(placement)) {
    if (!selection_.has_core(placement, core)) continue;
    of_launch_[core] = &declared(TracedCore::of(placement, core), launch.kind_of(core));
  }
}

VcdWriter::CoreSignals& VcdWriter::declared(const TracedCore& core, const CoreKind& kind) {
  const std::string core_name = core.identifier();
  const auto known = std::find_if(cores_.begin(), cores_.end(), [&](const auto& one) { return one.name == core_name; });
  if (known != cores_.end()) return *known;
  CoreSignals& signals = cores_.emplace_back(CoreSignals{core_name, pipes_as_shown(kind)});
  signals.block = dump_.declare(fmt::format("npu.{}.block", core_name), Type::Number);
  signals.finding = dump_.declare(fmt::format("npu.{}.finding", core_name), Type::Bit);
  for (const Pipe pipe : signals.shown_pipes) {
    const auto declare = [&](std::string_view name, Type type) {
      return dump_.declare(fmt::format("npu.{}.{}.{}", core_name, name_of(pipe), name), type);
    };
    signals.pipes[pipe] = {.instruction = declare("instruction", Type::Text),
                           .line = declare("line", Type::Text),
                           .busy = declare("busy", Type::Bit),
                           .waiting = declare("waiting", Type::Bit),
                           .waits_for = declare("waits_for", Type::Text),
                           .queue = pipe == Pipe::S ? 0 : declare("queue", Type::Number)};
  }
  return signals;
}

void VcdWriter::on_stall(const Span& span) {
  CoreSignals* core = signals_of(span.issue.core);
  if (core == nullptr) return;
  enter_block(*core, span);
  begin_wait(core->pipes[span.pipe], span);
}

void VcdWriter::on_span(const Span& span) {
  draw_marks(marks_.take(span));
  CoreSignals* core = signals_of(span.issue.core);
  if (core == nullptr) return;
  enter_block(*core, span);
  core->active_to = std::max(core->active_to, origin_ + span.done);

  PipeSignals& pipe = core->pipes[span.pipe];
  if (span.reached < span.start) begin_wait(pipe, span);
  if (std::exchange(pipe.stalled, false)) {
    dump_.set(pipe.waiting, origin_ + span.start, VcdDump::kIdle);
    dump_.set(pipe.waits_for, origin_ + span.start, VcdDump::kIdle);
  }
  if (span.pipe != Pipe::S) dump_.add(pipe.queue, origin_ + span.start, -1);
  if (span.stuck) return;
  if (span.kind == SpanKind::Issue) dump_.add(core->pipes[span.issue.pipe].queue, origin_ + span.end, 1);
  if (span.kind == SpanKind::Sync) draw_flag(span);
  // A queued sync would hide the instruction still in flight; it shows as a flag or a wait.
  if (span.pipe == Pipe::S || span.kind == SpanKind::Work) draw_work(pipe, span);
}

void VcdWriter::enter_block(CoreSignals& core, const Span& span) {
  if (span.pipe != Pipe::S || core.running == span.issue.block) return;
  core.running = span.issue.block;
  core.active_from = std::min(core.active_from, origin_ + span.reached);
  dump_.set(core.block, origin_ + span.reached, placement_.index_of_block(span.issue.block));
}

void VcdWriter::begin_wait(PipeSignals& pipe, const Span& span) {
  if (std::exchange(pipe.stalled, true)) return;
  const std::string& line = lines_.at(span.issue.site).brief;
  const std::string reason = line.empty() ? wait_name(span) : fmt::format("{}, line {}", wait_name(span), line);
  dump_.set(pipe.waiting, origin_ + span.reached, 1);
  dump_.set(pipe.waits_for, origin_ + span.reached, dump_.text(reason));
}

void VcdWriter::draw_work(const PipeSignals& pipe, const Span& span) {
  const Cycle start = origin_ + span.start;
  const Cycle done = origin_ + (span.kind == SpanKind::Sync ? span.end : span.done);
  dump_.show(pipe.instruction, start, done, dump_.text(step_name(span)));
  dump_.show(pipe.line, start, done, dump_.text(lines_.at(span.issue.site).brief));
  dump_.add(pipe.busy, start, 1);
  dump_.add(pipe.busy, done, -1);
}

// Unit flags are too many to show, with one for each fractal.
void VcdWriter::draw_flag(const Span& span) {
  if (span.sync.kind == SyncKind::UnitFlag || token_name(span.sync).empty()) return;
  if (span.sync.waits) count_flag(span.issue.core, span.sync, span.end, -1);
  if (!span.sync.signals) return;
  for (const auto& [core, id, at] : arrivals_.of(span)) {
    SyncLabel raised = span.sync;
    raised.id = id;
    count_flag(core, raised, at, 1);
  }
}

void VcdWriter::count_flag(CoreId core, const SyncLabel& flag, Cycle cycle, int change) {
  CoreSignals& signals = *signals_of(core);
  const auto [entry, is_new] = signals.flags.try_emplace(token_name(flag));
  if (is_new) entry->second = dump_.declare(fmt::format("npu.{}.flags.{}", signals.name, entry->first), Type::Bit);
  dump_.add(entry->second, origin_ + cycle, change);
}

void VcdWriter::draw_marks(const std::vector<FindingMark>& marks) {
  for (const FindingMark& mark : marks) {
    const Cycle time = origin_ + mark.cycle;
    dump_.show(finding_, time, time + 1, 1);
    dump_.set(last_finding_, time, dump_.text(fmt::format("{}: {}", mark.code, mark.message)));
    const CoreSignals* core = signals_of(mark.issue.core);
    if (core == nullptr) continue;
    dump_.show(core->finding, time, time + 1, 1);
    if (selection_.from <= time && time < selection_.to) marked_.emplace(time, core);
  }
}

void VcdWriter::on_timeline_end(const LaunchTiming& timing) {
  draw_marks(marks_.take_rest(timing.cycles));
  origin_ += timing.cycles;
  dump_.set(kernel_, origin_, VcdDump::kIdle);
  // What a launch leaves raised or queued must not count in the next.
  for (CoreSignals& core : cores_) {
    core.running.reset();
    for (const auto& [name, flag] : core.flags) dump_.set(flag, origin_, VcdDump::kIdle);
    for (const Pipe pipe : core.shown_pipes) {
      if (pipe != Pipe::S) dump_.set(core.pipes[pipe].queue, origin_, VcdDump::kIdle);
    }
  }
  dump_.settle(origin_);
}

void VcdWriter::write(std::ostream& out) {
  draw_marks(marks_.take_rest(0));
  dump_.write(out, kPreamble, origin_);
}

WaveLayout VcdWriter::layout() const {
  WaveLayout layout{.rows = {{RowKind::Signal, dump_.path_of(kernel_), Type::Text},
                             {RowKind::Signal, dump_.path_of(finding_), Type::Bit, Colour::Red},
                             {RowKind::Signal, dump_.path_of(last_finding_), Type::Text, Colour::Red}},
                    .markers = {},
                    .view_from = selection_.from,
                    .view_to = selection_.from};
  if (cores_.empty()) return layout;
  for (const auto& [time, core] : marked_) layout.markers.push_back(time);

  const CoreSignals& first = marked_.empty() ? cores_.front() : *marked_.begin()->second;
  lay_out_core(layout, first, true);
  for (const CoreSignals& core : cores_) {
    if (&core != &first) lay_out_core(layout, core, false);
  }
  layout.view_to = std::max(selection_.from, std::min(first.active_to, selection_.to));
  layout.view_from = std::clamp(first.active_from, selection_.from, layout.view_to);
  return layout;
}

void VcdWriter::lay_out_core(WaveLayout& layout, const CoreSignals& core, bool open) const {
  const auto show = [&](SignalId signal, Type type, Colour colour) {
    layout.rows.push_back({RowKind::Signal, dump_.path_of(signal), type, colour});
  };
  layout.rows.push_back({open ? RowKind::OpenGroup : RowKind::ClosedGroup, core.name});
  show(core.block, Type::Number, Colour::Default);
  show(core.finding, Type::Bit, Colour::Red);
  for (const Pipe pipe : core.shown_pipes) {
    const PipeSignals& signals = core.pipes[pipe];
    layout.rows.push_back({RowKind::OpenGroup, std::string(name_of(pipe))});
    show(signals.instruction, Type::Text, Colour::Green);
    show(signals.line, Type::Text, Colour::Green);
    show(signals.busy, Type::Bit, Colour::Green);
    show(signals.waits_for, Type::Text, Colour::Orange);
    if (pipe != Pipe::S) show(signals.queue, Type::Number, Colour::Violet);
    layout.rows.push_back({RowKind::GroupEnd});
  }
  layout.rows.push_back({RowKind::OpenGroup, "flags"});
  for (const auto& [name, flag] : core.flags) show(flag, Type::Bit, Colour::Yellow);
  layout.rows.push_back({RowKind::GroupEnd});
  layout.rows.push_back({RowKind::GroupEnd});
}

}  // namespace ascsim::tool
