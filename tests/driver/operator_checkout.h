// A tiny checkout of our own, laid out as the vendor lays out its operator libraries.
#pragma once

#include <string>

#include "tests/support/command_line.h"

namespace ascsim::test {

inline constexpr const char* kFillKernel = "ops/index/fill/op_kernel/arch35/fill.cpp";
inline constexpr const char* kPickKernel = "ops/index/pick/op_kernel/pick_apt.cpp";

// Includes that resolve only in the staged copy, and tiling structs that only the host describes.
inline void write_fill_operator(const Workspace& in) {
  in.write("ops/common/inc/op_kernel/limits.h", "constexpr int kFromInc = 1000;\n");
  in.write("opbase/pkg_inc/op_common/atvoss/util/base.h", "constexpr int kFromOpbase = 20000;\n");
  in.write("ops/norm/shared/op_kernel/store.h", R"(#include "../inc/limits.h"
template <class T> __aicore__ void store(GM_ADDR y, int at, int64_t value) {
  ((__gm__ T*)y)[at] = value;
})");
  in.write("ops/norm/shared/op_host/sizes.h", "#define AXES 2\nnamespace n { const int kDims = AXES + 1; }\n");
  in.write("ops/index/fill/CMakeLists.txt", "add_modules_sources(OPTYPE fill DEPENDENCIES shared)\n");
  in.write("ops/index/fill/op_host/fill_def.cpp",
           R"(const char* kIn[] = {"x", "mask"};
Fill() { for (auto name : kIn) Input(name); Output("x"); } OP_ADD(Fill);)");
  in.write("ops/index/fill/op_host/arch22/tiling.h", R"(BEGIN_TILING_DATA_DEF(FillTiling)
TILING_DATA_FIELD_DEF(int8_t, only_on_910b); END_TILING_DATA_DEF;)");
  in.write("ops/index/fill/op_host/arch35/tiling.h", R"(
BEGIN_TILING_DATA_DEF(FillTiling)
TILING_DATA_FIELD_DEF(int32_t, first);  // TILING_DATA_FIELD_DEF(int64_t, gone);
TILING_DATA_FIELD_DEF_STRUCT(Inner, inner);
TILING_DATA_FIELD_DEF_ARR(int16_t, n::kDims * 2, dims);
END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Inner) TILING_DATA_FIELD_DEF(int32_t, value); END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Wide) TILING_DATA_FIELD_DEF(int64_t, first); END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Fill, FillTiling)
REGISTER_TILING_DATA_CLASS(Fill_7, Wide))");
  in.write(kFillKernel, R"(#include "kernel_operator.h"
#include "../../shared/store.h"
#include "atvoss/util/base.h"
static_assert(offsetof(FillTiling, inner) == 8 && offsetof(FillTiling, dims) == 16 && sizeof(FillTiling) == 32);
extern "C" __global__ __aicore__ void fill(GM_ADDR y, GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  store<DTYPE_X>(y, 0, kFromInc + kFromOpbase + data.first);
#if ORIG_DTYPE_MASK == DT_BOOL && FORMAT_MASK == FORMAT_NCHW
  store<DTYPE_X_REF>(y, 1, sizeof data);
#endif
  if (TILING_KEY_IS(3)) store<DTYPE_X>(y, 2, 3);
  if (TILING_KEY_IS(7)) store<DTYPE_X>(y, 2, 7);
})");
}

// A template kernel. Its key is the position of `mode` in 2 bits, then `fast` in 1, then the id of T in 8.
inline void write_pick_operator(const Workspace& in) {
  in.write("ops/index/pick/op_host/pick_def.cpp", R"(Pick() { Input("x"); } OP_ADD(Pick);)");
  in.write(kPickKernel, R"(#include "ascendc/host_api/tiling/template_argument.h"
struct Narrow { int8_t value; };
struct Broad { int64_t value; };
#define LAST 50U
ASCENDC_TPL_ARGS_DECL(Pick, ASCENDC_TPL_UINT_DECL(mode, ASCENDC_TPL_2_BW, ASCENDC_TPL_UI_MIX, 1, 10, 11, LAST),
                      ASCENDC_TPL_BOOL_DECL(fast, 0, 1),
                      ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT16, ASCENDC_TPL_INPUT(0)), );
ASCENDC_TPL_SEL(
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_AIV_ONLY), ASCENDC_TPL_BOOL_SEL(fast, 0)
                         ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_RANGE, 1, 10, 11),
                         ASCENDC_TPL_DATATYPE_SEL(T, C_DT_FLOAT, C_DT_INT16));
    ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_KERNEL_TYPE_SEL(ASCENDC_TPL_MIX_AIV_1_0), ASCENDC_TPL_BOOL_SEL(fast, true),
                         ASCENDC_TPL_UINT_SEL(mode, ASCENDC_TPL_UI_LIST, LAST), ASCENDC_TPL_DATATYPE_SEL(T, C_DT_INT16)),
                         ASCENDC_TPL_TILING_STRUCT_SEL(Broad));
template <uint32_t mode, bool fast, class T>
__global__ __aicore__ void pick(GM_ADDR tiling) {
  GET_TILING_DATA(data, tiling);
  REGISTER_TILING_DEFAULT(Narrow);
  AscendC::SyncAll();
  AscendC::printf("<%d %d %d %d>", mode, fast, int(sizeof(T)), int(sizeof data));
})");
}

}  // namespace ascsim::test
