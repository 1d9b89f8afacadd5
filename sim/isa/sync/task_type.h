#pragma once

#include "ascsim/abi/core.h"
#include "sim/core/api_call.h"
#include "sim/events/site.h"

namespace ascsim {

// What KERNEL_TASK_TYPE said.
struct DeclaredTaskType final : BlockState {
  abi::TaskType type = abi::TaskType::Undeclared;
  bool for_this_key = false;
  SiteId site = kNoSite;

  void require_vector_cores(const ApiCall& call) const {
    if (type == abi::TaskType::WithCube) call.unsupported("kernel types that launch cube cores");
  }
  void at_kernel_exit(const ApiCall& call) override { require_vector_cores(call); }
};

}  // namespace ascsim
