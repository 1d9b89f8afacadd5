#include "register/op_def_registry.h"

namespace ops {

// Has every kind of argument that is not a plain tensor.
class Tally : public OpDef {
 public:
  explicit Tally(const char* name) : OpDef(name) {
    Input("parts").ParamType(DYNAMIC).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Input("total").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("total").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    Output("steps").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND}).InitValue(0);
    Output("positives")
        .ParamType(REQUIRED)
        .DataType({ge::DT_INT32})
        .Format({ge::FORMAT_ND})
        .OutputShapeDependOnCompute();
    AICore().AddConfig("ascend910b");
  }
};

OP_ADD(Tally);

}  // namespace ops
