// Has clang read Ascend C as it is written, with no rewrite. No code comes of that, but an editor needs no more, and
// only then does clang know which text comes from macros, on which its warnings depend.
#pragma once

#include <filesystem>
#include <string>

#include "compile/clang.h"
#include "compile/options.h"

namespace ascsim::tool {

Arguments plain_reading_arguments(const Chip& chip);

struct SourceWarnings {
  std::string text{};
  bool has_errors = false;  // by -Werror and its kin
};

// Those in the user's files that `asked`, which are options such as -Wall, call for. The source must compile. Throws
// InputError and OutputError.
SourceWarnings warnings_of(const std::filesystem::path& source, const CompileOptions& options, const Arguments& asked,
                           const std::filesystem::path& scratch);

}  // namespace ascsim::tool
