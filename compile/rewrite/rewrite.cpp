#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {

Rewritten apply_passes(Source& source, std::string_view symbol_prefix, Build build, const KernelOpening& opening) {
  drop_unused_declarations(source);
  rewrite_launches(source);
  rewrite_ub_arrays(source);
  rewrite_launch_bounds(source);
  rewrite_vector_functions(source);
  rewrite_older_namespace(source);
  rewrite_key_tests(source);
  // First, so that a cube core leaves for its own build before any other added statement.
  std::vector<KernelSignature> kernels = export_kernels(source, symbol_prefix, build, opening);
  rewrite_core_types(source, build);
  // Each kernel must stay a function with its own name and parameters, since that is how the two builds find each
  // other.
  if (build != Build::Only || opening.answers_probes) {
    for (const Index at : source.find_all(kGlobalMarker)) source.insert_after(at, " __attribute__((used, noinline))");
  }
  for (const Index at : source.find_all(kKfcWorkspaceMarker)) source.replace(at, "");
  rewrite_statement_ends(source);
  rewrite_qualifiers(source);
  return {source.edited(), std::move(kernels)};
}

}  // namespace ascsim::tool::rewrite
