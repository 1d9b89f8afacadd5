// Turns the constructs that macros cannot express into C++: see ascsim/rewritten.h for what they become.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "driver/compile/manifest.h"
#include "driver/compile/rewrite/source.h"

namespace ascsim::driver::rewrite {

struct Rewritten {
  std::string text;
  std::vector<KernelSignature> kernels;
};

// Runs every pass. Entries are exported under `symbol_prefix`. Throws InputError and UnsupportedSource.
Rewritten apply_passes(Source& source, std::string_view symbol_prefix);

// The definition that exports `function`, an expression, as an entry.
std::string entry_definition(std::string_view symbol, std::string_view function);

// The passes, one for each construct. None sees the edits of another.
void rewrite_launches(Source& source);
void rewrite_ub_arrays(Source& source);
void rewrite_launch_bounds(Source& source);
void rewrite_vector_functions(Source& source);
std::vector<KernelSignature> export_kernels(Source& source, std::string_view symbol_prefix);

// What qualifiers.h leaves for the passes.
inline constexpr std::string_view kGlobalMarker = "__ascsim_global__";
inline constexpr std::string_view kLaunchBoundsMarker = "__ascsim_launch_bounds__";
inline constexpr std::string_view kUbMarker = "__ascsim_ubuf__";
inline constexpr std::string_view kVectorFunctionMarker = "__ascsim_simd_vf__";

}  // namespace ascsim::driver::rewrite
