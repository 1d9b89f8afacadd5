// No cache serves stale code, and a stored binary runs even where it cannot be made fresh.
#include <gmock/gmock.h>

#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <string>

#include "compile/resources.h"
#include "operators/host/object_store.h"
#include "tests/support/command_line.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using ::testing::AllOf;
using ::testing::HasSubstr;

class Staleness : public ::testing::Test {
 protected:
  Staleness() { setenv("ASCSIM_CACHE_DIR", (in.path() / "cache").c_str(), 1); }
  ~Staleness() override {
    for (const char* name : {"ASCSIM_CACHE_DIR", "ASCSIM_CLANG", "CPLUS_INCLUDE_PATH"}) unsetenv(name);
  }

  // A compiler that runs `script`, in which "$@" are its arguments.
  void use_compiler(const std::string& script) const {
    fs::permissions(in.write("cxx", "#!/bin/sh\n" + script), fs::perms::owner_all);
    setenv("ASCSIM_CLANG", (in.path() / "cxx").c_str(), 1);
  }

  // The bytes of host.cpp's object, as a new process would get them.
  std::string host_object() const {
    const Cache cache;
    const Arguments options = {"-I", in.path() / "first", "-I", in.path() / "second"};
    const ObjectStore::Object object = ObjectStore(cache, {}).compile(in.path() / "host.cpp", options, "");
    return object.file.empty() ? object.errors : in.read(object.file);
  }

  test::Workspace in;
};

TEST_F(Staleness, AKernelFollowsWhatThePreprocessorWouldFindAndTheCompilersFile) {
  in.write("p.cpp", R"(#include "n.h"
#if __has_include("more.h")
#include "more.h"
#endif
extern "C" int printf(const char*, ...);
__global__ void k() {}
int main() { k<<<1, 0>>>(); printf("n=%d%s\n", n, char(-1) < 0 ? "s" : "u"); })");
  const fs::path header = in.write("n.h", "int n = 1;");
  use_compiler("exec clang++ \"$@\" -fsigned-char");
  EXPECT_THAT(in.run({"p.cpp"}).out, HasSubstr("n=1s"));
  const fs::file_time_type written = fs::last_write_time(header);
  fs::last_write_time(in.write("n.h", "int n = 2;"), written);
  EXPECT_THAT(in.run({"p.cpp"}).out, HasSubstr("n=2s"));
  in.write("more.h", "#define n 3\n");
  EXPECT_THAT(in.run({"p.cpp"}).out, HasSubstr("n=3s"));
  use_compiler(R"(case "$*" in *" -E "*) exec clang++ "$@";; esac; exec clang++ "$@" -funsigned-char)");
  EXPECT_THAT(in.run({"p.cpp"}).out, HasSubstr("n=3u"));
  fs::remove(header);
  EXPECT_EQ(in.run({"p.cpp"}).exit_code, 2);
}

TEST_F(Staleness, HostCodeFollowsFilesThatItHadNotRead) {
  in.write("host.cpp", "#include \"a.h\"\n#if __has_include(<b.h>)\n#include <b.h>\n#endif\n");
  in.write("second/a.h", "int from_second;");
  EXPECT_THAT(host_object(), HasSubstr("from_second"));
  in.write("first/a.h", "int from_first;");
  EXPECT_THAT(host_object(), HasSubstr("from_first"));
  in.write("a.h", "int from_beside;");
  EXPECT_THAT(host_object(), HasSubstr("from_beside"));
  fs::remove(in.path() / "a.h");
  EXPECT_THAT(host_object(), HasSubstr("from_first"));
  in.write("system/b.h", "int from_system;");
  setenv("CPLUS_INCLUDE_PATH", (in.path() / "system").c_str(), 1);
  EXPECT_THAT(host_object(), HasSubstr("from_system"));
  in.write("system/b.h", "int from_edited;");
  EXPECT_THAT(host_object(), HasSubstr("from_edited"));
  in.write("second/b.h", "int from_optional;");
  EXPECT_THAT(host_object(), HasSubstr("from_optional"));
}

TEST_F(Staleness, HostCodeIsNotKeptIfAHeaderChangedDuringItsCompile) {
  in.write("host.cpp", "#include \"a.h\"\n");
  in.write("a.h", "int before;");
  use_compiler("cd '" + in.path().string() + R"(' && echo "$1" >>calls && clang++ "$@" || exit
[ "$1" = -v ] || grep -q after a.h || echo 'int after;' >a.h)");
  EXPECT_THAT(host_object(), HasSubstr("before"));
  EXPECT_THAT(host_object(), HasSubstr("after"));
  in.write("calls", "");
  EXPECT_THAT(host_object(), HasSubstr("after"));
  EXPECT_EQ(in.read("calls"), "-v\n") << "now it is kept";
}

TEST_F(Staleness, HostCodeThatReadsTheClockIsNotKept) {
  in.write("host.cpp", "const char* written = __TIMESTAMP__;");
  const auto year = std::chrono::days(366);
  fs::last_write_time(in.path() / "host.cpp", fs::file_time_type::clock::now() - year);
  const std::string earlier = host_object();
  fs::last_write_time(in.path() / "host.cpp", fs::file_time_type::clock::now() - 2 * year);
  EXPECT_NE(host_object(), earlier);
}

TEST_F(Staleness, APieceThatWasCutShortIsBuiltAgain) {
  const Cache cache;
  int builds = 0;
  const auto piece = [&] {
    return cache.find_or_build("key", [&](const fs::path& output) {
      ++builds;
      in.write(output, "whole");
    });
  };
  piece();
  fs::resize_file(piece(), 2);
  EXPECT_EQ(builds, 1);
  EXPECT_EQ(in.read(piece()), "whole");
}

TEST_F(Staleness, AnOlderBinaryThatCannotBeRebuiltRunsItsStoredCode) {
  in.write("p.cpp", R"(extern "C" int puts(const char*);
__global__ void k() {}
int main() { k<<<1, 0>>>(); puts("stored"); })");
  ASSERT_EQ(in.ascsim({"cc", "p.cpp", "-o", "p.ask"}).exit_code, 0);
  std::string image = in.read("p.ask");
  image[image.find(headers_hash())] = 'x';
  in.write("old.ask", image);
  in.write("broken.ask", image.replace(image.find("void k() {}"), 4, "what"));

  const test::CommandResult broken = in.run({"broken.ask"});
  EXPECT_EQ(broken.exit_code, 0) << broken;
  EXPECT_THAT(broken.out + broken.err, AllOf(HasSubstr("stored\n"), HasSubstr("unknown type name 'what'")));
  setenv("ASCSIM_CLANG", "/absent/clang++", 1);
  const test::CommandResult old = in.run({"old.ask"});
  EXPECT_EQ(old.exit_code, 0) << old;
  EXPECT_THAT(old.out + old.err, AllOf(HasSubstr("runs its stored code"), HasSubstr("cannot run /absent/clang++")));
}

}  // namespace
}  // namespace ascsim::tool
