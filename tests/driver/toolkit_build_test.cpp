// What a project that is written for the vendor's toolkit brings: its flags, headers, names and parts.
#include <gmock/gmock.h>

#include <string>
#include <utility>

#include "tests/support/command_line.h"

namespace ascsim::test {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr const char* kToolkitProgram = R"(#include <cstdio>
#include "acl/acl_base.h"
#include "acl/acl_prof.h"
#include "acl/acl_rt.h"
#include "kernel_operator.h"
#include "platform/platform_ascendc.h"
#include "toolchain/slog.h"
__host_aicore__ inline int twice(int x) { return 2 * x; }
__no_simd_vf_fusion__ inline void apart() {}
__global__ __mix__(0, 1) void meet() { AscendC::SyncAll(); }
int main(int argc, char** argv) {
  int64_t cores = 0;
  aclInit(nullptr);
  aclrtSetDevice(0);
  aclGetDeviceCapability(0, ACL_DEVICE_INFO_VECTOR_CORE_NUM, &cores);
  std::printf("%d and %u cores\n", (int)cores, platform_ascendc::PlatformAscendCManager::GetInstance()->GetCoreNumAiv());
  dlog_error(OP, "logged %d", twice(2));
  dlog_info(OP, "chatter");
  for (int i = 1; i < argc; ++i) std::printf("[%s]", argv[i]);
  if (argc == 2) aclprofInit("out", 3);
  meet<<<cores, 0, nullptr>>>();
  return argc > 3;
})";

class ToolkitBuild : public ::testing::Test {
 protected:
  ToolkitBuild() { in.write("p.asc", kToolkitProgram); }

  Workspace in;
};

TEST_F(ToolkitBuild, TakesTheVendorsFlagsAndGivesAProgramThatExecutes) {
  const CommandResult built =
      in.ascsim({"cc", "p.asc", "-o", "my demo", "--npu-arch=dav-3510", "-O3", "-g", "-std=c++17", "-fPIC"});
  ASSERT_EQ(built.exit_code, 0) << built;
  EXPECT_EQ(built.err, "");
  EXPECT_EQ(in.run({"my demo"}).exit_code, 0);
  const CommandResult result = in.shell("'./my demo' 'a b' --json");
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.out, HasSubstr("[a b][--json]"));
  EXPECT_THAT(result.err, AllOf(HasSubstr("logged 4\n"), HasSubstr("PASSED"), Not(HasSubstr("chatter"))));
  EXPECT_EQ(in.shell("here=$PWD; mkdir else && cd else && PATH=$here:$PATH 'my demo' 1 2 3").exit_code, 1);
  const CommandResult profiled = in.run({"my demo", "--", "profile"});
  EXPECT_EQ(profiled.exit_code, 3);
  EXPECT_THAT(profiled.out, HasSubstr("aclprofInit"));
}

TEST_F(ToolkitBuild, NamesTheFlagsThatItCannotHonour) {
  for (const char* flag : {"-Ofast", "-std=c++20", "-ffast-math", "--enable-simt"}) {
    const CommandResult result = in.ascsim({"cc", "p.asc", "-o", "demo", "--chip", "910b", flag});
    EXPECT_EQ(result.exit_code, 2) << result;
    EXPECT_THAT(result.err, HasSubstr(flag));
  }
  in.write("k.cpp", "__global__ void k(int* y) { y[threadIdx.x] = 1; }");
  EXPECT_EQ(in.ascsim({"cc", "k.cpp", "-o", "k.ask"}).exit_code, 2);
  const CommandResult result = in.ascsim({"cc", "k.cpp", "-o", "k.ask", "--enable-simt", "-O0"});
  EXPECT_EQ(result.exit_code, 0) << result;
  EXPECT_THAT(result.err, HasSubstr("-O0: the cycles"));
  EXPECT_NE(in.shell("test -x k.ask").exit_code, 0) << "it is no program";
}

TEST_F(ToolkitBuild, APartHasItsOwnNumberOfCores) {
  ASSERT_EQ(in.ascsim({"cc", "p.asc", "-o", "a2.ask", "--chip", "Ascend910B4"}).exit_code, 0);
  ASSERT_EQ(in.ascsim({"cc", "p.asc", "-o", "a5.ask"}).exit_code, 0);
  EXPECT_THAT(in.run({"a2.ask"}).out, HasSubstr("40 and 40 cores"));
  const std::pair<std::string, int> parts[] = {{"910b", 48},
                                               {"Ascend910B2C", 48},
                                               {"Ascend910B4-1", 40},
                                               {"Ascend910_9372", 40},
                                               {"Ascend910_9391", 48},
                                               {"950", 64},
                                               {"Ascend950PR_9579", 56},
                                               {"Ascend950PR_9589", 64},
                                               {"Ascend910_9599", 72},
                                               {"Ascend950DT_95A1", 72},
                                               {"950PR_950z", 8}};
  for (const auto& [part, cores] : parts) {
    const CommandResult result = in.run({cores == 40 || cores == 48 ? "a2.ask" : "a5.ask", "--chip", part});
    EXPECT_EQ(result.exit_code, 0) << result;
    EXPECT_THAT(result.out, HasSubstr(" and " + std::to_string(cores) + " cores")) << part;
  }
}

}  // namespace
}  // namespace ascsim::test
