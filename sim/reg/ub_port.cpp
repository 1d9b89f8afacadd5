#include "sim/reg/ub_port.h"

#include <fmt/core.h>

#include <boost/container/static_vector.hpp>
#include <cstring>

#include "sim/core/api_call.h"
#include "sim/isa/scatter_check.h"
#include "sim/memory/overruns.h"
#include "sim/reg/lanes.h"

namespace ascsim::reg {
namespace {

// Far outside UB, and small enough that sums of offsets cannot overflow.
constexpr uint64_t kWildIndex = uint64_t{1} << 40;

Place count_cell(CoreMemory& memory) {
  return memory.registers() + int64_t{kBlockBytes} * static_cast<int>(ResultRegister::SqueezeCount);
}

Place origin_of(const Step& step) { return {.buffer = step.buffer, .offset = step.offset, .limit = step.limit}; }

}  // namespace

UbPort::UbPort(Core& core, const Issue& issue, Program& program)
    : core_(core),
      memory_(core.memory()),
      origins_(core.device().origins),
      issue_(issue),
      program_(program),
      tracked_(core.pass().gives_verdict()),
      ub_(memory_.base(Space::UB, kNoBuffer)),
      undefined_(memory_.undefined(Space::UB, kNoBuffer)) {}

Issue UbPort::issue_of(const Step& step) const {
  Issue issue = issue_;
  issue.site = step.site;
  issue.api = step.api;
  return issue;
}

Access UbPort::access_of(const Step& step, AccessKind kind, Footprint bytes) const {
  return {Space::UB, kind, step.buffer, std::move(bytes), step.element_bytes, {.through_pointer = true}, step.site};
}

void UbPort::leave_undefined(const Step& step, Value& out, int end, Undefined reason) {
  std::memset(out.bytes.data(), 0xFF, end);
  if (tracked_) out.set_tags(0, end, origins_.tag_for({reason, Origin::Call::of(issue_of(step))}));
}

// The usual transfer: all lanes, side by side, within their buffer. If so, that is the step's one piece.
bool UbPort::moves_whole_register(Step& step, const Inputs& in) {
  const bool is_whole = step.addressing == Addressing::Contiguous && step.length == kBytes &&
                        step.buffer != kNoBuffer && step.offset + kBytes <= step.limit &&
                        bounds_of(step.buffer).contains({step.offset, step.offset + kBytes}) &&
                        leaves_all_lanes_on(step, in[kMask]);
  if (!is_whole) return false;
  step.active = ByteSet::all();
  step.first_piece = program_.pieces.size();
  step.end_piece = step.first_piece + 1;
  program_.pieces.push_back({step.offset, 0, kBytes});
  return true;
}

void UbPort::find_pieces(Step& step, const Inputs& in) {
  const auto add = [&](int begin, int end, int64_t offset) {
    program_.pieces.push_back({offset, static_cast<uint16_t>(begin), static_cast<uint16_t>(end - begin)});
  };
  // A block is loaded for any one of its mask bits.
  step.active =
      step.width == kBlockBytes ? in[kMask]->as_mask().whole_lanes(kBlockBytes) : active_lanes(step, in[kMask]);
  step.active &= ByteSet::range(0, static_cast<int>(step.length));
  step.first_piece = program_.pieces.size();
  if (step.addressing == Addressing::Indexed) {
    find_indexed_pieces(step, *in[kSecond]);
  } else if (step.addressing == Addressing::Strided) {
    for (int block = 0; block < kBytes; block += kBlockBytes) {
      const int64_t start = step.offset + block / kBlockBytes * step.stride - block;
      (step.active & ByteSet::range(block, block + kBlockBytes)).for_each_run([&](int begin, int end) {
        add(begin, end, start + begin);
      });
    }
  } else {
    step.active.for_each_run([&](int begin, int end) { add(begin, end, step.offset + begin); });
  }
  step.end_piece = program_.pieces.size();
}

void UbPort::find_indexed_pieces(const Step& step, const Value& indices) {
  const ByteSet doubtful = indices.undefined.whole_lanes(step.index_bytes);
  bool reported = false;
  const auto report_once = [&](const Fault& fault) {
    if (!std::exchange(reported, true)) core_.report(fault);
  };
  (step.active & step.mask_bits()).for_each([&](int at) {
    const int lane = at / step.width;
    if (doubtful.has(lane * step.index_bytes)) {
      const UndefinedTag tag = indices.tags[indices.undefined.next(lane * step.index_bytes)];
      report_once(origins_.describe_use(tag, {issue_of(step)}, fmt::format("is used by {} as an index", step.api)));
      if (origins_[tag].reason != Undefined::Stale) return;
    }
    const auto index = static_cast<int64_t>(std::min(lane_of(indices, lane, step.index_bytes), kWildIndex));
    const int64_t offset = step.offset + index * step.stride;
    if (step.width == kBlockBytes && index % kBlockBytes != 0) {
      report_once({Code::Misaligned,
                   Severity::Error,
                   fmt::format("{}: offset {} is not a multiple of 32 bytes", step.api, index),
                   {issue_of(step)}});
      return;
    }
    Piece* last = program_.pieces.size() > step.first_piece ? &program_.pieces.back() : nullptr;
    if (last != nullptr && last->at + last->size == at && last->in_ub().end == offset) {
      last->size += step.element_bytes;
    } else {
      program_.pieces.push_back({offset, static_cast<uint16_t>(at), step.element_bytes});
    }
  });
}

void UbPort::read(const Step& step, const Piece& piece, Value& out) {
  const ByteRange wanted = piece.in_ub();
  const auto in_register = [&](int64_t offset) { return static_cast<int>(piece.at + offset - piece.offset); };
  const ByteRange there = wanted.intersection({0, memory_.ub_bytes()});
  if (!there.empty()) std::memcpy(&out.bytes[in_register(there.begin)], ub_ + there.begin, there.size());
  if (!tracked_) return;
  const auto mark = [&](ByteRange run, UndefinedTag tag) {
    if (tag == kDefinedTag || run.empty()) return;
    out.set_tags(in_register(run.begin), in_register(run.end), origins_.after_read(tag, issue_of(step), step.buffer));
  };
  const ByteRange bounds =
      wanted.end > step.limit ? readable_through(memory_, origin_of(step), wanted.end) : bounds_of(step.buffer);
  if (wanted.overlaps(bounds)) undefined_.for_each(wanted.intersection(bounds), mark);
  // Outside UB altogether, the read is an error of its own.
  if (bounds.contains(wanted) || there.empty()) return;
  const UndefinedTag outside = origins_.tag_for({Undefined::OutOfBounds, Origin::Call::of(issue_of(step))});
  mark({there.begin, std::min(there.end, bounds.begin)}, outside);
  mark({std::max(there.begin, bounds.end), there.end}, outside);
}

void UbPort::load(Step& step, const Inputs& in, Value& out) {
  if (step.unprepared_bytes == 0 && moves_whole_register(step, in)) {
    std::memcpy(out.bytes.data(), ub_ + step.offset, kBytes);
    if (!undefined_.is_all({step.offset, step.offset + kBytes}, kDefinedTag)) read(step, program_.pieces.back(), out);
    return;
  }
  find_pieces(step, in);
  out.bytes = {};
  for (const Piece& piece : program_.pieces_of(step)) read(step, piece, out);
  if (step.unprepared_bytes != 0) leave_undefined(step, out, step.unprepared_bytes, Undefined::Filler);
  if (in[kMask] == nullptr) return;
  (in[kMask]->undefined & step.mask_bits()).for_each([&](int at) {
    out.set_tags(at, at + step.width, with_undefined_bits(in[kMask]->tags[at], 0xFF));
  });
}

void UbPort::report_read_outside(const Step& step, ByteRange bytes) {
  const Trespass trespass =
      judge_trespass(memory_, issue_of(step), access_of(step, AccessKind::Read, Footprint(bytes)), false);
  if (trespass.fault) core_.report(*trespass.fault);
}

// A store that may not go where it strays keeps to its own buffer.
void UbPort::admit_store(Step& step) {
  const std::span<Piece> pieces = std::span(program_.pieces).subspan(step.first_piece);
  const auto is_within = [&](const Piece& piece) {
    return is_within_bounds(memory_, Space::UB, step.buffer, piece.in_ub(), /*writes_through_pointer=*/true);
  };
  const bool is_in_buffer = std::all_of(pieces.begin(), pieces.end(), is_within);
  const auto overruns = [&](const Piece& piece) { return piece.in_ub().end > step.limit; };
  if (is_in_buffer && std::none_of(pieces.begin(), pieces.end(), overruns)) return;
  Footprint bytes;
  for (const Piece& piece : pieces) bytes.add(piece.in_ub());
  if (is_in_buffer) {
    const ScalarAccess write{Space::UB,    AccessKind::Write,  step.buffer,
                             bytes.hull(), step.element_bytes, {.through_pointer = true}};
    if (const auto fault = judge_overrun(memory_, issue_of(step), origin_of(step), write)) core_.report(*fault);
    return;
  }
  const Trespass trespass =
      judge_trespass(memory_, issue_of(step), access_of(step, AccessKind::Write, std::move(bytes)), false);
  if (trespass.fault) core_.report(*trespass.fault);
  if (trespass.outcome == Trespass::Outcome::Allowed) return;
  const ByteRange own = step.buffer == kNoBuffer ? ByteRange{} : memory_.bounds(Space::UB, step.buffer);
  for (Piece& piece : pieces) {
    const ByteRange kept = piece.in_ub().intersection(own);
    piece = kept.empty() ? Piece{}
                         : Piece{kept.begin, static_cast<uint16_t>(piece.at + kept.begin - piece.offset),
                                 static_cast<uint16_t>(kept.size())};
  }
}

void UbPort::check_scatter(const Step& step, const Value& data) {
  boost::container::static_vector<ScatteredElement, kBytes> elements;
  for (const Piece& piece : program_.pieces_of(step)) {
    for (int done = 0; done < piece.size; done += step.element_bytes) {
      elements.push_back({piece.offset + done, &data.bytes[piece.at + done]});
    }
  }
  const auto fault = find_shared_target(issue_of(step), {elements.data(), elements.size()}, step.element_bytes);
  if (fault) core_.report(*fault);
}

void UbPort::write(Step& step, const Piece& piece, const Value& data) {
  if (piece.size == 0) return;
  step.changed = step.changed || std::memcmp(ub_ + piece.offset, &data.bytes[piece.at], piece.size) != 0;
  std::memcpy(ub_ + piece.offset, &data.bytes[piece.at], piece.size);
  if (!tracked_) return;
  step.changed |= undefined_.assign(piece.in_ub(), kDefinedTag);
  if (!data.undefined.any()) return;
  (data.undefined & ByteSet::range(piece.at, piece.at + piece.size)).for_each_run([&](int begin, int end) {
    step.changed = true;
    for (int stop = begin; begin < end; begin = stop) {
      while (stop < end && data.tags[stop] == data.tags[begin]) ++stop;
      undefined_.assign({piece.offset + begin - piece.at, piece.offset + stop - piece.at}, data.tags[begin]);
    }
  });
}

// Nobody knows whether a lane with an undefined mask bit was written.
void UbPort::mark_doubtful_lanes_undefined(const Step& step, const Value& mask) {
  const ByteSet doubtful = mask.undefined & step.mask_bits() & ByteSet::range(0, static_cast<int>(step.length));
  if (step.addressing != Addressing::Contiguous && doubtful.any()) {
    return core_.report(origins_.describe_use(mask.tags[doubtful.next(0)], {issue_of(step)},
                                              fmt::format("is used by {} as a mask", step.api)));
  }
  doubtful.for_each([&](int at) {
    const ByteRange lane{step.offset + at, step.offset + at + step.width};
    if (memory_.bounds(Space::UB, step.buffer).contains(lane))
      undefined_.assign(lane, with_undefined_bits(mask.tags[at], 0xFF));
  });
}

void UbPort::report_held_back(const Step& step, const char* because) {
  core_.report({.code = Code::BadArgument,
                .severity = Severity::Error,
                .message = fmt::format("{}: its last {} bytes stay in the unaligned register, because {}", step.api,
                                       step.held_back.size(), because),
                .first = {issue_of(step), ScalarAccess{Space::UB, AccessKind::Write, step.buffer, step.held_back}},
                .memory = Space::UB,
                .help = "end each run of unaligned stores with StoreUnAlignPost"});
}

// The bytes are written at once. Only the time of the last, partial block is kept track of.
void UbPort::carry_on(Step& step, const RegisterStep& shape) {
  if (step.addressing == Addressing::Squeezed) {
    const Step& squeeze = program_.steps[shape.inputs[kSecond]];
    step.offset += squeeze.offset;
    step.length = squeeze.length;
  }
  ByteRange taken_over;
  if (shape.inputs[kThird] != kNoStep) {
    Step& before = program_.steps[shape.inputs[kThird]];
    if (step.addressing == Addressing::UnalignedPost) step.buffer = before.buffer;
    const bool jumps = step.addressing != Addressing::UnalignedPost && before.held_back.end != step.offset;
    if (jumps && !before.held_back.empty()) report_held_back(before, "the next store does not start where it ended");
    taken_over = std::exchange(before.held_back, {});
    if (jumps) taken_over = {};
  }
  if (step.addressing == Addressing::UnalignedPost) {
    step.first_piece = program_.pieces.size();
    if (!taken_over.empty()) program_.pieces.push_back({taken_over.begin, 0, static_cast<uint16_t>(taken_over.size())});
    step.end_piece = program_.pieces.size();
    return;
  }
  const int64_t end = step.offset + step.length;
  step.held_back = {std::max(end & -kBlockBytes, taken_over.empty() ? step.offset : taken_over.begin), end};
}

void UbPort::store(Step& step, const RegisterStep& shape, const Inputs& in) {
  step.changed = false;
  if (step.addressing >= Addressing::Unaligned) carry_on(step, shape);
  if (step.addressing == Addressing::UnalignedPost) return;
  if (moves_whole_register(step, in)) return write(step, program_.pieces.back(), *in[kFirst]);
  find_pieces(step, in);
  admit_store(step);
  if (step.addressing == Addressing::Indexed && tracked_) check_scatter(step, *in[kFirst]);
  for (const Piece& piece : program_.pieces_of(step)) write(step, piece, *in[kFirst]);
  if (in[kMask] != nullptr && in[kMask]->undefined.any()) mark_doubtful_lanes_undefined(step, *in[kMask]);
}

Access UbPort::count_write() {
  return {Space::Register, AccessKind::Write, kNoBuffer, Footprint(count_cell(memory_).range(sizeof(int64_t))),
          sizeof(int64_t)};
}

void UbPort::clear_count() {
  const Place cell = count_cell(memory_);
  *cell.data<int64_t>() = 0;
  memory_.undefined(Space::Register, kNoBuffer).assign(cell.range(sizeof(int64_t)), kDefinedTag);
}

void UbPort::add_to_count(Step& squeeze, const Value& mask) {
  const Place cell = count_cell(memory_);
  if (*cell.data<int64_t>() < 0) {
    core_.report({.code = Code::Uninitialised,
                  .message = fmt::format("{} adds to AR, which nothing has set", squeeze.api),
                  .first = {issue_of(squeeze)},
                  .help = "call ClearSpr<SpecialPurposeReg::AR>() first"});
    clear_count();
  }
  const int doubtful = (mask.undefined & squeeze.mask_bits()).next(0);
  if (doubtful < kBytes) {
    memory_.undefined(Space::Register, kNoBuffer).assign(cell.range(sizeof(int64_t)), mask.tags[doubtful]);
  }
  squeeze.offset = *cell.data<int64_t>();
  *cell.data<int64_t>() += squeeze.length;
}

}  // namespace ascsim::reg
