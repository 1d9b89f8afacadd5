// `MicroAPI` is now an alias of `Reg`, and code from before that opens it as a namespace, which no alias allows.
#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {

void rewrite_older_namespace(Source& source) {
  bool is_alias = false;
  for (const Index at : source.find_all("MicroAPI")) {
    is_alias = is_alias || (source[at - 1] == "namespace" && source[at + 1] == "=");
    if (!is_alias || source[at + 1] != "{") continue;
    const Index outer = source[at - 1] == "::" ? at - 2 : source.opener_around(at) - 1;
    if (source[outer] == "AscendC") source.replace(at, "Reg");
  }
}

}  // namespace ascsim::tool::rewrite
