#include "hazard/explanations.h"

#include <algorithm>
#include <deque>
#include <map>
#include <string>
#include <vector>

#include "hazard/finding.h"

namespace ascsim::hazard {
namespace {

struct Meaning {
  Code code;
  std::string_view summary;
  std::string_view text;
};

constexpr Meaning kMeanings[] = {
    {Code::PipeRace, "two pipes of one core touch the same bytes, and nothing orders them",
     R"(The scalar unit (S), the vector pipe (V) and the copy pipes (MTE2 in, MTE3 out) run side by side. Program order
means nothing between them: a later instruction on one may overtake an earlier one on another. A flag pair from
the earlier pipe to the later one orders them, as does a queue that links those two pipes. No queue orders S.
The race is reported even if this run's timing was lucky.
)"},
    {Code::SamePipeRace, "two instructions of one pipe touch the same bytes, with no barrier between them",
     R"(A pipe starts its instructions in order, but may start one before the last has finished. This holds for MTE2 and
MTE3 on both chips, and for V on 910b. PipeBarrier on that pipe orders them. Between copies, the shared bytes
are often just the padding that DataCopyPad adds.
)"},
    {Code::CoreRace, "two blocks touch the same bytes of GM, and nothing orders them",
     R"(Blocks run in any order, even those that share a core. Give each its own bytes, use atomic copies, or order
them with SyncAll, IBSet and IBWait, or a cross-core flag. Such a flag must be set on the pipe that made the
first access, and on 950 awaited on S or on the pipe that makes the second.
)"},
    {Code::VfRace, "a load and a store of one register vector function touch the same bytes, and nothing orders them",
     R"(Inside a vector function on the 950, loads and stores may overtake each other, even at one address and across
loop iterations. Two are ordered if they use the same register, if the later one stores what came of the earlier,
or if a LocalMemBar of their classes lies between: <VEC_STORE, VEC_LOAD> for a load that must see a store.
)"},
    {Code::SimtRace, "two SIMT threads of one block touch the same bytes, with no barrier between them",
     R"(The threads of a SIMT call run in any order, even those of one warp. asc_syncthreads orders all that the block
did before it ahead of all that follows. Atomics do not race with each other, but do with plain accesses. A fence
waits for nobody: it orders only for a thread that then sees a flag written after it.
)"},
    {Code::StaleCache, "a core's cache hides or undoes a write to GM",
     R"(Scalar accesses to GM go through a private write-back cache with 64-byte lines, which no flag or barrier
touches. A store reaches copies and other blocks only after DataCacheCleanAndInvalid and then a sync. A load from
a line that is already cached misses what others have written since. Two blocks that store to different bytes of
one line can undo each other's stores. On 950, SIMT loads and multi-dimensional copies have read caches of their own.
)"},
    {Code::Deadlock, "a pipe or a core waits for something that never comes",
     R"(On the device the kernel hangs. The usual causes are a WaitFlag whose SetFlag is missing or skipped on some
path, a SyncAll that one block does not reach, and a SyncAll in a launch with more blocks than cores.
)"},
    {Code::FlagMisuse, "flags, event ids or mutexes are not properly paired",
     R"(Each SetFlag needs exactly one WaitFlag of the same event and id before that flag is set again. A second set is
undefined, and a flag left set at exit releases a wait of the next kernel early. Ids run from 0 to 7, and on 910b
queues draw on the same ids. A mutex must be unlocked on the pipe that locked it.
)"},
    {Code::QueueMisuse, "a queue or a buffer is used out of turn",
     R"(A queue's buffer goes round AllocTensor, EnQue, DeQue and FreeTensor. Allocating when no buffer is free spins
for ever on the device, and dequeuing from an empty queue gives a tensor that belongs to nobody.
)"},
    {Code::OutOfBounds, "an access leaves its buffer or its GM allocation",
     R"(UB is checked per buffer and GM per allocation, to the byte. On the device an overrun of GM often goes unnoticed
because the allocator rounds sizes up, until it lands in another tensor. DataCopy moves whole 32-byte blocks;
DataCopyPad writes an exact number of bytes to GM.
)"},
    {Code::Misaligned, "an operand does not start on the boundary that its instruction needs",
     R"(The UB operands of vector and copy instructions start on a multiple of 32 bytes. GM needs no more than the
alignment of an element, so an odd offset belongs on the GM side of a copy.
)"},
    {Code::Uninitialised, "data that nothing wrote is used",
     R"(Computing on padding is harmless, so this is reported only where such data is used: left in an output, taken as
an index, or loaded by the scalar unit. What a queue's buffer held before AllocTensor is stale, and gives a
warning where data that was never written gives an error. Fresh device memory is undefined too, whether it comes
from aclrtMalloc or GmAlloc or is a workspace, and a copy of it to the host is reported.
)"},
    {Code::OperandOverlap, "the operands of one vector instruction overlap in a way that the hardware does not allow",
     R"(Within a repeat, a source and the destination must coincide exactly or not at all, and no repeat may read what
an earlier one wrote. Computing in place is fine; shifting data within one buffer is not.
)"},
    {Code::BadArgument, "an argument is outside what the API or the chip accepts",
     R"(The device checks few arguments: it truncates them, or does something undefined. This covers counts, lengths,
strides and masks out of range, and element types or calls that the chosen chip lacks. In host code it is a launch,
a copy or another call that the runtime refuses.
)"},
    {Code::Assertion, "an assertion in the kernel failed",
     R"(The kernel called assert or ascendc_assert with a false condition, or called Trap. The block ends there.
)"},
    {Code::Crash, "kernel code raised a signal",
     R"(The kernel's scalar code divided an integer by zero, followed a wild pointer or overflowed its stack. The block
ends there. The device may instead carry on with a meaningless value.
)"},
    {Code::RedundantSync, "a sync is not needed on the paths that ran, or a narrower one would do",
     R"(This is advice, given only with --advise, and it never fails a run. ascsim reruns the kernel without the sync,
or with flags in place of a PIPE_ALL, and finds no new hazard and the same outputs. Another shape, dtype, tiling
key or chip may need it: `ascsim test --advise` judges each line by all the cases that reach it.
)"},
    {Code::StreamRace,
     "the work of a stream touches the same bytes as another stream or the host, and nothing orders them",
     R"(A launch or an asynchronous copy only joins its stream's queue, and the call returns at once. Streams wait for each
other only through events, and the default stream is no exception. The host waits only where it synchronises:
aclrtMemcpy, aclrtMemset and aclrtFree wait for no stream. The race is reported although the work has run in the
order of its calls here.
)"},
};

// An example holds both of its kernels, told apart by `#ifdef FIXED`.
std::string variant_of(std::string_view source, bool fixed) {
  std::string text;
  bool shown = true;
  while (!source.empty()) {
    const std::string_view line = source.substr(0, std::min(source.find('\n'), source.size() - 1) + 1);
    source.remove_prefix(line.size());
    if (line == "#ifdef FIXED\n") {
      shown = fixed;
    } else if (line == "#else\n") {
      shown = !shown;
    } else if (line == "#endif\n") {
      shown = true;
    } else if (shown) {
      text += line;
    }
  }
  return text;
}

static_assert(std::ranges::equal(kMeanings, kCodes, {}, &Meaning::code), "each code needs a meaning, in order");

struct Table {
  Table() {
    const std::map<std::string_view, std::string_view> sources{
#include "example_sources.inc"
    };
    for (const Meaning& meaning : kMeanings) {
      const std::string_view source = sources.at(name_of(meaning.code));
      const std::string& faulty = kernels.emplace_back(variant_of(source, false));
      const std::string& fixed = kernels.emplace_back(variant_of(source, true));
      rows.push_back({meaning.code, meaning.summary, meaning.text, faulty, fixed});
    }
  }

  std::deque<std::string> kernels;
  std::vector<Explanation> rows;
};

}  // namespace

std::span<const Explanation> explanations() {
  static const Table table;
  return table.rows;
}

const Explanation* explanation_of(Code code) {
  const std::span<const Explanation> all = explanations();
  const auto found = std::find_if(all.begin(), all.end(), [code](const Explanation& row) { return row.code == code; });
  return found == all.end() ? nullptr : &*found;
}

}  // namespace ascsim::hazard
