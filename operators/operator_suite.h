// An operator's folder as a part of `ascsim test`, or as the input of `ascsim run`.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "operators/cases/operator_rows.h"
#include "report/extent.h"
#include "run/session/run_options.h"
#include "run/suite/discovery.h"
#include "run/suite/suite_case.h"

namespace ascsim::tool {

class OperatorSuite {
 public:
  // The operators in or under a folder, which holds these case files. Compiles nothing. Throws InputError.
  static std::vector<OperatorSuite> all_under(const std::filesystem::path& path,
                                              const std::vector<std::filesystem::path>& case_files,
                                              const RunOptions& options, const OperatorRequest& request);
  // Of an operator's own folder, or of a table in it.
  static OperatorSuite named_at(const std::filesystem::path& path, const RunOptions& options, OperatorRequest request);

  const OperatorFolder& folder() const { return folder_; }
  std::string name_and_chip() const;

  // Whether anything is left to run. If `stays_whole`, all that is left goes to one shard.
  bool keep_picked(CasePicker& picker, bool stays_whole);
  std::vector<std::string> case_names() const;

  // Gives nothing if no case was launched. Failing cases that exploration finds are saved under `out_folder`.
  std::optional<Extent> run(CaseRunner& runner, const std::filesystem::path& out_folder, Deadline deadline) const;

  // Its only case if `name` is empty. Throws InputError and UnsupportedSource.
  SuiteCase one_case(const std::string& name) const;

 private:
  OperatorSuite(const std::filesystem::path& path, RunOptions options, OperatorRequest request);
  void read_rows(bool is_one_of_many);

  std::string name_;
  OperatorFolder folder_;
  RunOptions options_;
  OperatorRequest request_;
  const Chip* chip_ = nullptr;
  std::vector<OperatorRow> rows_;
  std::optional<SuiteCase> stand_in_;  // says why the operator has no rows
  bool explores_without_cases_ = false;
};

}  // namespace ascsim::tool
