// Runs the built `ascsim` as a user would. Link `ascsim_command_support`.
#pragma once

#include <sys/types.h>

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/support/scratch_folder.h"

namespace ascsim::test {

struct CommandResult {
  int exit_code = 0;  // minus the signal, if one ended it
  std::string out;
  std::string err;
  nlohmann::json report;  // null unless one was asked for and written

  // The codes of the report's findings, in its order.
  std::vector<std::string> codes() const;
};

// For the message of a failed assertion.
std::ostream& operator<<(std::ostream& out, const CommandResult& result);

// A working directory to run `ascsim` in. All workspaces share one compile cache in the build tree.
class Workspace : public ScratchFolder {
 public:
  using Words = std::vector<std::string>;

  Workspace();
  // For an ascsim other than the one in the build tree.
  explicit Workspace(std::string executable) : executable_(std::move(executable)) {}

  const std::string& executable() const { return executable_; }

  CommandResult ascsim(const Words& words) const { return finish(start(words)); }
  // `ascsim run` and `ascsim test`, with the JSON report.
  CommandResult run(const Words& words) const { return with_report("run", words); }
  CommandResult test(const Words& words) const { return with_report("test", words); }
  // A shell script, which finds the executable in "$ascsim".
  CommandResult shell(const std::string& script) const;

  // One command at a time. What it prints so far is in the files `.out` and `.err`.
  pid_t start(const Words& words) const;
  CommandResult finish(pid_t process) const;

 private:
  pid_t spawn(const char* program, const Words& words) const;
  CommandResult with_report(const std::string& command, Words words) const;

  std::string executable_;
};

}  // namespace ascsim::test
