// The cache of host objects never serves code that a compile would no longer give.
#include "operators/host/object_store.h"

#include <gmock/gmock.h>

#include <cstdlib>
#include <optional>

#include "operators/host/elf_facts.h"
#include "tests/support/scratch_folder.h"

namespace ascsim::tool {
namespace {

class StoredObjects : public testing::Test {
 protected:
  StoredObjects() {
    setenv("ASCSIM_CACHE_DIR", (in_.path() / "cache").c_str(), 1);
    in_.write("src/a.cpp",
              "#include \"name.h\"\n#if __has_include(<extra.h>)\n#define NAME extra\n#endif\nint NAME;\n");
  }
  ~StoredObjects() override {
    for (const char* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "ASCSIM_CLANG"}) unsetenv(variable);
  }

  void define_in(const std::string& folder, const std::string& name) const {
    in_.write(folder + "/name.h", "#define NAME " + name + "\n");
  }

  std::filesystem::path object() const {
    const Arguments options{"-w", "-I", in_.path() / "early", "-I", in_.path() / "late"};
    return ObjectStore(cache(), {}).compile(in_.path() / "src/a.cpp", options, "").file;
  }
  std::string symbol() const { return symbols_of_object(object()).defined.at(0); }

  test::ScratchFolder in_;

 private:
  const Cache& cache() const { return cache_ ? *cache_ : cache_.emplace(); }

  mutable std::optional<Cache> cache_;
};

TEST_F(StoredObjects, FollowHeadersThatChangeAppearOrGo) {
  define_in("late", "first");
  EXPECT_EQ(symbol(), "first");
  EXPECT_EQ(object(), object());
  const auto written = std::filesystem::last_write_time(in_.path() / "late/name.h");
  define_in("late", "other");
  std::filesystem::last_write_time(in_.path() / "late/name.h", written);
  EXPECT_EQ(symbol(), "other");
  define_in("early", "earlier");
  EXPECT_EQ(symbol(), "earlier");
  define_in("src", "beside");
  EXPECT_EQ(symbol(), "beside");
  std::filesystem::remove(in_.path() / "src/name.h");
  EXPECT_EQ(symbol(), "earlier");
  in_.write("late/extra.h", "");
  EXPECT_EQ(symbol(), "extra");
}

TEST_F(StoredObjects, FollowTheEnvironmentAndTheCompiler) {
  for (const std::string folder : {"one", "two"}) {
    define_in(folder, folder);
    setenv("CPATH", (in_.path() / folder).c_str(), 1);
    EXPECT_EQ(symbol(), folder);
  }
  unsetenv("CPATH");
  setenv("CPLUS_INCLUDE_PATH", (in_.path() / "system").c_str(), 1);
  for (const std::string name : {"three", "four"}) {
    define_in("system", name);
    EXPECT_EQ(symbol(), name);
  }
  const std::filesystem::path wrapper = in_.write("cxx", "#!/bin/sh\nexec clang++ -Dfour=five \"$@\"\n");
  std::filesystem::permissions(wrapper, std::filesystem::perms::owner_all);
  setenv("ASCSIM_CLANG", wrapper.c_str(), 1);
  EXPECT_EQ(symbol(), "five");
}

}  // namespace
}  // namespace ascsim::tool
