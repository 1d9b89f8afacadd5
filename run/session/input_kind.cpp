#include "run/session/input_kind.h"

#include <algorithm>

#include "compile/checkout/layout.h"

namespace ascsim::tool {

InputKind kind_of(const Case& given) {
  if (given.vendor_call) return InputKind::OperatorFolder;
  if (given.call) return InputKind::Port;
  if (!given.unit_suite.empty()) return InputKind::UnitSuite;
  if (!given.binary.empty()) return InputKind::Binary;
  const auto is_of_operator = [](const std::filesystem::path& file) { return operator_folder_of(file).has_value(); };
  return std::any_of(given.sources.begin(), given.sources.end(), is_of_operator) ? InputKind::OperatorSource
                                                                                 : InputKind::Source;
}

std::string_view name_of(InputKind kind) {
  switch (kind) {
    case InputKind::Source: return "a source";
    case InputKind::OperatorSource: return "a source in an operator's folder";
    case InputKind::Binary: return "a kernel binary";
    case InputKind::Port: return "a case of a built-in operator";
    case InputKind::OperatorFolder: return "an operator's folder";
    case InputKind::UnitSuite: return "a unit suite";
  }
  return {};
}

}  // namespace ascsim::tool
