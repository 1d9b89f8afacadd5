#include "compile/clang.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <system_error>

#include "base/input_error.h"
#include "base/process.h"
#include "compile/diagnostics.h"
#include "compile/resources.h"
#include "sim/memory/memory_limits.h"

namespace ascsim::tool {
namespace {

constexpr const char* kLibraryWraps =
    "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset,--wrap=abort,--wrap=__assert_fail,--wrap=clock,--wrap=memcmp,"
    "--wrap=fread,--wrap=fwrite,--wrap=read,--wrap=write,--wrap=_ZNSi4readEPcl,--wrap=_ZNSo5writeEPKcl,--wrap=sinf,"
    "--wrap=cosf,--wrap=tanf,--wrap=sincosf";

std::string clang_command() {
  const char* chosen = std::getenv("ASCSIM_CLANG");
  return chosen != nullptr && *chosen != '\0' ? chosen : "clang++";
}

void require_memory(const std::string& diagnostics) {
  if (tells_of(diagnostics, Topic::CompilerOutOfMemory)) throw OutOfMemory("more for the compiler");
}

// clang says so in the words of a crash, which would blame the source.
void require_room_on_disk(const std::string& diagnostics) {
  for (const int error : {ENOSPC, EDQUOT}) {
    if (diagnostics.find(fmt::format(": {}\n", std::strerror(error))) == std::string::npos) continue;
    throw InputError(fmt::format("the compiler cannot write its output: {}; ASCSIM_CACHE_DIR and TMPDIR move it",
                                 std::strerror(error)));
  }
}

}  // namespace

// sim/code must be able to tell what each call is to.
#if defined(__x86_64__)
constexpr const char* kFormOfCalls = "-fno-plt";
#else
constexpr const char* kFormOfCalls = "-fplt";
#endif

Arguments chip_macros(const Chip& chip, bool is_cube_build) {
  const std::string_view core = is_cube_build ? "CUBE" : "VEC";
  return {fmt::format("-D__NPU_ARCH__={}", chip.npu_arch),
          fmt::format("-D__CCE_AICORE__={}", chip.cce_aicore),
          fmt::format("-D__DAV_C{}__", chip.cce_aicore),
          fmt::format("-D__DAV_C{}_{}__", chip.cce_aicore, core),
          fmt::format("-D__DAV_{}__", core),
          "-DASC_DEVKIT_MAJOR=9",
          "-DASC_DEVKIT_MINOR=1",
          "-DASC_DEVKIT_VERSION_NUM=90100000"};
}

Arguments preprocessing_arguments(const CompileOptions& options) {
  Arguments arguments = chip_macros(*options.chip, options.is_cube_build);
  const auto add = [&](std::initializer_list<std::string> more) { arguments.insert(arguments.end(), more); };
  add({"-E", "-x", "c++", "-std=c++17", "-Wno-everything", "-fPIC", "-DASCSIM", "-DASCSIM_REWRITE"});
  // Names the device's compiler, which does not build unit suites.
  if (!options.is_unit_suite) add({"-D__CCE__"});
  // Shows where `#if` tests a dtype that was not given.
  if (!options.names.arguments().empty()) add({"-Wundef"});
  for (const std::string& define : options.defines) {
    if (define.empty()) throw InputError("-D needs the name of a macro");
    add({"-D" + define});
  }
  if (options.is_separate) add({"-DASCSIM_SEPARATE"});
  if (options.is_separate || options.is_executable) add({"-DASCSIM_PROBED"});
  if (options.has_launch_stubs) add({"-DASCSIM_LAUNCH_STUBS"});
  arguments.insert(arguments.end(), options.clang_options.begin(), options.clang_options.end());
  // Ours come first, in case a user's folders hold the vendor's toolkit. Names that may be the user's own come last.
  const std::vector<std::filesystem::path>& ours = header_folders();
  add({"-I", ours[0], "-I", ours[1], "-I", ours[2] / "first"});
  for (const std::filesystem::path& folder : options.includes) add({"-I", folder});
  // The second is for includes that step out of a folder of the vendor's toolkit.
  add({"-I", ours[2], "-I", ours[2] / "impl"});
  add({"-include", ours[0] / "ascsim/ascendc/qualifiers.h", "-include", ours[1] / "ascsim/rewritten.h"});
  // The device's compiler has `half` built in, and some operators name it before they include anything.
  if (!options.names.arguments().empty()) add({"-include", ours[0] / "ascsim/ascendc/number_types.h"});
  if (options.is_unit_suite) {
    // Tests include headers of the operator's host side.
    add({"-I", resource_folder() / "toolkit/include", "-I", resource_folder() / "toolkit/names"});
    add({"-include", ours[1] / "ascsim/unit_suite.h"});
  }
  // Last, since the toolkit's host side has its own headers by some of these names.
  add({"-I", ours[2] / "programs"});
  for (const std::filesystem::path& file : options.forced_includes) add({"-include", file});
  return arguments;
}

Arguments built_in_arguments(const std::filesystem::path& source, const Chip& chip) {
  if (source.extension() != ".asc" || !chip.features.simt) return {};
  return {"-include", header_folders()[0] / "ascsim/simt/built_ins.h"};
}

const Arguments& building_arguments() {
  static const Arguments arguments = {
      "-std=c++17", "-w", "-ferror-limit=10", "-shared", "-fPIC", kFormOfCalls,
      // These became errors after clang 14, and the device compiler takes such code. `-w` leaves errors on.
      "-Wno-missing-template-arg-list-after-template-kw", "-Wno-c++11-narrowing-const-reference",
      "-Wno-enum-constexpr-conversion", "-Wno-extraneous-template-head", "-Wno-strict-primary-template-shadow",
      "-Wno-parentheses", "-Wno-initializer-overrides", "-Wno-invalid-specialization",
      // More optimisation deletes polling loops, and wider accesses escape the hooks.
      "-O1", "-fno-builtin", "-fno-strict-aliasing", "-ffp-contract=off", "-fno-finite-loops",
      // A call site is a chain of return addresses, and no two calls may share one.
      "-g", "-gdwarf-aranges", "-fdebug-compilation-dir=/", "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls",
      "-mllvm", "-enable-tail-merge=false", "-mllvm", "-simplifycfg-hoist-common=false", "-mllvm",
      "-simplifycfg-sink-common=false",
      // The simulator is the runtime of this instrumentation.
      "-fsanitize=thread,integer-divide-by-zero,array-bounds,return,unreachable", "-fno-sanitize-recover=array-bounds",
      "-fsanitize-coverage=bb,no-prune,trace-pc", "-fno-sanitize-link-runtime", "-fno-sanitize-thread-func-entry-exit",
      "-fno-sanitize-thread-atomics", "-mllvm", "-tsan-instrument-read-before-write", "-mllvm",
      "-tsan-distinguish-volatile", "-Wl,--wrap=exit,--wrap=_exit,--wrap=_Exit,--wrap=__cxa_atexit",
      "-Wl,--wrap=quick_exit,--wrap=__cxa_at_quick_exit,--wrap=pthread_exit,--wrap=sigprocmask,--wrap=pthread_sigmask",
      "-Wl,--wrap=execl,--wrap=execle,--wrap=execlp,--wrap=execv,--wrap=execve,--wrap=execvp,--wrap=execvpe",
      "-Wl,--wrap=fexecve,--wrap=close,--wrap=close_range,--wrap=closefrom", kLibraryWraps,
      // The simulator has its own copies of inline functions, which are not instrumented.
      "-Wl,-Bsymbolic"};
  return arguments;
}

Arguments library_wrap_arguments() { return {kLibraryWraps}; }

std::string compiler_identity() {
  struct stat file {};
  stat(file_of_program(clang_command()).c_str(), &file);
  std::string identity = fmt::format("{} {}.{}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
  for (const char* name : {"CCC_OVERRIDE_OPTIONS", "COMPILER_PATH", "CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH"}) {
    if (const char* value = std::getenv(name)) identity += fmt::format("\n{}={}", name, value);
  }
  return identity;
}

ClangResult run_clang(Arguments arguments) {
  const std::string clang = clang_command();
  arguments.emplace_back("-fno-crash-diagnostics");
#if defined(__aarch64__)
  // As on x86-64: a signed `char`, a frame for every function, and return addresses that carry no signature.
  arguments.insert(arguments.begin(), {"-fsigned-char", "-mno-omit-leaf-frame-pointer", "-mbranch-protection=none"});
#endif
  const MemoryFile log;
  int status = 0;
  try {
    status = wait_for(start_program({clang, std::move(arguments), {{STDERR_FILENO, log.descriptor()}}}));
  } catch (const std::system_error& error) {
    throw InputError(fmt::format("cannot run {}: {}; install clang 14 or later, or name it in ASCSIM_CLANG", clang,
                                 error.code().message()));
  }
  std::string diagnostics = log.head(kMaxSourceBytes);
  if (status != 0) require_memory(diagnostics);
  if (WIFSIGNALED(status)) throw InputError(fmt::format("{} ended: {}", clang, strsignal(WTERMSIG(status))));
  if (status != 0) require_room_on_disk(diagnostics);
  return {status == 0, std::move(diagnostics)};
}

}  // namespace ascsim::tool
