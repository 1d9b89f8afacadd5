#include <elf.h>
#include <gmock/gmock.h>

#include <array>
#include <future>
#include <random>
#include <set>

#include "base/input_error.h"
#include "compile/compiler.h"
#include "run/acl/host.h"
#include "tests/support/command_line.h"

namespace ascsim::tool {
namespace {

namespace fs = std::filesystem;
using ::testing::_;
using ::testing::ElementsAre;
using ::testing::FieldsAre;
using ::testing::HasSubstr;
using ::testing::Key;
using ::testing::ThrowsMessage;
using Kind = Parameter::Kind;

auto refused_with(const std::string& text) { return ThrowsMessage<InputError>(HasSubstr(text)); }

class Binary : public ::testing::Test {
 protected:
  // The cache's own path may hold spaces and any script.
  Binary() { setenv("ASCSIM_CACHE_DIR", (folder.path() / "缓存 dir").c_str(), 1); }
  ~Binary() override { unsetenv("ASCSIM_CACHE_DIR"); }

  fs::path build(const std::string& text, const std::string& name = "k.cpp") {
    return compile(std::vector{folder.write(name, text)}, options);
  }

  // As another release would have made it.
  fs::path with_other_headers(const fs::path& binary) {
    std::string image = folder.read(binary);
    image[image.find(headers_hash())] = 'x';
    return folder.write("old.ask", image);
  }

  test::Workspace folder;
  CompileOptions options{.chip = find_chip("950")};
  Device device{{.chip = options.chip}};
};

template <class T>
std::vector<std::byte> bytes_of(T value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

TEST_F(Binary, DescribesAndCallsItsEntries) {
  options.entry = "scale<short>";
  KernelBinary binary(build(R"(
      struct Pair { int a, b; };
      enum class Mode : unsigned char { On = 3 };
      namespace n {
      void sum(int);
      __global__ void sum(__gm__ double* out, Pair p, float f, long i, Mode m, bool b = true) {
        *out = p.a + p.b + f + i + int(m) + b;
      }
      template <class T> __global__ void scale(T by) {}
      })"));
  Host host(device, binary, {});
  ASSERT_TRUE(host.load());
  EXPECT_FALSE(binary.manifest().has_main);
  EXPECT_THAT(binary.entry("scale<short>").parameters, ElementsAre(FieldsAre("by", "T", Kind::Signed, 2)));
  const Entry& sum = binary.entry("sum");
  EXPECT_THAT(sum.parameters,
              ElementsAre(FieldsAre("out", "double*", Kind::Pointer, 8), FieldsAre("p", "Pair", Kind::Other, 8),
                          FieldsAre("f", _, Kind::Float, 4), FieldsAre("i", _, Kind::Signed, 8),
                          FieldsAre("m", _, Kind::Unsigned, 1), FieldsAre("b", _, Kind::Bool, 1)));
  double out = 0;
  std::vector values = {bytes_of(&out),   bytes_of(std::array{100, 20}), bytes_of(0.5F),
                        bytes_of(-4000L), bytes_of(uint8_t{3}),          bytes_of(true)};
  sum.bind(values)();
  EXPECT_EQ(out, 100 + 20 + 0.5 - 4000 + 3 + 1);
  values[2] = bytes_of(0.5);
  EXPECT_THAT([&] { sum.bind(values); }, refused_with("`float f`, which takes 4 bytes, but 8"));
  EXPECT_THAT([&] { binary.entry(""); }, refused_with("its kernels are n::sum, n::scale<...>"));
}

TEST_F(Binary, RecordsOptionsAndDefinesTheChip) {
  options.chip = &chip_of(Arch::A2);
  options.auto_sync = false;
  options.no_dcache_flush = true;
  options.defines = {"TEXT=\"a b; $x\""};
  options.prelude = "constexpr int kEarly = 5;";
  options.forced_includes = {folder.write("forced.h", "constexpr int kLater = kEarly;")};
  const Manifest manifest = read_manifest(build(R"(
      static_assert(__NPU_ARCH__ == 2201 && __CCE_AICORE__ == 220 && sizeof TEXT == 8 && kLater == 5);
      int main() {})"));
  EXPECT_EQ(manifest.options.chip->name, "910b");
  EXPECT_EQ(manifest.options.auto_sync, false);
  EXPECT_TRUE(manifest.options.no_dcache_flush);
  EXPECT_TRUE(manifest.has_main);
  EXPECT_THAT(manifest.files, ElementsAre(Key(folder.path() / "forced.h"), Key(folder.path() / "k.cpp")));
}

TEST_F(Binary, CacheFollowsEverythingThatIsRead) {
  options.includes = {folder.path() / "first", folder.path() / "second"};
  folder.write("second/n.h", "int n = 1;");
  const std::string source = "#include <n.h>\n";
  const fs::path original = build(source);
  const fs::path kept = folder.path() / "kept";
  fs::create_hard_link(original, kept);
  EXPECT_TRUE(fs::equivalent(build(source), kept)) << "it was built again";
  folder.write("second/n.h", "int n = 2;");
  EXPECT_NE(build(source), original);
  folder.write("second/n.h", "int n = 1;");
  EXPECT_EQ(build(source), original);
  fs::resize_file(original, 100);
  EXPECT_NO_THROW(read_manifest(build(source)));
  folder.write("first/n.h", "int n = 3;");
  EXPECT_NE(build(source), original) << "a new header hides the old one";
}

TEST_F(Binary, ParallelCompilesShareOneFile) {
  const std::vector sources = {folder.write("k.cpp", "__global__ void k() {}")};
  std::vector<std::future<fs::path>> compiles(3);
  for (auto& one : compiles) one = std::async(std::launch::async, [&] { return compile(sources, options); });
  std::set<fs::path> paths;
  for (auto& one : compiles) paths.insert(one.get());
  ASSERT_EQ(paths.size(), 1);
  EXPECT_EQ(read_manifest(*paths.begin()).kernels.size(), 1);
  const fs::path cache = paths.begin()->parent_path();
  std::set<fs::path> files(fs::directory_iterator(cache), {});
  EXPECT_EQ(std::erase_if(files, [](const fs::path& file) { return file.extension() == ".seal"; }), 1);
  EXPECT_THAT(files, ElementsAre(*paths.begin(), cache / "lock"));
}

TEST_F(Binary, FullCacheDropsWhatWasNotUsedOfLate) {
  setenv("ASCSIM_CACHE_MAX_MB", "0", 1);
  const fs::path stale = build("int a;");
  const fs::path recent = build("int b;");
  fs::last_write_time(stale, fs::last_write_time(stale) - std::chrono::hours(1));
  build("int c;");
  unsetenv("ASCSIM_CACHE_MAX_MB");
  EXPECT_FALSE(fs::exists(stale));
  EXPECT_TRUE(fs::exists(recent));
}

TEST_F(Binary, OlderOneIsRebuiltUnderItsOriginalNames) {
  const std::string header =
      "\xEF\xBB\xBF// \xD6\xD0\xCE\xC4\r\n__global__ void k(int by) {\r\n  volatile int x = 1 / by;\r\n}\r\n";
  const fs::path header_path = folder.write("我的 算子/inc/k.h", header);
  const fs::path old =
      with_other_headers(build("#include \"../inc/k.h\"\nint main() { k<<<1, 0>>>(0); }\n", "我的 算子/src/main.asc"));
  fs::remove_all(folder.path() / "我的 算子");

  const KernelBinary binary(old);
  EXPECT_EQ(binary.manifest().headers_hash, headers_hash());
  EXPECT_THAT(binary.source_text(header_path), ::testing::Pointee(header));
  const test::CommandResult result = folder.run({"old.ask"});
  ASSERT_THAT(result.codes(), ElementsAre("crash")) << result;
  const auto& site = result.report["findings"][0]["first"];
  EXPECT_EQ((folder.path() / site["file"].get<std::string>()).lexically_normal(), header_path);
  EXPECT_EQ(site["line"], 3);
  EXPECT_THAT(result.out + result.err, HasSubstr("volatile int x = 1 / by;"));
}

TEST_F(Binary, OlderOneWithoutSourcesRunsAsItIs) {
  options.embed_sources = false;
  const fs::path old = with_other_headers(build(
      "// a secret\n__global__ void k(int by) {\n  volatile int x = 1 / by;\n}\nint main() { k<<<1, 0>>>(0); }\n"));
  EXPECT_THAT(folder.read(old), ::testing::Not(HasSubstr("a secret")));
  const test::CommandResult result = folder.run({"old.ask"});
  ASSERT_THAT(result.codes(), ElementsAre("crash")) << result;
  EXPECT_EQ(result.report["findings"][0]["first"]["line"], 3);
}

TEST_F(Binary, OneOfAnotherProcessorIsRebuiltFromItsSources) {
  const auto foreign = [&] {
    std::string image = folder.read(build("__global__ void k() {}\nint main() { k<<<1, 0>>>(); }\n"));
    image[offsetof(Elf64_Ehdr, e_machine)] ^= static_cast<char>(EM_X86_64 ^ EM_AARCH64);
    return folder.write("foreign.ask", image);
  };
  const test::CommandResult result = folder.run({foreign()});
  EXPECT_EQ(result.exit_code, 0) << result;
  options.embed_sources = false;
  EXPECT_THAT([&] { KernelBinary{foreign()}; }, refused_with("another kind of processor"));
}

TEST_F(Binary, EverySymbolThatAReleaseOfferedIsStillThere) {
  const test::CommandResult result = folder.shell(
      "nm -D --defined-only --format=just-symbols \"$(dirname \"$ascsim\")/lib/libascsim.so\" >now && "
      "grep -c . now >&2 && grep -vxFf now '" ASCSIM_RELEASED_SYMBOLS "'");
  EXPECT_EQ(result.exit_code, 1) << "grep finds no line missing";
  EXPECT_EQ(result.out, "");
  EXPECT_GT(std::stoi(result.err), 200);
}

TEST_F(Binary, BadFilesAreNamedForWhatTheyAre) {
  const std::string image = folder.read(build("__global__ void k() {}"));
  const auto opening = [&](const std::string& bytes) {
    return [=, this] { KernelBinary{folder.write("bad.ask", bytes)}; };
  };
  const auto patched = [&](size_t at, const std::string& bytes) {
    return std::string(image).replace(at, bytes.size(), bytes);
  };
  EXPECT_THAT([&] { KernelBinary{"absent.ask"}; }, refused_with("absent.ask"));
  EXPECT_THAT(opening("text"), refused_with("bad.ask: it is not a kernel binary"));
  for (const size_t size : {size_t{4}, sizeof(Elf64_Ehdr), image.size() / 2, image.size() - 1}) {
    EXPECT_THAT(opening(image.substr(0, size)), refused_with("truncated")) << size;
  }
  EXPECT_THAT(opening(patched(image.find("format 1\n2"), "format 1\n9")), refused_with("has format 9"));
  EXPECT_THAT(opening(patched(offsetof(Elf64_Ehdr, e_machine), "\x29\x10")), refused_with("vendor's compiler"));
  const size_t section_name = image.rfind(kManifestSection);
  EXPECT_THAT(opening(patched(section_name, ".ascend.kernel.x")), refused_with("vendor's compiler"));
  EXPECT_THAT(opening(patched(section_name, ".other")), refused_with("did not make"));

  std::mt19937 random(3);
  int refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string damaged = image;
    for (int i = 0; i < 20; ++i) damaged[random() % damaged.size()] = static_cast<char>(random());
    try {
      ASSERT_NE(manifest_of_image(damaged).options.chip, nullptr);
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 0);
}

TEST_F(Binary, CarriedFilesCannotLeaveTheirFolder) {
  for (const char* path : {"/a/../../b", "/../b", "b"}) {
    const Manifest manifest{.options = options, .files = {{path, "text"}}};
    EXPECT_THAT([&] { decode_manifest(encode_manifest(manifest)); }, refused_with("path")) << path;
  }
}

TEST_F(Binary, BadSourcesAreNamedForWhatTheyAre) {
  EXPECT_THAT([&] { compile(std::vector<fs::path>{"absent.cpp"}, options); }, refused_with("absent.cpp"));
  EXPECT_THAT([&] { build("\nint a = b;"); }, refused_with("k.cpp:2:9: error: use of undeclared identifier 'b'"));
  EXPECT_THAT([&] { build("void f() { CubeResGroupHandle(); }"); },
              ThrowsMessage<UnsupportedSource>(HasSubstr("`CubeResGroupHandle`")));
  EXPECT_THROW(build("#include \"lib/matmul_intf.h\"\nCubeInBuffer buffer;"), UnsupportedSource);
  KernelBinary binary(build("void helper(int);\n__global__ void k() { helper(1); }"));
  EXPECT_THAT([&] { Host(device, binary, {}).load(); }, refused_with("`helper(int)` is used, but"));
  setenv("ASCSIM_CLANG", "/absent/clang++", 1);
  EXPECT_THAT([&] { build(""); }, refused_with("cannot run /absent/clang++"));
  unsetenv("ASCSIM_CLANG");
}

}  // namespace
}  // namespace ascsim::tool
