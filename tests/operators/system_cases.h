// Definitions and cases for the tests of operators/.
#pragma once

#include <string>
#include <vector>

#include "operators/tables/case_flags.h"

namespace ascsim::test {

using Presence = tool::OperatorDefinition::Presence;

inline tool::OperatorDefinition::Port port(const char* name, const std::vector<std::string>& dtypes,
                                           Presence presence = Presence::Required) {
  return {name, presence, dtypes, std::vector<std::string>(dtypes.size(), "ND")};
}

// y = x * scale + bias, along the last axis.
inline tool::OperatorDefinition row_scale() {
  const std::vector<std::string> floats{"float32", "float16"};
  return {"RowScale",
          {port("x", floats), port("scale", floats), port("bias", floats, Presence::Optional)},
          {port("y", floats)},
          {{"gain", "Float", false, {1.0}}, {"sizes", "ListInt"}, {"mode", "String"}}};
}

inline tool::SystemCase row_scale_case(const std::vector<std::string>& outputs = {"y=float32[2,3]"}) {
  return tool::case_of_flags({{"x=float32[2,3]:values:1,2,3,4,5,6", "scale=[3]:fill:2"}, {}, outputs}, row_scale());
}

}  // namespace ascsim::test
