// What `--fix` made of one case.
#pragma once

#include <cstdint>
#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "hazard/finding.h"

namespace ascsim::tool {

struct RunReport;

struct AddedSync {
  std::string sync{};
  std::string file{};
  int line = 0;             // of the original, before which it goes
  uint64_t executions = 0;  // in this case

  friend bool operator==(const AddedSync&, const AddedSync&) = default;
};

struct UnfixedFinding {
  Code code = Code::Crash;
  std::string file{};
  int line = 0;
  std::string reason{};

  friend bool operator==(const UnfixedFinding&, const UnfixedFinding&) = default;
};

// What shows that the patched copy computes the right thing, from the least evidence to the most.
enum class OutputCheck : uint8_t { None, StillWrong, Changed, Unchanged, Expected };

struct FixOutcome {
  std::string patch{};   // the whole of it; empty unless it changes a file of this case
  std::string folder{};  // where it applies
  std::vector<AddedSync> syncs{};
  uint64_t mended = 0;
  std::vector<UnfixedFinding> unmended{};
  OutputCheck output = OutputCheck::None;
  uint64_t cycles_before = 0;
  uint64_t cycles_after = 0;
};

std::string_view name_of(OutputCheck check);

// The account of one patch, for all the cases that it was made for. It leaves out the patch itself.
void write_fix_outcome(std::ostream& out, std::span<const RunReport> reports);

}  // namespace ascsim::tool
