// `--fix` and `--fix-patch`. The patched texts are written out by hand from what each kernel lacks.
#include "tests/driver/kernels.h"
#include "tests/driver/marked_source.h"

namespace ascsim::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

std::vector<std::string> syncs_in(const nlohmann::json& report) {
  std::vector<std::string> syncs;
  for (const nlohmann::json& sync : report.at("mending").at("syncs")) {
    syncs.push_back(sync.at("sync").get<std::string>() + " before " + sync.at("line").dump());
  }
  return syncs;
}

TEST(Fix, KeepsTheBytesAndTheStyleOfAFileWithoutAPipe) {
  constexpr std::string_view kSource =
      "#include \"kernel_operator.h\"\n"
      "__global__ __aicore__ void twice(GM_ADDR x, GM_ADDR y)\n"
      "{\n"
      "\tAscendC::GlobalTensor<float> in, out;\n"
      "\tin.SetGlobalBuffer((__gm__ float*)x);\n"
      "\tout.SetGlobalBuffer((__gm__ float*)y);\n"
      "\tAscendC::LocalMemAllocator<> ub;\n"
      "\tAscendC::LocalTensor<float> tile = ub.Alloc<float>(64);\n"
      "\tAscendC::SetFlag<AscendC::HardEvent::MTE2_V>(EVENT_ID0);\n"
      "\tAscendC::DataCopy(tile, in, 64);\n"
      "+\tAscendC::SetFlag<AscendC::HardEvent::MTE2_V>(EVENT_ID1);\n"
      "+\tAscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(EVENT_ID1);\n"
      "\t// \xbc\xd3\xb1\xb6\n"
      "\tAscendC::Muls(tile, tile, 2.0f, 64);\n"
      "\tAscendC::WaitFlag<AscendC::HardEvent::MTE2_V>(EVENT_ID0);\n"
      "+\tAscendC::SetFlag<AscendC::HardEvent::V_MTE3>(EVENT_ID0);\n"
      "+\tAscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(EVENT_ID0);\n"
      "#pragma unroll\n"
      "-\tfor (int i = 0; i < 2; ++i) AscendC::DataCopy(out, tile[32 * i], 32);\n"
      "+\tfor (int i = 0; i < 2; ++i) {\n"
      "+\t\tAscendC::PipeBarrier<PIPE_MTE3>();\n"
      "+\t\tAscendC::DataCopy(out, tile[32 * i], 32);\n"
      "+\t}\n"
      "}\n";
  const Workspace workspace;
  workspace.write("src/my kernel.cpp", from_windows(unpatched(kSource)));
  const CommandResult result = workspace.shell(R"(git init -q && cd src && cp 'my kernel.cpp' before
    { "$ascsim" run 'my kernel.cpp' --arg 'float[64]:ramp' --arg 'y=float[32]' --expect y=ramp:64,2 --fix \
        --fix-patch fix.patch; echo "exit $?"; } 2>report | tee printed | git apply
    mv 'my kernel.cpp' by-git && cp before 'my kernel.cpp' && patch -s -p1 <fix.patch)");
  ASSERT_EQ(result.exit_code, 0) << result << workspace.read("src/report");
  EXPECT_EQ(workspace.read("src/by-git"), from_windows(patched(kSource)));
  EXPECT_EQ(workspace.read("src/my kernel.cpp"), from_windows(patched(kSource)));
  EXPECT_EQ(workspace.read("src/printed"), workspace.read("src/fix.patch") + "exit 1\n");
  EXPECT_THAT(workspace.read("src/report"), HasSubstr("its output is as expected"));
}

TEST(Fix, TakesTheClassesOfABarrierFromTheTwoAccesses) {
  const Workspace workspace;
  workspace.write("k.cpp", R"(#include "kernel_operator.h"
using namespace AscendC;
__global__ __aicore__ void k() {
  LocalTensor<float> tile(TPosition::VECCALC, 0, 64);
  __VEC_SCOPE__ {
    Reg::RegTensor<float> row;
    Reg::MaskReg all = Reg::CreateMask<float>();
    Reg::Duplicate(row, 3.0f);
    Reg::StoreAlign((__ubuf__ float*)tile.GetPhyAddr(), row, all);
    Reg::Adds(row, row, tile.GetValue(0), all);
  }
})");
  const CommandResult result = workspace.run({"k.cpp", "--fix"});
  EXPECT_THAT(result.out, HasSubstr("+    Reg::LocalMemBar<Reg::MemType::VEC_STORE, Reg::MemType::SCALAR_LOAD>();"));
  EXPECT_FALSE(result.report.at("findings").at(0).contains("sync")) << "that field only passes between processes";
}

TEST(Fix, MakesOnePatchForAllTheCasesOfAKernel) {
  constexpr std::string_view kHelpers = R"(#include "kernel_operator.h"
using namespace AscendC;
template <class T>
__aicore__ inline void Store(GM_ADDR to, const LocalTensor<T>& from) {
  GlobalTensor<T> tensor;
  tensor.SetGlobalBuffer((__gm__ T*)to);
  DataCopy(tensor, from, 64);
}
#define FILL_AND_READ(tensor)                                            \
  do {                                                                   \
    Duplicate(tensor, 3.0f, 64);                                         \
+    {                                                                    \
+      const auto eventVToS = GetTPipePtr()->FetchEventID(HardEvent::V_S); \
+      SetFlag<HardEvent::V_S>(eventVToS);                                \
+      WaitFlag<HardEvent::V_S>(eventVToS);                               \
+    }                                                                    \
    tensor.SetValue(0, tensor.GetValue(1) + 1);                          \
  } while (0)
)";
  constexpr std::string_view kKernel = R"(#include "helpers.h"
template <class T>
__aicore__ inline void Run(GM_ADDR y) {
  TPipe pipe;
  TBuf<TPosition::VECCALC> buffer;
  pipe.InitBuffer(buffer, 512);
  const LocalTensor<float> sums = buffer.Get<float>();
  const LocalTensor<T> narrow = sums[64].template ReinterpretCast<T>();
  FILL_AND_READ(sums);
+  if constexpr (sizeof(T) == 2) {
+    const auto eventSToV = GetTPipePtr()->FetchEventID(HardEvent::S_V);
+    SetFlag<HardEvent::S_V>(eventSToV);
+    WaitFlag<HardEvent::S_V>(eventSToV);
+  }
  for (int i = 0; i < 64; i += 16) {
    if constexpr (sizeof(T) == 2) Cast(narrow[i], sums[i], RoundMode::CAST_NONE, 16);
  }
  if constexpr (sizeof(T) == 2) {
+    const auto eventVToMte3 = GetTPipePtr()->FetchEventID(HardEvent::V_MTE3);
+    SetFlag<HardEvent::V_MTE3>(eventVToMte3);
+    WaitFlag<HardEvent::V_MTE3>(eventVToMte3);
    Store(y, narrow);
  } else {
+    const auto eventSToMte3 = GetTPipePtr()->FetchEventID(HardEvent::S_MTE3);
+    SetFlag<HardEvent::S_MTE3>(eventSToMte3);
+    WaitFlag<HardEvent::S_MTE3>(eventSToMte3);
    Store(y, sums);
  }
}
__global__ __aicore__ void fill(GM_ADDR y) { Run<DTYPE_Y>(y); }
)";
  const Workspace workspace;
  workspace.write("helpers.h", unpatched(kHelpers));
  workspace.write("fill.cpp", unpatched(kKernel));
  for (const std::string type : {"half", "float"}) {
    const nlohmann::json argument{{"name", "y"}, {"dtype", type}, {"shape", {64}}};
    const nlohmann::json given{{"format", 1},
                               {"source", "fill.cpp"},
                               {"defines", {"DTYPE_Y=" + type}},
                               {"arguments", nlohmann::json::array({argument})}};
    workspace.write(type + ".case.json", given.dump());
  }
  const CommandResult result = workspace.test({".", "--fix-patch", "fix.patch"});
  ASSERT_EQ(result.exit_code, 1) << result;
  EXPECT_EQ(workspace.read("fill.cpp"), unpatched(kKernel));
  EXPECT_THAT(syncs_in(result.report.at("cases").at(0)), ElementsAre("S_MTE3 before 16", "V_S before 12"));
  ASSERT_EQ(workspace.shell("patch -p1 <fix.patch").exit_code, 0) << result;
  EXPECT_EQ(workspace.read("helpers.h"), patched(kHelpers));
  EXPECT_EQ(workspace.read("fill.cpp"), patched(kKernel));
}

TEST(Fix, GivesMaxPoolGradTheTwoFlagsThatItsAuthorsAdded) {
  const Workspace workspace;
  const std::filesystem::path folder = std::filesystem::path(ASCSIM_DOCS) / "../kernels/max_pool_grad_with_argmax_v3";
  const std::string source = workspace.read(folder / "kernel.cpp");
  const CommandResult result = workspace.run({folder / "cases/faulty_float16", "--fix"});
  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(syncs_in(result.report),
              ElementsAre("V_S before " + std::to_string(line_of(source, "for (int64_t source")),
                          "S_V before " + std::to_string(line_of(source, "Cast(result"))));
  const nlohmann::json& mending = result.report.at("mending");
  EXPECT_EQ(mending.at("patch"), result.out);
  EXPECT_EQ(mending.at("output"), "expected");
  EXPECT_EQ(mending.at("mended"), result.codes().size());
  EXPECT_EQ(mending.at("cycles_before"), result.report.at("launches").at(0).at("cycles"));
  EXPECT_THAT(result.err, HasSubstr("lies outside this folder"));
}

TEST(Fix, FixesCoresThreadsAndRegistersOfAProgramsBinaryAndSaysWhatItCannot) {
  constexpr std::string_view kSource = R"(#include <cstdio>
#include "acl/acl.h"
#include "kernel_operator.h"
using namespace AscendC;
__simt_vf__ __aicore__ inline void Reverse(__ubuf__ float* tile) {
    tile[threadIdx.x] = threadIdx.x;
+    asc_syncthreads();
    tile[64 + threadIdx.x] = tile[63 - threadIdx.x];
}
__global__ __aicore__ void exchange(GM_ADDR x) {
    GlobalTensor<float> shared;
    shared.SetGlobalBuffer((__gm__ float*)x);
    LocalMemAllocator<> ub;
    LocalTensor<float> tile = ub.Alloc<float>(256);
    auto* cells = (__ubuf__ float*)tile.GetPhyAddr();
    Duplicate(tile, -1.0f, 256);
    asc_vf_call<Reverse>(dim3(64), cells);
    __VEC_SCOPE__ {
        MicroAPI::RegTensor<float> own, again;
        MicroAPI::MaskReg all = MicroAPI::CreateMask<float>();
        MicroAPI::Duplicate(own, 5.0f);
        MicroAPI::StoreAlign(cells, own, all);
+        MicroAPI::LocalMemBar<MicroAPI::MemType::VEC_STORE, MicroAPI::MemType::VEC_LOAD>();
        MicroAPI::LoadAlign(again, cells);
        MicroAPI::StoreAlign(cells + 128, again, all);
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(shared[64 * GetBlockIdx()], tile, 64);
+    SyncAll();
    DataCopy(tile[192], shared[64 - 64 * GetBlockIdx()], 64);
    DataCopy(shared[128], tile[64 + 56 * GetBlockIdx()], 8);
}
int main() {
    void* x = nullptr;
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtMalloc(&x, 1024, ACL_MEM_MALLOC_HUGE_FIRST);
    aclrtMemset(x, 1024, 0, 1024);
    exchange<<<2, nullptr, nullptr>>>((GM_ADDR)x);
    std::puts("printed once");
    std::FILE* log = std::fopen("runs.log", "a");
    std::fputs("written once", log);
    std::fclose(log);
}
)";
  const Workspace workspace;
  workspace.write("exchange.asc", unpatched(kSource));
  const CommandResult result = workspace.shell(R"("$ascsim" cc exchange.asc -o exchange.ask && mv exchange.asc away
    "$ascsim" run exchange.ask --fix >fix.patch; mv away exchange.asc && git apply fix.patch)");
  ASSERT_EQ(result.exit_code, 0) << result;
  EXPECT_EQ(workspace.read("exchange.asc"), patched(kSource));
  EXPECT_EQ(workspace.read("runs.log"), "written once");
  EXPECT_THAT(result.err, HasSubstr("printed once"));
  EXPECT_EQ(result.err.find("printed once"), result.err.rfind("printed once"));
  EXPECT_THAT(result.err, HasSubstr("exchange.asc:28: not fixed[core-race]: two cores write the same bytes"));
}

TEST(Fix, PutsTheSyncOfCoresBetweenTwoSimtCallsAsTheHelpDoes) {
  const Workspace workspace;
  workspace.write("swap.cpp", R"(#include "kernel_operator.h"
using namespace AscendC;
__simt_vf__ __aicore__ inline void Put(__gm__ int* x) {
  x[blockIdx.x * 32] = 7 + blockIdx.x;
}
__simt_vf__ __aicore__ inline void Get(__gm__ int* x, __gm__ int* y) {
  y[blockIdx.x] = x[32 - blockIdx.x * 32];
}
__global__ __aicore__ void swap(GM_ADDR x, GM_ADDR y) {
  asc_vf_call<Put>(dim3(1), (__gm__ int*)x);
  asc_vf_call<Get>(dim3(1), (__gm__ int*)x, (__gm__ int*)y);
}
)");
  const CommandResult result = workspace.run({"swap.cpp", "--blocks", "2", "--arg", "int32[64]:fill:0", "--arg",
                                              "y=int32[2]", "--expect", "y=values:8,7", "--fix"});
  ASSERT_THAT(result.codes(), ElementsAre("core-race", "core-race")) << result;
  for (const nlohmann::json& finding : result.report.at("findings")) EXPECT_EQ(finding.at("fix").at("line"), 11);
  EXPECT_THAT(syncs_in(result.report), ElementsAre("SyncAll before 11")) << result;
}

TEST(Fix, OffersNothingThatLeavesTheOutputWrongOrIsNotNeeded) {
  const Workspace workspace;
  workspace.write("scale.cpp", kScale);
  const auto fix = [&](Fault fault, const std::string& expected, const std::string& file) {
    workspace.write("fix.patch", "an older patch");
    return workspace.run({"scale.cpp", "--arg", "float[64]:ramp", "--arg", "y=float[64]", "--arg", "float:2", "--arg",
                          "int32:0", "--tiling-key", std::to_string(fault), "--expect", "y=" + expected, "--fix-patch",
                          file});
  };
  const CommandResult wrong = fix(kRace, "ramp:0,3", "fix.patch");
  EXPECT_EQ(wrong.exit_code, 1);
  EXPECT_THAT(wrong.out, HasSubstr("not fixed[pipe-race]: with the syncs that fix it, the output is still wrong"));
  EXPECT_THAT(workspace.read("fix.patch"), IsEmpty());

  const CommandResult clean = fix(kNone, "ramp:0,2", "fix.patch");
  EXPECT_EQ(clean.exit_code, 0);
  EXPECT_THAT(clean.out, HasSubstr("no race to fix"));
  EXPECT_THAT(workspace.read("fix.patch"), IsEmpty());
  EXPECT_THAT(fix(kHang, "ramp:0,2", "fix.patch").out, HasSubstr("not fixed[deadlock]"));

  EXPECT_EQ(fix(kRace, "ramp:0,2", "scale.cpp").exit_code, 2);
  EXPECT_EQ(workspace.read("scale.cpp"), kScale);
}

}  // namespace
}  // namespace ascsim::test
