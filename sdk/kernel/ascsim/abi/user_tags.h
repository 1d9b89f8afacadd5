// A number that a kernel keeps with a buffer, and that so follows a tensor through its queue.
#pragma once

#include "ascsim/abi/types.h"

namespace ascsim::abi {

void set_user_tag(LocalRef tensor, int32_t tag);
int32_t get_user_tag(LocalRef tensor);

}  // namespace ascsim::abi
