#include <boost/math/special_functions/cos_pi.hpp>
#include <boost/math/special_functions/erf.hpp>
#include <boost/math/special_functions/sin_pi.hpp>

#include <bit>
#include <cmath>
#include <numbers>

#include "ascsim/abi/simt_math.h"
#include "sim/arith/convert.h"
#include "sim/core/api_call.h"
#include "sim/isa/vector_modes.h"
#include "sim/simt/thread_block.h"

namespace ascsim::abi {
namespace {

namespace policies = boost::math::policies;
// As in the C library: NaN outside the domain, and an infinity at a pole.
using Quiet = policies::policy<policies::domain_error<policies::ignore_error>,
                               policies::overflow_error<policies::ignore_error>, policies::promote_double<false>>;

bool is_16_bit_float(ElementType type) { return type == ElementType::Half || type == ElementType::Bfloat16; }

bool is_8_bit_float(ElementType type) { return bits_of(type) == 8 && !arith::is_integer(type); }

bool saturates_narrow_float(ElementType from, ElementType to, bool asked) {
  const ApiCall call("Cast");
  VectorModes modes = call.state<VectorModes>();
  if (const ThreadLaunch* launch = call.state<ThreadBlock>().running_launch()) modes.control = launch->control;
  const bool narrows = is_8_bit_float(to) || (from != to && from != ElementType::Half && !is_8_bit_float(from));
  return narrows && !modes.bit(VectorModes::kModesApply) ? asked : !modes.bit(VectorModes::kKeepsInfinities);
}

}  // namespace

double sin_pi(double x) {
  if (!std::isfinite(x)) return NAN;
  return x == std::trunc(x) ? std::copysign(0.0, x) : boost::math::sin_pi(x, Quiet());
}

double cos_pi(double x) { return std::isfinite(x) ? boost::math::cos_pi(std::fmod(x, 2), Quiet()) + 0.0 : NAN; }

double inverse_erf(double x) { return std::isnan(x) || x == 0 ? x : boost::math::erf_inv(x, Quiet()); }

double inverse_erfc(double x) { return std::isnan(x) ? x : boost::math::erfc_inv(x, Quiet()); }

double scaled_erfc(double x) {
  if (x < 25) return std::exp(x * x) * std::erfc(x);
  // Here erfc is about to underflow, and the asymptotic series is exact to far more than a float holds.
  const double step = 1 / (2 * x * x);
  return std::numbers::inv_sqrtpi / x * (1 - step * (1 - 3 * step * (1 - 5 * step)));
}

double modified_bessel(int order, double x) {
  constexpr double kBeyondFloats = 100;
  const double magnitude = std::abs(x) > kBeyondFloats ? INFINITY : std::cyl_bessel_i(order, std::abs(x));
  return order % 2 == 0 ? magnitude : std::copysign(magnitude, x);
}

double fused_multiply_add(float x, float y, float z) {
  const double product = double{x} * y;  // exact
  const double sum = product + z;
  const double from_z = sum - product;
  const double lost = (product - (sum - from_z)) + (z - from_z);
  if (!std::isfinite(sum) || lost == 0 || std::bit_cast<uint64_t>(sum) % 2 == 1) return sum;
  return std::nextafter(sum, lost * INFINITY);
}

uint64_t convert_in_thread(ElementType from, ElementType to, Rounding rounding, bool asks_saturation, uint64_t bits) {
  const auto convert = [&](bool saturates) { return arith::convert_bits({from, to, rounding, saturates}, bits); };
  if (is_8_bit_float(to)) return convert(saturates_narrow_float(from, to, asks_saturation));
  if (!is_16_bit_float(to)) return convert(to != ElementType::Float);
  const uint64_t plain = convert(false);
  const uint64_t infinity = (to == ElementType::Half ? kHalfFormat : kBfloat16Format).infinity();
  const bool is_finite = (plain & infinity) != infinity;
  return is_finite || !saturates_narrow_float(from, to, asks_saturation) ? plain : convert(true);
}

}  // namespace ascsim::abi
