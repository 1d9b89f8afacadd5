// `OpDef` and its parts.
#pragma once

#include <cstdint>
#include <list>
#include <string>
#include <vector>

#include "ascsim/toolkit/declarations.h"
#include "ascsim/toolkit/registration.h"

#define FUNC_CHECK_SUPPORTED "check_supported"
#define FUNC_OP_SELECT_FORMAT "op_select_format"
#define FUNC_GET_OP_SUPPORT_INFO "get_op_support_info"
#define FUNC_GET_SPECIFIC_INFO "get_op_specific_info"

// For the callbacks of graph compilation, which are dropped.
namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);

struct OpCheckFuncHelper {
  template <class... Anything>
  explicit OpCheckFuncHelper(const Anything&... /*callback*/) {}
};

}  // namespace optiling

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class DependScope : uint32_t { ALL, TILING };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };
enum class ScalarType : uint32_t { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };
enum class HcclServerType : uint32_t { AICPU, AICORE, CCU };

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType /*type*/, Number number) : value(static_cast<double>(number)) {}

  double value;
};

class OpParamDef {
 public:
  explicit OpParamDef(const char* name);

  OpParamDef& ParamType(Option presence);
  OpParamDef& DataType(const std::vector<ge::DataType>& for_each_combination);
  OpParamDef& DataTypeList(const std::vector<ge::DataType>& any_of);
  OpParamDef& Format(const std::vector<ge::Format>& for_each_combination);
  OpParamDef& FormatList(const std::vector<ge::Format>& any_of);
  OpParamDef& Follow(const char* input, FollowType what = FollowType::ALL);
  OpParamDef& To(ge::DataType type) { return DataTypeList({type}); }
  OpParamDef& To(const char* input) { return Follow(input, FollowType::DTYPE); }
  OpParamDef& ValueDepend(Option option, DependScope scope = DependScope::ALL);
  OpParamDef& OutputShapeDependOnCompute();
  OpParamDef& InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }
  OpParamDef& InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>(1, value)); }
  OpParamDef& InitValue(const std::vector<ScalarVar>& for_each_combination);
  OpParamDef& AutoContiguous();
  OpParamDef& IgnoreContiguous();
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& Version(uint32_t version);

  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>& /*formats*/) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>& /*types*/) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>& /*formats*/) { return *this; }
  ASCSIM_WITHOUT_EFFECT(OpParamDef, Comment)

  ascsim::toolkit::PortDeclaration declared;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name);

  OpAttrDef& AttrType(Option presence);
  OpAttrDef& Bool() { return of_type(Type::Bool); }
  OpAttrDef& Int() { return of_type(Type::Int); }
  OpAttrDef& Float() { return of_type(Type::Float); }
  OpAttrDef& String() { return of_type(Type::String); }
  OpAttrDef& ListBool() { return of_type(Type::ListBool); }
  OpAttrDef& ListInt() { return of_type(Type::ListInt); }
  OpAttrDef& ListFloat() { return of_type(Type::ListFloat); }
  OpAttrDef& ListListInt() { return of_type(Type::ListListInt); }
  OpAttrDef& Bool(bool fallback);
  OpAttrDef& Int(int64_t fallback);
  OpAttrDef& Float(float fallback);
  OpAttrDef& String(const char* fallback);
  OpAttrDef& ListBool(const std::vector<bool>& fallback);
  OpAttrDef& ListInt(const std::vector<int64_t>& fallback);
  OpAttrDef& ListFloat(const std::vector<float>& fallback);
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& fallback);
  OpAttrDef& Version(uint32_t version);
  ASCSIM_WITHOUT_EFFECT(OpAttrDef, Comment)

  ascsim::toolkit::Attribute declared;

 private:
  using Type = ascsim::toolkit::AttributeType;

  OpAttrDef& of_type(Type type, bool has_value = false);
};

class OpAICoreConfig {
 public:
  explicit OpAICoreConfig(const char* unit);
  // Defined elsewhere, so that no definition pays for compiling them.
  OpAICoreConfig();
  OpAICoreConfig(const OpAICoreConfig& other);
  OpAICoreConfig& operator=(const OpAICoreConfig& other);
  ~OpAICoreConfig();

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicCompileStaticFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicFormatFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicRankSupportFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, DynamicShapeSupportFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, NeedCheckSupportFlag)
  ASCSIM_WITHOUT_EFFECT(OpAICoreConfig, PrecisionReduceFlag)

  ascsim::toolkit::Configuration declared_for(const std::string& unit) const;

 private:
  std::list<OpParamDef> inputs_;
  std::list<OpParamDef> outputs_;
  std::string kernel_file_;
  std::string kernel_entry_;
};

class OpAICoreDef {
 public:
  explicit OpAICoreDef(const char* type) : callbacks_(type) {}

  OpAICoreDef& AddConfig(const char* unit);
  OpAICoreDef& AddConfig(const char* unit, const OpAICoreConfig& config);
  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc callback);
  optiling::OP_CHECK_FUNC GetCheckSupport() const { return nullptr; }
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetCheckSupport)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSelectFormat)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSupportInfo)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetOpSpecInfo)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, SetParamGeneralize)
  ASCSIM_WITHOUT_EFFECT(OpAICoreDef, LaunchWithZeroEleOutputTensors)

 private:
  friend class OpDef;

  gert::OpImplRegisterV2 callbacks_;
  std::vector<ascsim::toolkit::Configuration> by_chip_;
};

// The settings of the engines that ascsim does not run.
class OpAICPUDef {
 public:
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, Engine)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, FlagPartial)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, ComputeCost)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, FlagAsync)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, OpKernelLib)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, KernelSo)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, FunctionName)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, UserDefined)
  ASCSIM_WITHOUT_EFFECT(OpAICPUDef, ExtendCfgInfo)
};
using OpHostCPUDef = OpAICPUDef;

class OpMC2Def {
 public:
  OpMC2Def& HcclGroup(const char* /*attribute*/) { return *this; }
  OpMC2Def& HcclGroup(const std::vector<const char*>& /*attributes*/) { return *this; }
  ASCSIM_WITHOUT_EFFECT(OpMC2Def, HcclServerType)
};

class OpDef {
 public:
  explicit OpDef(const char* type);
  ~OpDef();

  OpParamDef& Input(const char* name) { return general_.Input(name); }
  OpParamDef& Output(const char* name) { return general_.Output(name); }
  OpAttrDef& Attr(const char* name);
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc callback);
  OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc callback);
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc callback);
  OpDef& FormatMatchMode(FormatCheckOption option);
  OpAICoreDef& AICore() { return core_; }
  OpAICPUDef& AICPU() { return processor_; }
  OpHostCPUDef& HostCPU() { return processor_; }
  OpMC2Def& MC2() { return collective_; }
  ASCSIM_WITHOUT_EFFECT(OpDef, Comment)
  ASCSIM_WITHOUT_EFFECT(OpDef, EnableFallBack)

  void declare_into(ascsim::toolkit::Declaration& declaration) const;

 private:
  OpAICoreConfig general_;
  std::list<OpAttrDef> attributes_;
  OpAICoreDef core_;
  OpAICPUDef processor_;
  OpMC2Def collective_;
  bool has_strict_formats_ = false;
};

}  // namespace ops

namespace ascsim::toolkit {

// Each calls its function only after all statics are made, and returns true.
bool add_definition(const char* type, void (*declare)(Declaration&));
bool add_configuration(const char* type, const char* unit, ops::OpAICoreConfig (*make)());

}  // namespace ascsim::toolkit

#define OP_ADD(Type, ...)                                                                       \
  [[maybe_unused]] static const bool ascsim_defines_##Type = ::ascsim::toolkit::add_definition( \
      #Type, [](::ascsim::toolkit::Declaration& declaration) { Type(#Type).declare_into(declaration); })

#define REGISTER_OP_AICORE_CONFIG(Type, unit, make)                                   \
  [[maybe_unused]] static const bool ASCSIM_JOINED(ascsim_configures_, __COUNTER__) = \
      ::ascsim::toolkit::add_configuration(#Type, #unit, make)
