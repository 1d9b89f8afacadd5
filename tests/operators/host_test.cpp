#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <string>
#include <vector>

#include "compile/compiler.h"
#include "operators/host/operator_host.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::ThrowsMessage;

constexpr const char* kScaledAddTiling = "math/scaled_add/op_host/scaled_add_tiling.cpp";

StatedArgument tensor_of(const std::string& dtype, const Shape& shape) { return {{{.dtype = dtype, .shape = shape}}}; }

template <class T>
T field_at(const Tiling& tiling, size_t offset) {
  T value{};
  if (offset + sizeof value <= tiling.data.size()) std::memcpy(&value, &tiling.data[offset], sizeof value);
  return value;
}

// Each test has its own copy of the project, in a folder whose name needs escaping in a make rule.
class HostCode : public testing::Test {
 protected:
  HostCode() {
    setenv("ASCSIM_CACHE_DIR", ASCSIM_TEST_CACHE, 1);
    unsetenv("ASCSIM_OPBASE");
    fs::copy(ASCSIM_OPERATOR_PROJECT, root_, fs::copy_options::recursive);
  }

  OperatorHost host(const std::string& name, Arch arch = Arch::Ascend950) const {
    return {operator_folder_of(root_ / name).value(), chip_of(arch), {}};
  }
  OperatorHost scaled_add(Arch arch = Arch::Ascend950) const { return host("math/scaled_add", arch); }
  OperatorHost window_sum(Arch arch = Arch::Ascend950) const { return host("index/window_sum", arch); }

  void edit(const std::string& file, const std::string& from, const std::string& to) const {
    std::string text = folder_.read(root_ / file);
    folder_.write(root_ / file, text.replace(text.find(from), from.size(), to));
  }

  static SystemCase add_of(int64_t elements) {
    const StatedArgument tensor = tensor_of("float16", {elements});
    return {.inputs = {tensor, tensor}, .outputs = {tensor}};
  }

  SystemCase sum_of(int64_t window) const {
    SystemCase call{.inputs = {tensor_of("bfloat16", {100}), {}, tensor_of("int64", {1})},
                    .attributes = {{"pads", parse_literal("[3, 5]")}}};
    call.inputs[2].tensors[0].file = folder_.write("window.bin", {reinterpret_cast<const char*>(&window), 8});
    return call;
  }

  test::ScratchFolder folder_;
  fs::path root_ = folder_.path() / "my $ops #1";
};

TEST_F(HostCode, TakesWhatTheBuildFilesNameOrTheCheckoutHolds) {
  folder_.write(root_ / "cmake/paths.cmake", "set(MY_TILING_INCLUDE ${TOP}/listed ${TOOLKIT}/include)");
  folder_.write(root_ / "listed/one.h", "constexpr int kOne = 1;");
  folder_.write(root_ / "unlisted/one.h", "#error");
  folder_.write(root_ / "unlisted/deep/two.h", "constexpr int kTwo = 2; int four();");
  folder_.write(root_ / "tests/deep/two.h", "#error");
  folder_.write(root_ / "index/window_common/op_host/four.cpp", "int four() { return 4; }");
  edit(kScaledAddTiling, "#include \"checks.h\"", R"(#include "checks.h"
    #include "one.h"
    #include "deep/two.h"
    #include "graph/graph.h"
    #include "base/context_builder/op_tiling_context_builder.h"
    using namespace std;
    #include "tiling/template_argument.h"
    constexpr int INT_MAX = 8;
    template <class T, class U = int> struct Pair {};
    template <template <class> class Of> int sixteen() { return 16; })");
  edit(kScaledAddTiling, "context->GetWorkspaceSizes(1)[0] = 0",
       "context->GetWorkspaceSizes(1)[0] = kOne + kTwo + four() + INT_MAX + sixteen<Pair>()");
  edit(kScaledAddTiling, "../op_kernel/", "../../scaled_add/op_kernel/");
  fs::create_directories(root_ / "math/other/op_host");
  fs::rename(root_ / kScaledAddTiling, root_ / "math/other/op_host/other_tiling.cpp");
  EXPECT_THAT(scaled_add().tile(add_of(256), 0).workspaces, ElementsAre(31));
}

TEST_F(HostCode, TilesAPlainStructForTheChipOrFewerCores) {
  SystemCase call = add_of(256 * 200 + 1);
  call.attributes = {{"alpha", {int64_t{3}}}, {"unheard_of", {true}}};
  const OperatorHost newer = scaled_add();
  // 201 tiles: 4 a block on 64 cores, 5 on 48 and 67 on 3.
  const Tiling tiling = newer.tile(call, 0);
  EXPECT_EQ(tiling.key, 2U);
  EXPECT_EQ(tiling.blocks, 51U);
  EXPECT_EQ(tiling.data.size(), 24U);
  EXPECT_EQ(field_at<int64_t>(tiling, 8), 1024);
  EXPECT_EQ(field_at<float>(tiling, 20), 3.0F);
  EXPECT_EQ(scaled_add(Arch::A2).tile(call, 0).blocks, 41U);
  EXPECT_EQ(newer.tile(call, 3).blocks, 3U);
  call.is_deterministic = true;
  EXPECT_EQ(newer.tile(call, 0).blocks, 1U);

  const Tiling whole = newer.tile(add_of(512), 0);
  EXPECT_EQ(whole.key, 1U);
  EXPECT_EQ(field_at<float>(whole, 20), 1.0F);
}

TEST_F(HostCode, ReadsAFloatAttributeAsADoubleOnlyBehindItsOwnAclnn) {
  edit(kScaledAddTiling, "*context->GetAttrs()->GetFloat(0)", "float(*context->GetAttrs()->GetAttrPointer<double>(0))");
  SystemCase call = add_of(512);
  call.attributes = {{"alpha", parse_literal("0.1")}};
  EXPECT_THAT([&] { scaled_add().tile(call, 0); }, ThrowsMessage<InputError>(HasSubstr("'alpha' as a double")));
  fs::create_directory(root_ / "math/scaled_add/op_api");
  EXPECT_EQ(field_at<float>(scaled_add().tile(call, 0), 20), 0.1F);
}

TEST_F(HostCode, PassesOverACopyOfItsShapeInferenceThatNoBuildTakes) {
  const std::string copy = "math/scaled_add/op_host/scaled_add_proto.cpp";
  fs::copy(root_ / "math/scaled_add/op_host/scaled_add_infershape.cpp", root_ / copy);
  edit(copy, "GRAPH_SUCCESS", "GRAPH_FAILED");
  SystemCase call{.inputs = add_of(7).inputs};
  scaled_add().infer_outputs(call);
  EXPECT_THAT(call.outputs.at(0).tensors.at(0).shape, ElementsAre(7));
}

TEST_F(HostCode, DefinesPortsForEachChip) {
  const OperatorDefinition newer = window_sum().definition();
  EXPECT_EQ(newer.type, "WindowSum");
  EXPECT_EQ(newer.kernel_file, "window_sum_apt");
  EXPECT_THAT(newer.inputs[0].dtypes, ElementsAre("float32", "float32", "bfloat16", "bfloat16"));
  EXPECT_EQ(newer.inputs[1].dtypes, newer.inputs[0].dtypes);
  EXPECT_THAT(newer.outputs[1].dtypes, ElementsAre("int32", "int64", "int32", "int64"));
  EXPECT_THAT(newer.outputs[1].formats, ElementsAre("ND", "ND", "ND", "ND"));
  EXPECT_EQ(newer.inputs[1].presence, OperatorDefinition::Presence::Optional);
  EXPECT_FALSE(newer.inputs[1].is_read_by_host);
  EXPECT_TRUE(newer.inputs[2].is_read_by_host);
  EXPECT_EQ(literal_text(newer.outputs[0].initial_value), "0");
  EXPECT_TRUE(newer.attributes[0].is_required);
  EXPECT_EQ(newer.attributes[0].type, "ListInt");
  EXPECT_EQ(literal_text(newer.attributes[2].fallback), "False");

  const OperatorHost older = window_sum(Arch::A2);
  EXPECT_THAT(older.definition().inputs[0].dtypes, ElementsAre("float32", "float32"));
  EXPECT_THAT([&] { older.tile(sum_of(4), 0); }, ThrowsMessage<InputError>(HasSubstr("no tiling function")));
}

TEST_F(HostCode, InfersOutputsFromValuesAndAttributes) {
  SystemCase call = sum_of(8);
  call.attributes.push_back({"wide_count", {true}});
  window_sum().infer_outputs(call);
  ASSERT_EQ(call.outputs.size(), 2U);
  EXPECT_EQ(call.outputs[0].tensors.at(0).dtype, "bfloat16");
  EXPECT_THAT(call.outputs[0].tensors.at(0).shape, ElementsAre(93));
  EXPECT_EQ(call.outputs[1].tensors.at(0).dtype, "int64");
  EXPECT_THAT(call.outputs[1].tensors.at(0).shape, ElementsAre());
}

TEST_F(HostCode, TilesADeclaredClassWithATemplateKey) {
  const OperatorHost sum = window_sum();
  SystemCase call = sum_of(16);
  const Tiling tiling = sum.tile(call, 0);
  // No weight in bit 0, the fifth of 2, 3, 4, 8 and 16 in the next four, and then bfloat16's id.
  EXPECT_EQ(tiling.key, 4U << 1 | 27U << 5);
  EXPECT_EQ(tiling.data.size(), 40U);
  EXPECT_EQ(field_at<uint8_t>(tiling, 0), 2);
  EXPECT_EQ(field_at<int64_t>(tiling, 8), 6);
  EXPECT_EQ(field_at<int64_t>(tiling, 24), 5);
  EXPECT_EQ(field_at<uint32_t>(tiling, 32), 248U << 10);
  EXPECT_THAT(tiling.workspaces, ElementsAre((16 << 20) + 64));
  EXPECT_EQ(tiling.local_memory_bytes, 4096U);
  EXPECT_EQ(tiling.schedule_mode, 1U);

  call = sum_of(3);
  call.inputs[1] = call.inputs[0];
  EXPECT_EQ(sum.tile(call, 0).key, 1U | 1U << 1 | 27U << 5);
  EXPECT_THAT([&] { sum.tile(sum_of(5), 0); }, ThrowsMessage<HostRefusal>(HasSubstr("the value 5 for kWindow")));
}

TEST_F(HostCode, QuotesARefusal) {
  EXPECT_THAT([&] { scaled_add().tile(add_of(0), 0); },
              ThrowsMessage<HostRefusal>(
                  AllOf(HasSubstr(std::string("\n  ") + kScaledAddTiling + ':'), HasSubstr(": x must not be empty"))));
}

TEST_F(HostCode, WarnsOfAReadPastACopiedShapeThatDecidesTheCall) {
  edit(kScaledAddTiling, "REFUSE_IF(shape != context->GetInputShape(1)->GetStorageShape()",
       "const gert::Shape x = shape, y = context->GetInputShape(1)->GetStorageShape();"
       "REFUSE_IF(x.GetDim(1) != y.GetDim(1)");
  const OperatorHost add = scaled_add();
  SystemCase call = add_of(8);
  EXPECT_THAT(add.tile(call, 0).warnings, ElementsAre());
  call.inputs[0] = tensor_of("float16", {2, 4});
  EXPECT_THAT(add.tile(call, 0).warnings, ElementsAre(HasSubstr("past the last axis of a copied shape at math/")));
  call.inputs[1] = tensor_of("float16", {4, 2});
  EXPECT_THROW(add.tile(call, 0), HostRefusal);
}

TEST_F(HostCode, NamesWhatACaseLacks) {
  const OperatorHost sum = window_sum();
  SystemCase call = sum_of(4);
  const auto tile = [&] { sum.tile(call, 0); };
  call.inputs[2].tensors[0].file.clear();
  EXPECT_THAT(tile, ThrowsMessage<InputError>(HasSubstr("values of input 'window'")));
  call.attributes = {{"pads", {1.5}}};
  EXPECT_THAT(tile, ThrowsMessage<InputError>(HasSubstr("'pads' takes a value of type ListInt")));
  call.attributes = {};
  EXPECT_THAT(tile, ThrowsMessage<InputError>(HasSubstr("'pads' of type ListInt is required")));
}

TEST_F(HostCode, SurvivesCrashesAndCallsThatAreNotModelled) {
  const OperatorHost sum = window_sum();
  const auto tile_in = [&](const std::string& mode) {
    SystemCase call = sum_of(4);
    call.attributes.push_back({"mode", {mode}});
    return sum.tile(call, 0);
  };
  SystemCase without_window = sum_of(4);
  without_window.inputs[2] = {};
  EXPECT_THAT([&] { sum.tile(without_window, 0); }, ThrowsMessage<HostCrash>(HasSubstr("window_sum_tiling.cpp:")));
#ifdef __x86_64__
  EXPECT_THAT([&] { sum.tile(sum_of(0), 0); },
              ThrowsMessage<HostCrash>(HasSubstr("divided by zero at index/window_common/op_host/window_count.cpp:5")));
#endif
  EXPECT_THAT([&] { tile_in("other"); }, ThrowsMessage<HostCrash>(HasSubstr("threw an exception: no such mode")));
  EXPECT_THAT([&] { tile_in("on_processor"); },
              ThrowsMessage<UnsupportedSource>(HasSubstr("does not model gert::TilingContext::SetAicpuBlockDim")));
  EXPECT_EQ(tile_in("plain").blocks, 64U);
}

TEST_F(HostCode, CompilesAgainOnlyWhenAHeaderChanges) {
  // One compiler throughout, which does nothing while the file `idle` exists.
  const char* chosen = std::getenv("ASCSIM_CLANG");
  const std::string clang = chosen != nullptr ? chosen : "clang++";
  const fs::path compiler = folder_.write(
      "compiler", "#!/bin/sh\n[ \"$1\" != -v ] && [ -e \"${0%/*}/idle\" ] || exec " + clang + " \"$@\"\n");
  fs::permissions(compiler, fs::perms::owner_all);
  setenv("ASCSIM_CLANG", compiler.c_str(), 1);
  scaled_add();
  fs::rename(root_, folder_.path() / "moved");
  root_ = folder_.path() / "moved";
  const fs::path idle = folder_.write("idle", "");
  EXPECT_NO_THROW(scaled_add());
  fs::remove(idle);

  // With a member that only g++ and later versions of clang take.
  edit("math/scaled_add/op_kernel/scaled_add_tiling_data.h", "WITH_TAIL 2",
       "WITH_TAIL 7\nstruct Registry { Registry() = default; const std::map<int, int> none; };\nstatic Registry all;");
  EXPECT_EQ(scaled_add().tile(add_of(1), 0).key, 7U);
  setenv("ASCSIM_CLANG", clang.c_str(), 1);
}

TEST_F(HostCode, FindsTheTuningBanksEmptyAndStopsAtTheClosedLibrary) {
  fs::create_directories(root_ / "common/src");
  folder_.write(root_ / "common/src/closed.cpp", R"(namespace Ops {
    unsigned QueryBank() { return LegacyCommonMgr::GetInstance().query(); }
    bool GenTiling() { return LegacyCommonMgr::GetInstance().generate(); } })");
  edit(kScaledAddTiling, "\"checks.h\"", R"("checks.h"
    #include "tiling/tiling_api.h"
    namespace Ops { unsigned QueryBank(); bool GenTiling(); }
    namespace tuningtiling { struct OpBankKeyFuncRegistryV2 { OpBankKeyFuncRegistryV2(); } registered; }
    static bool has_plan() {
      matmul_tiling::MatmulApiTiling tiler;
      tiler.SetShape(64, 64, 64);
      optiling::TCubeTiling plan;
      std::string types;
      fe::PlatFormInfos().GetPlatformRes("AICoreintrinsicDtypeMap", "Intrinsic_data_move_l12bt", types);
      return tiler.GetTiling(plan) == 0 && Ops::QueryBank() != 0 && types.find("bf16") == types.npos && Ops::GenTiling();
    }
    static const bool planned = has_plan();)");
  EXPECT_NO_THROW(scaled_add());
  EXPECT_THAT([&] { scaled_add(Arch::A2); }, ThrowsMessage<UnsupportedSource>(HasSubstr("not model Ops::GenTiling")));
}

TEST_F(HostCode, SaysWhyItDoesNotCompile) {
  const auto build = [&] { scaled_add(); };
  edit(kScaledAddTiling, "constexpr", "int a = first, b = second;\nint c = third;\nint d = fourth;\nconstexpr");
  EXPECT_THAT(build, ThrowsMessage<InputError>(AllOf(HasSubstr("'first'"), Not(HasSubstr("fourth")))));
  edit(kScaledAddTiling, "\"checks.h\"", "\"log/log.h\"");
  EXPECT_THAT(build, ThrowsMessage<InputError>(HasSubstr("--opbase")));
}

}  // namespace
}  // namespace ascsim::tool
