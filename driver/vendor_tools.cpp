// What the stand-in toolkit calls `msopprof` and `mssanitizer`. Each is `ascsim exec` under another command line.
#include <fmt/chrono.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <ctime>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/input_error.h"
#include "driver/commands.h"
#include "run/cases/case_reader.h"

namespace ascsim::tool {
namespace {

struct ToolOption {
  std::string name;
  std::string value;

  bool is(std::string_view wanted, std::initializer_list<std::string_view> values) const {
    return name == wanted && std::ranges::any_of(values, [&](auto each) { return boost::iequals(value, each); });
  }
  [[noreturn]] void refuse(std::string_view tool) const {
    throw InputError(fmt::format("{}{}{}: ascsim's stand-in for {} cannot honour this", name, value.empty() ? "" : "=",
                                 value, tool));
  }
};

ToolOption tool_option_of(const std::string& word) {
  const size_t equals = word.find('=');
  return {word.substr(0, equals), equals == std::string::npos ? "" : word.substr(equals + 1)};
}

// Those before the program, which goes to `command` with its arguments.
std::vector<ToolOption> take_tool_options(std::span<const std::string> words, ExecCommand& command) {
  std::vector<ToolOption> options;
  auto word = words.begin();
  while (word != words.end() && word->starts_with('-') && *word++ != "--") {
    ToolOption& option = options.emplace_back(tool_option_of(word[-1]));
    if (option.name == "-t" && word != words.end()) option = {"--tool", *word++};
  }
  command.words.assign(word, words.end());
  return options;
}

void require_program(const ExecCommand& command, std::string_view tool) {
  if (command.words.empty()) throw InputError(fmt::format("expected a program, as in `{} ./demo`", tool));
}

}  // namespace

int run_profiler(const std::vector<std::string>& words) {
  ExecCommand command;
  ProcessSettings& settings = command.settings;
  settings.profiles_timeline = !words.empty() && words[0] == "simulator";
  std::filesystem::path output;
  for (const ToolOption& option :
       take_tool_options(std::span(words).subspan(settings.profiles_timeline ? 1 : 0), command)) {
    if (option.name == "--soc-version") {
      settings.device.chip = &chip_named(option.value);
    } else if (option.name == "--output") {
      output = option.value;
    } else if (option.name == "--application" && command.words.empty()) {
      command.words = {"sh", "-c", option.value};
    } else if (!option.is("--aic-metrics", {"PipeUtilization"})) {
      option.refuse("msopprof");
    }
  }
  require_program(command, "msopprof");
  settings.profile_folder =
      output / fmt::format("OPPROF_{:%Y%m%d%H%M%S}_{}", fmt::localtime(std::time(nullptr)), getpid());
  fmt::print(stderr, "ascsim stands in for msopprof: it writes its own tables of estimated times to {}\n",
             settings.profile_folder.string());
  return execute(command);
}

int run_sanitizer(const std::vector<std::string>& words) {
  ExecCommand command;
  std::vector<ToolOption> options = take_tool_options(words, command);
  require_program(command, "mssanitizer");
  // The vendor's examples also put them last, and a check that was asked for must not be dropped.
  while (std::ranges::find(words, "--") == words.end() && command.words.size() > 1) {
    ToolOption last = tool_option_of(command.words.back());
    if (last.name != "--tool" && last.name != "--leak-check" && last.name != "--check-unused-memory") break;
    options.push_back(std::move(last));
    command.words.pop_back();
  }
  for (const ToolOption& option : options) {
    const bool is_so_anyway = option.is("--tool", {"memcheck", "racecheck", "initcheck", "synccheck"}) ||
                              option.is("--leak-check", {"no"}) || option.is("--check-unused-memory", {"no"});
    if (!is_so_anyway) option.refuse("mssanitizer");
  }
  fmt::print(stderr, "ascsim stands in for mssanitizer: it runs all its own checks, whichever tool is named\n");
  return execute(command);
}

}  // namespace ascsim::tool
