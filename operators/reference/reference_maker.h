// A case's data: its inputs, and the outputs that its operator's golden script expects.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

class Cache;

struct ReferenceOptions {
  std::filesystem::path operator_path{};
  const Chip* chip = nullptr;
  uint64_t seed = 0;
  double script_seconds = 120;         // for one call of a script, its imports included
  std::optional<Standard> standard{};  // for outputs of floats, in place of what the script or the row asks for
  const Cache* cache = nullptr;        // of what scripts return
  bool has_network = false;
};

// Why outputs have no expected values.
struct Unchecked {
  std::string cause{};   // empty if they have
  bool is_owed = false;  // a golden script exists and was wanted, so the case cannot pass
};

class ScriptCache;

// One Python process serves all calls: it starts when a script is first needed, and again after one crashed or hung.
// A forked copy of this object starts its own. Cases must be fitted to the definition. Each call writes its files into
// `folder`, which it creates and the caller removes, and throws InputError for a fault of the case itself.
class ReferenceMaker {
 public:
  ReferenceMaker(OperatorDefinition definition, ReferenceOptions options);
  ~ReferenceMaker();

  // Fills `file` of just the inputs that host code reads, and starts no Python.
  void make_host_inputs(SystemCase& call, const std::filesystem::path& folder) const;

  // Fills `file` of every input. The input script may change values that the host reads, and shapes, so tile after it.
  // Returns why that script did not run, if so. The inputs are then as drawn, and may break the operator's
  // preconditions.
  std::string make_inputs(SystemCase& call, const std::filesystem::path& folder);

  // Fills `expected` of each output that can be checked. Needs the inputs' files and the outputs. With a
  // reason not to run the golden script, only the files that the user gave count.
  Unchecked make_expected(SystemCase& call, const std::filesystem::path& folder, const Unchecked& without_script = {});

 private:
  Unchecked no_golden_script() const;
  Unchecked run_golden_script(SystemCase& call, const std::filesystem::path& folder);

  OperatorDefinition definition_;
  ReferenceOptions options_;
  std::unique_ptr<ScriptCache> scripts_;
};

}  // namespace ascsim::tool
