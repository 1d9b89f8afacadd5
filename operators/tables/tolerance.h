// Compares an output with its expected values, by the rules of the vendor's test runner.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "operators/tables/stated_types.h"
#include "operators/tables/system_case.h"
#include "report/report.h"

namespace ascsim::tool {

// Takes the runner's names: "close", "mixed", "binary_equal". Throws an InputError that lists them.
Standard standard_named(std::string_view name);
std::string_view standard_name(Standard standard);

// `declared` is what the golden script's `tolerance` says for the output's dtype, or None. Throws InputError.
ToleranceRule rule_for(const StatedTensor& output, const Literal& declared, std::optional<Standard> chosen);

// As ValueScale has it, of the first `lanes` of the data.
Number scale_of(const StatedType& type, std::span<const std::byte> data, int64_t lanes);
bool is_unwritten_lane(const TensorView& tensor, const StatedType& type, int64_t lane);

// `output.expected` must have a file. `written_shape` is what the kernel wrote for an output of unknown shape; without
// it, the first elements of such an output are compared. The report's passes() is the verdict. Throws InputError.
OutputReport compare_output(const std::string& name, const StatedTensor& output, const TensorView& written,
                            const std::optional<Shape>& written_shape = {});

}  // namespace ascsim::tool
