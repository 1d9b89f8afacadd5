// The values and the undefined bits (O68) of the steps that stay within registers.
#pragma once

#include "sim/reg/step.h"

namespace ascsim::reg {

// `out` is no input, and starts with no undefined bytes.
void run_pattern(const Step& step, Value& out);
void run_lanewise(Step& step, const Inputs& in, Value& out, const Origins& origins);
void run_reduce(Step& step, const Inputs& in, Value& out, const Origins& origins);
void run_histogram(Step& step, const Inputs& in, Value& out, const Origins& origins);
void run_count_active(const Step& step, const Inputs& in, Value& out);
void run_route(const Route& route, const Inputs& in, Value& out);
void run_bits_to_mask(const Step& step, const Value& bits, Value& out);
void run_mask_to_bits(const Step& step, const Value& mask, Value& out);

// These make the route that data decides, and run it.
Route run_permute(const Step& step, const Inputs& in, Value& out);
Route run_squeeze(Step& step, const Inputs& in, Value& out);

uint64_t lane_of(const Value& value, int lane, int width);

}  // namespace ascsim::reg
