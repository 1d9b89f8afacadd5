#include <fmt/core.h>

#include <algorithm>

#include "base/input_error.h"
#include "base/stop_signals.h"
#include "compile/compiler.h"
#include "driver/commands.h"
#include "run/session/prepare.h"

namespace ascsim::tool {

namespace {

void require_entry(const std::string& entry, const Manifest& manifest) {
  const auto is_named = [&](const KernelSignature& kernel) {
    return bare_kernel_name(kernel.name) == bare_kernel_name(entry);
  };
  if (entry.empty() || std::any_of(manifest.kernels.begin(), manifest.kernels.end(), is_named)) return;
  throw InputError(fmt::format("--entry {}: the sources have no kernel of that name", entry));
}

}  // namespace

int execute(const CompileCommand& command) {
  catch_interrupts();
  Case given{.sources = command.sources, .entry = command.entry};
  command.given.require_applicable(kind_of(given));
  const OutputGuard guard(command.given.files);
  override_settings(given, command.options);
  CompileOptions options = compile_options_of(given, command.options);
  options.embed_sources = !command.no_sources;
  options.is_executable = true;
  options.tiling_key = command.tiling_key;
  if (command.enables_simt) {
    if (!options.chip->features.simt)
      throw InputError(fmt::format("--enable-simt: {} has no SIMT", options.chip->name));
    options.prelude += kSimtPrelude;
  }
  if (guard.replaces_files() || !command.entry.empty()) {
    const Manifest manifest = read_manifest(compile(command.sources, options));
    guard.spare(manifest.files);
    require_entry(command.entry, manifest);
  }
  compile_to(command.output, command.sources, options);
  return 0;
}

int execute(const KeysCommand& command) {
  constexpr size_t kMostKeys = 100'000;
  catch_interrupts();
  Case given{.sources = {command.source}};
  command.given.require_applicable(kind_of(given));
  override_settings(given, command.options);
  for (const auto& [key, arguments] :
       list_keys(command.source, compile_options_of(given, command.options), kMostKeys)) {
    fmt::print("{}{}{}\n", key, arguments.empty() ? "" : "\t", arguments);
  }
  return 0;
}

}  // namespace ascsim::tool
