// The preprocessed sources of one build, turned into the C++ that clang gets, with the manifest that describes them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compile/cube_use.h"
#include "compile/debug_macros.h"
#include "compile/launch_stubs.h"
#include "compile/manifest.h"
#include "compile/preprocessor.h"
#include "compile/rewrite/rewrite.h"
#include "compile/rewrite/template_keys.h"

namespace ascsim::tool {

bool has_main_function(const std::string& preprocessed);

// Its members throw InputError and UnsupportedSource.
class RewrittenUnits {
 public:
  struct Choices {
    rewrite::Build build;
    std::optional<uint64_t> constant_key;
    // Only of a separate unit. It sets its names apart from those of others, and is the same in both builds.
    std::string unit_number;
    bool is_test_program;
  };

  // `request` and `preprocessor` must outlive this.
  RewrittenUnits(const Manifest& request, const Preprocessor& preprocessor, std::span<const std::string> preprocessed,
                 Choices chosen);

  void take_user_files(const std::filesystem::path& file, const rewrite::Source& source);
  bool has_read_file_named(const std::string& name) const;
  void take_cube_build(RewrittenUnits& cube);
  // Adds the launch stubs, the manifest and a program's entry point to the last text.
  void finish();

  const Choices choices;
  Manifest manifest;
  std::vector<std::string> texts;
  CubeUse cube_use;
  DebugMacroSpotter debug_macros;
  // Only of a separate unit.
  std::set<std::string> dependencies;
  std::vector<LaunchStub> stubs;

 private:
  void add_unit(const std::filesystem::path& file, const std::string& text, bool is_program);
  const KernelSignature* template_named(const std::string& name) const;
  void instantiate_entry(const std::string& entry);
  void instantiate_key(const TemplateKeys::Instance& instance, const std::filesystem::path& file);
  void add_instance(const KernelSignature& kernel, const std::string& name, const std::string& arguments,
                    std::optional<uint64_t> task_type);

  const Manifest& request_;
  const Preprocessor& preprocessor_;
  std::set<std::string> files_read_;
  std::vector<size_t> unit_of_kernel_;
};

}  // namespace ascsim::tool
