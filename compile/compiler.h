// From Ascend C sources to a kernel binary.
#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/input_error.h"
#include "compile/kernel_keys.h"
#include "compile/launch_stubs.h"
#include "compile/manifest.h"
#include "compile/options.h"
#include "compile/resources.h"

namespace ascsim::tool {

// The path of the binary in the cache. Throws InputError and UnsupportedSource.
std::filesystem::path compile(std::span<const std::filesystem::path> sources, const CompileOptions& options);

// The same, copied to `output`, which appears whole or not at all.
void compile_to(const std::filesystem::path& output, std::span<const std::filesystem::path> sources,
                const CompileOptions& options);

struct CompiledObject {
  std::filesystem::path path;  // in the cache
  std::set<std::string> dependencies;
  std::vector<LaunchStub> stubs;
};

// One source, for a linker. It is taken as it is, even inside an operator's folder.
CompiledObject compile_object(const std::filesystem::path& source, CompileOptions options);

// The first keys that a template kernel selects for these dtypes, or else those that the source tests for.
std::vector<KernelKey> list_keys(const std::filesystem::path& source, const CompileOptions& options, size_t most);

// Compiles the sources that a binary carries, under their original names.
std::filesystem::path rebuild(const Manifest& manifest);

// Compiles the sources on disk again, as if some of the files held other texts.
std::filesystem::path compile_edited(const Manifest& manifest, const SourceTexts& edited);

}  // namespace ascsim::tool
