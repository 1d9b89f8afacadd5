// One row of a system-test table, as cells by their columns' names.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Of the columns that are ours alone: `cores`, `deterministic` and `seed`.
inline constexpr int64_t kCaseTableVersion = 1;

// Each with today's name for it.
inline constexpr std::array<std::pair<const char*, const char*>, 11> kOlderColumns{{
    {"stc_inputs", "input_shapes"},
    {"stc_input_dtypes", "input_dtypes"},
    {"stc_input_formats", "input_formats"},
    {"stc_ori_inputs", "input_ori_shapes"},
    {"stc_input_ori_formats", "input_ori_formats"},
    {"stc_outputs", "output_shapes"},
    {"stc_ori_outputs", "output_ori_shapes"},
    {"other_compilation_params", "attributes8"},
    {"other_runtime_params", "attributes9"},
    {"manual_input_data_binaries", "manual_input_binaries"},
    {"manual_output_data_binaries", "manual_golden_binaries"},
}};

// Files that a row names are relative to `folder`. Throws an InputError that names the column.
SystemCase case_of_row(const std::map<std::string, std::string>& cells, const std::filesystem::path& folder);

// Every case has the same columns, in the same order.
std::vector<std::pair<std::string, std::string>> row_of_case(const SystemCase& call);

}  // namespace ascsim::tool
