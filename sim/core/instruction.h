#pragma once

#include <boost/container/small_vector.hpp>
#include <utility>
#include <vector>

#include "sim/events/access.h"
#include "sim/events/cost.h"
#include "sim/events/pipe.h"
#include "sim/events/step.h"
#include "sim/memory/dataflow.h"
#include "sim/memory/place.h"

namespace ascsim {

class Core;

// The one description of an instruction: footprint, cost, effect and dataflow. It is a value that captures all its
// operands and modes at issue, because it may be held and run later.
class Instruction {
 public:
  Pipe pipe;
  Cost cost;
  boost::container::small_vector<Access, 4> accesses;
  // The accesses that end behind the limit of the place that they were made through.
  struct Overrun {
    size_t access;
    Place from;
  };
  std::vector<Overrun> overruns;
  // trace() is needed even when every input is defined.
  bool leaves_undefined_bytes = false;
  // A copy of whole blocks: its last one may cross the end of a GM tensor, or hold padding, for a mere warning.
  bool moves_whole_blocks = false;
  // A vector function, whose accesses are known only by running it: run_itself() stands in for all that follows it.
  bool runs_itself = false;
  PipeOverlap overlap = PipeOverlap::Possible;
  SiteId opened_at = kNoSite;  // of a register function, which is issued where it ends

  Instruction(Pipe on, Cost at) : pipe(on), cost(at) {}
  virtual ~Instruction() = default;
  Instruction(const Instruction&) = default;
  Instruction(Instruction&&) = default;
  Instruction& operator=(const Instruction&) = delete;

  // Announces its steps through Core::announce_own_work.
  virtual void run_itself(Core& /*core*/, const Issue& /*issue*/) {}

  // Adds the accesses whose addresses are data, such as a gather's. Called just before the effect, and only when
  // the accesses listed so far lie in memory.
  virtual void locate() {}
  // Called before execute(), and only where some input has undefined bits.
  virtual void trace(Dataflow& /*flow*/) const {}
  // The effect. It runs only if every access lies in memory.
  virtual void execute() const {}
  // In place of execute(), for an instruction that can do the part that stays within its GM allocation.
  virtual void execute_within(ByteRange /*allocation*/) const {}

 protected:
  Access& touch(AccessKind kind, Place at, Footprint bytes, uint32_t element_bytes) {
    if (bytes.hull().end > at.limit) overruns.push_back({accesses.size(), at});
    return accesses.emplace_back(
        Access{at.space, kind, at.buffer, std::move(bytes), static_cast<uint8_t>(element_bytes)});
  }
  Access& reads(Place at, Footprint bytes, uint32_t element_bytes) {
    return touch(AccessKind::Read, at, std::move(bytes), element_bytes);
  }
  Access& writes(Place at, Footprint bytes, uint32_t element_bytes) {
    return touch(AccessKind::Write, at, std::move(bytes), element_bytes);
  }
};

}  // namespace ascsim
