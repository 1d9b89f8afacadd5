#include "window_count.h"

namespace project {

int64_t whole_windows(const gert::Shape& shape, int64_t window) { return shape.GetShapeSize() / window; }

}  // namespace project
