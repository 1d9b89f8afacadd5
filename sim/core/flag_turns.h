#pragma once

#include <boost/container/static_vector.hpp>

#include "sim/core/block_state.h"
#include "sim/core/instruction.h"

namespace ascsim {

// A loop that polls GM with DataCopy can be told from a plain read only if it goes round twice. So a block that may be
// about to set a flag lets the others start to wait for it, and one that copies the same bytes again gives way.
class FlagTurns final : public BlockState {
 public:
  void before_copy(Core& core, const Instruction& instruction);
  void before_store(Core& core, BufferId buffer, ByteRange bytes);

 private:
  boost::container::static_vector<SiteId, 4> delayed_stores_;
  ScalarAccess last_read_;  // the last access to GM, if it was a read
};

}  // namespace ascsim
