// Builds a GoogleTest program in pieces, so that the cache can keep those that all suites share.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "compile/cache.h"
#include "compile/clang.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

// All preprocessed.
struct TestProgram {
  bool uses_mocks = false;
  std::vector<std::string> prefixes{};  // for each unit: what was cut from its start, if anything
  std::vector<std::string> helpers{};   // plain host code
};

// `files` hold the rewritten `units`. Each is compiled to an object beside it, whose name has `.o` added.
ClangResult build_test_objects(const TestProgram& program, const Chip& chip, std::span<const std::string> units,
                               const Arguments& files, const Arguments& more, const Cache& cache);

// Links those objects. Throws InputError.
ClangResult link_test_program(const TestProgram& program, const Arguments& files, const Cache& cache,
                              const Arguments& more, const std::filesystem::path& output);

}  // namespace ascsim::tool
