// A case file in the operator form, as a call of a vendor-style operator with the same names.
#pragma once

#include <filesystem>

#include "driver/cases/case.h"
#include "driver/system_test/operator_definition.h"
#include "driver/system_test/system_case.h"

namespace ascsim::driver {

// It has no outputs yet. Inputs that the case holds in no file are written into `folder`. Throws InputError.
SystemCase call_of(const Case& stored, const OperatorDefinition& definition, const std::filesystem::path& folder);

}  // namespace ascsim::driver
