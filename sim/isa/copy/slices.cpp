#include "ascsim/abi/slices.h"

#include "sim/core/api_call.h"
#include "sim/isa/lanes.h"

namespace ascsim {
namespace {

// From the start of one piece to the start of the next, in indices.
uint64_t slice_period(const abi::Slice* slices, uint32_t dimension, uint32_t element_bytes) {
  const abi::Slice& slice = slices[dimension];
  return slice.gap + (dimension == 0 ? uint64_t{slice.piece_blocks} * kBlockBytes / element_bytes : 1);
}

uint64_t slice_reach(const abi::Slice& slice) { return uint64_t{slice.last} - slice.first + 1 + slice.gap; }

uint64_t pieces_along(const abi::Slice* slices, uint32_t dimension, uint32_t element_bytes) {
  return slice_reach(slices[dimension]) / slice_period(slices, dimension, element_bytes);
}

bool check_slice(const ApiCall& call, const char* side, const abi::Slice* slices, uint32_t dimension,
                 uint32_t element_bytes) {
  const abi::Slice& slice = slices[dimension];
  if (slice.size == 0) call.unsupported("DataCopy of slices that take their shape from the tensor");
  return call.require(slice.first <= slice.last && slice.last <= slice.size,
                      "{} slice {} runs from {} to {} in a dimension of {}", side, dimension, slice.first, slice.last,
                      slice.size) &&
         call.require(dimension == 0 ? slice.piece_blocks > 0 : slice.piece_blocks == 1,
                      "{} slice {} has a burstLen of {}", side, dimension, slice.piece_blocks) &&
         call.require(slice_reach(slice) % slice_period(slices, dimension, element_bytes) == 0,
                      "{} slice {} does not end with a whole piece at index {}", side, dimension, slice.last);
}

}  // namespace

uint64_t abi::count_slice_pieces(const Slice* dst, const Slice* src, uint32_t rank, uint32_t element_bytes) {
  const ApiCall call("DataCopy");
  if (!call.require(rank >= 1 && rank <= kMaxSliceRank, "dimValue is {}, outside 1 to {}", rank, kMaxSliceRank))
    return 0;
  uint64_t to = 1;
  uint64_t from = 1;
  for (uint32_t dimension = 0; dimension < rank; ++dimension) {
    if (!check_slice(call, "dst", dst, dimension, element_bytes)) return 0;
    if (!check_slice(call, "src", src, dimension, element_bytes)) return 0;
    to *= pieces_along(dst, dimension, element_bytes);
    from *= pieces_along(src, dimension, element_bytes);
  }
  const bool agree = call.require(to == from && dst->piece_blocks == src->piece_blocks,
                                  "dst has {} pieces of {} blocks, but src has {} of {}", to, dst->piece_blocks, from,
                                  src->piece_blocks);
  return agree ? from : 0;
}

uint64_t abi::slice_piece_offset(const Slice* slices, uint32_t rank, uint32_t element_bytes, uint64_t piece) {
  uint64_t offset = 0;
  uint64_t elements_per_index = 1;
  for (uint32_t dimension = 0; dimension < rank; ++dimension) {
    const uint64_t pieces = pieces_along(slices, dimension, element_bytes);
    offset += (slices[dimension].first + piece % pieces * slice_period(slices, dimension, element_bytes)) *
              elements_per_index;
    piece /= pieces;
    elements_per_index *= slices[dimension].size;
  }
  return offset;
}

}  // namespace ascsim
