// Sorting. A record is 8 bytes: a score at the start, and a 32-bit index in the upper half.
#pragma once

#include "ascsim/abi/work_area.h"

namespace ascsim::abi {

inline constexpr int kRecordBytes = 8;
inline constexpr int kMergedLists = 4;

// Each repeat makes 32 records, in falling order.
struct RecordSort {
  ElementType type;
  LocalRef dst;
  LocalRef scores;
  LocalRef indices;
  int32_t repeats;
  WorkArea merge_work;  // if given, the repeats are merged into one list
};

struct Merge {
  ElementType type;
  LocalRef dst;
  LocalRef lists[kMergedLists];
  const uint16_t* lengths;
  uint16_t valid_lists;  // a bit for each
  bool stops_when_exhausted;
  int32_t repeats;
};

// A stable sort of plain values.
struct ValueSort {
  ElementType type;
  ElementType index_type;
  LocalRef dst;
  const LocalRef* dst_indices;  // may be null
  LocalRef src;
  const LocalRef* src_indices;  // null to count from 0
  WorkArea work;
  uint32_t count;
  bool by_merging;
  bool descending;
  bool may_overwrite_src;
};

void sort_records(const char* api, const RecordSort& sort);
// Where `taken` is not null, it gets the number of records taken from each list.
void merge_records(const Merge& merge, uint32_t* taken);
// The same numbers from their register, in 16 bits each.
uint64_t read_merge_counts();
void extract_records(ElementType type, LocalRef scores, LocalRef indices, LocalRef records, int32_t repeats);
void sort_values(const ValueSort& sort);

}  // namespace ascsim::abi
