#include "operators/operator_suite.h"

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <exception>

#include "base/input_file.h"
#include "base/text.h"
#include "compile/checkout/definition.h"
#include "operators/cases/operator_search.h"
#include "operators/explore/explorer.h"
#include "operators/tables/stated_tensors.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// Tables of thousands of rows need not all be fitted to give exploration its start.
constexpr size_t kMostSeeds = 256;

// Reports the exception that is being handled, when its turn comes.
SuiteCase case_of_error(const std::string& name) {
  return {name, [error = std::current_exception()]() -> Case { std::rethrow_exception(error); }, true};
}

std::string reason_to_skip(const OperatorRow& row, int64_t max_elements) {
  if (!row.call) return row.left_out;
  if (!row.call->is_enabled) return "its row is not enabled";
  const int64_t inputs = input_elements(*row.call);
  const int64_t most = std::max(inputs, output_elements(*row.call));
  if (most <= max_elements) return {};
  return fmt::format("it has {} {} elements, and --max-elements is {}", with_separators(most),
                     most == inputs ? "input" : "output", with_separators(max_elements));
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
      if (rows[i].left_out.empty() && (!rows[i].call || rows[i].call->is_enabled))
        seeds.push_back(tested.call_of_row(rows[i]));
    } catch (const std::runtime_error& error) {
      spdlog::info("exploration does not start from {}: {}", rows[i].name, error.what());
    }
  }
  return seeds;
}

bool holds_any(const fs::path& folder, const std::vector<fs::path>& files) {
  const std::string start = (folder / "").string();
  return std::any_of(files.begin(), files.end(),
                     [&](const fs::path& file) { return file.native().starts_with(start); });
}

}  // namespace

OperatorSuite::OperatorSuite(const fs::path& path, RunOptions options, OperatorRequest request)
    : folder_(operator_folder_of(path).value_or(OperatorFolder{path})),
      options_(std::move(options)),
      request_(std::move(request)) {
  name_ = case_name(folder_.path);
}

void OperatorSuite::read_rows(bool is_one_of_many) {
  try {
    chip_ = &chip_for(folder_, options_.compile.chip);
    rows_ = rows_of(folder_, *chip_, request_);
    const bool has_cases = !rows_.empty() && rows_.front().left_out.empty();
    if (!rows_.empty()) {
      const std::vector<std::string> types = operator_types_in(folder_);
      for (size_t i = 1; i < types.size(); ++i) {
        rows_.push_back({.name = types[i], .left_out = "a folder is tested as its first operator, " + types[0]});
      }
    }
    explores_without_cases_ = !has_cases && request_.explored_cases > 0 && !request_.names_cases();
    if (has_cases || explores_without_cases_ || (!rows_.empty() && request_.explored_cases == 0)) return;
    const std::string lack = fmt::format("it has no kernel case for {} in {}", chip_->name,
                                         request_.case_files.empty() ? "tests/st" : request_.case_files[0].string());
    if (!is_one_of_many)
      throw InputError(fmt::format(
          "{}: {}; describe one with --input and --attr, or let `ascsim test --explore` find some", name_, lack));
    rows_.clear();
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

std::vector<OperatorSuite> OperatorSuite::all_under(const fs::path& path, const std::vector<fs::path>& case_files,
                                                    const RunOptions& options, const OperatorRequest& request) {
  std::vector<FoundOperator> folders = operator_folders_under(path);
  const auto is_skipped = [](const FoundOperator& folder) { return !folder.skipped.empty(); };
  if (request.names_cases()) std::erase_if(folders, is_skipped);
  if (folders.size() > 1 && request.names_cases()) {
    throw InputError(fmt::format("{} holds {} operators, and --cases, --input, --attr and --output describe one",
                                 path.string(), folders.size()));
  }
  std::vector<OperatorSuite> suites;
  for (const FoundOperator& folder : folders) {
    OperatorSuite suite(folder.path, options, request);
    if (folder.named != path || is_skipped(folder)) suite.name_ = case_name(folder.named);
    if (is_skipped(folder)) {
      suite.stand_in_ = {.name = suite.name_, .skipped = folder.skipped};
    } else {
      suite.read_rows(folders.size() > 1 || !case_files.empty());
    }
    // Case files test such a folder.
    if (suite.stand_in_ && !suite.stand_in_->skipped.empty() && holds_any(folder.named, case_files)) continue;
    suites.push_back(std::move(suite));
  }
  return suites;
}

std::string OperatorSuite::name_and_chip() const {
  return chip_ != nullptr ? fmt::format("{} on {}", name_, chip_->own_name()) : name_;
}

bool OperatorSuite::keep_picked(CasePicker& picker, bool stays_whole) {
  const auto takes = [&](const std::string& name) {
    return stays_whole ? picker.fits_filters(name) : picker.takes(name);
  };
  if (stand_in_ && !takes(name_)) stand_in_.reset();
  explores_without_cases_ = explores_without_cases_ && takes(name_ + "/explored");
  std::vector<OperatorRow> picked;
  for (OperatorRow& row : rows_) {
    if (takes(name_ + "/" + row.name)) picked.push_back(std::move(row));
  }
  rows_ = std::move(picked);
  return (stand_in_ || explores_without_cases_ || !rows_.empty()) && (!stays_whole || picker.is_dealt_here());
}

std::vector<std::string> OperatorSuite::case_names() const {
  std::vector<std::string> names;
  if (stand_in_) names.push_back(name_);
  if (explores_without_cases_) names.push_back(name_ + "/explored");
  for (const OperatorRow& row : rows_) names.push_back(name_ + "/" + row.name);
  return names;
}

std::optional<Extent> OperatorSuite::run(CaseRunner& runner, const fs::path& out_folder, Deadline deadline) const {
  if (stand_in_) runner.run({&*stand_in_, 1});
  if (rows_.empty() && !explores_without_cases_) return std::nullopt;
  if (deadline.has_passed()) {
    const SuiteCase whole{.name = name_, .latest_start = deadline};
    runner.run({&whole, 1});
    return std::nullopt;
  }
  std::vector<SuiteCase> cases;
  cases.reserve(rows_.size());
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
    cases[i].latest_start = deadline;
  }
  ExtentTally tally;
  for (const CaseResult& result : runner.run(cases)) tally.add(result);
  if (request_.explored_cases > 0 && !runner.is_interrupted()) {
    fs::path table = out_folder / fmt::format("{}-explored-{}.csv", folder_.path.filename().string(), request_.seed);
    // Exploration may start from a table that it saved before.
    const auto is_table = [&](const fs::path& input) {
      std::error_code missing;
      return fs::equivalent(input, table, missing);
    };
    while (std::any_of(request_.case_files.begin(), request_.case_files.end(), is_table)) {
      table.replace_filename(table.stem().string() + "-again.csv");
    }
    explore(tested, {seeds_of(*tested, rows_), explores_without_cases_, table, deadline}, runner, tally);
  }
  tested->rest();
  Extent extent = tally.extent(*tested, options_);
  return extent.cases > 0 ? std::optional(std::move(extent)) : std::nullopt;
}

SuiteCase OperatorSuite::one_case(const std::string& name) const {
  const auto is_named = [&](const OperatorRow& row) { return row.name == name; };
  const auto cases = static_cast<size_t>(
      std::count_if(rows_.begin(), rows_.end(), [](const OperatorRow& row) { return row.left_out.empty(); }));
  const auto row = name.empty() && cases <= 1 ? rows_.begin() : std::find_if(rows_.begin(), rows_.end(), is_named);
  if (row == rows_.end()) {
    throw InputError(fmt::format("{}: {}; it has {}, such as {}, and `ascsim test --list` names them", name_,
                                 name.empty() ? "choose a case with --case" : "no case is named `" + name + "`",
                                 counted(cases, "case"), printable(rows_.front().name)));
  }
  if (!row->left_out.empty()) {
    throw InputError(fmt::format("{}/{} is no case to run: {}; describe one with --input and --attr", name_,
                                 printable(row->name), row->left_out));
  }
  return case_of_row(std::make_shared<OperatorUnderTest>(name_, folder_, *chip_, options_, request_), *row);
}

}  // namespace ascsim::tool
