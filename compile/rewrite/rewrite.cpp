#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {

Rewritten apply_passes(Source& source, std::string_view symbol_prefix) {
  drop_unused_declarations(source);
  rewrite_launches(source);
  rewrite_ub_arrays(source);
  rewrite_launch_bounds(source);
  rewrite_vector_functions(source);
  rewrite_older_namespace(source);
  rewrite_key_tests(source);
  rewrite_core_types(source);
  std::vector<KernelSignature> kernels = export_kernels(source, symbol_prefix);
  for (const std::string_view marker : {kGlobalMarker, kUbMarker, kVectorFunctionMarker}) {
    for (const Index at : source.find_all(marker)) source.replace(at, "");
  }
  return {source.edited(), std::move(kernels)};
}

}  // namespace ascsim::tool::rewrite
