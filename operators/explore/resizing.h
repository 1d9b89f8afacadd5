// Changes a case's shapes, and keeps in step what seems to depend on them. Cases are fitted, and have their outputs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <string>
#include <vector>

#include "operators/tables/operator_definition.h"
#include "operators/tables/system_case.h"

namespace ascsim::tool {

// Inputs, then results.
std::vector<StatedTensor*> all_tensors_of(SystemCase& call);

// Axes that have one extent, and are taken to need it.
struct Dimension {
  struct Axis {
    size_t tensor;  // in all_tensors_of()
    size_t index;
  };

  int64_t extent = 0;
  std::vector<Axis> axes{};
};

// Those that can be chosen freely, the longest first. None if a tensor is stored in another shape than its original.
std::vector<Dimension> dimensions_of(SystemCase& call, const OperatorDefinition& definition);

// `change` may alter shapes and windows. Afterwards pooled extents, attributes that repeat a shape, constant inputs and
// the ranges of indices follow.
void reshape(SystemCase& call, const OperatorDefinition& definition, const std::function<void()>& change);

// Extents that were its double, its half, one more, or its product with others stay so.
void resize(SystemCase& call, const OperatorDefinition& definition, const Dimension& dimension, int64_t extent);

// Of the first list; 0 if there is none.
size_t list_length_of(const SystemCase& call);
// All lists of that length are cut or repeated.
void resize_lists(SystemCase& call, const OperatorDefinition& definition, size_t length);

// Whether the attribute is the shape of a tensor, or its last extents.
bool repeats_shape(SystemCase& call, const std::string& name, const Literal& value);

bool holds_indices(const SystemCase& call, const OperatorDefinition& definition, size_t input);
// Narrows every input of indices to fit this extent.
void limit_indices(SystemCase& call, const OperatorDefinition& definition, int64_t extent);

// Without files, and with its outputs as guesses.
SystemCase as_proposal(SystemCase call);

// Whether `name` has any of these in it.
bool mentions_any(const std::string& name, std::initializer_list<const char*> words);

}  // namespace ascsim::tool
