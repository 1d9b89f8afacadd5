#include "register/op_impl_registry.h"

namespace ops {

static ge::graphStatus infer_scaled_add(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

IMPL_OP_INFERSHAPE(ScaledAdd).InferShape(infer_scaled_add);

}  // namespace ops
