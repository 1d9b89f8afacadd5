// What a program needs if it uses GoogleTest: a `main`, the library, and a way for findings to fail its tests.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "compile/clang.h"
#include "source/source.h"

namespace ascsim::tool {

// Each takes preprocessed text.
bool uses_googletest(const std::string& unit);
bool uses_googlemock(const std::string& unit);

// Makes a test file of a unit suite start with ascsim/googletest_prefix.h. `text` is the file's own.
Arguments googletest_prefix_arguments(const std::string& text);
// Removes that start from a unit, and gives it. Empty if the unit has none.
std::string cut_googletest_prefix(std::string& unit);

// Test bodies are host code, and long. Neither optimising them nor watching their accesses is worth the time.
void spare_test_bodies(rewrite::Source& source);

// Goes at the end of one unit that uses GoogleTest.
std::string_view googletest_hook();

// They supply `main` unless the program has one.
Arguments googletest_libraries(bool with_mocks);

}  // namespace ascsim::tool
