// The cases of an operator's folder, as far as they can be known without compiling its host code.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "compile/checkout/layout.h"
#include "operators/cases/request.h"
#include "operators/tables/system_case.h"
#include "run/cases/case.h"

namespace ascsim::tool {

// A row of a table, a case file in the operator form, or else the flags.
struct OperatorRow {
  std::string name{};              // unique among its operator's
  std::filesystem::path source{};  // the file that holds it
  std::optional<SystemCase> call{};
  std::string error{};     // why the row cannot be read
  std::string left_out{};  // why the row, or the whole table that it stands for, is no case for this chip

  bool is_of_flags() const { return source.empty(); }
};

class OtherChip : public InputError {
 public:
  using InputError::InputError;
};

// `chosen`, or else the newest that the operator supports and has cases for. Throws OtherChip if it lacks `chosen`.
const Chip& chip_for(const OperatorFolder& folder, const Chip* chosen);

// Those that are left out come last. Throws InputError for a file that is no table.
std::vector<OperatorRow> rows_of(const OperatorFolder& folder, const Chip& chip, const OperatorRequest& request);

}  // namespace ascsim::tool
