#include "ascsim/abi/sort.h"

#include <cstring>
#include <span>

#include "sim/core/core.h"
#include "sim/isa/argument_ranges.h"
#include "sim/isa/cross_lane/folds.h"
#include "sim/isa/cross_lane/shuffle.h"
#include "sim/isa/operand_overlap.h"

namespace ascsim::cross_lane {
namespace {

using abi::kMergedLists;
using abi::kRecordBytes;

constexpr int64_t kRecordsPerRepeat = 32;
constexpr int64_t kIndexOffset = 4;
constexpr int64_t kMaxListLength = 4095;

// A key and a position: sorting the pairs is a stable sort of the keys.
using Ranked = std::pair<uint64_t, int64_t>;

// Sorts each run of `group` values. Valid until the next call.
std::span<const Ranked> rank(ElementType type, Strided values, int64_t count, int64_t group, bool descending) {
  auto& order = kept_on_device<Ranked, std::vector<Ranked>>();
  order.resize(count);
  for (int64_t i = 0; i < count; ++i) {
    const uint64_t key = sort_key(type, values.values + i * values.step);
    order[i] = {descending ? ~key : key, i};
  }
  for (auto first = order.begin(); first != order.end(); first += group) std::sort(first, first + group);
  return order;
}

Cost sort_cost(ElementType type, int64_t records) {
  return cost_of(CostClass::Sort, abi::bytes_of(type), units_in(records, kRecordsPerRepeat));
}

// The passes that merge sorted repeats, four lists at a time, into one list.
int64_t merge_passes(int64_t records) {
  int64_t passes = 0;
  for (int64_t length = kRecordsPerRepeat; length < records; length *= kMergedLists) ++passes;
  return passes;
}

// One undefined score leaves the whole order in doubt.
void mark_undefined_by_scores(Dataflow& flow, Region dst, Place records, int64_t count, uint32_t score_bytes) {
  for (int64_t i = 0; i < count; ++i) {
    const Place score = records + i * kRecordBytes;
    if (flow.undefined_bits(score) != 0 || flow.undefined_bits(score + (score_bytes - 1)) != 0) {
      return flow.mix(dst.start, dst.bytes, score, score_bytes);
    }
  }
}

class MakeRecords final : public Shuffle {
 public:
  MakeRecords(ElementType type, Place dst, Place scores, Place indices, int64_t count)
      : Shuffle(sort_cost(type, count)), type_(type), dst_(dst), scores_(scores), indices_(indices), count_(count) {
    reads({scores, count * size()}, size());
    reads({indices, count * int64_t{sizeof(uint32_t)}}, sizeof(uint32_t));
    writes({dst, count * kRecordBytes}, size());
  }

 private:
  uint32_t size() const { return abi::bytes_of(type_); }

  void list(Moves& moves) const override {
    Place to = dst_;
    for (const Ranked& next : rank(type_, {scores_.data(), size()}, count_, kRecordsPerRepeat, true)) {
      moves.push_back({to, scores_ + next.second * size(), size()});
      moves.push_back({to + kIndexOffset, indices_ + next.second * int64_t{sizeof(uint32_t)}, sizeof(uint32_t)});
      to = to + kRecordBytes;
    }
  }

  void trace_results(Dataflow& flow) const override {
    Shuffle::trace_results(flow);
    for (int64_t first = 0; first < count_; first += kRecordsPerRepeat) {
      flow.mix(dst_ + first * kRecordBytes, kRecordsPerRepeat * kRecordBytes, scores_ + first * size(),
               kRecordsPerRepeat * size());
    }
  }

  void write_results() const override {
    Shuffle::write_results();
    for (int64_t i = 0; i < count_; ++i) std::memset(dst_.data() + i * kRecordBytes + size(), 0, kIndexOffset - size());
  }

  ElementType type_;
  Place dst_;
  Place scores_;
  Place indices_;
  int64_t count_;
};

// All the merge passes of a full sort.
class SortInPlace final : public Shuffle {
 public:
  SortInPlace(ElementType type, Place records, int64_t count)
      : Shuffle(sort_cost(type, count * std::max<int64_t>(merge_passes(count), 1))),
        type_(type),
        records_{records, count * kRecordBytes},
        count_(count) {
    reads(records_, cost.element_bytes);
    writes(records_, cost.element_bytes);
  }

 private:
  void list(Moves& moves) const override {
    for (const Ranked& next : rank(type_, {records_.start.data(), kRecordBytes}, count_, count_, true)) {
      moves.push_back({records_.start + std::ssize(moves) * kRecordBytes, records_.start + next.second * kRecordBytes,
                       kRecordBytes});
    }
  }

  void trace_results(Dataflow& flow) const override {
    Shuffle::trace_results(flow);
    mark_undefined_by_scores(flow, records_, records_.start, count_, cost.element_bytes);
  }

  ElementType type_;
  Region records_;
  int64_t count_;
};

class MergeLists final : public Shuffle {
 public:
  using Counts = std::array<uint16_t, kMergedLists>;

  MergeLists(const ApiCall& call, const abi::Merge& merge, const Counts& lengths, int64_t total)
      : Shuffle(sort_cost(merge.type, total * merge.repeats)),
        type_(merge.type),
        dst_(call.local(merge.dst, "dst")),
        lengths_(lengths),
        repeat_bytes_(total * kRecordBytes),
        repeats_(merge.repeats) {
    Footprint read;
    for (size_t i = 0; i < lists_.size(); ++i) {
      if (lengths[i] == 0) continue;
      lists_[i] = call.local(merge.lists[i], "a source list", kRecordBytes);
      const Stripe stripe{lists_[i].offset, lengths[i] * kRecordBytes, repeat_bytes_, repeats_};
      read.add(stripe);
      reads(lists_[i], {}, cost.element_bytes).bytes.add(stripe);
    }
    if (merge.stops_when_exhausted) {
      taken_register_ = call.result(ResultRegister::SortCounts);
      writes({*taken_register_, sizeof(Counts)}, sizeof(uint16_t));
    } else {
      check_disjoint(call, writes(dst_, Footprint(dst_.range(repeats_ * repeat_bytes_)), cost.element_bytes).bytes,
                     "dst", read, "src");
    }
  }

  void locate() override {
    if (taken_register_) writes(dst_, footprint_of(&Move::to), cost.element_bytes);
  }

 private:
  // Calls take(record) for each record of one repeat in order, and returns how many came from each list.
  template <class Take>
  Counts merge(int64_t repeat, Take&& take) const {
    Counts taken{};
    const auto head = [&](size_t i) { return lists_[i] + (repeat * repeat_bytes_ + taken[i] * kRecordBytes); };
    while (true) {
      std::optional<size_t> best;
      uint64_t best_key = 0;
      for (size_t i = 0; i < lists_.size(); ++i) {
        if (taken[i] == lengths_[i]) continue;
        const uint64_t key = sort_key(type_, head(i).data());
        if (best && key <= best_key) continue;
        best = i;
        best_key = key;
      }
      if (!best) return taken;
      take(head(*best));
      if (++taken[*best] == lengths_[*best] && taken_register_) return taken;
    }
  }

  void list(Moves& moves) const override {
    for (int64_t repeat = 0; repeat < repeats_; ++repeat) {
      merge(repeat, [&](Place record) {
        moves.push_back({dst_ + std::ssize(moves) * kRecordBytes, record, kRecordBytes});
      });
    }
  }

  void trace_results(Dataflow& flow) const override {
    Shuffle::trace_results(flow);
    const int64_t written = accesses.back().bytes.hull().size() / repeats_;
    for (int64_t at = 0; at < repeats_ * repeat_bytes_; at += repeat_bytes_) {
      for (size_t i = 0; i < lists_.size(); ++i) {
        mark_undefined_by_scores(flow, {dst_ + at, written}, lists_[i] + at, lengths_[i], cost.element_bytes);
      }
    }
  }

  void write_results() const override {
    if (taken_register_) *taken_register_->data<Counts>() = merge(0, [](Place) {});
    Shuffle::write_results();
  }

  ElementType type_;
  Place dst_;
  std::array<Place, kMergedLists> lists_;
  Counts lengths_;
  int64_t repeat_bytes_;
  int64_t repeats_;
  std::optional<Place> taken_register_;  // only a merge that stops early writes it
};

bool is_legal(const ApiCall& call, const abi::Merge& merge) {
  const uint16_t valid = merge.valid_lists;
  return accepts(call, merge.type, kFloats, kFloats) && has_repeats(call, merge.repeats) &&
         call.require(valid == 3 || valid == 7 || valid == 15, "validBit is {}, but must be 3, 7 or 15", valid) &&
         call.require(merge.repeats == 1 || (valid == 15 && !merge.stops_when_exhausted),
                      "{} repeats need all four lists, and no stop when one is exhausted", merge.repeats);
}

struct RecordField {
  Place dst;
  int64_t offset;
  uint32_t bytes;
};

void extract(const ApiCall& call, Place records, int64_t count,
             const boost::container::small_vector<RecordField, 2>& fields) {
  const int64_t repeats = count / kRecordsPerRepeat * std::ssize(fields);
  FixedShuffle step(cost_of(CostClass::GatherMask, fields[0].bytes, repeats), [=](Moves& moves) {
    for (const RecordField& field : fields) {
      for (int64_t i = 0; i < count; ++i) {
        moves.push_back({field.dst + i * field.bytes, records + (i * kRecordBytes + field.offset), field.bytes});
      }
    }
  });
  step.reads({records, count * kRecordBytes}, fields[0].bytes);
  for (const RecordField& field : fields) step.writes({field.dst, count * field.bytes}, field.bytes);
  call.issue(std::move(step));
}

class SortValues final : public Shuffle {
 public:
  SortValues(const ApiCall& call, const abi::ValueSort& sort)
      : Shuffle(sort_cost(sort.type,
                          sort.count * (sort.by_merging ? 1 + merge_passes(sort.count) : abi::bytes_of(sort.type)))),
        type_(sort.type),
        index_bytes_(abi::bytes_of(sort.index_type)),
        count_(sort.count),
        descending_(sort.descending),
        dst_{call.local(sort.dst, "dstTensor"), count_ * size()},
        src_{call.local(sort.src, "srcTensor"), count_ * size()} {
    if (sort.dst_indices != nullptr)
      dst_indices_ = {call.local(*sort.dst_indices, "dstIndexTensor"), count_ * index_bytes_};
    if (sort.src_indices != nullptr)
      src_indices_ = {call.local(*sort.src_indices, "srcIndexTensor"), count_ * index_bytes_};
    declare(call, dst_, src_, size());
    declare(call, dst_indices_, src_indices_, index_bytes_);
    if (sort.by_merging) clobbers({dst_.start, count_ * kRecordBytes}, dst_);
    check_scratch_size(call, sort.work, work_bytes(sort));
    clobbers(scratch_in(call, sort.work, work_bytes(sort)));
    if (!sort.may_overwrite_src) return;
    clobbers(src_);
    clobbers(src_indices_);
  }

 private:
  uint32_t size() const { return abi::bytes_of(type_); }

  void declare(const ApiCall& call, Region dst, Region src, uint32_t element_bytes) {
    if (src.bytes > 0) reads(src, element_bytes);
    if (dst.bytes == 0) return;
    writes(dst, element_bytes);
    // Outputs are stored in whole blocks.
    clobbers({dst.start, whole_blocks(dst.bytes)}, dst, Undefined::Filler);
    check_disjoint(call, dst.footprint(), "dst", src.footprint(), "src");
  }

  // A radix sort keeps buckets and 7 bytes for each element, and between its passes a copy of what it sorts.
  int64_t work_bytes(const abi::ValueSort& sort) const {
    if (sort.by_merging) return count_ * kRecordBytes;
    constexpr int64_t kBucketBytes = 512;
    const bool counts_indices = dst_indices_.bytes > 0 && src_indices_.bytes == 0;
    int64_t each = counts_indices && size() == 1 ? 5 : 7;
    if (size() > 1 && counts_indices) each += sizeof(uint32_t);
    if (size() > 1 && !sort.may_overwrite_src) each += size() + (src_indices_.bytes > 0 ? index_bytes_ : 0);
    return kBucketBytes + whole_blocks(count_) * each;
  }

  std::span<const Ranked> order() const {
    return rank(type_, {src_.start.data(), size()}, count_, count_, descending_);
  }

  void list(Moves& moves) const override {
    int64_t to = 0;
    for (const Ranked& next : order()) {
      moves.push_back({dst_.start + to * size(), src_.start + next.second * size(), size()});
      if (src_indices_.bytes > 0) {
        moves.push_back(
            {dst_indices_.start + to * index_bytes_, src_indices_.start + next.second * index_bytes_, index_bytes_});
      }
      ++to;
    }
  }

  void trace_results(Dataflow& flow) const override {
    Shuffle::trace_results(flow);
    flow.mix(dst_.start, dst_.bytes, src_.start, src_.bytes);
    if (dst_indices_.bytes > 0) flow.mix(dst_indices_.start, dst_indices_.bytes, src_.start, src_.bytes);
  }

  void write_results() const override {
    if (dst_indices_.bytes > 0 && src_indices_.bytes == 0) {
      auto* index = dst_indices_.start.data<uint32_t>();
      for (const Ranked& next : order()) *index++ = next.second;
    }
    Shuffle::write_results();
  }

  ElementType type_;
  uint32_t index_bytes_;
  int64_t count_;
  bool descending_;
  Region dst_;
  Region src_;
  Region dst_indices_;
  Region src_indices_;
};

}  // namespace
}  // namespace ascsim::cross_lane

namespace ascsim::abi {

using namespace cross_lane;

void sort_records(const char* api, const RecordSort& sort) {
  const ApiCall call(api);
  call.will_write(sort.dst);
  if (!accepts(call, sort.type, kFloats, kFloats) || !has_repeats(call, sort.repeats)) return;
  const int64_t count = sort.repeats * kRecordsPerRepeat;
  const Region dst{call.local(sort.dst, "dst"), count * kRecordBytes};
  const Place scores = call.local(sort.scores, "the scores");
  call.issue(MakeRecords(sort.type, dst.start, scores, call.local(sort.indices, "the indices"), count));
  if (!sort.merge_work.given) return;
  if (!call.chip().features.vector_calls_use_registers) call.barrier(Pipe::V);
  SortInPlace merge(sort.type, dst.start, count);
  merge.clobbers({call.local(sort.merge_work.start, "tmp"), dst.bytes}, dst);
  call.issue(std::move(merge));
  if (!call.chip().features.vector_calls_use_registers) call.barrier(Pipe::V);
}

void merge_records(const Merge& merge, uint32_t* taken) {
  const ApiCall call("MrgSort");
  call.will_write(merge.dst);
  if (!is_legal(call, merge)) return;
  MergeLists::Counts lengths{};
  int64_t total = 0;
  for (size_t i = 0; (merge.valid_lists >> i & 1) != 0; ++i) {
    if (!in_range(call, "the length of a list", merge.lengths[i], kMaxListLength)) return;
    total += lengths[i] = merge.lengths[i];
  }
  if (total > 0) call.issue(MergeLists(call, merge, lengths, total));
  if (taken == nullptr) return;
  // The API leaves no room for a flag before it reads the counts, so they are valid at once, like GatherMask's.
  call.settle_vector_pipe();
  const auto* counts = call.result(ResultRegister::SortCounts).data<uint16_t>();
  for (size_t i = 0; i < lengths.size(); ++i) taken[i] = std::min(counts[i], lengths[i]);
}

uint64_t read_merge_counts() {
  const ApiCall call("GetMrgSortResult");
  uint64_t counts = 0;
  call.load(call.result(ResultRegister::SortCounts), &counts, sizeof counts);
  return counts;
}

void extract_records(ElementType type, LocalRef scores, LocalRef indices, LocalRef records, int32_t repeats) {
  const ApiCall call("Extract");
  call.will_write(scores);
  call.will_write(indices);
  if (!accepts(call, type, kFloats, kFloats) || !has_repeats(call, repeats)) return;
  const int64_t count = repeats * kRecordsPerRepeat;
  const Place from = call.local(records, "sorted");
  const RecordField score{call.local(scores, "dstValue"), 0, bytes_of(type)};
  const RecordField index{call.local(indices, "dstIndex"), kIndexOffset, sizeof(uint32_t)};
  if (call.chip().features.vector_calls_use_registers) return extract(call, from, count, {score, index});
  extract(call, from, count, {score});
  call.barrier(Pipe::V);
  extract(call, from, count, {index});
}

void sort_values(const ValueSort& sort) {
  const ApiCall call("Sort");
  call.will_write(sort.dst);
  if (sort.dst_indices != nullptr) call.will_write(*sort.dst_indices);
  if (has_extended_api(call) && accepts(call, sort.type, {}, sort.by_merging ? kFloats : kNumbers) &&
      accepts(call, sort.index_type, {}, sort.by_merging ? Types{ElementType::Uint32} : kInts32 | kInts64) &&
      call.require(sort.count > 0, "the count is 0") &&
      call.require(!sort.by_merging || sort.count % kRecordsPerRepeat == 0,
                   "the count is {}, but MERGE_SORT needs a multiple of 32", sort.count)) {
    call.issue(SortValues(call, sort));
  }
}

}  // namespace ascsim::abi
