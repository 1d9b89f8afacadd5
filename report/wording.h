// The phrases that the text, SARIF and HTML reports have in common. They may hold users' text, unescaped.
#pragma once

#include <string>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

// "`sum[3]`", or failing that "UB [0x10c, 0x110) in `sum`".
std::string target_of(const TouchedBytes& access);

// "V writes `sum[0..63]` here".
std::string action_of(const AccessReport& access);

// "core 3", or in a launch with cube cores "AIC 3" or "AIV 7".
std::string name_of_core(const AccessReport& access);
// "V writes UB [0x100, 0x200) on core 0 during cycles 2 to 21 (Add)".
std::string detail_of(const AccessReport& access);

// The finding's own notes, then what its cycles, its count and auto-sync add.
std::vector<NoteReport> notes_of(const FindingReport& finding);

// "make S wait for V by inserting this before line 8 (verified)". The finding must have a fix.
std::string advice_of(const FindingReport& finding);

// The code of that fix, each line after a `+`. Where it is more than an insertion, each edit follows a line such as
// "in place of line 8:".
std::vector<std::string> lines_of_fix(const FindingReport& finding);

// "y: 3 of 4,096 elements differ (float16, rtol 0.001, atol 0.001)".
std::string outcome_of(const OutputReport& output);

// "y[0, 3] is 1.5, expected 2".
std::string outcome_of(const OutputReport& output, const ElementMismatch& element);

// "chip 950, auto-sync off".
std::string setting_of(const RunReport& report);

}  // namespace ascsim::tool
