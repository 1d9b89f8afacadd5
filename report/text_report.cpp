#include "report/text_report.h"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <ostream>
#include <set>
#include <tuple>

#include "base/text.h"
#include "report/advice_wording.h"
#include "report/path_tables.h"
#include "report/witness_wording.h"
#include "report/wording.h"

namespace ascsim::tool {
namespace {

// ANSI codes.
constexpr std::string_view kBold = "1";
constexpr std::string_view kRed = "1;31";
constexpr std::string_view kGreen = "1;32";
constexpr std::string_view kYellow = "1;33";
constexpr std::string_view kBlue = "1;34";
constexpr std::string_view kCyan = "1;36";
constexpr std::string_view kFaint = "2";

constexpr size_t kMaxListed = 8;  // of frames, elements, positions and the like

std::string_view colour_of(Severity severity) {
  return std::array{kCyan, kYellow, kRed}.at(static_cast<size_t>(severity));
}

std::string shortened(std::string line) {
  size_t end = 240;
  if (line.size() <= end) return line;
  while ((line[end] & 0xc0) == 0x80) --end;  // keeps UTF-8 whole
  return line.substr(0, end) + " ...";
}

std::string indent_of(const CallStack& stack) {
  return stack.empty() ? "" : stack[0].text.substr(0, stack[0].text.find_first_not_of(" \t"));
}

// Launches of one kernel, added up.
struct LaunchTotal {
  LaunchReport sum;
  uint64_t count = 0;
};

void add_to(BusyTimes& sum, const BusyTimes& more) {
  for (const Pipe pipe : kPipes) {
    if (more[pipe]) sum[pipe] = sum[pipe].value_or(0) + *more[pipe];
  }
}

std::string shares_of(const BusyTimes& busy_us, double time_us) {
  std::string shares;
  for (const Pipe pipe : kPipesAsShown) {
    if (!busy_us[pipe]) continue;
    shares += fmt::format("{} {} {:.1f}%", shares.empty() ? "" : ",", name_of(pipe), 100 * *busy_us[pipe] / time_us);
  }
  return shares;
}

std::vector<LaunchTotal> totals_by_kernel(const std::vector<LaunchReport>& launches) {
  std::vector<LaunchTotal> totals;
  std::map<std::string_view, size_t> index_of_kernel;
  for (const LaunchReport& launch : launches) {
    const auto [entry, is_new] = index_of_kernel.try_emplace(launch.kernel, totals.size());
    if (is_new)
      totals.push_back(
          {{.kernel = launch.kernel, .kernel_type = launch.kernel_type, .type_is_inferred = launch.type_is_inferred}});
    auto& [sum, count] = totals[entry->second];
    ++count;
    sum.blocks += launch.blocks;
    sum.cycles += launch.cycles;
    sum.time_us += launch.time_us;
    sum.instructions += launch.instructions;
    sum.completed &= launch.completed;
    add_to(sum.busy_us, launch.busy_us);
    if (!launch.cube_busy_us || !launch.vector_busy_us) continue;
    add_to(sum.cube_busy_us ? *sum.cube_busy_us : sum.cube_busy_us.emplace(), *launch.cube_busy_us);
    add_to(sum.vector_busy_us ? *sum.vector_busy_us : sum.vector_busy_us.emplace(), *launch.vector_busy_us);
  }
  return totals;
}

// Everything that it prints passes through paint(), and so through printable().
class TextWriter {
 public:
  explicit TextWriter(const TextOptions& options) : options_(options) {}

  const std::string& text() const { return text_; }

  void write(const RunReport& report) {
    write_findings(report.findings);
    write_advice(report.findings);
    if (report.stop) write_stop(*report.stop);
    if (options_.launches) write_launches(report.launches);
    if (options_.critical_paths) write_paths(report.critical_paths);
    for (const OutputReport& output : report.outputs) write_output(output);
    write_list(report.unused_suppressions, kMaxListed, "unused suppression", [&](const UnusedSuppression& unused) {
      heading({{.file = unused.file, .line = unused.line}}, "note", kCyan, "nothing to suppress here: " + unused.text);
    });
    for (const std::string& warning : report.warnings) heading({}, "warning", kYellow, warning, kBold);
    if (report.call) write_call(*report.call, report.unchecked.empty());
    write_list(report.failures, options_.max_findings, "unmet expectation",
               [&](const std::string& failure) { write_error(failure); });
    if (!report.input_error.empty()) write_error(report.input_error);
    for (const std::string& cause : options_.launches ? report.causes_of_no_verdict() : report.unchecked)
      write_lines("not checked", kYellow, cause);
    if (report.advice) write_summary(*report.advice);
    if (options_.verdict) write_verdict(report);
  }

  // All of it, however much there is, since it is what was asked for.
  void write_advice(std::span<const FindingReport> findings) {
    for (const FindingReport& note : findings) {
      if (!note.advice) continue;
      heading(note.first.stack, "note[redundant-sync]", kCyan, note.message, kBold);
      quote(note.first.stack);
      for (const NoteReport& other : note.notes) {
        heading(other.stack, "note", kCyan, other.text);
        quote(other.stack);
      }
      heading({}, "help", kGreen, note.help);
      for (const LineEdit& edit : note.advice->edits) {
        for (const std::string& code : edit.code) in_margin("+", paint(kGreen, code));
      }
      line("");
    }
  }

  void write_summary(const AdviceSummary& summary) {
    for (const std::string& sentence : sentences_of(summary)) heading({}, "advice", kGreen, sentence);
  }

  void write_finding(const FindingReport& finding, bool explain) {
    const AccessReport& culprit = finding.culprit();
    const std::string_view code = hazard::name_of(finding.code);
    heading(culprit.stack, fmt::format("{}[{}]", hazard::name_of(finding.severity), code), colour_of(finding.severity),
            finding.message, kBold);
    write_access(culprit);
    if (finding.second) {
      const AccessReport& other = &culprit == &finding.first ? *finding.second : finding.first;
      heading(other.stack, "note", kCyan, action_of(other));
      write_access(other);
    }
    for (const NoteReport& note : notes_of(finding)) {
      heading(note.stack, "note", kCyan, note.text);
      quote(note.stack);
      write_callers(note.stack, 1);
    }
    if (finding.witness) write_witness(*finding.witness);
    if (!finding.help.empty()) heading({}, "help", kGreen, finding.help);
    if (finding.fix) write_fix(finding);
    if (explain)
      heading({}, "help", kGreen, fmt::format("`ascsim explain {}` shows a faulty and a repaired kernel", code));
  }

  void write_verdict(const RunReport& report) {
    constexpr std::array<std::string_view, 4> kWords{"PASSED", "FAILED", "BAD INPUT", "NO VERDICT"};
    constexpr std::array kColours{kGreen, kRed, kRed, kYellow};
    const auto verdict = static_cast<size_t>(report.verdict());
    const std::string setting = report.chip.empty() ? "" : fmt::format(" ({})", setting_of(report));
    heading({}, kWords.at(verdict), kColours.at(verdict), summary_of(report) + setting);
  }

 private:
  std::string paint(std::string_view style, std::string_view text) const {
    if (!options_.colour || style.empty()) return printable(text);
    return fmt::format("\x1b[{}m{}\x1b[0m", style, printable(text));
  }

  void line(std::string_view painted) { text_.append(painted).push_back('\n'); }
  void plain(std::string_view text) { line(paint("", with_relative_paths(text))); }

  void heading(const CallStack& stack, std::string_view label, std::string_view colour, std::string_view message,
               std::string_view message_style = "") {
    const std::string place =
        stack.empty() ? ""
                      : paint(kBold, fmt::format("{}:{}:", with_relative_paths(stack[0].file), stack[0].line)) + ' ';
    line(fmt::format("{}{}: {}", place, paint(colour, label), paint(message_style, with_relative_paths(message))));
  }

  void in_margin(std::string_view margin, std::string_view painted) {
    line(fmt::format("{} {}", paint(kBlue, fmt::format("{:>5} |", margin)), painted));
  }

  void quote(const CallStack& stack) {
    if (stack.empty() || stack[0].text.empty()) return;
    in_margin(std::to_string(stack[0].line), shortened(printable(stack[0].text)));
  }

  template <class Items, class Write>
  void write_list(const Items& items, size_t limit, std::string_view noun, Write&& write_item) {
    for (size_t i = 0; i < std::min(items.size(), limit); ++i) write_item(items[i]);
    if (items.size() <= limit) return;
    plain(fmt::format("... and {}; `--json` lists all", counted(items.size() - limit, fmt::format("more {}", noun))));
  }

  void write_access(const AccessReport& access) {
    const CallStack& stack = access.stack;
    if (stack.empty() && access.api.empty() && !access.touched) return;
    quote(stack);
    in_margin("", indent_of(stack) + paint(kBlue, detail_of(access)));
    write_callers(stack, kMaxListed);
    if (stack.size() > kMaxListed + 1) {
      in_margin("", indent_of(stack) + "and " + counted(stack.size() - kMaxListed - 1, "more call"));
    }
  }

  void write_fix(const FindingReport& finding) {
    heading({}, "help", kGreen, advice_of(finding));
    for (const std::string& text : lines_of_fix(finding)) {
      const bool is_code = text.starts_with('+');
      in_margin(is_code ? "+" : "", is_code ? paint(kGreen, text.substr(1)) : paint(kFaint, text));
    }
  }

  void write_witness(const WitnessReport& witness) {
    heading({}, "witness", witness.shows_harm() ? kRed : kCyan, headline_of(witness), kBold);
    for (const std::string& detail : details_of(witness)) in_margin("", paint("", with_relative_paths(detail)));
  }

  void write_callers(const CallStack& stack, size_t limit) {
    for (size_t i = 1; i < std::min(stack.size(), limit + 1); ++i) {
      const std::string call = fmt::format("in {}, called from {}:{}", stack[i - 1].function,
                                           with_relative_paths(stack[i].file), stack[i].line);
      in_margin("", indent_of(stack) + paint(kFaint, call));
    }
  }

  void write_findings(const std::vector<FindingReport>& findings) {
    std::vector<const FindingReport*> ranked;
    ranked.reserve(findings.size());
    for (const FindingReport& finding : findings) {
      if (!finding.advice) ranked.push_back(&finding);
    }
    std::stable_sort(ranked.begin(), ranked.end(), [](const FindingReport* a, const FindingReport* b) {
      return std::tie(a->expected, b->severity) < std::tie(b->expected, a->severity);
    });
    std::set<Code> explained;
    write_list(ranked, options_.max_findings, "finding", [&](const FindingReport* finding) {
      write_finding(*finding, explained.insert(finding->code).second);
      line("");
    });
  }

  void write_stop(const StopReport& stop) {
    heading({}, fmt::format("stopped[{}]", name_of(stop.reason)), kYellow, stop.message, kBold);
    // Most cores stop at one of a few lines.
    std::vector<std::vector<const AccessReport*>> groups;
    std::map<std::tuple<std::string, int, Pipe>, size_t> group_at;
    for (const AccessReport& position : stop.positions) {
      const CodeLine place = position.stack.empty() ? CodeLine{} : position.stack[0];
      const auto [entry, is_new] = group_at.try_emplace({place.file, place.line, position.pipe}, groups.size());
      if (is_new) groups.emplace_back();
      groups[entry->second].push_back(&position);
    }
    write_list(groups, kMaxListed, "place", [&](const std::vector<const AccessReport*>& group) {
      const std::string others = group.size() == 1 ? " was" : " and " + counted(group.size() - 1, "other") + " were";
      const std::string_view where = group[0]->stack.empty() ? "at no known line" : "here";
      const std::string who = group[0]->api == kHostCode ? "the host" : name_of_core(*group[0]);
      heading(group[0]->stack, "note", kCyan, fmt::format("{}{} {}", who, others, where));
      write_access(*group[0]);
    });
    line("");
  }

  void write_launch(const LaunchReport& launch, uint64_t count) {
    const std::string_view origin = launch.type_is_inferred.value_or(false) ? ", inferred" : "";
    const std::string type = launch.kernel_type ? fmt::format(" ({}{})", *launch.kernel_type, origin) : "";
    line(fmt::format("{}{}: {}{}, {}, {}, {:.2f} us{}", paint(kBold, launch.kernel), type,
                     count == 1 ? "" : counted(count, "launch") + ", in all ", counted(launch.blocks, "block"),
                     counted(launch.instructions, "instruction"), paint(kBold, counted(launch.cycles, "cycle")),
                     launch.time_us, launch.completed ? "" : " (did not finish)"));
    if (launch.time_us <= 0) return;
    if (!launch.cube_busy_us || !launch.vector_busy_us)
      return line("  busy:" + shares_of(launch.busy_us, launch.time_us));
    line("  AIC busy:" + shares_of(*launch.cube_busy_us, launch.time_us));
    line("  AIV busy:" + shares_of(*launch.vector_busy_us, launch.time_us));
  }

  void write_launches(const std::vector<LaunchReport>& launches) {
    if (launches.size() <= options_.max_launches) {
      for (const LaunchReport& launch : launches) write_launch(launch, 1);
      return;
    }
    write_list(totals_by_kernel(launches), options_.max_launches, "kernel",
               [&](const LaunchTotal& total) { write_launch(total.sum, total.count); });
  }

  void write_paths(const std::vector<PathReport>& paths) {
    write_list(paths, options_.max_launches, "critical path", [&](const PathReport& path) {
      write_table(steps_table(path, kMaxListed));
      if (!path.idle.empty()) write_table(idle_table(path, kMaxListed));
    });
  }

  void write_table(const PathTable& table) {
    line(paint(kBold, table.title));
    for (const std::string& row : aligned_lines(table)) plain(row);
  }

  void write_output(const OutputReport& output) {
    if (output.passes()) return plain(outcome_of(output));
    heading({}, "error", kRed, outcome_of(output), kBold);
    write_list(output.worst, kMaxListed, "element",
               [&](const ElementMismatch& element) { plain("  " + outcome_of(output, element)); });
    if (!output.saved_to.empty()) plain("  what the kernel wrote is in " + output.saved_to);
  }

  void write_error(std::string_view message) { write_lines("error", kRed, message); }

  // Further lines, such as a compiler's, are indented so that none can pass for one of ours.
  void write_lines(std::string_view label, std::string_view colour, std::string_view message) {
    size_t end = message.find('\n');
    heading({}, label, colour, message.substr(0, end), kBold);
    while (end < message.size() - 1 && !message.empty()) {
      message.remove_prefix(end + 1);
      end = message.find('\n');
      plain(fmt::format("  {}", message.substr(0, end)));
    }
  }

  void write_call(const CallReport& call, bool notes_unchecked) {
    heading({}, "call", kCyan,
            fmt::format("{}({}) on {} has tiling key {}", call.type, call.arguments, counted(call.cores, "core"),
                        call.tiling_key));
    if (!call.saved_to.empty()) heading({}, "note", kCyan, "this case is saved in " + call.saved_to);
    if (notes_unchecked && !call.unchecked.empty())
      heading({}, "note", kCyan, "values were not checked: " + call.unchecked);
  }

  TextOptions options_;
  std::string text_;
};

}  // namespace

bool wants_colour(int descriptor) {
  const char* declined = std::getenv("NO_COLOR");
  return isatty(descriptor) != 0 && (declined == nullptr || *declined == '\0');
}

void write_text(std::ostream& out, const RunReport& report, const TextOptions& options) {
  TextWriter writer(options);
  writer.write(report);
  out << writer.text();
}

void write_advice(std::ostream& out, std::span<const FindingReport> notes, const AdviceSummary& summary,
                  const TextOptions& options) {
  TextWriter writer(options);
  writer.write_advice(notes);
  writer.write_summary(summary);
  out << writer.text();
}

std::string verdict_line_of(const RunReport& report, const TextOptions& options) {
  TextWriter writer(options);
  writer.write_verdict(report);
  return writer.text();
}

std::string text_of(const FindingReport& finding) {
  TextWriter writer({});
  writer.write_finding(finding, true);
  return writer.text();
}

}  // namespace ascsim::tool
