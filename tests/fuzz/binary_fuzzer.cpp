// Any file is refused, or has a manifest that survives being written again. Seed it with binaries from `ascsim cc`.
#include <cstdlib>

#include "base/input_error.h"
#include "compile/manifest.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  std::string encoded;
  try {
    encoded = encode_manifest(ascsim::tool::manifest_of_image({reinterpret_cast<const char*>(data), size}));
  } catch (const ascsim::InputError&) {
    return 0;
  }
  if (encode_manifest(ascsim::tool::decode_manifest(encoded)) != encoded) std::abort();
  return 0;
}
