// The aclnn calls that the vendor's build writes out from an OpDef.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "ascsim/toolkit/declarations.h"

namespace ascsim::tool {

struct GeneratedCalls {
  std::map<std::string, std::string> headers{};  // by file name
  std::string definitions{};                     // they need ascsim/generated_aclnn.h
  std::vector<std::string> functions{};
};

// `prefix` is "aclnn", or "aclnnInner" for calls that a hand-written layer wraps. Throws UnsupportedSource.
GeneratedCalls generate_calls(const std::string& prefix, const std::string& type,
                              const toolkit::Declaration& declaration);

}  // namespace ascsim::tool
