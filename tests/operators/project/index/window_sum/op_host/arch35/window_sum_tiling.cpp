#include <stdexcept>
#include <string>

#include "../../op_kernel/window_sum_key.h"
#include "index/window_common/op_host/window_count.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(WindowSumTilingData)
TILING_DATA_FIELD_DEF(uint8_t, inputs)
TILING_DATA_FIELD_DEF(int64_t, steps)
TILING_DATA_FIELD_DEF_ARR(int64_t, 2, pads)
TILING_DATA_FIELD_DEF(uint32_t, ub_bytes)
END_TILING_DATA_DEF

REGISTER_TILING_DATA_CLASS(WindowSum, WindowSumTilingData)

static ge::graphStatus tile_window_sum(gert::TilingContext* context) {
  const std::string mode = context->GetAttrs()->GetStr(1);
  if (mode == "on_processor") return context->SetAicpuBlockDim(1);
  if (mode != "plain") throw std::invalid_argument("no such mode");

  const platform_ascendc::PlatformAscendC chip(context->GetPlatformInfo());
  uint64_t ub_bytes = 0;
  chip.GetCoreMemSize(platform_ascendc::CoreMemType::UB, ub_bytes);
  const int64_t window = *context->GetRequiredInputTensor(2)->GetData<int64_t>();

  WindowSumTilingData data;
  data.set_inputs(static_cast<uint8_t>(context->GetComputeNodeInputNum()));
  data.set_steps(project::whole_windows(context->GetInputShape(0)->GetStorageShape(), window));
  data.set_pads(context->GetAttrs()->GetListInt(0)->GetData());
  data.set_ub_bytes(static_cast<uint32_t>(ub_bytes));
  data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(data.GetDataSize());

  const uint64_t has_weight = context->GetOptionalInputDesc(1) != nullptr ? 1 : 0;
  const uint64_t dtype = context->GetInputDesc(0)->GetDataType();
  ASCENDC_TPL_SEL_PARAM(context, has_weight, static_cast<uint64_t>(window), dtype);
  context->SetBlockDim(chip.GetCoreNumAiv());
  context->SetLocalMemorySize(4096);
  context->SetScheduleMode(1);
  context->GetWorkspaceSizes(1)[0] = chip.GetLibApiWorkSpaceSize() + 64;
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(WindowSum).Tiling(tile_window_sum);

}  // namespace optiling
