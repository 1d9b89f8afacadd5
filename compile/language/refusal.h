// Code that is valid C++, and that the device's compiler does not take.
#pragma once

#include <string>
#include <vector>

#include "compile/language/ir.h"
#include "compile/language/qualified_source.h"

namespace ascsim::tool {

struct Refusal {
  ir::Place place;
  std::string rule;  // and then what to do
};

// In the form of clang's errors, each line and rule once.
std::string describe_refusals(const std::vector<Refusal>& refusals, const QualifiedSource& source);

}  // namespace ascsim::tool
