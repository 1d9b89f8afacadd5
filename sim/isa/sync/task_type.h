#pragma once

#include <string>

#include "ascsim/abi/core.h"
#include "sim/core/api_call.h"
#include "sim/core/core.h"
#include "sim/events/site.h"

namespace ascsim {

// What KERNEL_TASK_TYPE or a qualifier said.
struct DeclaredTaskType final : BlockState {
  abi::TaskType type = abi::TaskType::Undeclared;
  bool for_this_key = false;
  SiteId site = kNoSite;
  bool is_vector_kernel = false;
  bool has_cube_branch = false;
  bool has_cube_copy = false;

  // The launch chose its cores before the kernel ran. This catches a wrong choice.
  void require_its_cores(const ApiCall& call) const {
    if (call.core().pass().request.mix.cube != 0) return;
    if (type == abi::TaskType::WithCube || type == abi::TaskType::CubeOnly) {
      call.unsupported(
          "a kernel type with cube cores in a binary that has no code for them, or beside another type for the same "
          "key");
    }
    if ((has_cube_branch || has_cube_copy) && type == abi::TaskType::Undeclared && !is_vector_kernel) {
      call.unsupported(std::string(has_cube_branch ? "a branch for cube cores (ASCEND_IS_AIC)"
                                                   : "a copy that only cube cores make") +
                       " in a kernel that declares no type, and has no Mmad, LoadData or Fixpipe to tell it by");
    }
  }
  void at_kernel_exit(const ApiCall& call) override { require_its_cores(call); }
};

}  // namespace ascsim
