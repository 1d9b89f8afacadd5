// REG_OP, an operator's prototype for graphs, which some host code includes. The `OpDef` says the same, so it is
// dropped.
#pragma once

#include "ascsim/toolkit/graph_engine.h"

namespace ascsim::toolkit {

struct Prototype {
  Prototype with() const;
};

}  // namespace ascsim::toolkit

// clang-format off
#define REG_OP(type) static_assert(0 < sizeof(::ascsim::toolkit::Prototype()
#define OP_END_FACTORY_REG(type) with()));
// clang-format on

#define INPUT(...) with()
#define OPTIONAL_INPUT(...) with()
#define DYNAMIC_INPUT(...) with()
#define OUTPUT(...) with()
#define DYNAMIC_OUTPUT(...) with()
#define ATTR(...) with()
#define REQUIRED_ATTR(...) with()
#define DATATYPE(...) with()
#define GRAPH(...) with()
#define DYNAMIC_GRAPH(...) with()
