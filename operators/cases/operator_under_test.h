// One operator's folder, ready to turn its cases into launches through its own host code.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "compile/cache.h"
#include "compile/checkout/kernel_build.h"
#include "operators/cases/operator_rows.h"
#include "operators/host/operator_host.h"
#include "operators/reference/reference_maker.h"
#include "run/cases/case.h"
#include "run/session/run_options.h"

namespace ascsim::tool {

// Each function throws InputError and UnsupportedSource.
class OperatorUnderTest {
 public:
  // `name` starts those of its cases.
  OperatorUnderTest(std::string name, OperatorFolder folder, const Chip& chip, const RunOptions& options,
                    OperatorRequest request);

  const std::string& name() const { return name_; }
  const OperatorFolder& folder() const { return folder_; }
  const Chip& chip() const { return chip_; }
  const OperatorRequest& request() const { return request_; }
  const OperatorDefinition& definition() const { return host_.definition(); }
  const OperatorHost& host() const { return host_; }

  // Fitted to the definition, and with its outputs.
  SystemCase call_of_row(const OperatorRow& row);
  // Gives a proposed case its outputs, and asks for its tiling without making its data.
  Tiling try_tiling(SystemCase& call);

  // With its data, in the kernel form.
  Case plan(const OperatorRow& row);
  Case plan(SystemCase call) { return plan_with(std::move(call), Scripts::Tried); }
  // Tiling takes calls that make no sense, whose findings would be false alarms. So this throws HostRefusal as well if
  // a script that has worked for another case fails for this one.
  Case plan_proposal(SystemCase call) { return plan_with(std::move(call), Scripts::Trusted); }

  // For a caller that has the tensors in memory, so only inputs that the host reads need a `file`. Gives the call its
  // outputs if it has none.
  Case plan_launch(SystemCase& call);
  // A name for a scratch folder.
  std::filesystem::path new_folder();

  // How the kernel has been compiled so far: one case for each set of macros, without its arguments.
  const std::map<std::vector<std::string>, Case>& builds() const { return builds_; }
  // Ends its Python, which a later plan starts again.
  void rest() { references_.reset(); }

 private:
  enum class Scripts : uint8_t { InputsOnly, Tried, Trusted };

  Case plan_with(SystemCase call, Scripts scripts);
  ReferenceMaker& references();
  void infer_outputs(SystemCase& call, SystemCase probe) const;
  void infer_missing_outputs(SystemCase& call);
  CoreId cores_for(const SystemCase& call) const;
  Case launch_of(const SystemCase& call, const Tiling& tiling) const;

  std::string name_;
  OperatorFolder folder_;
  const Chip& chip_;
  CoreId chosen_cores_;
  OperatorRequest request_;
  OperatorHost host_;
  KernelBuild build_;
  std::string entry_;
  Cache cache_;
  std::optional<ReferenceMaker> references_;
  std::map<std::vector<std::string>, Case> builds_;
  size_t folders_made_ = 0;
  bool has_shaped_inputs_ = false;
  bool has_checked_values_ = false;
};

}  // namespace ascsim::tool
