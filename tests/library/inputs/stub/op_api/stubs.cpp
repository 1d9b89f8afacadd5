// As in the vendor's checkouts. If this were linked, a call would go on with wrong values instead of stopping.
#include "opdev/op_executor.h"

namespace l0op {

const aclTensor* Square(const aclTensor* x, aclOpExecutor* /*executor*/) { return x; }

}  // namespace l0op
