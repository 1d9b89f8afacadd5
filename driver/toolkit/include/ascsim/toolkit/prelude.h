// Precompiled, and given to every host source. The vendor's headers include much of the standard library, and host code
// relies on that.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cfloat>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstring>
#include <functional>
#include <iostream>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "ascsim/toolkit/c_types.h"
#include "ascsim/toolkit/logging.h"
#include "ascsim/toolkit/platform_infos.h"
#include "ascsim/toolkit/registration.h"
#include "register/tilingdata_base.h"
#include "securec.h"

// Host code says `using namespace` of these without including anything of theirs.
namespace AscendC {}
namespace matmul_tiling {}
