// What an `OpDef` and the operator's registrations come to for one chip.
#pragma once

#include <string>
#include <vector>

#include "ascsim/toolkit/messages.h"
#include "operators/tables/operator_definition.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

struct ChipDefinition {
  OperatorDefinition definition{};
  std::vector<toolkit::Attribute> attributes{};  // in the order in which host code counts them
  bool infers_shapes = false;
  // For each output, the input whose shape it follows or whose name it shares, if any.
  std::vector<std::string> shape_sources{};
};

// From the reply to a Describe request. Throws InputError.
ChipDefinition define_for_chip(const std::string& type, const toolkit::Reply& described, const Chip& chip);

}  // namespace ascsim::tool
