// What the sources that `ascsim aclnn` writes call in libascsim.so. Built libraries bind to it, so it is add-only.
#pragma once

#include <cstddef>
#include <cstdint>

#include "aclnn/aclnn_base.h"

namespace ascsim {
namespace aclnn {  // NOLINT(modernize-concat-nested-namespaces): projects may build as C++11

enum class Side : uint8_t { Input, Attribute, Output };
enum class Kind : uint8_t {
  Tensor,
  TensorList,
  Scalar,
  ScalarList,
  IntArray,
  FloatArray,
  BoolArray,
  Text,
  Bool,
  Int,
  Float,
};

struct Argument {
  Side side;
  Kind kind;
  const char* name;   // in the OpDef
  const void* value;  // the parameter if that is a pointer, or else its address
};

// Makes operators known by their types, and compiles nothing. `package` is the JSON that library/aclnn/packages.cpp
// reads. Returns true.
bool add_package(const char* package);

aclnnStatus plan(const char* call, const char* type, const Argument* arguments, size_t count, uint64_t* workspace_bytes,
                 aclOpExecutor** executor);
aclnnStatus run(void* workspace, uint64_t workspace_bytes, aclOpExecutor* executor, aclrtStream stream);

}  // namespace aclnn
}  // namespace ascsim
