#include "compile/googletest.h"

#include "compile/resources.h"

namespace ascsim::tool {
namespace {

constexpr std::string_view kEndOfPrefix = "static_assert(true, \"the end of the precompiled prefix\");\n";

bool mentions(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

}  // namespace

bool uses_googletest(const std::string& unit) { return mentions(unit, "/gtest/gtest.h\" 1"); }
bool uses_googlemock(const std::string& unit) { return mentions(unit, "/gmock/gmock.h\" 1"); }

Arguments googletest_prefix_arguments(const std::string& text) {
  if (!mentions(text, "gtest/gtest.h")) return {};
  return {"-include", header_folders()[1] / "ascsim/googletest_prefix.h"};
}

std::string cut_googletest_prefix(std::string& unit) {
  const size_t end = unit.find(kEndOfPrefix);
  if (end == std::string::npos) return "";
  // What lies before the header names the test file, and stays with it. So does the marker that enters the header.
  const size_t begin = unit.find('\n', unit.find("/ascsim/googletest_prefix.h\" 1")) + 1;
  std::string prefix = unit.substr(begin, end - begin);
  unit.erase(begin, end - begin);
  return prefix;
}

void spare_test_bodies(rewrite::Source& source) {
  for (const rewrite::Index at : source.find_all("TestBody")) {
    if (source[at - 1] != "::" || source[at - 3] != "void") continue;
    source.insert_before(at - 3, "__attribute__((optnone, no_sanitize(\"thread\", \"array-bounds\"))) ");
  }
}

// What ADD_FAILURE_AT expands to. The unit has been preprocessed, so it has no macros.
std::string_view googletest_hook() {
  return R"(
# 1 "<googletest>"
static const bool ascsim_fails_tests = ::ascsim::abi::set_test_failer([](const char* file, int line, const char* text) {
  ::testing::internal::AssertHelper(::testing::TestPartResult::kNonFatalFailure, file, line, text) = ::testing::Message();
});
namespace {
struct AscsimTestCounter : ::testing::EmptyTestEventListener {
  void OnTestProgramEnd(const ::testing::UnitTest& tests) override {
    ::ascsim::abi::count_tests({tests.total_test_count(), tests.successful_test_count() + tests.failed_test_count(),
                                tests.skipped_test_count(), tests.reportable_disabled_test_count()});
  }
};
const bool ascsim_counts_tests = (::testing::UnitTest::GetInstance()->listeners().Append(new AscsimTestCounter), true);
}
)";
}

Arguments googletest_libraries(bool with_mocks) {
  // A binary that exported the library's unique symbols could not be unloaded for a second run.
  Arguments libraries = {"-Wl,-u,main", "-Wl,--exclude-libs,libgtest.a:libgmock.a"};
  // Under a debug macro, kernels allocate strings for their logs. See sim/core/debug_heap.h.
  libraries.emplace_back(
      "-Wl,--wrap=_Znwm,--wrap=_Znam,--wrap=_ZNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE9_M_createERmm");
  if (with_mocks) libraries.insert(libraries.end(), {"-lgmock_main", "-lgmock"});
  libraries.insert(libraries.end(), {"-lgtest_main", "-lgtest"});
  return libraries;
}

}  // namespace ascsim::tool
