#pragma once

#include "sim/core/api_call.h"
#include "sim/events/sync_editor.h"

namespace ascsim {

// Whether the device's SyncEditor takes this sync out. What it puts in its place has then been issued.
bool is_edited_out(const ApiCall& call, const SyncCall& sync);

}  // namespace ascsim
