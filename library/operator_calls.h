// Operators and their planned calls, for the C interface and for aclnn.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "library/c_calls.h"
#include "operators/cases/operator_under_test.h"

// NOLINTBEGIN(readability-identifier-naming): the C interface names them
struct ascsim_operator {
  const ascsim::tool::OperatorDefinition& definition() const { return tested.value().definition(); }

  ascsim::tool::RunOptions options{};
  std::optional<ascsim::tool::OperatorUnderTest> tested{};
  std::map<std::pair<std::vector<std::string>, uint64_t>, ascsim_module*> modules{};  // by macros and tiling key
  std::mutex mutex{};
};

struct ascsim_plan {
  ascsim::tool::SystemCase call;
  ascsim::tool::Case launch;
  const ascsim_module* module;  // null if the tiling launches nothing
};
// NOLINTEND(readability-identifier-naming)

namespace ascsim::tool {

// `compile.chip` must be set. The operator lasts as long as the process.
ascsim_operator& open_operator(const OperatorFolder& folder, const CompileOptions& compile);

// It is given a scratch folder, for the values of inputs that the host reads.
using CallMaker = std::function<SystemCase(const std::filesystem::path&)>;
std::unique_ptr<ascsim_plan> plan_call(ascsim_operator& op, const CallMaker& make_call);
// The call, with the outputs that shape inference gives.
SystemCase infer_call(ascsim_operator& op, const CallMaker& make_call);

int64_t workspace_bytes_of(const ascsim_plan& plan);
// As ascsim_run_plan(). Throws LaunchFailure.
void run_plan(ProcessSession& session, ascsim_plan& plan, std::span<void* const> tensors, void* workspace,
              void* stream);

}  // namespace ascsim::tool
