// Builds a GoogleTest program in pieces, so that the cache can keep those that all suites share.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compile/cache.h"
#include "compile/clang.h"

namespace ascsim::tool {

// All preprocessed.
struct TestProgram {
  bool uses_mocks = false;
  std::vector<std::string> prefixes{};  // for each unit: what was cut from its start, if anything
  std::vector<std::string> helpers{};   // plain host code
};

// `units` are the files of the rewritten sources. Throws InputError.
ClangResult build_test_program(const TestProgram& program, std::span<const std::string> units, const Cache& cache,
                               const std::filesystem::path& output);

}  // namespace ascsim::tool
