#include "report/fix_outcome.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <ostream>

#include "base/text.h"
#include "report/report.h"

namespace ascsim::tool {
namespace {

std::string_view sentence_on(OutputCheck check) {
  switch (check) {
    case OutputCheck::None: break;
    case OutputCheck::StillWrong: return "its output is as wrong as before, while other faults remain";
    case OutputCheck::Changed:
      return "its output differs from the unpatched run's, as a new order of cores or threads allows; give --expect "
             "to have it checked";
    case OutputCheck::Unchanged: return "its output is what the source gives in program order";
    case OutputCheck::Expected: return "its output is as expected";
  }
  return {};
}

std::string cost_of(const FixOutcome& mending) {
  const uint64_t before = mending.cycles_before;
  const uint64_t after = mending.cycles_after;
  const uint64_t change = std::max(before, after) - std::min(before, after);
  return fmt::format("{0}{1} ({0}{2:.1f}%), from {3} to {4}", after < before ? '-' : '+', counted(change, "cycle"),
                     100.0 * static_cast<double>(change) / static_cast<double>(std::max<uint64_t>(before, 1)),
                     with_separators(before), with_separators(after));
}

// Of all the cases together.
FixOutcome total_of(std::span<const RunReport> reports) {
  FixOutcome total;
  for (const RunReport& report : reports) {
    if (!report.mending) continue;
    const FixOutcome& own = *report.mending;
    total.mended += own.mended;
    if (!own.patch.empty()) total.folder = own.folder;
    for (const AddedSync& sync : own.syncs) {
      const auto known = std::find_if(total.syncs.begin(), total.syncs.end(), [&](const AddedSync& other) {
        return other.sync == sync.sync && other.file == sync.file && other.line == sync.line;
      });
      if (known == total.syncs.end()) {
        total.syncs.push_back(sync);
      } else {
        known->executions += sync.executions;
      }
    }
    for (const UnfixedFinding& left : own.unmended) {
      if (std::count(total.unmended.begin(), total.unmended.end(), left) == 0) total.unmended.push_back(left);
    }
  }
  return total;
}

std::string spelt_place(const std::string& file, int line) {
  if (file.empty()) return {};
  std::error_code gone;
  const std::filesystem::path near =
      std::filesystem::path(file).lexically_relative(std::filesystem::current_path(gone));
  return fmt::format("{}:{}: ", near.empty() || *near.begin() == ".." ? file : near.string(), line);
}

}  // namespace

std::string_view name_of(OutputCheck check) {
  constexpr std::array<std::string_view, 5> kNames{"none", "still-wrong", "changed", "unchanged", "expected"};
  return kNames.at(static_cast<size_t>(check));
}

void write_fix_outcome(std::ostream& out, std::span<const RunReport> reports) {
  const auto say = [&](const std::string& line) { out << printable(line) << '\n'; };
  const FixOutcome total = total_of(reports);
  out << '\n';
  if (total.syncs.empty()) {
    say(total.unmended.empty() ? "fix: found no race to fix" : "fix: no patch");
  } else {
    say(fmt::format("fix: a patch of {} fixes {}", counted(total.syncs.size(), "sync"),
                    counted(total.mended, "finding")));
  }
  for (const AddedSync& sync : total.syncs) {
    say(fmt::format("  {}{}, run {}", spelt_place(sync.file, sync.line), sync.sync, counted(sync.executions, "time")));
  }
  for (const RunReport& report : reports) {
    if (!report.mending || report.mending->patch.empty()) continue;
    const std::string name = reports.size() > 1 ? report.label() + ": " : "";
    say(fmt::format("  {}verified on a copy: nothing new is found, and {}", name, sentence_on(report.mending->output)));
    say(fmt::format("  {}cost: {}", name, cost_of(*report.mending)));
    const auto is_expected = [](const FindingReport& finding) { return finding.expected; };
    if (report.mending->mended > 0 && std::any_of(report.findings.begin(), report.findings.end(), is_expected)) {
      say(fmt::format("  {}the case expects findings: take the fixed ones out of it", name));
    }
  }
  if (std::error_code gone; !total.folder.empty() && total.folder != std::filesystem::current_path(gone)) {
    say(fmt::format("  a patched file lies outside this folder, so apply the patch in {}", total.folder));
  }
  for (const UnfixedFinding& left : total.unmended) {
    say(fmt::format("{}not fixed[{}]: {}", spelt_place(left.file, left.line), ascsim::name_of(left.code), left.reason));
  }
}

}  // namespace ascsim::tool
