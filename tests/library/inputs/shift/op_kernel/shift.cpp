#include "kernel_operator.h"
#include "shift_tiling_data.h"

extern "C" __global__ __aicore__ void shift(GM_ADDR x, GM_ADDR amount, GM_ADDR /*steps*/, GM_ADDR bias, GM_ADDR y,
                                            GM_ADDR /*workspace*/, GM_ADDR tiling) {
  REGISTER_TILING_DEFAULT(ShiftTilingData);
  GET_TILING_DATA(data, tiling);
  for (int64_t i = 0; i < data.elements; ++i) {
    float sum = data.gain * reinterpret_cast<__gm__ float*>(x)[i] + *reinterpret_cast<__gm__ float*>(amount);
#ifdef DTYPE_BIAS
    sum += reinterpret_cast<__gm__ DTYPE_BIAS*>(bias)[i];
#endif
    reinterpret_cast<__gm__ float*>(y)[i] = sum + data.sum_of_steps;
  }
}
