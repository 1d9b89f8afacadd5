#include "compile/entry_point.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

#include "compile/resources.h"
#include "source/source.h"

namespace ascsim::tool {
namespace {

#if defined(__x86_64__)
// The binary names no dynamic loader, so Linux jumps here with nothing relocated and no C library. The stack holds
// argc, the arguments, the environment and the auxiliary vector. `{}` is the script.
constexpr std::string_view kEntryPoint = R"(
  .pushsection .text.ascsim_start, "ax"
  .globl _start
  .hidden _start
_start:
  pop %rcx
  lea 8(%rsp,%rcx,8), %rdx  # the environment
  mov %rdx, %rsi
1:lodsq
  test %rax, %rax
  jnz 1b
2:lodsq
  mov %rax, %rcx
  lodsq
  cmp $31, %rcx             # AT_EXECFN, the path by which the binary was executed
  jne 2b
  mov %rax, (%rsp)          # becomes the script's $0
  lea 5f(%rip), %rax
  push %rax
  lea 4f(%rip), %rax
  push %rax
  lea 3f(%rip), %rdi
  push %rdi
  mov %rsp, %rsi
  mov $59, %eax             # execve
  syscall
  mov $127, %edi
  mov $60, %eax             # exit
  syscall
3:.asciz "/bin/sh"
4:.asciz "-c"
5:.asciz "{}"
  .popsection
)";
#else
constexpr std::string_view kEntryPoint;
#endif

}  // namespace

std::string entry_point_code() {
  if (kEntryPoint.empty()) return "";
  const std::string maker = executable_path();
  const std::string script = fmt::format(R"(a='{}'; [ -x "$a" ] || a=ascsim; exec "$a" run "$0" -- "$@")",
                                         boost::algorithm::replace_all_copy(maker, "'", R"('\'')"));
  return fmt::format("\nasm(\"{}\");\n",
                     rewrite::escape(fmt::format(fmt::runtime(kEntryPoint), rewrite::escape(script))));
}

Arguments simulator_link_arguments() {
  const std::filesystem::path folder = resource_folder().parent_path().parent_path() / "lib";
  return {folder / "libascsim.so", "-Xlinker", "-rpath", "-Xlinker", folder, "-pthread"};
}

void make_executable(const std::filesystem::path& binary) {
  namespace fs = std::filesystem;
  if (kEntryPoint.empty() || !fs::is_regular_file(binary)) return;
  const auto readers = static_cast<unsigned>(fs::status(binary).permissions()) & 0444U;
  fs::permissions(binary, static_cast<fs::perms>(readers >> 2U), fs::perm_options::add);
}

}  // namespace ascsim::tool
