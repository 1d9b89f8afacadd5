// The course of one compile: it chooses the tiling key, and whether there is a second build, for cube cores.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "compile/cache.h"
#include "compile/clang.h"
#include "compile/kernel_keys.h"
#include "compile/manifest.h"
#include "compile/preprocessor.h"
#include "compile/rewrite/rewrite.h"
#include "compile/rewritten_units.h"
#include "compile/test_program.h"
#include "compile/unit_build.h"

namespace ascsim::tool {

// Its members throw InputError and UnsupportedSource.
class Compilation {
 public:
  // Takes the options and the sources of `request`, which must outlive this.
  Compilation(const Manifest& request, Substitutes substitutes);

  // The path of the binary, or of the object, in the cache.
  std::filesystem::path run();
  std::vector<KernelKey> keys(size_t most);

  // After run().
  const RewrittenUnits& units() const { return units_.value(); }

 private:
  // These give nothing, or false, if the source needs its key as a constant, and had it as a variable.
  bool preprocess(std::optional<uint64_t> constant_key);
  std::optional<std::filesystem::path> rewrite_and_build();
  std::optional<std::filesystem::path> build_rewritten();
  bool prepare_cube_build();
  bool state_ratio();

  void preprocess_for_constant_key();
  void note_googletest();
  void rewrite_units();
  bool needs_cube_build();
  std::optional<std::filesystem::path> try_with_cube_build();
  bool is_for_one_key() const;
  bool chooses_its_keys() const;
  void add_helpers();
  UnitBuild unit_build(const Arguments& cube_objects = {}) const;

  const Manifest& request_;
  Substitutes substitutes_;
  Cache cache_;
  Preprocessor preprocessor_;
  std::optional<uint64_t> constant_key_;
  std::vector<std::string> preprocessed_;
  std::optional<TestProgram> test_program_;
  size_t unit_with_googletest_ = 0;
  std::string unit_number_;
  rewrite::Build build_;
  std::optional<RewrittenUnits> units_;

  bool states_ratio_ = false;
  // The second build is a Compilation too, which stops at objects.
  Manifest cube_request_;
  std::unique_ptr<Compilation> cube_;
};

}  // namespace ascsim::tool
