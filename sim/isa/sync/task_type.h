#pragma once

#include "ascsim/abi/core.h"
#include "sim/core/api_call.h"
#include "sim/events/site.h"

namespace ascsim {

// What KERNEL_TASK_TYPE or a qualifier said.
struct DeclaredTaskType final : BlockState {
  abi::TaskType type = abi::TaskType::Undeclared;
  bool for_this_key = false;
  SiteId site = kNoSite;
  bool is_vector_kernel = false;
  bool has_cube_branch = false;

  void require_vector_cores(const ApiCall& call) const {
    if (type == abi::TaskType::WithCube) call.unsupported("kernel types that launch cube cores");
    if (has_cube_branch && type == abi::TaskType::Undeclared && !is_vector_kernel) {
      call.unsupported("a branch for cube cores (ASCEND_IS_AIC) in a kernel that is not declared vector-only");
    }
  }
  void at_kernel_exit(const ApiCall& call) override { require_vector_cores(call); }
};

}  // namespace ascsim
