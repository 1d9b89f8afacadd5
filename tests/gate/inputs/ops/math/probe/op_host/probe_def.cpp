#include "../launch_plan.h"
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"

struct Probe : ops::OpDef {
  explicit Probe(const char* name) : ops::OpDef(name) {
    Input("x").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").ParamType(ops::REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("unused").AttrType(ops::OPTIONAL).Int(0);
    AICore().AddConfig("ascend950");
  }
};
OP_ADD(Probe);

static ge::graphStatus plan_probe(gert::TilingContext* context) {
  context->SetBlockDim(planned_blocks());
  context->SetTilingKey(planned_key());
  context->GetWorkspaceSizes(1)[0] = (16 << 20) + (1 << 18);
  return ge::GRAPH_SUCCESS;
}
IMPL_OP_OPTILING(Probe).Tiling(plan_probe);
