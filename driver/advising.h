// `--advise`, as `run` and `test` ask for it.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "driver/commands.h"
#include "rerun/advice/advise.h"

namespace ascsim::tool {

// Call it before the run itself, which then has the last word on the files that a program writes.
advisor::Advice advice_for_run(const Simulator& simulator, const Gate& gate, const FixOutput& fix);

// Adds the advice to the reports of its cases. Gives its patch, if one is wanted and there is no race to mend first.
std::optional<std::string> deliver(advisor::Advice& advice, std::span<RunReport* const> reports, const FixOutput& fix);

// Pools the cases, delivers the advice and prints it.
std::optional<std::string> advise_suite(const TestCommand& command, std::span<const SuiteCase> cases, const Gate& gate,
                                        const ReportFiles& files, const FixOutput& fix, std::span<RunReport> reports);

}  // namespace ascsim::tool
