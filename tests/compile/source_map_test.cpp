#include "compile/source_map.h"

#include <dlfcn.h>
#include <gmock/gmock.h>

#include "tests/report/samples.h"

namespace ascsim::tool {
namespace {

using ::testing::ElementsAre;

constexpr const char* kApi = R"(extern "C" { void* called_from; }
__attribute__((noinline, nomerge)) void Record() { called_from = __builtin_return_address(0); }
inline __attribute__((always_inline)) void Api() { Record(); }
)";

// With a byte order mark, CRLF line ends and a GBK comment.
constexpr const char* kKernel =
    "\xef\xbb\xbf#include \"api.h\"\r\n"
    "namespace ops {\r\n"
    "template <class T> struct Kernel {\r\n"
    "  __attribute__((always_inline)) void Fill() { Api(); }  // \xcd\xac\xb2\xbd\r\n"
    "  void Process();\r\n"
    "};\r\n"
    "template <class T> __attribute__((always_inline)) inline void Kernel<T>::Process() {\r\n"
    "  [&]() __attribute__((always_inline)) { Fill(); }();\r\n"
    "}}\r\n"
    "extern \"C\" void* entry() {\r\n"
    "  ops::Kernel<float>().Process();\r\n"
    "  return called_from;\r\n"
    "}\r\n";

class CompiledSourceMap : public ::testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directory(folder.path() / "own");
    std::filesystem::create_directory(folder.path() / "核 1");
    folder.write("own/api.h", kApi);
    folder.write("核 1/k.cpp", kKernel);
    ASSERT_EQ(folder.run("clang++ -E -Iown 'own/../核 1/k.cpp' -o k.ii && clang++ -O1 -g -fPIC -shared k.ii -o k.so"),
              0);
    void* entry = dlsym(dlopen((folder.path() / "k.so").c_str(), RTLD_NOW), "entry");
    ASSERT_NE(entry, nullptr);
    // The second address is outside the binary.
    addresses = {reinterpret_cast<uintptr_t>(reinterpret_cast<void* (*)()>(entry)()) - 1,
                 reinterpret_cast<uintptr_t>(&dlopen)};
    options = {entry, [this](SiteId) { return std::span<const uintptr_t>(addresses); }, {folder.path() / "own"}};
    std::filesystem::current_path(folder.path());
  }
  void TearDown() override { std::filesystem::current_path(working_folder); }

  std::filesystem::path working_folder = std::filesystem::current_path();
  ScratchFolder folder;
  std::vector<uintptr_t> addresses;
  DwarfSourceMap::Options options;
};

TEST_F(CompiledSourceMap, GivesTheUsersInlinedFramesAlone) {
  DwarfSourceMap map(options);
  std::vector<std::string> frames;
  for (const SourceFrame& frame : map.frames(1)) {
    frames.push_back(frame.function + " " + frame.file + ":" + std::to_string(frame.line));
  }
  EXPECT_THAT(frames, ElementsAre("Kernel::Fill 核 1/k.cpp:4", "(lambda) 核 1/k.cpp:8", "Kernel::Process 核 1/k.cpp:8",
                                  "entry 核 1/k.cpp:11"));
  EXPECT_TRUE(map.frames(kNoSite).empty());
}

TEST_F(CompiledSourceMap, GivesLinesAsUtf8AndPrefersEmbeddedSources) {
  options.embedded_source = [](const std::string& file) {
    return file == "own/api.h" ? std::optional<std::string>("embedded") : std::nullopt;
  };
  DwarfSourceMap map(options);
  EXPECT_EQ(map.line_text("核 1/k.cpp", 1), "#include \"api.h\"");
  EXPECT_THAT(map.line_text("核 1/k.cpp", 4), ::testing::EndsWith("// 同步"));
  EXPECT_EQ(map.line_text("核 1/k.cpp", 14), "");
  EXPECT_EQ(map.line_text("own/api.h", 1), "embedded");
  EXPECT_EQ(map.line_text("gone.cpp", 1), "");
}

}  // namespace
}  // namespace ascsim::tool
