#include "traces/profile_tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <ostream>
#include <span>
#include <utility>

#include "base/text.h"

namespace ascsim::tool {
namespace {

constexpr int kFormat = 1;

struct PipeColumn {
  Pipe pipe;
  std::string_view name;
};
constexpr PipeColumn kVectorColumns[]{
    {Pipe::V, "vec"}, {Pipe::S, "scalar"}, {Pipe::MTE2, "mte2"}, {Pipe::MTE3, "mte3"}};
constexpr PipeColumn kCubeColumns[]{{Pipe::M, "cube"},    {Pipe::S, "scalar"},  {Pipe::MTE1, "mte1"},
                                    {Pipe::MTE2, "mte2"}, {Pipe::MTE3, "mte3"}, {Pipe::FIX, "fixpipe"}};

std::span<const PipeColumn> columns_of(bool is_cube) {
  if (is_cube) return kCubeColumns;
  return kVectorColumns;
}

void write_pipe_header(std::ostream& out, bool is_cube) {
  const std::string_view kind = is_cube ? "aic" : "aiv";
  out << fmt::format("launch,kernel,core,block_id,{0}_time(us),{0}_total_cycles", kind);
  for (const PipeColumn& column : columns_of(is_cube))
    out << fmt::format(",{0}_{1}_time(us),{0}_{1}_ratio", kind, column.name);
  out << ",format\n";
}

}  // namespace

void ProfileTables::Totals::add(const Totals& other) {
  calls += other.calls;
  cycles += other.cycles;
  wait_cycles += other.wait_cycles;
  time_us += other.time_us;
}

ProfileTables::ProfileTables(std::ostream& vector_pipes, std::ostream& cube_pipes, SourceMap& sources)
    : vector_pipes_(vector_pipes), cube_pipes_(cube_pipes), lines_(sources) {
  write_pipe_header(vector_pipes_, false);
  write_pipe_header(cube_pipes_, true);
}

void ProfileTables::on_timeline_begin(const LaunchInfo& launch, double clock_hz) {
  kernel_ = csv_cell(printable(launch.kernel));
  us_per_cycle_ = 1e6 / clock_hz;
  placement_ = launch.placement();
  blocks_.assign(launch.cores, {});
}

void ProfileTables::on_span(const Span& span) {
  Block& block = blocks_[span.issue.core];
  if (!block.id) block = {.id = span.issue.block, .begin = span.reached};
  block.end = std::max(block.end, span.kind == SpanKind::Work ? span.done : span.end);
  block.busy[span.pipe] += span.busy;
  if (span.kind == SpanKind::BlockEnd) return write_block(span.issue.core);

  Totals& totals = totals_[{span.issue.site, span.pipe, span.issue.api}];
  const bool is_call = span.kind != SpanKind::Issue && !span.stuck && span.sync.kind != SyncKind::UnitFlag;
  totals.add({.calls = is_call ? span.last_sequence + 1 - span.issue.sequence : 0,
              .cycles = span.busy,
              .wait_cycles = span.start - span.reached,
              .time_us = static_cast<double>(span.busy) * us_per_cycle_});
}

void ProfileTables::on_timeline_end(const LaunchTiming& /*timing*/) {
  for (size_t core = 0; core < blocks_.size(); ++core) write_block(static_cast<CoreId>(core));
  ++launch_;
}

void ProfileTables::write_block(CoreId core) {
  const Block block = std::exchange(blocks_[core], {});
  if (!block.id) return;
  const auto cycles = static_cast<double>(block.end - block.begin);
  const bool is_cube = placement_.is_cube_core(core);
  std::ostream& out = is_cube ? cube_pipes_ : vector_pipes_;
  out << fmt::format("{},{},{},{},{:.4f},{}", launch_, kernel_, placement_.index_of_core(core),
                     placement_.index_of_block(*block.id), cycles * us_per_cycle_, block.end - block.begin);
  for (const PipeColumn& column : columns_of(is_cube)) {
    const auto busy = static_cast<double>(block.busy[column.pipe]);
    out << fmt::format(",{:.4f},{:.4f}", busy * us_per_cycle_, busy / std::max(cycles, 1.0));
  }
  out << ',' << kFormat << '\n';
}

// Entries with the same leading and trailing cells make one row.
template <class CellsOf>
void ProfileTables::write_totals(std::ostream& out, std::string_view header, CellsOf cells_of) {
  using Cells = std::pair<std::string, std::string>;
  std::map<Cells, Totals> merged;
  for (const auto& [key, totals] : totals_) {
    const auto& [site, pipe, api] = key;
    merged[cells_of(lines_.at(site), pipe, api)].add(totals);
  }
  std::vector<std::pair<Cells, Totals>> rows(merged.begin(), merged.end());
  std::stable_sort(rows.begin(), rows.end(),
                   [](const auto& left, const auto& right) { return left.second.cycles > right.second.cycles; });
  out << header << ",format\n";
  for (const auto& [cells, totals] : rows) {
    out << fmt::format("{},{},{},{:.4f},{},{},{}\n", cells.first, totals.calls, totals.cycles, totals.time_us,
                       totals.wait_cycles, cells.second, kFormat);
  }
}

void ProfileTables::write_lines(std::ostream& out) {
  write_totals(out, "code,call_count,cycles,running_time(us),wait_cycles,source",
               [](const SiteLines::Line& line, Pipe, std::string_view) {
                 return std::pair(csv_cell(line.full), csv_cell(line.text));
               });
}

void ProfileTables::write_instructions(std::ostream& out) {
  write_totals(out, "instr,pipe,call_count,cycles,running_time(us),wait_cycles,detail",
               [](const SiteLines::Line& line, Pipe pipe, std::string_view api) {
                 return std::pair(fmt::format("{},{}", csv_cell(printable(api)), name_of(pipe)), csv_cell(line.full));
               });
}

}  // namespace ascsim::tool
