// From Ascend C sources to a kernel binary.
#pragma once

#include <filesystem>
#include <span>
#include <stdexcept>

#include "driver/compile/options.h"

namespace ascsim::driver {

// The source needs something that is not modelled. The message names it, and the exit code is 3.
class UnsupportedSource : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// The path of the binary in the cache. Throws InputError and UnsupportedSource.
std::filesystem::path compile(std::span<const std::filesystem::path> sources, const CompileOptions& options);

// The same, copied to `output`, which appears whole or not at all.
void compile_to(const std::filesystem::path& output, std::span<const std::filesystem::path> sources,
                const CompileOptions& options);

// `share/ascsim`, found from the executable. It holds `include`, `vendor` and `kernels`.
const std::filesystem::path& resource_folder();

}  // namespace ascsim::driver
