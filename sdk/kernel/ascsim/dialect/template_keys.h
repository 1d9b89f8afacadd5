// The tiling keys of a template kernel. The source rewrite reads both lists, inner macros and all, and removes them.
#pragma once

#include "ascsim/dialect/template_key_constants.h"
#include "kernel_operator.h"

#define ASCENDC_TPL_KERNEL

// The type that an id of type_ids.h stands for.
ASCSIM_ON_DEMAND(TypeFromId)
template <int id>
struct TypeFromId {
  using type = void;
};
#define ASCSIM_TYPE_OF_ID(id, Type) \
  ASCSIM_ON_DEMAND(TypeFromId)      \
  template <>                       \
  struct TypeFromId<id> {           \
    using type = Type;              \
  }
ASCSIM_TYPE_OF_ID(0, float);
ASCSIM_TYPE_OF_ID(1, half);
ASCSIM_TYPE_OF_ID(2, int8_t);
ASCSIM_TYPE_OF_ID(3, int32_t);
ASCSIM_TYPE_OF_ID(4, uint8_t);
ASCSIM_TYPE_OF_ID(6, int16_t);
ASCSIM_TYPE_OF_ID(7, uint16_t);
ASCSIM_TYPE_OF_ID(8, uint32_t);
ASCSIM_TYPE_OF_ID(9, int64_t);
ASCSIM_TYPE_OF_ID(10, uint64_t);
ASCSIM_TYPE_OF_ID(11, double);
ASCSIM_TYPE_OF_ID(12, bool);
ASCSIM_TYPE_OF_ID(27, bfloat16_t);
ASCSIM_TYPE_OF_ID(29, int4b_t);
#if ASCSIM_HAS_EXTENDED_VECTOR_API(ASCSIM_ARCH)
ASCSIM_TYPE_OF_ID(16, complex64);
ASCSIM_TYPE_OF_ID(33, complex32);
ASCSIM_TYPE_OF_ID(34, hifloat8_t);
ASCSIM_TYPE_OF_ID(35, fp8_e5m2_t);
ASCSIM_TYPE_OF_ID(36, fp8_e4m3fn_t);
ASCSIM_TYPE_OF_ID(40, fp4x2_e2m1_t);
ASCSIM_TYPE_OF_ID(41, fp4x2_e1m2_t);
#endif
#undef ASCSIM_TYPE_OF_ID

#define ASCENDC_TPL_ARGS_DECL(name, ...) __ascsim_key_fields__(__VA_ARGS__)
#define ASCENDC_TPL_SEL(...) __ascsim_key_selections__(__VA_ARGS__)
