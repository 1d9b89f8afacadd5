#include "compile/plain_reading.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "compile/diagnostics.h"
#include "compile/preprocessor.h"
#include "compile/resources.h"

namespace ascsim::tool {
namespace {

bool wants_warnings(const Arguments& asked) {
  const auto turns_on = [](const std::string& option) { return !option.starts_with("-Wno-"); };
  return std::ranges::any_of(asked, turns_on) && std::ranges::find(asked, "-w") == asked.end();
}

}  // namespace

Arguments plain_reading_arguments(const Chip& chip) {
  Arguments arguments = chip_macros(chip, false);
  arguments.insert(arguments.end(), {"-DASCSIM", "-D__CCE__", "-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib",
                                     "-Xclang", "-fcuda-allow-variadic-functions"});
  const std::vector<std::filesystem::path>& ours = header_folders();
  for (const std::string folder : {ours[0], ours[1], ours[2], ours[2] / "programs"})
    arguments.push_back("-isystem" + folder);
  arguments.insert(arguments.end(), {"-include", ours[1] / "ascsim/editor.h"});
  return arguments;
}

SourceWarnings warnings_of(const std::filesystem::path& source, const CompileOptions& options, const Arguments& asked,
                           const std::filesystem::path& scratch) {
  if (!wants_warnings(asked)) return {};
  Arguments arguments = plain_reading_arguments(*options.chip);
  const auto add = [&](const Arguments& more) { arguments.insert(arguments.end(), more.begin(), more.end()); };
  add({"-std=c++17", "-fsyntax-only", "-ferror-limit=0", "-Qunused-arguments"});
  add(asked);
  // The project's options may be those of g++, or of the vendor's compiler.
  add({"-Wno-unknown-warning-option", "-Wno-unknown-cuda-version", "-Wno-unknown-pragmas", "-Wno-unknown-attributes"});
  add(options.clang_options);
  for (const std::string& define : options.defines) add({"-D" + define});
  for (const std::filesystem::path& folder : options.includes) add({"-I", folder});
  write_scratch_file(scratch / "prelude.h", options.prelude);
  add({"-include", scratch / "prelude.h"});
  for (const std::filesystem::path& file : options.forced_includes) add({"-include", file});
  add({source});

  SourceWarnings warnings;
  for (const Diagnostic& each : read_diagnostics(run_clang(std::move(arguments)).diagnostics)) {
    if (each.level == Diagnostic::Level::Other) continue;
    const bool is_error = each.level == Diagnostic::Level::Error;
    // Past a true error, clang's warnings mean nothing.
    if (is_error && !each.message.is(Topic::WarningMadeError)) {
      spdlog::warn("{}: its warnings are not known, since clang cannot read it without ascsim's rewrite: {}",
                   source.string(), each.message.text);
      return {};
    }
    if (each.message.file.empty() || !Preprocessor::is_user_file(std::filesystem::absolute(each.message.file)))
      continue;
    warnings.text += each.includes + each.shown + each.shown_notes;
    warnings.has_errors = warnings.has_errors || is_error;
  }
  return warnings;
}

}  // namespace ascsim::tool
