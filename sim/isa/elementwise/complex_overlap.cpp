// Complex operands may overlap only as any others may (O62).
#include <cstdint>

#include "ascsim/abi/complex.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim {

void abi::check_complex_overlap(const char* api, LocalRef dst, LocalRef src, const char* src_name, int64_t bytes) {
  const ApiCall call(api);
  const Place to = call.core().memory().local(dst);
  const Place from = call.core().memory().local(src);
  // Each step loads a pair of registers before it stores one.
  const bool is_read_first = from.offset == to.offset || from.offset - to.offset >= 2 * kRepeatBytes;
  if (bytes > 0 && !is_read_first) {
    check_disjoint(call, Footprint(to.range(bytes)), "dst", Footprint(from.range(bytes)), src_name);
  }
}

}  // namespace ascsim
