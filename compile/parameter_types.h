// The types of kernels' parameters, from the debug information, for callers in other languages.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "compile/kernel_binary.h"

namespace ascsim::tool {

// Of a loaded binary: `kernels`, a list of types for each entry; and `structs`, the types of the plain structs that its
// source uses, since tiling data mostly comes through a pointer to bytes. Without debug information, the lists are
// empty.
//
// A type has a `name`, a `size` and a `kind`:
//   number   with a `dtype`
//   pointer  with the type that it points `to`, unless that is void
//   array    with a `count`, and the type that it is `of`
//   struct   with `fields`, inherited ones first: `name`, `type`, `offset` in bits, and `bits` for a bit-field
//   union    likewise
//   opaque   anything else
nlohmann::json parameter_types(const KernelBinary& binary);

}  // namespace ascsim::tool
