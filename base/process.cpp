#include "base/process.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/search_path.hpp>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <system_error>

#include "base/descriptors.h"

namespace ascsim::tool {
namespace {

namespace bp = boost::process;

std::string bytes_at(int descriptor, off_t begin, off_t count) {
  std::string bytes(count, '\0');
  bytes.resize(std::max<ssize_t>(pread(descriptor, bytes.data(), bytes.size(), begin), 0));
  return bytes;
}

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

void refuse_network_sockets() {
  scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
  const scmp_arg_cmp is_not_local{0, SCMP_CMP_NE, AF_UNIX, 0};
  seccomp_rule_add_array(filter, SCMP_ACT_ERRNO(ENETDOWN), SCMP_SYS(socket), 1, &is_not_local);
  seccomp_load(filter);
  seccomp_release(filter);
}

}  // namespace

MemoryFile::MemoryFile(std::string_view bytes) : descriptor_(memfd_create("ascsim", MFD_CLOEXEC)) {
  if (descriptor_ >= 0 && replace(bytes)) return;
  const int error = errno;
  close(descriptor_);
  throw std::system_error(error, std::generic_category(), "cannot capture the output of a process");
}

MemoryFile::~MemoryFile() { close(descriptor_); }

bool MemoryFile::replace(std::string_view bytes) const {
  return ftruncate(descriptor_, 0) == 0 && pwrite(descriptor_, bytes.data(), bytes.size(), 0) == std::ssize(bytes);
}

std::string MemoryFile::head(off_t most) const {
  return bytes_at(descriptor_, 0, std::clamp<off_t>(lseek(descriptor_, 0, SEEK_END), 0, most));
}

std::string MemoryFile::tail(off_t most) const {
  return bytes_at(descriptor_, std::max<off_t>(lseek(descriptor_, 0, SEEK_END) - most, 0), most);
}

std::filesystem::path file_of_program(const std::string& program) {
  if (program.find('/') != std::string::npos) return program;
  return (std::getenv("PATH") != nullptr ? bp::search_path(program) : bp::search_path(program, {"/bin", "/usr/bin"}))
      .string();
}

pid_t start_program(const Command& command) {
  const std::string file = file_of_program(command.program);
  if (file.empty()) throw std::system_error(ENOENT, std::generic_category(), command.program);
  bp::environment environment = boost::this_process::environment();
  for (const auto& [name, value] : command.environment) environment[name] = value;
  const auto set_up = [&](auto& /*executor*/) {
    command.has_own_group ? setpgid(0, 0) : prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (!command.folder.empty() && chdir(command.folder.c_str()) != 0) _exit(EXIT_FAILURE);
    if (command.is_offline) refuse_network_sockets();
    // In rising order, so that our descriptor 3 is copied before it is replaced.
    for (const auto& [theirs, ours] : command.descriptors) {
      dup2(ours, theirs);
      fcntl(theirs, F_SETFD, 0);
    }
  };
  // Boost learns of a failed start through a pipe, which another thread's child could inherit and hold open.
  static std::mutex one_at_a_time;
  const std::lock_guard lock(one_at_a_time);
  bp::child child(bp::exe = file, bp::args = command.arguments, environment, bp::extend::on_exec_setup = set_up);
  child.detach();
  return child.id();
}

int wait_for(pid_t child) {
  int status = -1;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

Fork::Fork(const std::string& purpose) : child_(fork()) {
  if (child_ < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process for " + purpose);
  if (is_child()) prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void Fork::detach_files() const noexcept try {
  for (const int descriptor : open_descriptors()) {
    if (descriptor != answer_.descriptor()) detach_descriptor(descriptor);
  }
} catch (const std::exception&) {
  _exit(1);
}

void Fork::set_answer(std::string_view bytes) const {
  if (!answer_.replace(bytes)) _exit(1);
}

}  // namespace ascsim::tool
