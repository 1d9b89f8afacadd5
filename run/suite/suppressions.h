// Findings that a team has read and chosen to live with.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/report.h"

namespace ascsim::tool {

struct Suppression {
  UnusedSuppression origin{};  // where it is written
  std::vector<Code> codes{};
  // One frame of either access must fit all of these that are given. The first two are shell patterns.
  std::string file{};
  std::string function{};
  int line = 0;
  // Shell patterns for the buffer of a race. With none, a suppression of one line covers the races on one buffer, the
  // first that it meets, and any other covers all.
  std::vector<std::string> buffers{};
  std::optional<CallStack> declared{};  // of that one buffer, since two may share a name
};

// Both throw InputError.
std::vector<Suppression> read_suppressions(const std::filesystem::path& file);
// `// ascsim: suppress(CODE, ..., buffer=NAME) reason` covers its own line, or the next line of code when it stands
// alone.
std::vector<Suppression> suppressions_in_source(const std::string& file, std::string_view text);

// A run that met one of these did not finish, so nothing can excuse it.
bool ends_run(Code code);

// Without the slot of a queue. Empty for a finding that is no race, or is on bytes of no buffer.
std::string raced_buffer(const FindingReport& finding);

// Where that buffer is declared; empty for one in GM.
CallStack declaration_of_raced_buffer(const FindingReport& finding);

bool is_suppressed(const FindingReport& finding, std::span<const Suppression> suppressions);

// Removes and counts the findings that are covered, and lists the suppressions that covered none. Returns the others.
std::vector<UnusedSuppression> suppress(RunReport& report, std::span<const Suppression> given);

std::string text_of(const UnusedSuppression& suppression);

}  // namespace ascsim::tool
