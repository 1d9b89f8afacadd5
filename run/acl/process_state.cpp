#include "run/acl/process_state.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <ext/stdio_sync_filebuf.h>
#include <iostream>
#include <tuple>

#include "base/descriptors.h"

namespace ascsim::tool {
namespace {

// Above those that a program would choose for itself.
int lowest_copy() {
  constexpr rlim_t kHighDescriptor = 512;
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  return static_cast<int>(std::min(kHighDescriptor, limit.rlim_cur / 2));
}

// The lower descriptors must be open, so that a closed stream gets its own back.
void reopen_if_closed(std::FILE* file, int descriptor) {
  if (fileno(file) == descriptor) return;
  close(descriptor);
  std::ignore = std::freopen("/dev/null", "w", file);
  if (descriptor == STDERR_FILENO) std::setvbuf(file, nullptr, _IONBF, 0);
}

void restore_stream(std::ostream& stream, std::streambuf& buffer, const std::ios& format) {
  stream.rdbuf(&buffer);
  stream.copyfmt(format);
}

}  // namespace

ProcessState::ProcessState() {
  std::fflush(stdout);
  for (const int descriptor : open_descriptors()) keep(descriptor);
  for (int signal = 1; signal < SIGSYS; ++signal) sigaction(signal, nullptr, &actions_[signal]);
  output_format_.copyfmt(std::cout);
  error_format_.copyfmt(std::cerr);
}

ProcessState::~ProcessState() {
  constexpr itimerval kNoAlarm{};
  setitimer(ITIMER_REAL, &kNoAlarm, nullptr);
  for (const auto& [signal, action] : actions_) sigaction(signal, &action, nullptr);
  for (const auto& [descriptor, copy] : copies_) {
    if (descriptor == STDOUT_FILENO) reopen_if_closed(stdout, descriptor);
    if (descriptor == STDERR_FILENO) reopen_if_closed(stderr, descriptor);
    dup3(copy, descriptor, descriptor > STDERR_FILENO ? O_CLOEXEC : 0);
    close(copy);
  }
  std::clearerr(stdout);
  // The streams' first buffers are gone if the program has turned off their synchronisation.
  // NOLINTBEGIN(bugprone-unhandled-exception-at-new): with no memory left, the streams cannot be restored anyway
  static auto* const output = new __gnu_cxx::stdio_sync_filebuf<char>(stdout);
  static auto* const error = new __gnu_cxx::stdio_sync_filebuf<char>(stderr);
  // NOLINTEND(bugprone-unhandled-exception-at-new)
  restore_stream(std::cout, *output, output_format_);
  restore_stream(std::cerr, *error, error_format_);
  std::locale::global(locale_);
}

void ProcessState::keep(int descriptor) {
  const int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, lowest_copy());
  if (copy >= 0) copies_[descriptor] = copy;
}

void ProcessState::pause() { open_at_pause_ = open_descriptors(); }

void ProcessState::resume() {
  for (const int descriptor : open_descriptors()) {
    if (open_at_pause_.contains(descriptor)) continue;
    if ((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) traces_.insert(descriptor);
    keep(descriptor);
  }
}

bool ProcessState::owns(int descriptor) const {
  const auto holds_it = [=](const auto& pair) { return pair.first == descriptor || pair.second == descriptor; };
  return descriptor > STDERR_FILENO && std::any_of(copies_.begin(), copies_.end(), holds_it);
}

void ProcessState::detach() const {
  const int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  for (const int descriptor : traces_) dup3(nowhere, descriptor, O_CLOEXEC);
  close(nowhere);
  for (const int signal : {SIGINT, SIGTERM}) {
    struct sigaction now {};
    sigaction(signal, nullptr, &now);
    if (now.sa_handler == actions_.at(signal).sa_handler) std::signal(signal, SIG_DFL);
  }
}

}  // namespace ascsim::tool
