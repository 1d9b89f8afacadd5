// The command line's spelling of a system-test case. docs/commands.md has the syntax.
#pragma once

#include <string>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

struct CaseFlags {
  std::vector<std::string> inputs{};      // of `--input`
  std::vector<std::string> attributes{};  // of `--attr`
  std::vector<std::string> outputs{};     // of `--output`

  bool empty() const { return inputs.empty() && attributes.empty() && outputs.empty(); }
};

// Fitted to the definition. It has outputs only if the flags give all that are required. Throws InputError.
SystemCase case_of_flags(const CaseFlags& flags, const OperatorDefinition& definition);

// Flags that give this case's shapes, dtypes, ranges and attributes again, quoted for a shell.
std::string flags_text(const SystemCase& call, const OperatorDefinition& definition);

}  // namespace ascsim::tool
