// Precompiled, and given to every host source. The vendor's headers include much of the standard library, and host code
// relies on that.
#pragma once

#define ASCSIM_OPERATOR_HOST

#include <algorithm>
#include <array>
#include <atomic>
#include <cinttypes>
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

// Some host code gives these names to constants of its own.
#ifndef ASCSIM_WITHOUT_CLIMITS
#include <climits>
#endif

#include "ascsim/toolkit/c_types.h"
#include "ascsim/toolkit/declarations.h"
#include "ascsim/toolkit/logging.h"
#include "ascsim/toolkit/platform_infos.h"
#include "ascsim/toolkit/registration.h"
#include "register/tilingdata_base.h"
#include "securec.h"

// The toolkit's headers make these global.
using std::make_shared;
using std::map;
using std::pair;
using std::string;
using std::to_string;
using std::unique_ptr;
using std::vector;

// Host code says `using namespace` of these without including anything of theirs.
namespace AscendC {}
namespace matmul_tiling {}

namespace ascsim::toolkit {

template <class... T>
void use_containers_of() {
  (std::vector<T>{T{}}.push_back(T{}), ...);
  (static_cast<void>(std::set<T>{T{}}.count(T{})), ...);
}

// Never called. What it instantiates is precompiled too, and most host code needs it.
inline void use_common_templates() {
  use_containers_of<int64_t, std::string, NpuArch, ge::DataType>();
  std::vector<const char*>{""}.clear();
  std::vector<ge::Format>{ge::FORMAT_ND}.clear();
  std::map<ge::DataType, std::string>{{ge::DT_FLOAT, ""}}.clear();
  std::make_unique<platform_ascendc::PlatformAscendC>().reset();
  Declaration declaration;
  declaration = Declaration(declaration);
}

}  // namespace ascsim::toolkit
