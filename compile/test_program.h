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
                               const Arguments& more, const std::filesystem::path& output);

// Compiles each unit to an object beside it, whose name is the unit's with `.o` added. `prefixes` may be empty.
ClangResult build_objects(std::span<const std::string> units, std::span<const std::string> prefixes, const Arguments& more, const Cache& cache);

}  // namespace ascsim::tool
