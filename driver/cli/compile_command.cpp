#include <fmt/core.h>

#include "driver/cli/commands.h"
#include "driver/compile/compiler.h"
#include "driver/input_error.h"
#include "driver/run/prepare.h"
#include "driver/run/stop_signals.h"

namespace ascsim::driver {

int execute(const CompileCommand& command) {
  catch_interrupts();
  for (const std::filesystem::path& source : command.sources) {
    std::error_code missing;
    if (!std::filesystem::equivalent(source, command.output, missing)) continue;
    throw InputError(fmt::format("-o {} would overwrite a source", command.output.string()));
  }
  Case given{.entry = command.entry};
  override_settings(given, command.options);
  CompileOptions options = compile_options_of(given, command.options);
  options.embed_sources = !command.no_sources;
  options.tiling_key = command.tiling_key;
  compile_to(command.output, command.sources, options);
  return 0;
}

int execute(const KeysCommand& command) {
  constexpr size_t kMostKeys = 100'000;
  catch_interrupts();
  Case given;
  override_settings(given, command.options);
  for (const auto& [key, arguments] :
       list_keys(command.source, compile_options_of(given, command.options), kMostKeys)) {
    fmt::print("{}{}{}\n", key, arguments.empty() ? "" : "\t", arguments);
  }
  return 0;
}

}  // namespace ascsim::driver
