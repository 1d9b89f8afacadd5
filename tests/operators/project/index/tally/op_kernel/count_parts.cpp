// Adds the parts and the bias to `total`, counts TALLY_STEP for each part, and lists the positive values.
#include "kernel_operator.h"

extern "C" __global__ __aicore__ void tally(GM_ADDR parts, GM_ADDR /*total*/, GM_ADDR bias, GM_ADDR total_ref,
                                            GM_ADDR steps, GM_ADDR positives, GM_ADDR shapes, GM_ADDR workspace,
                                            GM_ADDR /*tiling*/) {
  const auto ints = [](GM_ADDR address) { return reinterpret_cast<__gm__ int32_t*>(address); };
  __gm__ int32_t* sum = ints(AscendC::GetUserWorkspace(workspace));
  *sum = bias != nullptr ? *ints(bias) : 0;
  const AscendC::ListTensorDesc list(parts);
  uint64_t found = 0;
  for (uint32_t part = 0; part < list.GetSize(); ++part) {
    uint64_t length = 0;
    AscendC::TensorDesc<int32_t> tensor;
    tensor.SetShapeAddr(&length);
    list.GetDesc(tensor, part);
    for (uint64_t i = 0; i < length; ++i) {
      const int32_t value = tensor.GetDataPtr()[i];
      *sum += value;
      if (value > 0) ints(positives)[found++] = value;
    }
    *ints(steps) += TALLY_STEP;
  }
  *ints(total_ref) += *sum;
  reinterpret_cast<__gm__ uint64_t*>(shapes)[0] = 1;
  reinterpret_cast<__gm__ uint64_t*>(shapes)[1] = found;
}
