// Has clang make a binary, or an object, of rewritten units, and repairs them where only the device's compiler would
// take them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "compile/cache.h"
#include "compile/clang.h"
#include "compile/rewritten_units.h"
#include "compile/test_program.h"

namespace ascsim::tool {

struct UnitBuild {
  const RewrittenUnits& units;
  const std::vector<std::string>& preprocessed;
  const TestProgram* test_program;
  const Cache& cache;
  Arguments cube_objects;
  bool refuses;  // what the device's compiler would

  // All that the output depends on, but for the cube objects.
  std::vector<std::string> inputs() const;
  // False if the source needs its key as a constant. Throws InputError and UnsupportedSource.
  bool run(const std::filesystem::path& output) const;
  // The build for cube cores makes these in place of an output.
  Arguments objects() const;
};

}  // namespace ascsim::tool
