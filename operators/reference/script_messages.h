// The JSON that goes to and from the Python process. Scripts can tell two things that JSON lacks, so a tuple is sent as
// {"$tuple": [1, 2]}, and a float that is not finite as {"$float": "-inf"}.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "base/input_error.h"
#include "operators/tables/system_case.h"
#include "report/json_tree.h"

namespace ascsim::tool {

Json for_script(const Literal& literal);
// Its file, dtype and shape.
Json for_script(const ExpectedValues& values);

// These throw InputError if the reply lacks what they read.
template <class T>
T replied(const Json& reply, const char* key) {
  try {
    return reply.at(key).get<T>();
  } catch (const Json::exception&) {
    throw InputError("Python's reply lacks `" + std::string(key) + "`, so share/ascsim/python is of another release");
  }
}
ExpectedValues replied_values(const Json& tensor);
DeclaredTolerance replied_tolerance(const Json& reply, const std::string& dtype);

}  // namespace ascsim::tool
