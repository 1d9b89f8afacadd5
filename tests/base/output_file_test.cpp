#include "base/output_file.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "tests/report/samples.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

class OutputFileTest : public ::testing::Test {
 protected:
  void SetUp() override { folder.write("out", "old"); }
  auto entries() const { return std::distance(fs::directory_iterator(folder.path()), {}); }

  ScratchFolder folder;
  fs::path path = folder.path() / "out";
};

TEST_F(OutputFileTest, AppearsOnlyOnCommit) {
  OutputFile file(path);
  file.stream() << "new" << ' ' << 1 << std::flush;
  EXPECT_EQ(folder.read("out"), "old");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new 1");
  EXPECT_EQ(entries(), 1);
}

TEST_F(OutputFileTest, LeavesNothingWhenAbandoned) {
  OutputFile(path).write("new");
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_EQ(entries(), 1);
}

TEST_F(OutputFileTest, LeavesNothingWhenKilled) {
  const int nameless = open(folder.path().c_str(), O_TMPFILE | O_WRONLY, 0600);
  if (nameless < 0) GTEST_SKIP() << "this file system has no nameless files";
  close(nameless);
  const pid_t writer = fork();
  if (writer == 0) {
    OutputFile file(path);
    file.write(std::string(100'000, 'x'));
    std::raise(SIGKILL);
  }
  int status = 0;
  waitpid(writer, &status, 0);
  ASSERT_TRUE(WIFSIGNALED(status));
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_EQ(entries(), 1);
}

TEST_F(OutputFileTest, KeepsTheOldFileWhenAWriteFails) {
  rlimit before{};
  getrlimit(RLIMIT_FSIZE, &before);
  const rlimit small{1000, before.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  {
    OutputFile file(path);
    setrlimit(RLIMIT_FSIZE, &small);
    file.write(std::string(100'000, 'x'));
    setrlimit(RLIMIT_FSIZE, &before);
    EXPECT_THAT([&] { file.commit(); }, ThrowsMessage<OutputError>(HasSubstr("/out': File too large")));
  }
  std::signal(SIGXFSZ, handler);
  EXPECT_EQ(folder.read("out"), "old");
  EXPECT_EQ(entries(), 1);
}

TEST_F(OutputFileTest, NamesWhatIsWrongWithThePath) {
  EXPECT_THAT([&] { OutputFile(folder.path() / "no/out"); }, ThrowsMessage<OutputError>(HasSubstr("No such file")));
  EXPECT_THAT([&] { OutputFile(folder.path()).commit(); }, ThrowsMessage<OutputError>(HasSubstr("Is a directory")));
}

TEST_F(OutputFileTest, WritesThroughALink) {
  fs::create_symlink("out", folder.path() / "link");
  OutputFile file(folder.path() / "link");
  file.write("new");
  file.commit();
  EXPECT_EQ(folder.read("out"), "new");
}

TEST_F(OutputFileTest, WritesToStandardOutput) {
  ::testing::internal::CaptureStdout();
  for (const char* name : {"-", "/dev/stdout"}) {
    OutputFile file(name);
    file.write(name);
    file.commit();
  }
  EXPECT_EQ(::testing::internal::GetCapturedStdout(), "-/dev/stdout");
}

}  // namespace
}  // namespace ascsim::tool
