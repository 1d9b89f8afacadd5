#pragma once

#include "sim/core/core.h"
#include "sim/reg/program.h"

namespace ascsim::reg {

// Runs the steps that reach outside the registers, to UB and to AR: values, undefined bits and bounds.
class UbPort {
 public:
  UbPort(Core& core, const Issue& issue, Program& program);

  void load(Step& step, const Inputs& in, Value& out);
  void store(Step& step, const RegisterStep& shape, const Inputs& in);
  void leave_undefined(const Step& step, Value& out, int end, Undefined reason);
  void clear_count();
  void add_to_count(Step& squeeze, const Value& mask);
  // What those two do to AR, as an access.
  Access count_write();

  ByteRange bounds_of(BufferId buffer) {
    if (buffer != bounded_) bounds_ = memory_.bounds(Space::UB, bounded_ = buffer);
    return bounds_;
  }

  int64_t whole_ub_bytes() const { return memory_.whole_ub_bytes(); }

  // Once liveness is known, and the function has ended.
  void report_read_outside(const Step& step, ByteRange bytes);
  void report_held_back(const Step& step, const char* because);

 private:
  Issue issue_of(const Step& step) const;
  Access access_of(const Step& step, AccessKind kind, Footprint bytes) const;
  bool moves_whole_register(Step& step, const Inputs& in);
  void find_pieces(Step& step, const Inputs& in);
  void find_indexed_pieces(const Step& step, const Value& indices);
  void read(const Step& step, const Piece& piece, Value& out);
  void admit_store(Step& step);
  void check_scatter(const Step& step, const Value& data);
  void write(Step& step, const Piece& piece, const Value& data);
  void carry_on(Step& step, const RegisterStep& shape);
  void mark_doubtful_lanes_undefined(const Step& step, const Value& mask);

  Core& core_;
  CoreMemory& memory_;
  Origins& origins_;
  Issue issue_;
  Program& program_;
  bool tracked_;
  std::byte* ub_;
  TagMap& undefined_;
  BufferId bounded_ = kNoBuffer;
  ByteRange bounds_ = memory_.bounds(Space::UB, kNoBuffer);
};

}  // namespace ascsim::reg
