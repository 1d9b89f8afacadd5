// aclrtc: compiling kernels while the program runs.
#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <stdexcept>
#include <string>
#include <vector>

#include "acl/acl_rt_compile.h"
#include "base/input_error.h"
#include "base/input_file.h"
#include "base/logging.h"
#include "compile/cache.h"
#include "compile/compiler.h"
#include "compile/plain_reading.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"
#include "library/compiler/compiler_arguments.h"
#include "library/process_life.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

struct RtcProgram {
  std::string name;
  std::string source;
  std::map<std::string, std::string> headers{};
  std::map<std::string, std::string> kernels{};  // their names, by the expressions that ask for them
  std::string binary{};
  std::string log{};
};

// Findings and saved cases name the files, so they must outlast the process.
fs::path kept_text(const Cache& cache, const std::string& name, const std::string& text) {
  const auto write = [&](const fs::path& file) { write_scratch_file(file, text); };
  return cache.find_or_build(content_hash(std::array{name, text}), write,
                             fmt::format("-{}{}", fs::path(name).filename().string(), Cache::kPiece));
}

// The cache has no folders, so clang is shown one that gives the headers their names.
void add_rtc_headers(const RtcProgram& program, const Cache& cache, CompileOptions& options) {
  if (program.headers.empty()) return;
  const fs::path folder = "/aclrtc/include";
  nlohmann::json overlay{{"version", 0}};
  for (const auto& [name, text] : program.headers) {
    overlay["roots"].push_back({{"type", "file"},
                                {"name", (folder / name).lexically_normal().string()},
                                {"external-contents", kept_text(cache, name, text).string()}});
  }
  options.clang_options.push_back("-ivfsoverlay" + kept_text(cache, "headers", overlay.dump()).string());
  options.clang_options.push_back("-I" + folder.string());
}

aclError build_rtc_program(RtcProgram& program, CompileOptions options, const Arguments& warning_options) {
  const Cache cache;
  add_rtc_headers(program, cache, options);
  std::set<std::string> names;
  for (const auto& kernel : program.kernels) names.insert(kernel.second);
  options.entry = fmt::to_string(fmt::join(names, ";"));
  // The built-ins of SIMT come with the extension .asc, which a file of the cache lacks.
  if (options.chip->features.simt) options.prelude.insert(0, kSimtPrelude);
  const fs::path source = kept_text(cache, program.name, program.source);
  const fs::path binary = compile({&source, 1}, options);
  const SourceWarnings warnings = warnings_of(source, options, warning_options, cache.scratch());
  program.log = warnings.text;
  if (warnings.has_errors) return ACL_ERROR_RTC_COMPILATION;
  const Manifest manifest = read_manifest(binary);
  for (const std::string& name : names) {
    const auto is_named = [&](const KernelSignature& kernel) {
      return !kernel.symbol.empty() && (kernel.name == name || kernel.name.ends_with("::" + name));
    };
    if (std::ranges::any_of(manifest.kernels, is_named)) continue;
    program.log += fmt::format("`{}` is no kernel of the program\n", name);
    return ACL_ERROR_RTC_NAME_EXPR_NOT_VALID;
  }
  program.binary = read_input(binary, kMaxSourceBytes);
  prefer_chip(*options.chip);
  return ACL_SUCCESS;
}

aclError compile_rtc_program(RtcProgram& program, const std::vector<std::string>& words) {
  log_to_standard_error();
  program.binary.clear();
  aclError failure = ACL_ERROR_RTC_INVALID_OPTION;
  try {
    const CompilerArguments given = read_compiler_arguments(words);
    if (!given.inputs.empty()) throw InputError(given.inputs.front().word + ": expected an option of the compiler");
    for (const std::string& dropped : given.dropped) spdlog::warn("{}", dropped);
    const CompileOptions options = options_for_ascend_c(given);
    failure = ACL_ERROR_RTC_COMPILATION;
    return build_rtc_program(program, options, given.warning_options);
  } catch (const UnsupportedSource& error) {
    program.log = error.what();
  } catch (const std::runtime_error& error) {
    program.log = error.what();
    return failure;
  }
  ascsim_acl_is_not_modelled(("a source for aclrtc: " + program.log).c_str());
}

template <class Result, class Give>
aclError rtc_query(aclrtcProg program, Result* result, const Give& give) {
  if (program == nullptr) return ACL_ERROR_RTC_INVALID_PROG;
  if (result == nullptr) return ACL_ERROR_RTC_INVALID_INPUT;
  give(*static_cast<RtcProgram*>(program));
  return ACL_SUCCESS;
}

bool are_all_given(const char** texts, int count) {
  return count == 0 || (count > 0 && texts != nullptr && std::count(texts, texts + count, nullptr) == 0);
}

}  // namespace

extern "C" {

aclError aclrtcCreateProg(aclrtcProg* program, const char* source, const char* name, int header_count,
                          const char** headers, const char** header_names) {
  if (program == nullptr || source == nullptr || !are_all_given(headers, header_count) ||
      !are_all_given(header_names, header_count)) {
    return ACL_ERROR_RTC_INVALID_INPUT;
  }
  auto* made = new RtcProgram{name != nullptr ? name : "default_program", source};
  for (int i = 0; i < header_count; ++i) made->headers[header_names[i]] = headers[i];
  *program = made;
  return ACL_SUCCESS;
}

aclError aclrtcDestroyProg(aclrtcProg* program) {
  if (program == nullptr || *program == nullptr) return ACL_ERROR_RTC_INVALID_PROG;
  delete static_cast<RtcProgram*>(*program);
  *program = nullptr;
  return ACL_SUCCESS;
}

aclError aclrtcAddNameExpr(aclrtcProg program, const char* expression) {
  if (program == nullptr) return ACL_ERROR_RTC_INVALID_PROG;
  if (expression == nullptr) return ACL_ERROR_RTC_INVALID_INPUT;
  auto& own = *static_cast<RtcProgram*>(program);
  if (!own.binary.empty()) return ACL_ERROR_RTC_NO_NAME_EXPR_AFTER_COMPILATION;
  const std::string spelled = expression;
  const size_t start = spelled.find_first_not_of("&: ");
  if (start == std::string::npos) return ACL_ERROR_RTC_NAME_EXPR_NOT_VALID;
  own.kernels.try_emplace(spelled, spelled.substr(start));
  return ACL_SUCCESS;
}

aclError aclrtcCompileProg(aclrtcProg program, int option_count, const char** options) {
  if (program == nullptr) return ACL_ERROR_RTC_INVALID_PROG;
  if (!are_all_given(options, option_count)) return ACL_ERROR_RTC_INVALID_INPUT;
  return compile_rtc_program(*static_cast<RtcProgram*>(program), {options, options + option_count});
}

aclError aclrtcGetLoweredName(aclrtcProg program, const char* expression, const char** name) {
  if (program == nullptr) return ACL_ERROR_RTC_INVALID_PROG;
  if (expression == nullptr || name == nullptr) return ACL_ERROR_RTC_INVALID_INPUT;
  const auto& own = *static_cast<RtcProgram*>(program);
  if (own.binary.empty()) return ACL_ERROR_RTC_NO_LOWERED_NAMES_BEFORE_COMPILATION;
  const auto kernel = own.kernels.find(expression);
  if (kernel == own.kernels.end()) return ACL_ERROR_RTC_NAME_EXPR_NOT_VALID;
  *name = kernel->second.c_str();
  return ACL_SUCCESS;
}

aclError aclrtcGetBinDataSize(aclrtcProg program, size_t* size) {
  return rtc_query(program, size, [=](const RtcProgram& own) { *size = own.binary.size(); });
}

aclError aclrtcGetBinData(aclrtcProg program, char* binary) {
  return rtc_query(program, binary, [=](const RtcProgram& own) { own.binary.copy(binary, own.binary.size()); });
}

aclError aclrtcGetCompileLogSize(aclrtcProg program, size_t* size) {
  return rtc_query(program, size, [=](const RtcProgram& own) { *size = own.log.size() + 1; });
}

aclError aclrtcGetCompileLog(aclrtcProg program, char* log) {
  return rtc_query(program, log, [=](const RtcProgram& own) { std::copy_n(own.log.c_str(), own.log.size() + 1, log); });
}

}  // extern "C"
}  // namespace ascsim::tool
