// What a kernel binary says about itself.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "compile/options.h"

namespace ascsim::tool {

// A `__global__` function, as the source spells it.
struct KernelSignature {
  struct Parameter {
    std::string name;  // empty if it has none
    std::string type;
  };

  std::string name;  // with its namespaces
  std::vector<Parameter> parameters{};
  std::string symbol{};  // of its entry; empty for a template
};

// `k` for `ns::k<half>`.
std::string_view bare_kernel_name(std::string_view name);

// By absolute, lexically normal path.
using SourceTexts = std::map<std::string, std::string>;

struct Manifest {
  static constexpr int kFormat = 2;  // format 1 lacks what comes from an operator's folder, the key and the warnings

  CompileOptions options{};                      // with absolute paths
  std::vector<std::filesystem::path> sources{};  // absolute
  std::string headers_hash{};                    // of the ascsim headers that it was built against
  std::vector<KernelSignature> kernels{};
  std::vector<std::string> warnings{};         // for every report of a run
  bool has_main = false;                       // not stored: the symbol table tells
  std::map<std::string, std::string> files{};  // every user file that was read, by absolute, lexically normal path
};

inline constexpr std::string_view kManifestSection = ".ascsim.manifest";

std::string encode_manifest(const Manifest& manifest);
// Throws InputError, with a message that follows the name of the file.
Manifest decode_manifest(std::string_view bytes);

// These run none of the binary, and throw InputError.
Manifest manifest_of_image(std::string image);
Manifest read_manifest(const std::filesystem::path& binary);

}  // namespace ascsim::tool
