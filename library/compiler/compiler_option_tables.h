// What `ascsim compiler` does with each option that needs no code of its own. A `*` stands for any ending.
#pragma once

#include <algorithm>
#include <span>
#include <string_view>

namespace ascsim::tool::compiler_options {

inline bool is_among(std::string_view word, std::span<const std::string_view> patterns) {
  return std::any_of(patterns.begin(), patterns.end(), [&](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern;
  });
}

// clang-format off

// Their value is joined to them, or is the next word.
inline constexpr std::string_view kWithValue[] = {
    "-o", "-x", "-D", "-U", "-I", "-L", "-l", "-isystem", "-iquote", "-idirafter", "-include", "-imacros", "-MF", "-MT",
    "-MQ"};
// Their value is the next word. A name with two dashes may also be joined to it by `=`.
inline constexpr std::string_view kWithNextWord[] = {
    "-Xlinker", "-Xclang", "-Xpreprocessor", "-Xassembler", "-mllvm", "-z", "-u", "-T", "-e", "-B", "-target",
    "-include-pch", "--sysroot", "--param", "--npu-arch", "--npu-soc"};

// Their place among the inputs matters.
inline constexpr std::string_view kAmongInputs[] = {"-l*", "-Wl,*", "-Xlinker"};
inline constexpr std::string_view kOfLinker[] = {
    "-L*", "-shared", "--shared", "-rdynamic", "-pie", "-no-pie", "-fuse-ld=*", "--ld-path=*", "-z", "-u", "-T", "-e",
    "-B*", "-static-libgcc", "-static-libstdc++", "-shared-libgcc", "-nostdlib", "-nostdlib++", "-nodefaultlibs",
    "-nostartfiles", "--rtlib=*", "-rtlib=*", "-print-*", "--print-*", "-dump*"};

// Objects of Ascend C are always machine code, and any linker may get them.
inline constexpr std::string_view kOfLinkTimeOptimisation[] = {"-flto*", "-fno-fat-lto-objects", "-ffat-lto-objects"};

// clang's front end gets these for Ascend C too.
inline constexpr std::string_view kOfLanguage[] = {
    "-fvisibility*", "-fexceptions", "-fno-exceptions", "-frtti", "-fno-rtti", "-fsigned-char", "-funsigned-char",
    "-fwrapv", "-fno-strict-overflow", "-ftemplate-*", "-fconstexpr-*", "-fbracket-depth=*", "-fpermissive",
    "-fno-access-control", "-fms-extensions", "-fdeclspec", "-fchar8_t", "-fno-char8_t", "-fsized-deallocation",
    "-faligned-new", "-fno-operator-names", "-fno-threadsafe-statics", "-ferror-limit=*", "-pthread", "-fopenmp*",
    "--gcc-toolchain=*", "--gcc-install-dir=*", "--sysroot=*", "-stdlib=libstdc++", "-fmacro-prefix-map=*"};
// The same, and the IR of device code then loses them.
inline constexpr std::string_view kOfHostProcessor[] = {
    "-march=*", "-mtune=*", "-mcpu=*", "-mavx*", "-msse*", "-mssse3", "-mfma", "-mf16c", "-mbmi*", "-mpopcnt"};

// For the pass that finds warnings.
inline constexpr std::string_view kOfWarnings[] = {"-W*", "-w", "-pedantic*"};
inline constexpr std::string_view kLowOptimisation[] = {"-O", "-O0", "-O1", "-Os", "-Oz", "-Og"};

// These ask for what is always so, or choose among machine codes and messages that mean the same.
inline constexpr std::string_view kWithoutEffect[] = {
    "-O2", "-O3", "-g*", "-v", "-pipe", "-Qunused-arguments", "-m64", "-mcmodel=*", "--param", "-fPIC", "-fpic",
    "-fPIE", "-fpie",
    "-fno-pie", "-fno-PIE", "-fno-plt", "-fcommon", "-fno-common", "-fdiagnostics-*", "-fno-diagnostics-*",
    "-fcolor-diagnostics", "-fno-color-diagnostics", "-fmessage-length=*", "-fmacro-backtrace-limit=*",
    "-fstack-protector*", "-fno-stack-protector", "-fstack-clash-protection", "-fstack-check", "-fcf-protection*",
    "-ffunction-sections", "-fdata-sections", "-fstrict-aliasing", "-fno-strict-aliasing", "-fomit-frame-pointer",
    "-fno-omit-frame-pointer", "-funroll-loops", "-fno-unroll-loops", "-finline*", "-fno-inline*", "-fbuiltin",
    "-fno-builtin*", "-fvectorize", "-fno-vectorize", "-ftree-vectorize", "-fno-fast-math", "-ffp-contract=off",
    "-fno-math-errno", "-fno-trapping-math", "-fno-semantic-interposition", "-fasynchronous-unwind-tables",
    "-funwind-tables", "-fstandalone-debug", "-fno-limit-debug-info", "-fno-lto", "-fno-ident",
    "-fno-canonical-system-headers", "-no-canonical-prefixes", "-Wp,-D_FORTIFY_SOURCE*", "-Wp,-U_FORTIFY_SOURCE*"};

// The vendor's. Every run is checked and can print, and every run mode simulates the device's code.
inline constexpr std::string_view kVendorsWithoutEffect[] = {
    "--run-mode=npu", "--run-mode=sim", "--run-mode=cpu", "--sanitizer", "--cce-enable-sanitizer", "--cce-enable-print",
    "--cce-mask-opt", "--cce-long-call*", "--cce-ignore-always-inline*", "--cce-disable-kernel-global-attr-check",
    "--cce-fatobj-link", "--cce-aicore-input-parameter-size=*", "--cce-soc-core-type=*", "-Xaicore-start",
    "-Xaicore-end"};
// These ask for facts about the device's machine code.
inline constexpr std::string_view kVendorsReports[] = {
    "--cce-res-usage", "--cce-auto-sync-log=*", "--save-temp-files", "-save-temps*", "--save-temps*"};
// After `-mllvm`. They tune the device's machine code.
inline constexpr std::string_view kVendorsTuning[] = {
    "-cce-aicore-stack-size=*", "-cce-aicore-function-stack-size=*", "-cce-aicore-record-overflow=*",
    "-cce-aicore-addr-transform*", "-cce-aicore-jump-expand=*", "-cce-aicore-mask-opt=*", "-cce-aicore-or-combine=*",
    "-cce-aicore-long-call*", "-cce-aicore-hoist-movemask=*", "-cce-aicore-dcci-insert-for-scalar=false",
    "-instcombine-code-sinking=*"};

// clang-format on

}  // namespace ascsim::tool::compiler_options
