// The kinds of input, as far as they decide which options apply.
#pragma once

#include <cstdint>
#include <string_view>

#include "run/cases/case.h"

namespace ascsim::tool {

enum class InputKind : uint8_t {
  Source,
  OperatorSource,  // a source that lies in an operator's folder
  Binary,
  Port,  // a case that calls one of ascsim's own operators
  OperatorFolder,
  UnitSuite,
};

// Of a case that is not yet planned. A case file has the kind of what it names.
InputKind kind_of(const Case& given);

// "a kernel binary"
std::string_view name_of(InputKind kind);

}  // namespace ascsim::tool
