// The operators that the process's aclnn libraries have made known.
#pragma once

#include <string>

#include "library/operator_calls.h"

namespace ascsim::aclnn {

// From the packages, or else from their checkouts. Its host code is built at the first call. Throws InputError, and
// UnsupportedSource if there is no such operator for the chip.
ascsim_operator& operator_of_type(const std::string& type);

}  // namespace ascsim::aclnn
