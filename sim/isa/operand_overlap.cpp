#include "sim/isa/operand_overlap.h"

#include <cstring>
#include <vector>

#include "sim/core/core.h"

namespace ascsim {
namespace {

// A set of bytes of UB. Those outside UB are left to the bounds check. One set lives at a time.
class MarkedBytes {
 public:
  explicit MarkedBytes(const Chip& chip) : memory_{0, chip.ub_bytes()} {
    if (std::ssize(marks_) < memory_.end) marks_.resize(memory_.end);
  }
  ~MarkedBytes() { clear(); }

  void clear() {
    std::memset(marks_.data() + hull_.begin, 0, hull_.size());
    hull_ = {};
  }

  void add(const Footprint& bytes) {
    bytes.for_each([&](ByteRange run) {
      run = run.intersection(memory_);
      if (run.empty()) return;
      std::memset(marks_.data() + run.begin, 1, run.size());
      hull_ = hull_.empty() ? run : ByteRange{std::min(hull_.begin, run.begin), std::max(hull_.end, run.end)};
    });
  }

  std::optional<int64_t> find_in(const Footprint& bytes) const {
    std::optional<int64_t> found;
    bytes.for_each([&](ByteRange run) {
      run = run.intersection(hull_);
      if (found || run.empty()) return;
      const void* hit = std::memchr(marks_.data() + run.begin, 1, run.size());
      if (hit != nullptr) found = static_cast<const char*>(hit) - marks_.data();
    });
    return found;
  }

 private:
  std::vector<char>& marks_ = kept_on_device<MarkedBytes, std::vector<char>>();
  ByteRange memory_;
  ByteRange hull_;
};

std::optional<int64_t> shared_byte(const ApiCall& call, const Footprint& first, const Footprint& second) {
  if (!first.hull().overlaps(second.hull())) return std::nullopt;
  MarkedBytes marked(call.chip());
  marked.add(first);
  return marked.find_in(second);
}

bool refuse(const ApiCall& call, const std::string& message) {
  call.fault(Code::OperandOverlap, Severity::Error, message, kOwnBufferHelp);
  return false;
}

// From the first byte of the first repeat to the end of the last one.
ByteRange reach(const Lanes& lanes, const LaneLayout& operand) {
  const int64_t last_lane = lanes.runs.back().first + lanes.runs.back().count - 1;
  const int64_t last_block = last_lane / operand.lanes_per_block();
  return operand.start.range((lanes.total_repeats() - 1) * operand.repeat_stride + last_block * operand.block_stride +
                             kBlockBytes);
}

bool coincide_in(int64_t repeat, const Lanes& lanes, const LaneLayout& dst, const LaneLayout& src) {
  const LaneRun last = repeat == lanes.repeats ? LaneRun{0, lanes.tail} : lanes.runs.back();
  const int64_t first_lane = lanes.runs.front().first;
  const int64_t last_lane = last.first + last.count - 1;
  return dst.at(repeat, first_lane).offset == src.at(repeat, first_lane).offset &&
         dst.at(repeat, last_lane).offset == src.at(repeat, last_lane).offset;
}

bool check_within_repeats(const ApiCall& call, const Lanes& lanes, int64_t repeats, const LaneLayout& dst,
                          const LaneLayout& src, std::string_view src_name) {
  for (int64_t repeat = 0; repeat < repeats; ++repeat) {
    if (coincide_in(repeat, lanes, dst, src)) continue;
    if (const auto byte =
            shared_byte(call, dst.footprint_of_repeat(lanes, repeat), src.footprint_of_repeat(lanes, repeat))) {
      return refuse(call, fmt::format("dst and {} overlap at UB {:#x} in repeat {}, but are not the same lanes",
                                      src_name, *byte, repeat));
    }
  }
  return true;
}

// The usual work in place: the writes start no later than the reads, and never catch up with them.
bool reads_stay_ahead(const Lanes& lanes, const LaneLayout& dst, const LaneLayout& src) {
  const int64_t written = dst.footprint_of_repeat(lanes, 0).hull().end;
  const auto ahead_after = [&](int64_t repeat) {
    return written + repeat * dst.repeat_stride <= src.start.offset + (repeat + 1) * src.repeat_stride;
  };
  return ahead_after(0) && ahead_after(lanes.total_repeats() - 2);
}

}  // namespace

bool check_overlap(const ApiCall& call, const Lanes& lanes, const LaneLayout& dst, const LaneLayout& src,
                   std::string_view src_name, OverlapRule rule) {
  if (dst.start.space != src.start.space || !reach(lanes, dst).overlaps(reach(lanes, src))) return true;
  // More repeats than this leave UB or go over the same bytes again.
  const int64_t repeats = std::min(lanes.total_repeats(), call.chip().ub_bytes() / kBlockBytes);
  const bool alike = dst.start.offset == src.start.offset && dst.block_stride == src.block_stride &&
                     dst.repeat_stride == src.repeat_stride;
  if (rule != OverlapRule::BetweenRepeats && dst.lane_bits == src.lane_bits && !alike &&
      !check_within_repeats(call, lanes, repeats, dst, src, src_name)) {
    return false;
  }
  if (rule == OverlapRule::WithinRepeats || repeats == 1 || reads_stay_ahead(lanes, dst, src)) return true;
  return check_overlap_between_repeats(
      call, repeats, [&](int64_t repeat) { return dst.footprint_of_repeat(lanes, repeat); },
      [&](int64_t repeat) { return src.footprint_of_repeat(lanes, repeat); }, src_name);
}

std::string ReadOfWritten::describe(std::string_view src_name) const {
  return fmt::format("repeat {} reads {} at UB {:#x}, which an earlier repeat wrote as dst", repeat, src_name, offset);
}

std::optional<ReadOfWritten> find_read_of_written(const Chip& chip, int64_t repeats, const BytesOfRepeat& dst,
                                                  const BytesOfRepeat& src) {
  MarkedBytes written(chip);
  for (int64_t repeat = 1; repeat < repeats; ++repeat) {
    written.add(dst(repeat - 1));
    if (const std::optional<int64_t> byte = written.find_in(src(repeat))) return ReadOfWritten{repeat, *byte};
  }
  return std::nullopt;
}

bool check_overlap_between_repeats(const ApiCall& call, int64_t repeats, const BytesOfRepeat& dst,
                                   const BytesOfRepeat& src, std::string_view src_name) {
  const std::optional<ReadOfWritten> late = find_read_of_written(call.chip(), repeats, dst, src);
  return !late || refuse(call, late->describe(src_name));
}

bool check_disjoint(const ApiCall& call, const Footprint& first, std::string_view first_name, const Footprint& second,
                    std::string_view second_name) {
  const std::optional<int64_t> byte = shared_byte(call, first, second);
  return !byte || refuse(call, fmt::format("{} and {} overlap at UB {:#x}", first_name, second_name, *byte));
}

}  // namespace ascsim
