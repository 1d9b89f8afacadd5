// Programs write through the C and C++ libraries, so only the system calls show all that they do.
#include "base/private_files.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <ucontext.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <initializer_list>
#include <map>
#include <memory>
#include <sstream>
#include <string>

namespace ascsim::tool {
namespace {

using CallArguments = std::array<long, 6>;

// As the sixth argument, which none of the trapped calls has, it marks a call that the handler itself makes.
constexpr uint32_t kOwnCall = 0x5CA1AB1E;

long own_call(long number, const CallArguments& with) {
  const long result = syscall(number, with[0], with[1], with[2], with[3], with[4], long{kOwnCall});
  return result < 0 ? -errno : result;
}

long as_argument(const std::string& path) { return reinterpret_cast<long>(path.c_str()); }

std::string name_of_descriptor(long descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

// The copies, by the full names of their files.
class PrivateCopies {
 public:
  long open(const CallArguments& with) {
    const std::string name = full_name(with[0], with[1]);
    const bool writes = (with[2] & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) != 0;
    if (!copies_.contains(name)) {
      if (!writes) return own_call(SYS_openat, with);
      if (const long error = make_copy(name, (with[2] & O_CREAT) != 0); error < 0) return error;
    }
    const long flags = with[2] & ~(O_CREAT | O_EXCL | O_NOFOLLOW);
    return own_call(SYS_openat, {AT_FDCWD, as_argument(name_of_descriptor(copies_[name])), flags});
  }

  long rename(const CallArguments& with) {
    const std::string from = full_name(with[0], with[1]);
    if (const long error = copies_.contains(from) ? 0 : make_copy(from, false); error < 0) return error;
    copies_[full_name(with[2], with[3])] = copies_.extract(from).mapped();
    return 0;
  }

  long look_at(long number, CallArguments with, size_t path) {
    const auto copy =
        with[path] == 0 ? copies_.end() : copies_.find(full_name(path == 0 ? AT_FDCWD : with[0], with[path]));
    const std::string name = copy == copies_.end() ? "" : name_of_descriptor(copy->second);
    if (!name.empty()) with[path] = as_argument(name);
    return own_call(number, with);
  }

 private:
  static std::string full_name(long folder, long path) {
    const std::string base = static_cast<int>(folder) == AT_FDCWD ? "/proc/self/cwd" : name_of_descriptor(folder);
    const auto* text = reinterpret_cast<const char*>(path);  // NOLINT(performance-no-int-to-ptr): from a register
    // The C++ library would look at the link first, with a call that is trapped.
    std::string target(PATH_MAX, '\0');
    target.resize(std::max<ssize_t>(readlink(base.c_str(), target.data(), target.size()), 0));
    return (std::filesystem::path(target) / text).lexically_normal();
  }

  long make_copy(const std::string& name, bool may_create) {
    const long original = own_call(SYS_openat, {AT_FDCWD, as_argument(name), O_RDONLY | O_NONBLOCK});
    if (original < 0 && !may_create) return original;
    const int copy = copies_[name] = memfd_create("ascsim", MFD_CLOEXEC);
    if (original < 0) return 0;
    // A device has no end to seek, and is copied as empty.
    for (off_t at = 0, size = lseek(static_cast<int>(original), 0, SEEK_END); at < size;) {
      if (sendfile(copy, static_cast<int>(original), &at, size - at) <= 0) break;
    }
    close(static_cast<int>(original));
    return 0;
  }

  std::map<std::string, int> copies_;
};

long emulate(long number, const CallArguments& with) {
  static auto* const copies = new PrivateCopies;
  if (number == SYS_openat) return copies->open(with);
  if (number == SYS_renameat || number == SYS_renameat2) return copies->rename(with);
#if defined(__x86_64__)
  if (number == SYS_open) return copies->open({AT_FDCWD, with[0], with[1], with[2]});
  if (number == SYS_rename) return copies->rename({AT_FDCWD, with[0], AT_FDCWD, with[1]});
  if (number == SYS_stat || number == SYS_lstat || number == SYS_access) return copies->look_at(number, with, 0);
#endif
  return copies->look_at(number, with, 1);
}

void on_trapped_call(int /*signal*/, siginfo_t* info, void* context) {
  const int saved_errno = errno;
  mcontext_t& cpu = static_cast<ucontext_t*>(context)->uc_mcontext;
#if defined(__x86_64__)
  greg_t* const r = cpu.gregs;
  r[REG_RAX] = emulate(info->si_syscall, {r[REG_RDI], r[REG_RSI], r[REG_RDX], r[REG_R10], r[REG_R8]});
#else
  CallArguments with{};
  std::memcpy(with.data(), cpu.regs, sizeof with);
  cpu.regs[0] = emulate(info->si_syscall, with);
#endif
  errno = saved_errno;
}

// A store to a shared mapping would reach its file with no call at all.
bool unshare_mappings() {
  std::stringstream maps;
  maps << std::ifstream("/proc/self/maps").rdbuf();
  for (std::string line; std::getline(maps, line);) {
    void* begin = nullptr;
    void* end = nullptr;
    char dash = 0;
    std::string permissions;
    std::istringstream(line) >> begin >> dash >> end >> permissions;
    if (permissions != "rw-s") continue;
    const size_t size = static_cast<char*>(end) - static_cast<char*>(begin);
    void* copy = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (copy == MAP_FAILED) return false;
    std::memcpy(copy, begin, size);
    if (mremap(copy, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, begin) == MAP_FAILED) return false;
  }
  return true;
}

// libseccomp leaves out the calls that this machine's architecture lacks.
bool load_call_filter() {
  const std::unique_ptr<void, void (*)(void*)> filter(seccomp_init(SCMP_ACT_ALLOW), seccomp_release);
  const auto answer = [&](uint32_t action, std::initializer_list<const char*> calls) {
    const scmp_arg_cmp is_not_own{5, SCMP_CMP_NE, kOwnCall, 0};
    return std::all_of(calls.begin(), calls.end(), [&](const char* call) {
      const int number = seccomp_syscall_resolve_name(call);
      return number < 0 || seccomp_rule_add_array(filter.get(), action, number, 1, &is_not_own) == 0;
    });
  };
  return filter &&
         answer(SCMP_ACT_TRAP, {"open", "openat", "stat", "lstat", "newfstatat", "statx", "access", "faccessat",
                                "rename", "renameat", "renameat2"}) &&
         // These succeed, and do nothing.
         answer(SCMP_ACT_ERRNO(0),
                {"unlink",    "unlinkat", "mkdir",   "mkdirat",  "rmdir",  "link",     "linkat", "symlink",
                 "symlinkat", "chmod",    "fchmod",  "fchmodat", "chown",  "lchown",   "fchown", "fchownat",
                 "truncate",  "mknod",    "mknodat", "utime",    "utimes", "utimensat"}) &&
         // The C library falls back from the last two to calls that are trapped.
         answer(SCMP_ACT_ERRNO(ENOSYS), {"creat", "execve", "execveat", "socket", "kill", "shmat", "io_uring_setup",
                                         "openat2", "faccessat2"}) &&
         seccomp_load(filter.get()) == 0;
}

}  // namespace

bool keep_files_private() {
  if (!unshare_mappings()) return false;
  struct sigaction action {};
  action.sa_sigaction = &on_trapped_call;
  action.sa_flags = SA_SIGINFO | SA_NODEFER;
  return sigaction(SIGSYS, &action, nullptr) == 0 && load_call_filter();
}

}  // namespace ascsim::tool
