#include "driver/operator_test/operator_suite.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <exception>

#include "driver/cases/case_reader.h"
#include "driver/data/input_file.h"
#include "driver/operator_test/explorer.h"
#include "driver/system_test/stated_types.h"
#include "traces/text.h"

namespace ascsim::driver {
namespace {

namespace fs = std::filesystem;

// Tables of thousands of rows need not all be fitted to give exploration its start.
constexpr size_t kMostSeeds = 256;

// Reports the exception that is being handled, when its turn comes.
SuiteCase case_of_error(const std::string& name) {
  return {name, [error = std::current_exception()]() -> Case { std::rethrow_exception(error); }, true};
}

std::string reason_to_skip(const OperatorRow& row, int64_t max_elements) {
  if (!row.call) return {};
  if (!row.call->is_enabled) return "its row is not enabled";
  const int64_t inputs = input_elements(*row.call);
  const int64_t most = std::max(inputs, output_elements(*row.call));
  if (most <= max_elements) return {};
  return fmt::format("it has {} {} elements, and --max-elements is {}", traces::with_separators(most),
                     most == inputs ? "input" : "output", traces::with_separators(max_elements));
}

SuiteCase case_of_row(const std::shared_ptr<OperatorUnderTest>& tested, const OperatorRow& row) {
  SuiteCase result{.name = tested->name() + "/" + row.name,
                   .plan = [tested, row] { return tested->plan(row); },
                   .plans_ahead = true,
                   .input = tested->name()};
  for (const fs::path& file : tested->request().case_files) {
    result.input_options.insert(result.input_options.end(), {"--cases", file});
  }
  result.input_options.insert(result.input_options.end(), {"--case", row.name});
  return result;
}

// Rows over the size cap serve too, since their neighbours are within it.
std::vector<SystemCase> seeds_of(OperatorUnderTest& tested, std::span<const OperatorRow> rows) {
  std::vector<SystemCase> seeds;
  for (size_t i = 0; i < rows.size(); i += (rows.size() + kMostSeeds - 1) / kMostSeeds) {
    try {
      if (!rows[i].call || rows[i].call->is_enabled) seeds.push_back(tested.call_of_row(rows[i]));
    } catch (const std::runtime_error& error) {
      spdlog::info("exploration does not start from {}: {}", rows[i].name, error.what());
    }
  }
  return seeds;
}

}  // namespace

OperatorSuite::OperatorSuite(const fs::path& path, RunOptions options, OperatorRequest request)
    : folder_(operator_folder_of(path).value()), options_(std::move(options)), request_(std::move(request)) {
  name_ = case_name(folder_.path);
}

void OperatorSuite::read_rows(bool is_one_of_many) {
  try {
    chip_ = &chip_for(folder_, options_.chip);
    rows_ = rows_of(folder_, *chip_, request_);
    if (!rows_.empty()) return;
    const std::string lack = fmt::format("it has no kernel case for {} in {}", chip_->name,
                                         request_.case_files.empty() ? "tests/st" : request_.case_files[0].string());
    if (!is_one_of_many) throw InputError(fmt::format("{}: {}; describe one with --input and --attr", name_, lack));
    stand_in_ = {.name = name_, .skipped = lack};
  } catch (const OtherChip& refusal) {
    if (!is_one_of_many) throw;
    stand_in_ = {.name = name_, .skipped = refusal.what()};
  } catch (const InputError&) {
    if (!is_one_of_many) throw;
    stand_in_ = case_of_error(name_);
  }
}

OperatorSuite OperatorSuite::named_at(const fs::path& path, const RunOptions& options, OperatorRequest request) {
  if (!fs::is_directory(path)) {
    size_of_input(path);
    request.case_files.push_back(path);
  }
  if (!operator_folder_of(path)) {
    throw InputError(
        fmt::format("{0} lies in no operator's folder; name that folder, with --cases {0}", path.string()));
  }
  OperatorSuite suite(path, options, std::move(request));
  suite.read_rows(false);
  return suite;
}

std::vector<OperatorSuite> OperatorSuite::all_at(const fs::path& path, const RunOptions& options,
                                                 const OperatorRequest& request) {
  if (std::error_code unreadable; !fs::is_directory(path, unreadable)) {
    if (extension_of(path) != ".csv") return {};
    return {named_at(path, options, request)};
  }
  if (!request.names_cases() && request.explored_cases == 0 && !case_files_under(path).empty()) return {};
  const std::vector<fs::path> folders = operator_folders_under(path);
  if (folders.size() > 1 && request.names_cases()) {
    throw InputError(fmt::format("{} holds {} operators, and --cases, --input, --attr and --output describe one",
                                 path.string(), folders.size()));
  }
  std::vector<OperatorSuite> suites;
  for (const fs::path& folder : folders) {
    suites.push_back({folder, options, request});
    suites.back().read_rows(folders.size() > 1);
  }
  return suites;
}

void OperatorSuite::keep_picked(CasePicker& picker) {
  if (stand_in_ && !picker.takes(name_)) stand_in_.reset();
  std::vector<OperatorRow> picked;
  for (OperatorRow& row : rows_) {
    if (picker.takes(name_ + "/" + row.name)) picked.push_back(std::move(row));
  }
  rows_ = std::move(picked);
}

std::vector<std::string> OperatorSuite::case_names() const {
  std::vector<std::string> names;
  if (stand_in_) names.push_back(name_);
  for (const OperatorRow& row : rows_) names.push_back(name_ + "/" + row.name);
  return names;
}

std::optional<traces::Extent> OperatorSuite::run(CaseRunner& runner, const fs::path& out_folder) const {
  if (stand_in_) runner.run({&*stand_in_, 1});
  if (rows_.empty()) return std::nullopt;
  std::vector<SuiteCase> cases;
  for (const OperatorRow& row : rows_) {
    cases.push_back({.name = name_ + "/" + row.name, .skipped = reason_to_skip(row, request_.max_elements)});
  }
  const auto is_skipped = [](const SuiteCase& given) { return !given.skipped.empty(); };
  if (runner.is_interrupted() ||
      (request_.explored_cases == 0 && std::all_of(cases.begin(), cases.end(), is_skipped))) {
    runner.run(cases);
    return std::nullopt;
  }

  std::shared_ptr<OperatorUnderTest> tested;
  try {
    tested = std::make_shared<OperatorUnderTest>(name_, folder_, *chip_, options_, request_);
  } catch (const std::runtime_error&) {
    const SuiteCase failure = case_of_error(name_);
    runner.run({&failure, 1});
    return std::nullopt;
  }
  for (size_t i = 0; i < rows_.size(); ++i) {
    if (!is_skipped(cases[i])) cases[i] = case_of_row(tested, rows_[i]);
  }
  ExtentTally tally;
  for (const CaseResult& result : runner.run(cases)) tally.add(result);
  if (request_.explored_cases > 0 && !runner.is_interrupted()) {
    const fs::path table =
        out_folder / fmt::format("{}-explored-{}.csv", folder_.path.filename().string(), request_.seed);
    const std::string remark = explore(tested, seeds_of(*tested, rows_), table, runner, tally);
    if (!remark.empty()) spdlog::warn("{}: {}", name_, remark);
  }
  tested->rest();
  traces::Extent extent = tally.extent(*tested, options_);
  return extent.cases > 0 ? std::optional(std::move(extent)) : std::nullopt;
}

SuiteCase OperatorSuite::one_case(const std::string& name) const {
  const auto is_named = [&](const OperatorRow& row) { return row.name == name; };
  const auto row =
      name.empty() && rows_.size() == 1 ? rows_.begin() : std::find_if(rows_.begin(), rows_.end(), is_named);
  if (row == rows_.end()) {
    throw InputError(fmt::format("{}: {}; it has {}, such as {}, and `ascsim test --list` names them", name_,
                                 name.empty() ? "choose a case with --case" : "no case is named `" + name + "`",
                                 traces::counted(rows_.size(), "case"), traces::printable(rows_.front().name)));
  }
  return case_of_row(std::make_shared<OperatorUnderTest>(name_, folder_, *chip_, options_, request_), *row);
}

std::optional<SuiteCase> operator_case_at(const fs::path& input, const std::string& case_name,
                                          const RunOptions& options, const OperatorRequest& request) {
  const bool names_case = request.names_cases() || !case_name.empty();
  std::error_code missing;
  const bool is_operator = is_operator_folder(input) && (names_case || !fs::exists(input / "case.json", missing));
  if (!is_operator && extension_of(input) != ".csv") {
    if (!names_case) return std::nullopt;
    throw InputError(fmt::format(
        "{} is no operator's folder, so --case, --cases, --input, --attr and --output do not apply", input.string()));
  }
  return OperatorSuite::named_at(input, options, request).one_case(case_name);
}

}  // namespace ascsim::driver
