#include "operators/selection.h"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>

#include "base/input_error.h"
#include "base/input_file.h"
#include "operators/cases/operator_inputs.h"
#include "operators/cases/operator_search.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using InputForm = NamedInput::Form;

SuiteCase case_of_input(const NamedInput& input) {
  return {.name = case_name(input.path), .plan = [input] { return input.read(); }, .input = input.path};
}

}  // namespace

SuiteCase case_at(const NamedInput& input, const std::string& row, const RunOptions& options,
                  const OperatorRequest& request) {
  const bool names_case = request.names_cases() || !row.empty();
  std::error_code missing;
  if (input.form == InputForm::Table || (input.form == InputForm::Folder && is_operator_folder(input.path) &&
                                         (names_case || !fs::exists(input.path / "case.json", missing)))) {
    return OperatorSuite::named_at(input.path, options, request).one_case(row);
  }
  if (!names_case) return case_of_input(input);
  throw InputError(
      fmt::format("{} is no operator's folder, so --case, --cases, --input, --attr and --output do not apply",
                  input.path.string()));
}

CaseSelection::CaseSelection(std::span<const fs::path> paths, const RunOptions& options,
                             const OperatorRequest& request) {
  std::map<std::string, NamedInput> by_name;
  for (const fs::path& path : paths) {
    const NamedInput input(path);
    if (input.form == InputForm::Table) {
      operators.push_back(OperatorSuite::named_at(path, options, request));
    } else if (input.form == InputForm::Folder) {
      std::vector<fs::path> files = request.names_cases() ? std::vector<fs::path>{} : case_files_under(path);
      std::vector<OperatorSuite> found = OperatorSuite::all_under(path, files, options, request);
      if (found.empty() && request.names_cases()) files = case_files_under(path);
      if (found.empty() && files.empty()) {
        gaps.push_back(
            {.name = case_name(path), .unchecked = {"there is no case.json or *.case.json under " + path.string()}});
      }
      std::move(found.begin(), found.end(), std::back_inserter(operators));
      for (const fs::path& file : files) by_name.emplace(case_name(file), NamedInput(file, InputForm::CaseFile));
    } else {
      if (input.form != InputForm::UnitSuite) size_of_input(path);
      by_name.emplace(case_name(path), input);
    }
  }
  for (const auto& entry : by_name) cases.push_back(case_of_input(entry.second));
}

bool CaseSelection::has_input_of(std::span<const InputKind> kinds) const {
  const auto is_among = [&](InputKind kind) { return std::count(kinds.begin(), kinds.end(), kind) > 0; };
  if (!operators.empty() && is_among(InputKind::OperatorFolder)) return true;
  return std::any_of(cases.begin(), cases.end(), [&](const SuiteCase& given) {
    const std::optional<Case> planned = given.plan_if_readable();
    return planned ? is_among(kind_of(*planned)) : kinds.size() > 1;
  });
}

void CaseSelection::keep_changed(const std::string& git_range) {
  ChangedOperators changed(git_range);
  std::erase_if(operators, [&](const OperatorSuite& suite) { return !changed.has(suite.folder()); });
  if (!operators.empty() || !cases.empty()) return;
  gaps.push_back({.name = "the suite", .unchecked = {fmt::format("the changes of {} touch no operator", git_range)}});
}

void CaseSelection::keep_picked(CasePicker picker, bool keeps_operators_whole) {
  std::erase_if(cases, [&](const SuiteCase& given) { return !picker.takes(given.name); });
  std::vector<OperatorSuite> picked;
  for (OperatorSuite& suite : operators) {
    if (suite.keep_picked(picker, keeps_operators_whole)) picked.push_back(std::move(suite));
  }
  operators = std::move(picked);
  if (std::string lack = picker.lack_of_match(); !lack.empty()) {
    gaps.push_back({.name = "the suite", .unchecked = {std::move(lack)}});
  }
}

std::vector<std::string> CaseSelection::names() const {
  std::vector<std::string> all;
  all.reserve(cases.size());
  for (const SuiteCase& given : cases) all.push_back(given.name);
  for (const OperatorSuite& suite : operators) {
    for (std::string& name : suite.case_names()) all.push_back(std::move(name));
  }
  return all;
}

}  // namespace ascsim::tool
