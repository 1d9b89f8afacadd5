#pragma once

#include <vector>

namespace ascsim {

class Core;

// Says what each stuck pipe of these cores waits for. They come in the order of their blocks.
void report_deadlock(const std::vector<Core*>& cores);

}  // namespace ascsim
