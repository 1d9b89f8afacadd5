// What other calls need to know of a vector core's Matmul server.
#pragma once

#include <cstdint>
#include <functional>

#include "ascsim/abi/types.h"
#include "sim/core/api_call.h"

namespace ascsim {

// Whether this core has been through REGIST_MATMUL_OBJ.
bool has_matmul_server(const ApiCall& call);

// Has the cube core make a copy from GM into L1, in turn with this core's other requests (O89).
void request_copy_into_l1(const ApiCall& call, std::function<void()> copy);

// Warns if Matmul has this id of modes 0 to 2 (O90).
void check_flag_is_not_matmuls(const ApiCall& call, uint32_t id);

}  // namespace ascsim
