#include "compile/core_work.h"

#include <algorithm>
#include <span>

namespace ascsim::tool {
namespace {

// How the names start.
constexpr std::string_view kCubeWork[] = {"cube::fill", "cube::load_", "cube::multiply", "cube::copy_result",
                                          "cube::fixpipe"};
constexpr std::string_view kVectorWork[] = {
    // Lane by lane
    "elementwise", "cast", "truncate", "fused", "copy_lanes", "compare", "select",
    // Across lanes
    "gather", "scatter", "reduce_", "broadcast", "interleave", "deinterleave", "transpose_", "create_index", "sort_",
    "merge_records", "extract_records",
    // Vector functions
    "begin_vector_function", "call_threads",
    // The high-level API
    "apply_function", "softmax", "adjust_softmax", "normalise", "batch_norm", "group_norm", "layer_norm_", "welford_",
    "fold_matrix", "sum_of_xors", "cumulative_sum", "arange", "scale_lanes", "drop_out", "philox", "top_k", "pad_rows",
    "unpad_rows", "convert_format"};
constexpr std::string_view kWorkOfEitherCore[] = {"copy_", "fill_global", "cross_core_", "sync_all", "matmul::post"};

}  // namespace

CoreWork work_of_call(std::string_view function) {
  const auto is_among = [=](std::span<const std::string_view> starts) {
    return std::any_of(starts.begin(), starts.end(),
                       [=](std::string_view start) { return function.starts_with(start); });
  };
  if (is_among(kCubeWork)) return CoreWork::Cube;
  if (is_among(kVectorWork)) return CoreWork::Vector;
  return is_among(kWorkOfEitherCore) ? CoreWork::Either : CoreWork::None;
}

}  // namespace ascsim::tool
