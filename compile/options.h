#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compile/checkout/definition.h"
#include "compile/checkout/host_tiling.h"
#include "compile/checkout/layout.h"
#include "sim/chip/chip.h"

namespace ascsim::tool {

// For --enable-simt.
inline constexpr std::string_view kSimtPrelude = "#include \"ascsim/simt/built_ins.h\"\n";

struct CompileOptions {
  const Chip* chip = nullptr;
  std::vector<std::string> defines{};  // NAME or NAME=VALUE
  std::vector<std::filesystem::path> includes{};
  std::vector<std::filesystem::path> forced_includes{};
  std::string prelude{};  // generated source, read before the forced includes
  // Template instances to make entries of, such as `k<half>`, with `;` between them. Other names change nothing.
  std::string entry{};
  bool embed_sources = true;

  // Most kernels read their key as they run. The others are built for this one, or else for their first. In a
  // manifest it is set only for those.
  std::optional<uint64_t> tiling_key{};

  // compile() turns these into the defines and the members below.
  std::vector<std::string> dtypes{};  // [ARGUMENT=]DTYPE[:FORMAT]
  std::filesystem::path opbase{};

  // From the operator folder that holds the sources, if one does.
  StagedLayout staged{};
  HostTiling host_tiling{};
  OperatorNames names{};  // not stored

  bool is_cube_build = false;  // the second build of a source that has code for cube cores; not stored

  // The sources are a unit suite, which has only the dtype macros that its own flags define.
  bool is_unit_suite = false;
  // Plain C++. One is linked if a source includes the header of its name.
  std::vector<std::filesystem::path> helpers{};

  // The one source becomes an object for a linker, and not a kernel binary.
  bool is_separate = false;
  // Device functions may be called from other objects, on cube cores too.
  bool shares_device_code = false;
  // The unit is one of `ascendc_library`: it defines aclrtlaunch_KERNEL, and HAVE_WORKSPACE takes effect.
  bool has_launch_stubs = false;
  // A binary that has `main` can be executed. In a manifest it is set only for those.
  bool is_executable = false;
  // The source is one unit of a program, so its host code may use what the binary lacks. Only its kernels will run.
  bool is_for_kernels = false;
  // For clang, such as `-isystem/usr/include/x` or `-std=c++20`.
  std::vector<std::string> clang_options{};
  bool names_host_processor = false;  // one of those does, such as -march

  // The device compiler's options change no code here. The manifest keeps them for whoever runs the binary.
  std::optional<bool> auto_sync{};
  bool no_dcache_flush = false;
  bool vf_fusion = false;
};

}  // namespace ascsim::tool
