#include "sim/memory/overruns.h"

#include <fmt/core.h>

#include <utility>

namespace ascsim {

Fault explain_thread_cache(const CoreMemory& memory, Fault fault) {
  fault.notes.push_back(
      {fmt::format("this launch makes a SIMT call, and asked for so little UB that the threads' "
                   "cache starts at offset {}",
                   memory.thread_cache_begin)});
  fault.help = "give the size of the buffers in second place in <<<>>>, or to SetLocalMemorySize in the tiling";
  fault.cause = {"the launch asks for too little UB"};
  return fault;
}

std::optional<Fault> judge_overrun(const CoreMemory& memory, const Issue& issue, Place from,
                                   const ScalarAccess& write) {
  Fault fault{.code = Code::OutOfBounds, .first = {issue, write}, .memory = write.space};
  if (write.space == Space::UB && write.bytes.end > memory.thread_cache_begin) {
    fault.message = fmt::format("{} writes UB that holds the cache of the SIMT threads", issue.api);
    return explain_thread_cache(memory, std::move(fault));
  }
  const View* own = memory.views.slice_of(from);
  if (own == nullptr) return std::nullopt;
  fault.message = fmt::format("{} writes {} bytes past the end of a tensor of {} bytes", issue.api,
                              write.bytes.end - own->slice.end, own->slice.size());
  fault.notes.push_back({"its length is stated here", own->site});
  fault.help = "state a greater length, or write fewer elements";
  fault.cause = {"a tensor is too short", kNoBuffer, own->site};
  const View* next = memory.views.slice_behind(from);
  if (next != nullptr && write.bytes.end > next->slice.begin) {
    fault.message += ", into another";
    fault.notes.push_back({"the other tensor is made here", next->site});
    return fault;
  }
  // Instructions move whole blocks, and the vendor's debugger does not check pointers.
  if (write.traits.through_pointer || (write.bytes.end - 1) / kBlockBytes == (own->slice.end - 1) / kBlockBytes) {
    return std::nullopt;
  }
  fault.severity = Severity::Warning;
  fault.notes.push_back({"no other tensor with a length lies there, but the vendor's CPU debugger refuses this"});
  // The bytes still belong to the tensor's buffer, so reading them later is no fault.
  fault.first.touched.reset();
  return fault;
}

}  // namespace ascsim
