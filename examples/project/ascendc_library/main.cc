#include "../check.h"
#include "aclrtlaunch_scale.h"

int main() {
  return CheckScale([](aclrtStream stream, uint8_t* x, uint8_t* y) {
    ACLRT_LAUNCH_KERNEL(scale)(kBlocks, stream, x, y, kFactor, kLength);
  });
}
