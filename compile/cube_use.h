// Whether a source needs a second build, for cube cores. A wrong yes costs only time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "source/source.h"

namespace ascsim::tool {

class CubeUse {
 public:
  void read_unit(const rewrite::Source& preprocessed);
  void read_file(std::string_view text);
  // One of ASCENDC_TPL_AIV_ONLY and its kin.
  void read_type_of_template_key(uint64_t type);

  bool is_seen() const { return declares_cube_cores_ || (names_cube_calls_ && has_untyped_kernels()); }
  bool has_one_type_for_each_kernel() const { return types_ == kernels_; }
  // The preprocessor may have dropped cube code.
  bool may_be_hidden() const { return tests_core_macros_ && has_untyped_kernels(); }
  // Whether KERNEL_TASK_TYPE or a template key gives every kernel the type 1:1. Nothing if that depends on the key, and
  // none is given.
  std::optional<bool> is_one_to_one(std::optional<uint64_t> key) const;

 private:
  void read_task_type(const rewrite::Source& source, rewrite::Index marker);
  bool has_untyped_kernels() const { return types_ < kernels_; }

  size_t kernels_ = 0;
  size_t types_ = 0;
  size_t one_to_one_types_ = 0;
  std::map<uint64_t, bool> key_is_one_to_one_;
  bool declares_cube_cores_ = false;
  bool names_cube_calls_ = false;
  bool tests_core_macros_ = false;
};

// The place of a copy into the cube unit that only the build for cube cores has. Empty if there is none.
std::string copy_only_on_cube(const std::string& for_cube, const std::string& for_vector);

}  // namespace ascsim::tool
