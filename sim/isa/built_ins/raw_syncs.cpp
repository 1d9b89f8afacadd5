// The API's flags and barriers pass over what a core lacks. The built-ins reach the hardware as they are (O8).
#include <optional>

#include "ascsim/abi/built_ins.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/isa/sync/flags.h"

namespace ascsim {

bool abi::has_raw_flag(const char* api, PipePair pair) {
  const ApiCall call(api);
  const std::optional<Pipe> from = pipe_named(call, pair.from);
  const std::optional<Pipe> to = pipe_named(call, pair.to);
  if (!from || !to) {
    call.fault(
        Code::FlagMisuse, Severity::Error,
        fmt::format("a flag joins two pipes of a core, and a {} core lacks one of these", call.core().kind().name),
        "run it only on the core that has both pipes");
    return false;
  }
  if (from != to || !call.core().kind().ordered_pipes[*from]) return true;
  call.fault(
      Code::FlagMisuse, Severity::Error,
      fmt::format("{0} has no flag from {1} to {1}, and the core hangs at its wait", call.chip().name, name_of(*from)),
      fmt::format("remove the set and the wait: {} keeps its own order", name_of(*from)), misuse_of({*from, *to, 0}));
  return false;
}

bool abi::has_raw_barrier(PipeName name) {
  if (name == PipeName::All || name == PipeName::S) return true;
  const ApiCall call("pipe_barrier");
  const std::optional<Pipe> pipe = pipe_named(call, name);
  if (!pipe) {
    call.fault(Code::BadArgument, Severity::Error,
               fmt::format("a {} core lacks this pipe, and hangs or traps at the barrier", call.core().kind().name),
               "run it only on the core that has the pipe");
    return false;
  }
  if (*pipe != Pipe::V || !call.core().kind().ordered_pipes[Pipe::V]) return true;
  call.fault(Code::BadArgument, Severity::Error,
             fmt::format("the compiler for {} refuses a barrier on V", call.chip().name),
             "remove it, or write PipeBarrier<PIPE_V>(), which is empty on this chip");
  return false;
}

}  // namespace ascsim
