#include "sim/code/scalar_code.h"

#include <link.h>

#include <utility>

#include "sim/chip/timing_profile.h"
#include "sim/code/machine_code.h"

namespace ascsim {
namespace {

// The scalar unit's registers have 64 bits, so width costs it nothing.
uint32_t scalar_weight(WorkCounts work) {
  const uint32_t integers = work.of(WarpWork::Integer) + work.of(WarpWork::WideMultiply);
  const uint32_t divisions = work.of(WarpWork::Special) + work.of(WarpWork::Divide) + work.of(WarpWork::WideDivide);
  return integers + work.of(WarpWork::Simple) * kScalarSimple + divisions * kScalarDivision;
}

uint64_t binaries_unloaded() {
  uint64_t count = 0;
  const auto read_first = [](dl_phdr_info* binary, size_t /*size*/, void* result) {
    *static_cast<uint64_t*>(result) = binary->dlpi_subs;
    return 1;
  };
  dl_iterate_phdr(read_first, &count);
  return count;
}

}  // namespace

uint32_t ScalarCode::weigh(uintptr_t block) {
  auto found = weights_.find(block);
  if (found == weights_.end()) found = weights_.emplace(block, scalar_weight(work_of_block(block))).first;
  slot_of(block) = {block, found->second};
  return found->second;
}

void ScalarCode::begin_launch() {
  const uint64_t unloaded = binaries_unloaded();
  if (std::exchange(unloaded_, unloaded) == unloaded) return;
  recent_ = {};
  weights_.clear();
}

}  // namespace ascsim
