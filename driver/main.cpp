// Runs a command, and turns whatever ends it into an exit code.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <iostream>

#include "base/logging.h"
#include "base/stop_signals.h"
#include "base/supervisor.h"
#include "base/text.h"
#include "compile/compiler.h"
#include "driver/command_line.h"
#include "report/report.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::tool {
namespace {

static_assert(kNoVerdictCode == static_cast<int>(Verdict::NoVerdict));

int fail(Verdict verdict, std::string_view message) {
  std::cout.flush();
  std::cerr << "ascsim: error: " << with_relative_paths(message) << '\n';
  return static_cast<int>(verdict);
}

// A pipe's reader may stop early on purpose, as `head` does.
bool lost_standard_output() {
  struct stat status {};
  const bool failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
  return failed && fstat(STDOUT_FILENO, &status) == 0 && !S_ISFIFO(status.st_mode) && !S_ISSOCK(status.st_mode);
}

int guarded_dispatch(const std::string& executable, std::vector<std::string> words) {
  try {
    log_to_standard_error();
    const int code = dispatch(executable, std::move(words));
    return lost_standard_output() ? fail(Verdict::BadInput, "cannot write to standard output") : code;
  } catch (const std::bad_alloc& error) {
    return fail(Verdict::NoVerdict, message_of(error));
  } catch (const UnsupportedSource& error) {
    return fail(Verdict::NoVerdict, error.what());
  } catch (const std::runtime_error& error) {
    // Ctrl-C reaches the compiler too, which then looks like a compile error.
    return was_interrupted() ? fail(Verdict::NoVerdict, "interrupted") : fail(Verdict::BadInput, error.what());
  } catch (const std::exception& error) {
    return fail(Verdict::NoVerdict, std::string("internal error: ") + error.what());
  }
}

}  // namespace
}  // namespace ascsim::tool

int main(int argc, char** argv) {
  // A closed pipe or a file size limit then fails the write, which is reported, instead of killing the run.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  // Otherwise the next file to be opened would take the place of a closed stream.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDWR);
  }
  return ascsim::tool::supervise([=] { return ascsim::tool::guarded_dispatch(argv[0], {argv + 1, argv + argc}); });
}
