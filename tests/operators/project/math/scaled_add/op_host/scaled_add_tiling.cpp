#include "../op_kernel/scaled_add_tiling_data.h"
#include "checks.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

constexpr int32_t kTileElements = 256;

struct ScaledAddCompileInfo {
  int64_t cores;
};

static ge::graphStatus prepare_scaled_add(gert::TilingParseContext* context) {
  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  context->GetCompiledInfo<ScaledAddCompileInfo>()->cores = chip.GetCoreNumAiv();
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus tile_scaled_add(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
  REFUSE_IF(shape != context->GetInputShape(1)->GetStorageShape(), "x and y must have one shape");
  const int64_t elements = shape.GetShapeSize();
  REFUSE_IF(elements == 0, "x must not be empty");

  const int64_t tiles = project::ceil_div(elements, kTileElements);
  const int64_t cores = context->GetDeterministic() == 1 ? 1 : context->GetCompileInfo<ScaledAddCompileInfo>()->cores;
  const int64_t block_tiles = project::ceil_div(tiles, cores);
  *context->GetTilingData<ScaledAddTilingData>() = {elements, block_tiles * kTileElements, kTileElements,
                                                    *context->GetAttrs()->GetFloat(0)};
  context->SetBlockDim(static_cast<uint32_t>(project::ceil_div(tiles, block_tiles)));
  context->SetTilingKey(elements % kTileElements == 0 ? SCALED_ADD_WHOLE_TILES : SCALED_ADD_WITH_TAIL);
  context->GetWorkspaceSizes(1)[0] = 0;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(ScaledAdd).Tiling(tile_scaled_add).TilingParse<ScaledAddCompileInfo>(prepare_scaled_add);

}  // namespace optiling
