// What the headers of the cube unit and of Matmul lead to. Vector kernels include them without using them. A use of
// anything that they declare does not compile, and `ascsim cc` then names it and exits with 3.
#pragma once

#include "kernel_operator.h"

namespace matmul = AscendC;  // NOLINT(misc-unused-alias-decls): kernels use it.
