#include "base/side_process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <system_error>

#include "base/descriptors.h"
#include "sim/core/host_threads.h"

namespace ascsim::tool {
namespace {

// A file that is being read is opened anew, since a fork shares its position with the parent.
void detach_descriptor(int descriptor) {
  struct stat status {};
  if (fstat(descriptor, &status) != 0 || S_ISDIR(status.st_mode)) return;
  const bool is_input = S_ISREG(status.st_mode) && (fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY;
  const int own = is_input ? open(fmt::format("/proc/self/fd/{}", descriptor).c_str(), O_RDONLY | O_CLOEXEC)
                           : open("/dev/null", O_RDWR | O_CLOEXEC);
  if (is_input) lseek(own, lseek(descriptor, 0, SEEK_CUR), SEEK_SET);
  if (own < 0 || dup2(own, descriptor) < 0) close(descriptor);
  close(own);
}

void detach_descriptors_except(int kept) {
  for (const int descriptor : open_descriptors()) {
    if (descriptor != kept) detach_descriptor(descriptor);
  }
}

}  // namespace

SideProcess::SideProcess() : answer_(memfd_create("ascsim", MFD_CLOEXEC)), lacks_threads_(count_host_threads() > 0) {
  process_ = answer_ < 0 ? -1 : fork();
  if (process_ < 0) {
    const int error = errno;
    close(answer_);
    throw std::system_error(error, std::generic_category(), "cannot start a process for the rerun");
  }
  if (!is_child()) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  try {
    detach_descriptors_except(answer_);
  } catch (const std::exception&) {
    _exit(1);
  }
}

SideProcess::~SideProcess() { close(answer_); }

void SideProcess::answer(const std::string& text) const {
  if (ftruncate(answer_, 0) != 0 || pwrite(answer_, text.data(), text.size(), 0) != std::ssize(text)) _exit(1);
}

SideProcess::End SideProcess::wait() const {
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) {
  }
  std::string text(std::max<off_t>(lseek(answer_, 0, SEEK_END), 0), '\0');
  text.resize(std::max<ssize_t>(pread(answer_, text.data(), text.size(), 0), 0));
  return {text, WIFSIGNALED(status) ? WTERMSIG(status) : 0};
}

}  // namespace ascsim::tool
