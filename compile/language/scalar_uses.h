// The scalars on which an instruction of device code acts: operands of the API, offsets of pointers, and conditions.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "compile/language/device_code.h"
#include "compile/language/ir.h"

namespace ascsim::tool {

struct ScalarUse {
  // An expression. For a member of a struct of parameters, the struct's type and address.
  struct Value {
    ir::Operand operand{};
    int member = -1;
  };

  Value value;
  std::string_view api;
  uint32_t flags = 0;  // abi::WatchFlag
  // Of a stride: how often it is applied.
  Value repeats{{"i64", "2"}};
};

std::vector<ScalarUse> uses_in(const ir::Module& module, const DeviceCode& code, const ir::Function& function,
                               const ir::Instruction& instruction);

}  // namespace ascsim::tool
