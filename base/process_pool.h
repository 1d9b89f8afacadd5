// Runs jobs in processes of their own, so that none can take another down.
#pragma once

#include <cstddef>
#include <functional>
#include <string>

namespace ascsim::tool {

struct ProcessEnd {
  std::string result;  // what the job returned; empty if it did not return
  std::string output;  // the end of what it printed
  int status = 0;      // as waitpid() gives it
  double seconds = 0;
  bool interrupted = false;  // it was told to stop
};

// From anywhere within a job: ends it at once, as if it had returned `result`.
[[noreturn]] void end_job(const std::string& result);

// `job` runs in a forked child, and `on_end` in this process, in the order in which jobs end. After Ctrl-C or SIGTERM
// the running jobs are stopped, no more start, and was_interrupted() holds.
void run_in_processes(size_t count, size_t at_once, const std::function<std::string(size_t)>& job,
                      const std::function<void(size_t, const ProcessEnd&)>& on_end);

}  // namespace ascsim::tool
