#pragma once

#include <cstdint>
#include <vector>

#include "sim/core/instruction.h"

namespace ascsim::cube {

// A rectangle of `lines` lines of `width` elements, as the source has it. Offsets and strides are in bytes.
struct Patch {
  enum class Source : uint8_t { Memory, Padding, Zero, Undefined };

  int64_t to;
  int64_t to_stride;
  int64_t from;
  int64_t from_stride;
  int64_t lines;
  int64_t width;
  Source source = Source::Memory;
};

// A load that Bursts cannot describe: one that transposes, or that gathers the windows of an image.
class Patchwork final : public Instruction {
 public:
  struct Setup {
    Place to;
    Place from;
    uint32_t element_bits;
    bool transposes;
    uint64_t padding = 0;
  };

  Patchwork(Pipe on, Cost at, const Setup& setup) : Instruction(on, at), setup_(setup) {}

  void reserve(int64_t patches) { patches_.reserve(patches); }
  void add(const Patch& patch);
  // Of all patches so far.
  Footprint read() const;
  // The footprints are given whole, since the patches would only fragment them.
  void touches(Footprint read, Footprint written, bool bypasses_l2 = false);

  void trace(Dataflow& flow) const override;
  void execute() const override;

 private:
  int64_t bytes_in(int64_t elements) const { return elements * setup_.element_bits / 8; }
  int64_t written_lines(const Patch& patch) const { return setup_.transposes ? patch.width : patch.lines; }
  int64_t written_bytes(const Patch& patch) const { return bytes_in(setup_.transposes ? patch.lines : patch.width); }
  void trace_transposed(Dataflow& flow, const Patch& patch) const;
  void fill(const Patch& patch) const;

  Setup setup_;
  std::vector<Patch> patches_;
};

}  // namespace ascsim::cube
