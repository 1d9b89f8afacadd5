#include "report/path_tables.h"

#include <fmt/format.h>

#include <algorithm>
#include <ostream>

#include "base/text.h"

namespace ascsim::tool {
namespace {

constexpr int kPathCsvFormat = 1;
// A line in a shared helper says little without its callers.
constexpr size_t kFramesShown = 3;

std::string lines_of(const CallStack& stack, bool brief) {
  std::vector<std::string> lines;
  for (size_t i = 0; i < (brief ? std::min(stack.size(), kFramesShown) : stack.size()); ++i) {
    const std::string& file = stack[i].file;
    const bool same_file = brief && i > 0 && file == stack[i - 1].file;
    const std::string name = same_file ? "" : file.substr(brief ? file.rfind('/') + 1 : 0) + ':';
    lines.push_back(name + std::to_string(stack[i].line));
  }
  return fmt::format("{}", fmt::join(lines, " < "));
}

// "MTE2", or in a mixed launch "AIC MTE2".
std::string pipe_at(const PathPlace& place, Pipe pipe) {
  return (place.core_kind ? *place.core_kind + ' ' : "").append(name_of(pipe));
}

std::string pipe_of(const PathPlace& place) { return place.pipe ? pipe_at(place, *place.pipe) : ""; }

std::string call_at(const PathPlace& place) {
  return place.stack.empty() ? place.api : fmt::format("{}, {}", place.api, lines_of(place.stack, true));
}

std::string percent(double share) { return fmt::format("{:.1f}%", 100 * share); }

// Adds a row for each of the first entries, and one that sums up the rest.
template <class Entry, class CellsOf>
void add_rows(PathTable& table, const std::vector<Entry>& entries, size_t most, std::string_view noun,
              CellsOf cells_of) {
  uint64_t rest_cycles = 0;
  double rest_share = 0;
  for (size_t i = 0; i < entries.size(); ++i) {
    if (i >= most) {
      rest_cycles += entries[i].cycles;
      rest_share += entries[i].share;
      continue;
    }
    std::vector<std::string>& row = table.rows.emplace_back(cells_of(entries[i]));
    row.insert(row.begin(), {with_separators(entries[i].cycles), percent(entries[i].share)});
  }
  if (entries.size() <= most) return;
  // Shares of different pipes do not add up to anything.
  const std::string share = std::is_same_v<Entry, PathStep> ? percent(rest_share) : "";
  table.rows.push_back(
      {with_separators(rest_cycles), share, "", counted(entries.size() - most, fmt::format("more {}", noun)), ""});
}

std::string csv_cells(const PathPlace& place) {
  return fmt::format("{},{},{}", csv_cell(printable(place.api)), pipe_of(place),
                     csv_cell(printable(lines_of(place.stack, false))));
}

}  // namespace

PathTable steps_table(const PathReport& path, size_t most) {
  const std::string launches = path.launches == 1 ? "" : " in " + counted(path.launches, "launch");
  PathTable table{fmt::format("critical path of {}: {}{}", path.kernel, counted(path.cycles, "cycle"), launches),
                  {{"cycles", "share", "pipe", "call", "line"}},
                  2};
  add_rows(table, path.steps, most, "line", [](const PathStep& step) {
    return std::vector{pipe_of(step.place), step.place.api, lines_of(step.place.stack, true)};
  });
  return table;
}

PathTable idle_table(const PathReport& path, size_t most) {
  PathTable table{"idle pipes, summed over the cores", {{"cycles", "share", "idle", "at", "until the end of"}}, 2};
  add_rows(table, path.idle, most, "wait", [](const IdlePipe& idle) {
    const std::string waiter = idle.wait.pipe == idle.pipe ? "" : "S in ";
    const std::string queue = idle.reason == WaitReason::QueueFull ? " (full queue)" : "";
    const std::string awaited =
        idle.waits_for ? fmt::format("{} {}", pipe_of(*idle.waits_for), call_at(*idle.waits_for)) : "";
    return std::vector{pipe_at(idle.wait, idle.pipe), waiter + call_at(idle.wait) + queue, awaited};
  });
  return table;
}

std::vector<std::string> aligned_lines(const PathTable& table) {
  std::vector<size_t> widths(table.rows.at(0).size());
  for (const std::vector<std::string>& row : table.rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::vector<std::string> lines;
  for (const std::vector<std::string>& row : table.rows) {
    std::string& line = lines.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      line += i < table.number_columns ? fmt::format("  {:>{}}", row[i], widths[i])
                                       : fmt::format("  {:<{}}", row[i], widths[i]);
    }
    line.erase(line.find_last_not_of(' ') + 1);
  }
  return lines;
}

void write_steps_csv(std::ostream& out, std::span<const PathReport> paths) {
  out << "kernel,cycles,share,instr,pipe,code,format\n";
  for (const PathReport& path : paths) {
    for (const PathStep& step : path.steps) {
      out << fmt::format("{},{},{:.4f},{},{}\n", csv_cell(printable(path.kernel)), step.cycles, step.share,
                         csv_cells(step.place), kPathCsvFormat);
    }
  }
}

void write_idle_csv(std::ostream& out, std::span<const PathReport> paths) {
  out << "kernel,idle_pipe,cycles,share,count,reason,instr,pipe,code,awaited_instr,awaited_pipe,awaited_code,format\n";
  for (const PathReport& path : paths) {
    for (const IdlePipe& idle : path.idle) {
      out << fmt::format("{},{},{},{:.4f},{},{},{},{},{}\n", csv_cell(printable(path.kernel)),
                         pipe_at(idle.wait, idle.pipe), idle.cycles, idle.share, idle.count, name_of(idle.reason),
                         csv_cells(idle.wait), csv_cells(idle.waits_for.value_or(PathPlace{})), kPathCsvFormat);
    }
  }
}

}  // namespace ascsim::tool
