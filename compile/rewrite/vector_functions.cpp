// A `__simd_vf__` function is one vector function however it is called, so its body opens a scope.
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {

void rewrite_vector_functions(Source& source) {
  for (const Index marker : source.find_all(kVectorFunctionMarker)) {
    Index body = marker + 1;
    while (body < source.size() && !source.is_any(body, {"{", ";", ")"})) body = source.after(body);
    if (source[body] != "{") continue;
    source.insert_after(body, R"( const ::ascsim::VectorScope ascsim_vector_function("__simd_vf__");)");
  }
}

}  // namespace ascsim::tool::rewrite
