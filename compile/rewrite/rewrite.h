// Turns the constructs that macros cannot express into C++: see ascsim/rewritten.h for what they become.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compile/checkout/definition.h"
#include "compile/checkout/host_tiling.h"
#include "compile/rewrite/kernel_signature.h"
#include "compile/rewrite/template_keys.h"
#include "source/source.h"

namespace ascsim::tool::rewrite {

struct Rewritten {
  std::string text;
  std::vector<KernelSignature> kernels;
};

// A source with code for cube cores is built twice.
enum class Build : uint8_t { Only, ForVectorCores, ForCubeCores };

// What each kernel does before its own first statement.
struct KernelOpening {
  bool answers_probes = false;  // by which a launch learns its kernel's unit and arguments
  // The parameter that is the whole workspace and becomes the user's part of it, counted from 1 for the last.
  size_t workspace_from_end = 0;
  // Each instance of a template kernel brings that of its aclrtlaunch_KERNEL, which the end of the unit defines.
  bool instantiates_stubs = false;
};

// Runs every pass. Entries are exported under `symbol_prefix`. Throws InputError and UnsupportedSource.
Rewritten apply_passes(Source& source, std::string_view symbol_prefix, Build build = Build::Only,
                       const KernelOpening& opening = {});

// The definition that exports `function`, an expression, as an entry.
// The launch declares `task_type`, a KernelMetaType, if there is one.
std::string entry_definition(std::string_view symbol, std::string_view function,
                             std::optional<uint64_t> task_type = {});

// Of a template kernel: `uint32_t aclrtlaunch_KERNEL(...)`, the same after its template head, and its own `<T, N>`.
std::string template_stub_declarator(const KernelSignature& kernel);
std::string template_stub_declaration(const KernelSignature& kernel);
std::string template_arguments_of(const KernelSignature& kernel);

// The passes, one for each construct. None sees the edits of another.
void drop_unused_declarations(Source& source);
void rewrite_launches(Source& source);
void rewrite_ub_arrays(Source& source);
void rewrite_launch_bounds(Source& source);
void rewrite_vector_functions(Source& source);
void rewrite_older_namespace(Source& source);
void rewrite_key_tests(Source& source);
void rewrite_statement_ends(Source& source);
void rewrite_qualifiers(Source& source);
void rewrite_core_types(Source& source, Build build);
std::vector<KernelSignature> export_kernels(Source& source, std::string_view symbol_prefix, Build build,
                                            const KernelOpening& asked);

// Such as `__gm__`, or its marker.
bool is_qualifier(std::string_view word);
// Undoes rewrite_qualifiers(), with every other byte in its place.
std::string with_qualifiers_as_words(std::string unit);

// These two come before the passes, since they decide the key that a binary is for. They throw InputError.
struct KeyChoice {
  std::optional<uint64_t> key{};  // none in a program, whose launches all get the default struct
  std::string tiling_struct{};    // that a template key selects
};
std::optional<TemplateKeys> take_template_keys(Source& source, const OperatorNames& arguments,
                                               std::span<const std::string> defines);
// Whether the type of some GET_TILING_DATA depends on the key.
bool rewrite_tiling_structs(Source& source, const HostTiling& host, const KeyChoice& key);

// What our headers leave for the passes.
inline constexpr std::string_view kGlobalMarker = "__ascsim_global__";
inline constexpr std::string_view kGmMarker = "__ascsim_gm__";
inline constexpr std::string_view kKeyFieldsMarker = "__ascsim_key_fields__";
inline constexpr std::string_view kKeySelectionsMarker = "__ascsim_key_selections__";
inline constexpr std::string_view kKeyTestMarker = "__ascsim_key_test__";
inline constexpr std::string_view kKfcWorkspaceMarker = "__ascsim_kfc_workspace__";
inline constexpr std::string_view kLaunchBoundsMarker = "__ascsim_launch_bounds__";
inline constexpr std::string_view kMixMarker = "__ascsim_mix__";
inline constexpr std::string_view kOnCubeMarker = "__ascsim_on_cube__";
inline constexpr std::string_view kOnDemandMarker = "__ascsim_on_demand__";
inline constexpr std::string_view kStatementEndMarker = "__ascsim_statement_end__";
inline constexpr std::string_view kTaskTypeMarker = "__ascsim_task_type__";
inline constexpr std::string_view kTilingForKeyMarker = "__ascsim_tiling_for_key__";
inline constexpr std::string_view kUbMarker = "__ascsim_ubuf__";
inline constexpr std::string_view kVectorFunctionMarker = "__ascsim_simd_vf__";
inline constexpr std::string_view kVectorKernelMarker = "__ascsim_vector__";

}  // namespace ascsim::tool::rewrite
