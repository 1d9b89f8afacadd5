#include "operators/sweep/sweep.h"

#include <algorithm>
#include <chrono>
#include <utility>

namespace ascsim::tool {
namespace {

// In a shorter turn, an operator would only get compiled.
constexpr std::chrono::seconds kShortestTurn{60};

bool is_cut_short(const RunReport& report) { return report.stop && report.stop->message == kOutOfTime; }

}  // namespace

Sweep::Sweep(SuiteRunner& runner, size_t operators, double budget, std::optional<FinishedOperators> finished)
    : runner_(runner),
      operators_left_(operators),
      end_(budget > 0 ? Deadline::after(std::chrono::duration<double>(budget)) : Deadline()),
      finished_(std::move(finished)) {}

Deadline Sweep::end_of_turn(size_t operators_left) const {
  const std::chrono::duration<double> share = end_.time_left() / operators_left;
  return Deadline::after(std::min(std::max<std::chrono::duration<double>>(share, kShortestTurn), end_.time_left()));
}

void Sweep::run(const OperatorSuite& suite, const std::filesystem::path& out_folder) {
  const Deadline turn = end_of_turn(operators_left_--);
  const std::filesystem::path file = finished_ ? finished_->file_for(suite.folder(), suite.name_and_chip()) : "";
  std::optional<SuiteReport> report = finished_ ? FinishedOperators::read(file) : std::nullopt;
  if (report) {
    for (RunReport& earlier : report->cases) runner_.adopt(std::move(earlier));
  } else {
    const size_t first = runner_.reports().size();
    const std::optional<Extent> extent = suite.run(runner_, out_folder, turn);
    const std::span<const RunReport> cases = runner_.reports().subspan(first);
    report = {.cases = {cases.begin(), cases.end()}};
    if (extent) report->extents.push_back(*extent);
    const bool has_finished = !runner_.is_interrupted() && std::ranges::none_of(cases, is_cut_short);
    if (finished_ && has_finished) FinishedOperators::write(file, *report);
  }
  extents_.insert(extents_.end(), report->extents.begin(), report->extents.end());
}

}  // namespace ascsim::tool
