// From what the user named to a case in the kernel form, with every choice made.
#pragma once

#include <filesystem>
#include <span>

#include "run/cases/case.h"
#include "run/session/run_options.h"

namespace ascsim::tool {

// Each of these throws InputError.

void override_settings(Case& given, const RunOptions& options);

const Chip& default_chip();
// Those that the case asks for, or all that its chip has.
CoreId cores_of(const Case& given);

// Asks the operator's port for its launch, and fills in the kernel form from that. The port's sources are under
// `kernels_folder`.
void plan_operator(Case& given, std::span<const op::Operator> operators, const std::filesystem::path& kernels_folder);

// Fills in the sources and settings of `given.unit_suite`. What the user chose comes first.
void plan_unit_suite(Case& given);

// A kernel is checked as written. If it lies in an operator's folder whose build does the same, the report says so.
void credit_operator_build(Case& given);

void require_within_limits(const Case& given);

}  // namespace ascsim::tool
