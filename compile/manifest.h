// What a kernel binary says about itself.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "compile/options.h"
#include "compile/rewrite/kernel_signature.h"
#include "source/source_texts.h"

namespace ascsim::tool {

// `k` for `ns::k<half>`.
std::string_view bare_kernel_name(std::string_view name);

struct Manifest {
  // Format 1 lacks what comes from an operator's folder, the key and the warnings. Format 3 is format 2 with a second
  // build of the code, for cube cores.
  static constexpr int kFormat = 3;

  CompileOptions options{};                      // with absolute paths
  std::vector<std::filesystem::path> sources{};  // absolute
  std::string headers_hash{};                    // of the ascsim headers that it was built against
  std::vector<KernelSignature> kernels{};
  std::vector<std::string> warnings{};  // for every report of a run
  bool has_main = false;                // not stored: the symbol table tells
  bool has_cube_build = false;
  SourceTexts files{};  // every user file that was read
};

inline constexpr std::string_view kManifestSection = ".ascsim.manifest";
// Holds the manifests of all the separately compiled units that were linked.
inline constexpr std::string_view kUnitSection = ".ascsim.unit";

std::string encode_manifest(const Manifest& manifest);
// Throws InputError, with a message that follows the name of the file.
Manifest decode_manifest(std::string_view bytes);

// These run none of the binary, and throw InputError.
Manifest manifest_of_image(std::string image);
Manifest read_manifest(const std::filesystem::path& binary);

}  // namespace ascsim::tool
