// y = gain * x + amount + the sum of steps, and + bias if there is one.
#include "../op_kernel/shift_tiling_data.h"
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus tile_shift(gert::TilingContext* context) {
  const gert::Tensor* steps = context->GetInputTensor(2);
  int64_t sum = 0;
  for (int64_t i = 0; i < steps->GetShapeSize(); ++i) sum += steps->GetData<int64_t>()[i];
  if (sum < 0 || context->GetInputDesc(0)->GetStorageFormat() != ge::FORMAT_ND) return ge::GRAPH_FAILED;
  *context->GetTilingData<ShiftTilingData>() = {context->GetInputShape(0)->GetStorageShape().GetShapeSize(),
                                                *context->GetAttrs()->GetFloat(0), static_cast<float>(sum)};
  context->SetBlockDim(1);
  context->GetWorkspaceSizes(1)[0] = 16 << 20;
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus infer_shift(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

class Shift : public OpDef {
 public:
  explicit Shift(const char* name) : OpDef(name) {
    Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).AutoContiguous();
    Input("amount").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Scalar();
    Input("steps").ParamType(REQUIRED).DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Version(2);
    Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT});
    Attr("gain").AttrType(OPTIONAL).Float(1.0F);
    SetInferShape(infer_shift);
    AICore().SetTiling(tile_shift).AddConfig("ascend910b");
  }
};

OP_ADD(Shift);

}  // namespace ops
