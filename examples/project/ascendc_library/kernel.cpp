#include "../scale.h"

extern "C" __global__ __aicore__ void scale(GM_ADDR x, GM_ADDR y, float factor, uint32_t length) {
  Scale(x, y, factor, length);
}
