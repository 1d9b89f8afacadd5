// Neighbours of a case, for exploration and shrinking. They are guesses: the operator's tiling may refuse any of them.
#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

struct VariationLimits {
  int64_t input_elements = int64_t{1} << 20;
  uint16_t cores = 1;  // of the chip
};

// All take a fitted case with its outputs. What they give keeps its name, and has no files and no outputs but
// `guessed_outputs`: run shape inference, then settle_outputs().

// With other extents, attributes, dtypes or cores. Extents are cut to the limit, even if `call` is beyond it.
SystemCase vary(const SystemCase& call, const OperatorDefinition& definition, const VariationLimits& limits,
                std::mt19937_64& random);

// With no other change.
SystemCase cut_to_limit(const SystemCase& call, const OperatorDefinition& definition, const VariationLimits& limits,
                        std::mt19937_64& random);

// The boldest first. Each has fewer input elements than `call`, so shrinking ends.
std::vector<SystemCase> smaller_cases(const SystemCase& call, const OperatorDefinition& definition);

}  // namespace ascsim::tool
