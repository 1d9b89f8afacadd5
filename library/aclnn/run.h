// One run of an executor's steps.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "ascsim/opdev/executor.h"
#include "library/process_session.h"

namespace ascsim::aclnn {

// Each intermediate is an allocation of its own, and not a part of the caller's workspace, so that it has bounds and
// starts undefined. Use it under a HostLock.
class Run {
 public:
  Run(tool::ProcessSession& in_session, const aclOpExecutor& executor, aclrtStream on_stream, bool replays);
  ~Run();
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  // Of the view's first element, in device memory. Values that the host holds are copied there.
  std::byte* device_address_of(const aclTensor& tensor);

  tool::ProcessSession& session;
  const std::string& call;
  aclrtStream stream;
  bool is_replay;  // by a graph, when the caller's aclTensors may be gone

 private:
  std::byte* allocate(size_t bytes);

  std::vector<std::byte*> allocations_;
  std::vector<Storage*> placed_;
};

// The view as it is now, for a step to keep. If it is of an intermediate, that grows to hold it.
aclTensor use_in_step(const aclTensor& tensor);
// From its first element to the end of its last.
int64_t bytes_spanned_by(const aclTensor& tensor);

}  // namespace ascsim::aclnn
