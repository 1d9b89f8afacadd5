// The link of a kernel wraps these, because their time on the device depends on the angle. Their values are the C
// library's.
#include <cmath>

#include "sim/core/lane_trace.h"
#include "sim/core/pointer_access.h"

namespace {

// Beyond these, the vendor's functions reduce the angle in 64-bit integers.
constexpr float kLargestShortSine = 71476.0625F;
constexpr float kLargestShortTangent = 252.898206F;

float noted_angle(float angle, float largest_short) {
  if (ascsim::running.lane != nullptr) ascsim::running.lane->add_angle(std::abs(angle) > largest_short);
  return angle;
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses the names
extern "C" {

float __wrap_sinf(float x) { return std::sin(noted_angle(x, kLargestShortSine)); }
float __wrap_cosf(float x) { return std::cos(noted_angle(x, kLargestShortSine)); }
float __wrap_tanf(float x) { return std::tan(noted_angle(x, kLargestShortTangent)); }

// With <cmath> in scope a kernel calls this one directly, and no instrumentation sees what it stores.
void __wrap_sincosf(float x, float* sine, float* cosine) {
  float values[2];
  sincosf(noted_angle(x, kLargestShortSine), &values[0], &values[1]);
  ascsim::on_access(sine, sizeof(float), ascsim::AccessKind::Write, false, alignof(float));
  *sine = values[0];
  ascsim::on_access(cosine, sizeof(float), ascsim::AccessKind::Write, false, alignof(float));
  *cosine = values[1];
}

}  // extern "C"
// NOLINTEND(bugprone-reserved-identifier)
