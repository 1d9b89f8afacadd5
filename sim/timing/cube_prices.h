// What a cube core's instructions cost, apart from what they ask of GM.
#pragma once

#include <cstdint>

#include "sim/chip/timing_profile.h"
#include "sim/events/step.h"
#include "sim/timing/timed_step.h"

namespace ascsim::timing {

Price price_of_product(const CubeWork& work, const CubeProfile& cube);
// Of a CubeMove or an ImageLoad.
Price price_of_move(const WorkStep& step, const CubeProfile& cube);
// What MTE2 needs to cut rows into fractals; 0 for any other transfer.
uint64_t cycles_of_layout_change(const CubeWork& work, const CubeProfile& cube);
// What FIX needs to convert the results, wherever they go.
uint64_t cycles_of_results(const CubeWork& work, const CubeProfile& cube);

}  // namespace ascsim::timing
