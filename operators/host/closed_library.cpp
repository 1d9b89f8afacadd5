#include "operators/host/closed_library.h"

#include <string>

#include "base/input_file.h"
#include "compile/resources.h"

namespace ascsim::tool {

bool leads_to_closed_library(const std::filesystem::path& source) {
  return read_input(source, kMaxSourceBytes).find("LegacyCommonMgr::GetInstance().") != std::string::npos;
}

std::optional<int> answer_of_empty_banks(std::string_view qualified_name) {
  constexpr int kPrepared = 1;
  constexpr int kNoSuchKey = 1;
  if (qualified_name.ends_with("::TilingPrepareForOpCache")) return kPrepared;
  if (qualified_name.ends_with("::QueryBank")) return kNoSuchKey;
  // These say how to read a bank's entries, and return nothing.
  for (const char* name : {"::OpBankKeyFuncRegistry", "::OpBankKeyFuncRegistryV2", "Factory::RegisterTilingData"}) {
    if (qualified_name.starts_with("tuningtiling::") && qualified_name.ends_with(name)) return 0;
  }
  return std::nullopt;
}

}  // namespace ascsim::tool
