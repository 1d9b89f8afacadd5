#pragma once

namespace ascsim {

// From now on, a fatal signal in kernel or host code becomes a `crash` fault.
void catch_signals_on_this_thread();

}  // namespace ascsim
