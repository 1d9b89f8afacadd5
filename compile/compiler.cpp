#include "compile/compiler.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/input_error.h"
#include "base/input_file.h"
#include "base/output_file.h"
#include "compile/compilation.h"
#include "compile/entry_point.h"
#include "compile/operator_options.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;

// A link keeps its own folder, where its includes are looked up.
fs::path absolute_file(const fs::path& file) {
  size_of_input(file);
  return fs::canonical(fs::absolute(file).parent_path()) / file.filename();
}

Manifest request_for(std::span<const fs::path> sources, const CompileOptions& options) {
  Manifest request{.options = options};
  std::transform(sources.begin(), sources.end(), std::back_inserter(request.sources), absolute_file);
  for (fs::path& folder : request.options.includes) folder = fs::weakly_canonical(fs::absolute(folder));
  for (fs::path& file : request.options.forced_includes) file = absolute_file(file);
  if (!options.is_separate) add_operator_options(request.sources, request.options);
  return request;
}

// A full disk or a forbidden folder is the user's to fix.
template <class Action>
auto reporting_file_errors(const Action& action) {
  try {
    return action();
  } catch (const fs::filesystem_error& error) {
    throw InputError(fmt::format("{}: {}", error.path1().string(), error.code().message()));
  } catch (const OutputError& error) {
    throw InputError(error.what());
  }
}

}  // namespace

fs::path compile(std::span<const fs::path> sources, const CompileOptions& options) {
  if (sources.empty()) throw InputError("there is no source to compile");
  return reporting_file_errors([&] { return Compilation(request_for(sources, options), {}).run(); });
}

CompiledObject compile_object(const fs::path& source, CompileOptions options) {
  options.is_separate = true;
  return reporting_file_errors([&] {
    const Manifest request = request_for({&source, 1}, options);
    Compilation compilation(request, {});
    const fs::path path = compilation.run();
    return CompiledObject{path, compilation.units().dependencies, compilation.units().stubs};
  });
}

std::vector<KernelKey> list_keys(const fs::path& source, const CompileOptions& options, size_t most) {
  return reporting_file_errors([&] { return Compilation(request_for({&source, 1}, options), {}).keys(most); });
}

void compile_to(const fs::path& output, std::span<const fs::path> sources, const CompileOptions& options) {
  for (const fs::path& source : sources) {
    if (std::error_code missing; fs::equivalent(source, output, missing)) {
      throw InputError(fmt::format("{}: the output would overwrite this source", source.string()));
    }
  }
  reporting_file_errors([&] {
    OutputFile file(output);
    const fs::path binary = compile(sources, options);
    file.stream() << open_input(binary).rdbuf();
    file.commit();
    if (!file.is_standard_output() && read_manifest(binary).options.is_executable) make_executable(output);
    return output;
  });
}

fs::path compile_edited(const Manifest& manifest, const SourceTexts& edited) {
  return reporting_file_errors([&] { return Compilation(manifest, {.edited = &edited}).run(); });
}

fs::path rebuild(const Manifest& manifest) {
  if (manifest.sources.empty()) throw InputError("the binary names no source to rebuild it from");
  return reporting_file_errors([&] { return Compilation(manifest, {.carried = &manifest.files}).run(); });
}

}  // namespace ascsim::tool
