// What the vendor's headers of the cube unit lead to.
#pragma once

#include "kernel_operator.h"

namespace matmul = AscendC;  // NOLINT(misc-unused-alias-decls): kernels use it.
