// Compares the runs of a kernel before and after an edit.
#pragma once

#include <optional>
#include <set>
#include <string>

#include "report/report.h"

namespace ascsim::tool {

// Two builds of one source agree on lines, but not on the columns that follow a macro or an edit.
// Column also tells apart the calls of one SIMT function, whose findings a report merges.
enum class Precision : uint8_t { Line, Column };

// Equal for the same finding in two runs.
std::string identity_of(const FindingReport& finding, Precision precision);
std::set<std::string> identities_in(const RunReport& report, Precision precision);

// The user is shown one finding for each cause. These are the findings of a rerun that it stands for, to the line.
std::set<std::string> identities_behind(const FindingReport& shown, const RunReport& rerun);

// Whether an output differs from its reference, or a program says that it failed.
bool has_wrong_result(const RunReport& report);

// What is worse in `after`, if anything. During a search, a race that another sync may yet fix does not count.
enum class NewRaces : uint8_t { Allowed, Refused };
std::optional<std::string> harm_done(const RunReport& before, const RunReport& after, NewRaces races);

}  // namespace ascsim::tool
