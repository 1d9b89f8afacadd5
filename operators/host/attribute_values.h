// Attributes, between the literals of a case and the types of a definition.
#pragma once

#include <string>
#include <vector>

#include "ascsim/toolkit/declarations.h"
#include "operators/tables/literal.h"
#include "operators/tables/operator_definition.h"

namespace ascsim::tool {

OperatorDefinition::Attribute defined_attribute(const toolkit::Attribute& declared);

// Each with its stated value, or else its default. Names that are not declared are ignored. Throws InputError.
std::vector<toolkit::Attribute> with_stated_values(std::vector<toolkit::Attribute> declared,
                                                   const Literal::Dict& stated);

}  // namespace ascsim::tool
