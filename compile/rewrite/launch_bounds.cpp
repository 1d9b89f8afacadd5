// `__launch_bounds__(n) void f() {` becomes `void f() { declare_launch_bound(n);`.
#include <fmt/core.h>

#include "compile/rewrite/rewrite.h"

namespace ascsim::tool::rewrite {

void rewrite_launch_bounds(Source& source) {
  for (const Index marker : source.find_all(kLaunchBoundsMarker)) {
    const Index closing = source.partner(marker + 1);
    if (source[marker + 1] != "(" || closing == marker + 1)
      source.reject(marker, "__launch_bounds__ needs a number of threads");
    Index body = closing + 1;
    while (body < source.size() && !source.is_any(body, {"{", ";"})) body = source.after(body);
    if (source[body] == "{") {
      source.insert_after(body, fmt::format(" ::ascsim::declare_launch_bound({});", source.spell(marker + 2, closing)));
    }
    for (Index at = marker; at <= closing; ++at) source.replace(at, "");
  }
}

}  // namespace ascsim::tool::rewrite
