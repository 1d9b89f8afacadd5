// What SIMT maths needs beyond the C library.
#pragma once

#include "ascsim/abi/float_format.h"

namespace ascsim::abi {

double sin_pi(double x);
double cos_pi(double x);
double inverse_erf(double x);
double inverse_erfc(double x);
double scaled_erfc(double x);
double modified_bessel(int order, double x);

// x * y + z, rounded to odd, so that rounding it again to 16 bits gives what a single rounding would.
double fused_multiply_add(float x, float y, float z);

// Between equal float types it rounds to a whole number. The control register may overrule `asks_saturation`.
uint64_t convert_in_thread(ElementType from, ElementType to, Rounding rounding, bool asks_saturation, uint64_t bits);

}  // namespace ascsim::abi
