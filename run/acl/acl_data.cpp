// The acl calls that describe and convert data.
#include <bit>

#include "acl/acl.h"
#include "ascsim/ascendc/number_types.h"

float aclFloat16ToFloat(aclFloat16 value) { return static_cast<float>(std::bit_cast<half>(value)); }
aclFloat16 aclFloatToFloat16(float value) { return std::bit_cast<aclFloat16>(half(value)); }

size_t aclDataTypeSize(aclDataType type) {
  switch (type) {
    case ACL_DT_UNDEFINED:
    case ACL_STRING: return 0;
    case ACL_FLOAT16:
    case ACL_BF16:
    case ACL_INT16:
    case ACL_UINT16: return 2;
    case ACL_FLOAT:
    case ACL_INT32:
    case ACL_UINT32:
    case ACL_COMPLEX32: return 4;
    case ACL_DOUBLE:
    case ACL_INT64:
    case ACL_UINT64:
    case ACL_COMPLEX64: return 8;
    case ACL_COMPLEX128: return 16;
    default: return 1;
  }
}
