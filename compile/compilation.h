// One compile: preprocess, choose the key, rewrite, build.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "compile/cache.h"
#include "compile/clang.h"
#include "compile/cube_use.h"
#include "compile/debug_macros.h"
#include "compile/device_build.h"
#include "compile/kernel_keys.h"
#include "compile/launch_stubs.h"
#include "compile/manifest.h"
#include "compile/preprocessor.h"
#include "compile/rewrite/rewrite.h"
#include "compile/rewrite/template_keys.h"
#include "compile/test_program.h"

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
  const std::set<std::string>& dependencies() const { return dependencies_; }
  const std::vector<LaunchStub>& stubs() const { return stubs_; }

 private:
  // These give false if the source needs its key as a constant, and had it as a variable.
  bool preprocess(std::optional<uint64_t> constant_key);
  bool build(const std::filesystem::path& output) const;
  ClangResult compile_units(const std::vector<std::string>& units, const std::filesystem::path& output) const;
  // Whether what the device's compiler refuses is refused here.
  bool refuses() const;
  DeviceBuild device_build() const;

  void preprocess_for_constant_key();
  std::optional<std::filesystem::path> rewrite_and_build();
  std::optional<std::filesystem::path> build_rewritten();
  std::optional<std::filesystem::path> try_with_cube_build();
  void rewrite_units();
  bool needs_cube_build();
  bool prepare_cube_build();
  bool is_for_one_key() const;
  bool chooses_its_keys() const;
  bool state_ratio();
  std::string unit_file(size_t unit) const;
  Arguments cube_objects() const;
  void add_unit(const std::filesystem::path& file, const std::string& text, bool is_program);
  void take_user_files(const std::filesystem::path& file, const rewrite::Source& source);
  void note_googletest();
  void add_helpers();
  const KernelSignature* template_named(const std::string& name) const;
  void instantiate_entry();
  void instantiate_key(const TemplateKeys::Instance& instance, const std::filesystem::path& file);
  void add_instance(const KernelSignature& kernel, const std::string& name, const std::string& arguments,
                    std::optional<uint64_t> task_type);

  const Manifest& request_;
  Substitutes substitutes_;
  Cache cache_;
  Preprocessor preprocessor_;
  DebugMacroSpotter debug_macros_;
  std::optional<uint64_t> constant_key_;
  std::vector<std::string> preprocessed_;
  std::optional<TestProgram> test_program_;
  size_t unit_with_googletest_ = 0;

  rewrite::Build build_;
  CubeUse cube_use_;
  bool states_ratio_ = false;
  // The second build is a Compilation too, which stops at objects.
  Manifest cube_request_;
  std::unique_ptr<Compilation> cube_;

  Manifest manifest_;
  std::set<std::string> files_read_;
  std::vector<std::string> units_;
  std::vector<size_t> unit_of_kernel_;

  // Only of a separate unit. The number sets its names apart from those of others, and is the same in both builds.
  std::string unit_number_;
  std::set<std::string> dependencies_;
  std::vector<LaunchStub> stubs_;
};

}  // namespace ascsim::tool
