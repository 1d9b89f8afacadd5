#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

static ge::graphStatus tile_tally(gert::TilingContext* context) {
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = chip.GetLibApiWorkSpaceSize() + sizeof(int32_t);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Tally).Tiling(tile_tally);

}  // namespace optiling
