// An operator of a custom project: its layout, its compiler options, and the host code's share of the toolkit.
#include <gmock/gmock.h>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using testing::HasSubstr;

// It lacks a V_S flag, which auto-sync adds.
constexpr const char* kScaleFirstKernel = R"(#include "kernel_operator.h"
using namespace AscendC;
extern "C" __global__ __aicore__ void scale_first(GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {
  TPipe pipe;
  TBuf<> buffer;
  pipe.InitBuffer(buffer, 32);
  const LocalTensor<int32_t> tile = buffer.Get<int32_t>();
  Duplicate(tile, ((__gm__ int32_t*)tiling)[0] + ((__gm__ int32_t*)tiling)[2], 8);
  *(__gm__ int32_t*)y = tile.GetValue(0);
})";

constexpr const char* kScaleFirstHost = R"(#include <base/alog_pub.h>
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"
#include "team/offset.h"
BEGIN_TILING_DATA_DEF(Part) TILING_DATA_FIELD_DEF(int32_t, value); END_TILING_DATA_DEF;
BEGIN_TILING_DATA_DEF(Whole) TILING_DATA_FIELD_DEF_STRUCT(Part, part); TILING_DATA_FIELD_DEF_ARR(int32_t, 1, more);
END_TILING_DATA_DEF;
static void fill_borrowed(Part* part) {
  Whole own;
  own.part = *part;
  own.part.set_value(LEVEL);
}
static ge::graphStatus tile(gert::TilingContext* context) {
  if (context->GetOutputShape(0)->GetStorageShape().GetShapeSize() != 1) {
    if (AlogCheckDebugLevel(OP, DLOG_ERROR) == 1) AlogRecord(OP, DLOG_TYPE_DEBUG, DLOG_ERROR, "y takes %d element", 1);
    return ge::GRAPH_FAILED;
  }
  Whole whole;
  fill_borrowed(&whole.part);
  Whole(whole).get_more()[0] = kOffset;
  whole.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
  context->GetRawTilingData()->SetDataSize(whole.GetDataSize());
  return context->SetBlockDim(1);
}
struct ScaleFirst : ops::OpDef {
  explicit ScaleFirst(const char* name) : OpDef(name) {
    Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
    AICore().SetTiling(tile).AddConfig("ascend910b");
  }
};
OP_ADD(ScaleFirst);)";

class CustomOperatorTest : public testing::Test, public Workspace {
 protected:
  CustomOperatorTest() {
    write("project/op_kernel/scale_first/scale_first_kernel.cpp", kScaleFirstKernel);
    write("project/op_host/scale_first/scale_first_host.cpp", kScaleFirstHost);
    write("shared/team/offset.h", "constexpr int kOffset = 40;\n");
    write("want.bin", std::string("\x2a\0\0\0", 4));
  }

  CommandResult run_with(const std::string& output, const std::string& level = "2") const {
    return run({"project", "-I", "shared", "-D", "LEVEL=" + level, "--output", "y=" + output});
  }
};

TEST_F(CustomOperatorTest, HostCodeGetsIncludesDefinesLoggingAndSharedTilingBytes) {
  const CommandResult result = run_with("int32[1]:want.bin");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(result.report["auto_sync_source"], "the default of operator builds");
  EXPECT_EQ(run_with("int32[1]:want.bin", "3").report["outputs"][0]["worst"][0]["actual"], "43");
  EXPECT_THAT(run_with("int32[2]").err, HasSubstr("y takes 1 element"));
}

TEST_F(CustomOperatorTest, ItsBuildFileTurnsAutoSyncOff) {
  write("project/op_host/CMakeLists.txt", "\nadd_ops_compile_options(OP_NAME ScaleFirst OPTIONS --cce-auto-sync=off)");
  const CommandResult result = run_with("int32[1]");
  EXPECT_EQ(result.codes(), Words{"pipe-race"}) << result;
  EXPECT_THAT(result.out, HasSubstr("auto-sync off, from op_host/CMakeLists.txt:2"));

  const CommandResult bare = run({"project/op_kernel/scale_first/scale_first_kernel.cpp", "--chip", "910b", "--arg",
                                  "y=int32[1]", "--arg", "w=int32[1]", "--arg", "t=int32[4]:fill:1"});
  EXPECT_EQ(bare.report["auto_sync_source"], "op_host/CMakeLists.txt:2") << bare;
}

}  // namespace
}  // namespace ascsim::test
