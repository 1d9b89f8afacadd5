#include "report/advice_wording.h"

#include <fmt/core.h>

#include "base/text.h"

namespace ascsim::tool {

std::string saving_of(int64_t cycles) {
  if (cycles == 0) return "saves no cycles";
  return cycles > 0 ? "saves " + counted(cycles, "cycle") : "costs " + counted(-cycles, "cycle");
}

std::vector<std::string> sentences_of(const AdviceSummary& summary) {
  std::vector<std::string> sentences;
  if (summary.advised > 0) {
    const auto saved = static_cast<int64_t>(summary.cycles - summary.cycles_after);
    sentences.push_back(
        fmt::format("{} of {} can go or be narrowed; all together that {} ({:.1f}%), from {} to {}",
                    with_separators(summary.advised), counted(summary.syncs, "sync"), saving_of(saved),
                    100 * static_cast<double>(saved < 0 ? -saved : saved) / static_cast<double>(summary.cycles),
                    with_separators(summary.cycles), with_separators(summary.cycles_after)));
    sentences.emplace_back("a rerun with all of it found no new hazard, not even a silent one, and the same outputs");
    sentences.emplace_back(
        "it holds only for the paths that ran: another shape, dtype, tiling key or chip may need these syncs");
  } else if (summary.syncs > 0) {
    sentences.push_back(fmt::format("nothing to remove or narrow, of {} judged", counted(summary.syncs, "sync")));
  } else if (summary.remarks.empty()) {
    sentences.emplace_back("there is no flag, barrier or mutex to judge");
  }
  sentences.insert(sentences.end(), summary.remarks.begin(), summary.remarks.end());
  return sentences;
}

}  // namespace ascsim::tool
