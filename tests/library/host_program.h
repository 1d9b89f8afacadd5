#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tests/support/command_line.h"

namespace ascsim::test {

// Runs a script in which `program` is inputs/host_program.cpp, on a 910b.
inline CommandResult with_program(const Workspace& workspace, const std::string& script) {
  return workspace.shell("export ASCSIM_CHIP=910b; ln -sf '" ASCSIM_HOST_PROGRAM "' program; PATH=.:$PATH\n" + script);
}

inline size_t occurrences(std::string_view part, std::string_view text) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string_view::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

}  // namespace ascsim::test
