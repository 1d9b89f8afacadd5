// From the paths that the user names to the cases that they stand for.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "operators/operator_suite.h"
#include "run/session/input_kind.h"

namespace ascsim::tool {

// The one case of `ascsim run`. `row` chooses among an operator's. Throws InputError and UnsupportedSource.
SuiteCase case_at(const NamedInput& input, const std::string& row, const RunOptions& options,
                  const OperatorRequest& request);

// The cases of `ascsim test`.
struct CaseSelection {
  // Compiles nothing. Throws InputError.
  CaseSelection(std::span<const std::filesystem::path> paths, const RunOptions& options,
                const OperatorRequest& request);

  bool has_input_of(std::span<const InputKind> kinds) const;
  // Before keep_picked(), so that shards share what is left. Throws InputError.
  void keep_changed(const std::string& git_range);
  void keep_picked(CasePicker picker, bool keeps_operators_whole);
  std::vector<std::string> names() const;

  std::vector<SuiteCase> cases;  // in the order of their names, and each once
  std::vector<OperatorSuite> operators;
  std::vector<RunReport> gaps;  // each for a part of the request that leaves nothing to run
};

}  // namespace ascsim::tool
