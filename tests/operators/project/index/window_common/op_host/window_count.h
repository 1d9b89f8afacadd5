#pragma once

#include "exe_graph/runtime/shape.h"

namespace project {

int64_t whole_windows(const gert::Shape& shape, int64_t window);

}  // namespace project
