#pragma once

namespace ascsim::tool {

// From here on, warnings go to standard error under ascsim's name, and lesser messages nowhere.
void log_to_standard_error();

}  // namespace ascsim::tool
