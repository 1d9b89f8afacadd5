// The command line's short spelling of a case's arguments and outputs.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "run/cases/case.h"

namespace ascsim::tool {

// Each of these throws InputError.

// `--arg [NAME=]WHAT`; docs/commands.md has the syntax.
void add_argument_flag(const std::string& flag, Case& into);
// `--expect NAME=FILE`
void add_expect_flag(const std::string& flag, Case& into);
// `--rtol` and `--atol`, which override those of every expected output.
void set_tolerances(std::optional<double> rtol, std::optional<double> atol, Case& into);

// `NAME=FILE`, as given to `option`.
std::pair<std::string, std::string> split_named_file(const std::string& option, const std::string& flag);

}  // namespace ascsim::tool
