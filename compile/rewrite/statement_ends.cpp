// Some of the vendor's macros expand to nothing, so kernels may leave out the `;` after them. Here they are statements.
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {

void rewrite_statement_ends(Source& source) {
  for (const Index marker : source.find_all(kStatementEndMarker)) {
    source.replace(marker, source[marker + 1] == ";" ? "" : ";");
  }
}

}  // namespace ascsim::tool::rewrite
