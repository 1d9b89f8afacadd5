// This operator has no kernel. Its host code uses what ScaledAdd's does not.
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus infer_window_sum(gert::InferShapeContext* context) {
  const int64_t window = *context->GetRequiredInputTensor(2)->GetData<int64_t>();
  *context->GetOutputShape(0) = {context->GetInputShape(0)->GetDim(0) - window + 1};
  *context->GetOutputShape(1) = {};
  return ge::GRAPH_SUCCESS;
}

static ge::graphStatus infer_window_sum_types(gert::InferDataTypeContext* context) {
  return context->SetOutputDataType(1, *context->GetAttrs()->GetBool(2) ? ge::DT_INT64 : ge::DT_INT32);
}

class WindowSum : public OpDef {
 public:
  explicit WindowSum(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Input("weight").ParamType(OPTIONAL).Follow("x");
    Input("window").DataTypeList({ge::DT_INT64}).ValueDepend(REQUIRED);
    Output("sums").Follow("x", FollowType::DTYPE).InitValue(0);
    Output("count").DataTypeList({ge::DT_INT32, ge::DT_INT64});
    Attr("pads").AttrType(REQUIRED).ListInt();
    Attr("mode").AttrType(OPTIONAL).String("plain");
    Attr("wide_count").AttrType(OPTIONAL).Bool(false);
    SetInferShape(infer_window_sum).SetInferDataType(infer_window_sum_types);

    OpAICoreConfig newer;
    newer.Input("x").DataType({ge::DT_FLOAT, ge::DT_BF16});
    newer.DynamicShapeSupportFlag(true).ExtendCfgInfo("opFile.value", "window_sum_apt");
    AICore().AddConfig("ascend910b").AddConfig("ascend950", newer);
  }
};

OP_ADD(WindowSum);

}  // namespace ops
