// Stands in for every header of opdev, the API that aclnn layers are written on, and holds its macros.
#pragma once

#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cmath>
#include <cstring>
#include <map>
#include <mutex>
#include <numeric>
#include <set>
#include <sstream>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>

#include "ascsim/opdev/host_operators.h"
#include "ascsim/opdev/platform.h"
#include "ascsim/toolkit/logging.h"
#include "securec.h"

using namespace std;  // as the vendor's headers do

namespace ascsim::aclnn {

// A macro that names arguments of a launch gives one of these.
using CallPart = std::function<void(KernelCall&)>;

template <class... T>
CallPart tensors_at(std::vector<KernelCall::Tensors> KernelCall::*side, const T&... tensors) {
  return [side, all = std::vector<KernelCall::Tensors>{tensors_in(tensors)...}](KernelCall& call) {
    (call.*side).insert((call.*side).end(), all.begin(), all.end());
  };
}

template <class... T>
CallPart attributes_of(const T&... values) {
  return [all = std::vector<AttributeValue>{attribute_value(values)...}](KernelCall& call) { call.attributes = all; };
}

inline CallPart unknown_shape_of(std::pair<const aclTensor*, uint64_t> output) {
  return [output](KernelCall& call) { call.outputs_of_unknown_shape.push_back(output.second); };
}

inline CallPart no_part() {
  return [](KernelCall& /*call*/) {};
}

inline CallPart mode_of(op::OpImplMode mode) {
  if (mode != op::OpImplMode::IMPL_MODE_DEFAULT) abi::unsupported("the choice of a kernel by OP_OPTION");
  return no_part();
}

inline KernelCall call_of(const char* type, std::initializer_list<CallPart> parts) {
  KernelCall call;
  call.type = type;
  for (const CallPart& part : parts) part(call);
  return call;
}

}  // namespace ascsim::aclnn

namespace op {

// clang-format off
inline constexpr uint16_t DIM_0 = 0, DIM_1 = 1, DIM_2 = 2, DIM_3 = 3, DIM_4 = 4, DIM_5 = 5, DIM_6 = 6, DIM_7 = 7,
    DIM_8 = 8, DIM_9 = 9, DIM_10 = 10, DIM_11 = 11, DIM_12 = 12, DIM_13 = 13, DIM_14 = 14, DIM_15 = 15, DIM_16 = 16;
// clang-format on

}  // namespace op

namespace op::internal {

struct AicpuTaskSpace {
  template <class... Anything>
  explicit AicpuTaskSpace(const Anything&... /*settings*/) {}
};

}  // namespace op::internal

namespace ge {

enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };

}  // namespace ge

#define OP_INPUT(...) ::ascsim::aclnn::tensors_at(&::ascsim::aclnn::KernelCall::inputs, ##__VA_ARGS__)
#define OP_OUTPUT(...) ::ascsim::aclnn::tensors_at(&::ascsim::aclnn::KernelCall::outputs, ##__VA_ARGS__)
#define OP_ATTR(...) ::ascsim::aclnn::attributes_of(__VA_ARGS__)
#define OP_OUTSHAPE(...) ::ascsim::aclnn::unknown_shape_of(__VA_ARGS__)
#define OP_OPTION(...) ::ascsim::aclnn::mode_of(__VA_ARGS__)
#define OP_WORKSPACE(...) (::ascsim::abi::unsupported("OP_WORKSPACE"), ::ascsim::aclnn::no_part())
#define OP_EMPTY_ARG ::ascsim::aclnn::no_part()
// It is for kernels that cannot choose HF32 themselves, as those in Ascend C do.
#define OP_MODE(...) ::ascsim::aclnn::no_part()
#define OP_ATTR_NAMES ::op::FVector<std::string>

#define CREATE_EXECUTOR() UniqueExecutor(__func__)
#define OP_TYPE_REGISTER(Type) static_assert(true)
#define INFER_SHAPE(Type, ...) ::ascsim::aclnn::infer_shapes(::ascsim::aclnn::call_of(#Type, {__VA_ARGS__}))
#define ADD_TO_LAUNCHER_LIST_AICORE(Type, ...) \
  ::ascsim::aclnn::add_launch(executor, ::ascsim::aclnn::call_of(#Type, {__VA_ARGS__}))
#define ADD_TO_LAUNCHER_LIST_AICPU(Type, ...) \
  (::ascsim::abi::unsupported("the AI CPU's operator " #Type), ACLNN_ERR_INNER)
#define ADD_TO_LAUNCHER_LIST_DSA(Type, ...) ::ascsim::abi::unsupported("the DSA's operator " #Type)

#define L2_DFX_PHASE_1(call, ...)                                                      \
  const ::ascsim::aclnn::Planning ascsim_call(#call);                                  \
  CHECK_COND(workspaceSize != nullptr && executor != nullptr, ACLNN_ERR_PARAM_NULLPTR, \
             "workspaceSize or executor is null")
#define L2_DFX_PHASE_1_WITHOUT_CACHE(call, ...) const ::ascsim::aclnn::Planning ascsim_call(#call)
#define L2_DFX_PHASE_2(call) static_assert(true)
#define L0_DFX(...) static_assert(true);

#define OP_LOGE(code, ...) ::ascsim::toolkit::report_error(__FILE__, __LINE__, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#define OP_LOGW(...) static_cast<void>(0)
#define OP_LOGI OP_LOGW
#define OP_LOGD OP_LOGW
#define OP_EVENT OP_LOGW

#ifndef unlikely
#define likely(condition) (condition)
#define unlikely(condition) (condition)
#endif

#define OP_CHECK(condition, log, leave) \
  do {                                  \
    if (!(condition)) {                 \
      log;                              \
      leave;                            \
    }                                   \
  } while (false)
#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, )
#define CHECK_COND(condition, result, ...) OP_CHECK(condition, OP_LOGE(result, __VA_ARGS__), return result)
#define CHECK_RET(condition, result) OP_CHECK(condition, OP_LOGE(0, "%s is false", #condition), return result)
#define OP_CHECK_NOTNULL(value) CHECK_COND((value) != nullptr, ACLNN_ERR_INNER_NULLPTR, "%s is null", #value)
#define CHECK_RET_CODE(call, ...)                                           \
  do {                                                                      \
    const aclnnStatus ascsim_status = call;                                 \
    CHECK_COND(ascsim_status == ACLNN_SUCCESS, ascsim_status, __VA_ARGS__); \
  } while (false)
