// What the vendor's headers of Matmul lead to.
#pragma once

#include "ascsim/dialect/cube.h"
#include "ascsim/matmul/constant_tiling.h"
#include "ascsim/matmul/matmul.h"
#include "ascsim/matmul/modules.h"
