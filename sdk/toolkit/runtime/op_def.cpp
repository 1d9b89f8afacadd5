#include "ascsim/toolkit/op_def.h"

#include <string_view>

#include "runtime.h"

namespace ascsim::toolkit {
namespace {

// One of the two functions is set.
struct Addition {
  std::string_view type;
  void (*declare)(Declaration&);
  const char* unit;
  ops::OpAICoreConfig (*configure)();
};

std::vector<Addition>& additions() {
  static std::vector<Addition> all;
  return all;
}

}  // namespace

bool add_definition(const char* type, void (*declare)(Declaration&)) {
  additions().push_back({type, declare, nullptr, nullptr});
  return true;
}

bool add_configuration(const char* type, const char* unit, ops::OpAICoreConfig (*make)()) {
  additions().push_back({type, nullptr, unit, make});
  return true;
}

Declaration declaration_of(const std::string& type) {
  Declaration declaration;
  bool is_declared = false;
  for (const Addition& addition : additions()) {
    if (addition.type != type) continue;
    if (addition.configure != nullptr) declaration.by_chip.push_back(addition.configure().declared_for(addition.unit));
    if (addition.declare != nullptr && !is_declared) addition.declare(declaration);
    is_declared = is_declared || addition.declare != nullptr;
  }
  if (!is_declared) finish(Reply::Outcome::BadInput, "has no OP_ADD in the sources for this chip");
  return declaration;
}

}  // namespace ascsim::toolkit

namespace ops {
namespace {

using ascsim::toolkit::Choices;
using Gaps = ascsim::toolkit::PortDeclaration::Gaps;
using Passing = ascsim::toolkit::PortDeclaration::Passing;

Choices choices_of(const std::vector<ge::DataType>& types, bool is_free) {
  Choices choices{{}, is_free, {}};
  for (const ge::DataType type : types) choices.names.push_back(ascsim::toolkit::name_of(type));
  return choices;
}

Choices choices_of(const std::vector<ge::Format>& formats, bool is_free) {
  Choices choices{{}, is_free, {}};
  for (const ge::Format format : formats) choices.names.emplace_back(ge::GetFormatName(format));
  return choices;
}

template <class Part>
Part& found_or_added(std::list<Part>& parts, const char* name) {
  for (Part& part : parts) {
    if (part.declared.name == name) return part;
  }
  return parts.emplace_back(name);
}

// Lets a setter be one expression.
template <class Self, class Field, class Value>
Self& assigning(Self& self, Field& field, const Value& value) {
  field = value;
  return self;
}

}  // namespace

OpParamDef::OpParamDef(const char* name) { declared.name = name; }

OpParamDef& OpParamDef::ParamType(Option presence) {
  using Presence = ascsim::toolkit::PortDeclaration::Presence;
  if (presence == DYNAMIC) return assigning(*this, declared.presence, Presence::List);
  return assigning(*this, declared.presence, presence == REQUIRED ? Presence::Required : Presence::Optional);
}

OpParamDef& OpParamDef::DataType(const std::vector<ge::DataType>& for_each_combination) {
  return assigning(*this, declared.dtypes, choices_of(for_each_combination, false));
}
OpParamDef& OpParamDef::DataTypeList(const std::vector<ge::DataType>& any_of) {
  return assigning(*this, declared.dtypes, choices_of(any_of, true));
}
OpParamDef& OpParamDef::Format(const std::vector<ge::Format>& for_each_combination) {
  return assigning(*this, declared.formats, choices_of(for_each_combination, false));
}
OpParamDef& OpParamDef::FormatList(const std::vector<ge::Format>& any_of) {
  return assigning(*this, declared.formats, choices_of(any_of, true));
}

OpParamDef& OpParamDef::Follow(const char* input, FollowType what) {
  if (what == FollowType::ALL || what == FollowType::DTYPE) declared.dtypes.like = input;
  if (what == FollowType::ALL || what == FollowType::FORMAT) declared.formats.like = input;
  if (what == FollowType::ALL || what == FollowType::SHAPE) declared.shape_like = input;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option option, DependScope /*scope*/) {
  return assigning(*this, declared.is_read_by_host, option == REQUIRED || option == OPTIONAL);
}
OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  return assigning(*this, declared.shape_depends_on_values, true);
}

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& for_each_combination) {
  declared.initial_values.clear();
  for (const ScalarVar& scalar : for_each_combination) declared.initial_values.push_back(scalar.value);
  return *this;
}

OpParamDef& OpParamDef::AutoContiguous() { return assigning(*this, declared.gaps, Gaps::Copied); }
OpParamDef& OpParamDef::IgnoreContiguous() { return assigning(*this, declared.gaps, Gaps::Passed); }
OpParamDef& OpParamDef::Scalar() { return assigning(*this, declared.passing, Passing::Scalar); }
OpParamDef& OpParamDef::ScalarList() { return assigning(*this, declared.passing, Passing::ScalarList); }
OpParamDef& OpParamDef::Version(uint32_t version) { return assigning(*this, declared.version, version); }

OpAttrDef::OpAttrDef(const char* name) { declared.name = name; }

OpAttrDef& OpAttrDef::Version(uint32_t version) { return assigning(*this, declared.version, version); }

OpAttrDef& OpAttrDef::of_type(Type type, bool has_value) {
  declared.has_value = has_value;
  return assigning(*this, declared.type, type);
}

OpAttrDef& OpAttrDef::AttrType(Option presence) { return assigning(*this, declared.is_required, presence == REQUIRED); }
OpAttrDef& OpAttrDef::Bool(bool fallback) { return ListBool({fallback}).of_type(Type::Bool, true); }
OpAttrDef& OpAttrDef::Int(int64_t fallback) { return ListInt({fallback}).of_type(Type::Int, true); }
OpAttrDef& OpAttrDef::Float(float fallback) { return ListFloat({fallback}).of_type(Type::Float, true); }
OpAttrDef& OpAttrDef::String(const char* fallback) {
  return assigning(of_type(Type::String, true), declared.text, fallback != nullptr ? fallback : "");
}
OpAttrDef& OpAttrDef::ListBool(const std::vector<bool>& fallback) {
  declared.integers.assign(fallback.begin(), fallback.end());
  return of_type(Type::ListBool, true);
}
OpAttrDef& OpAttrDef::ListInt(const std::vector<int64_t>& fallback) {
  return assigning(of_type(Type::ListInt, true), declared.integers, fallback);
}
OpAttrDef& OpAttrDef::ListFloat(const std::vector<float>& fallback) {
  declared.reals.assign(fallback.begin(), fallback.end());
  return of_type(Type::ListFloat, true);
}
OpAttrDef& OpAttrDef::ListListInt(const std::vector<std::vector<int64_t>>& fallback) {
  return assigning(of_type(Type::ListListInt, true), declared.lists, fallback);
}

OpAICoreConfig::OpAICoreConfig(const char* /*unit*/) {}
OpAICoreConfig::OpAICoreConfig() = default;
OpAICoreConfig::OpAICoreConfig(const OpAICoreConfig& other) = default;
OpAICoreConfig& OpAICoreConfig::operator=(const OpAICoreConfig& other) = default;
OpAICoreConfig::~OpAICoreConfig() = default;

OpParamDef& OpAICoreConfig::Input(const char* name) { return found_or_added(inputs_, name); }
OpParamDef& OpAICoreConfig::Output(const char* name) { return found_or_added(outputs_, name); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  if (std::string_view(key) == "opFile.value") kernel_file_ = value;
  if (std::string_view(key) == "opInterface.value") kernel_entry_ = value;
  return *this;
}

ascsim::toolkit::Configuration OpAICoreConfig::declared_for(const std::string& unit) const {
  ascsim::toolkit::Configuration configuration{unit, {}, {}, kernel_file_, kernel_entry_};
  for (const OpParamDef& input : inputs_) configuration.inputs.push_back(input.declared);
  for (const OpParamDef& output : outputs_) configuration.outputs.push_back(output.declared);
  return configuration;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* unit) { return AddConfig(unit, {}); }

OpAICoreDef& OpAICoreDef::AddConfig(const char* unit, const OpAICoreConfig& config) {
  by_chip_.push_back(config.declared_for(unit));
  return *this;
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc callback) {
  callbacks_.Tiling(callback);
  return *this;
}

OpDef::OpDef(const char* type) : core_(type) {}
OpDef::~OpDef() = default;

OpAttrDef& OpDef::Attr(const char* name) { return found_or_added(attributes_, name); }

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc callback) {
  core_.callbacks_.InferShape(callback);
  return *this;
}
OpDef& OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc callback) {
  core_.callbacks_.InferShapeRange(callback);
  return *this;
}
OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc callback) {
  core_.callbacks_.InferDataType(callback);
  return *this;
}

OpDef& OpDef::FormatMatchMode(FormatCheckOption option) {
  return assigning(*this, has_strict_formats_, option == FormatCheckOption::STRICT);
}

void OpDef::declare_into(ascsim::toolkit::Declaration& declaration) const {
  declaration.has_strict_formats = has_strict_formats_;
  declaration.general = general_.declared_for("");
  for (const auto& configuration : core_.by_chip_) declaration.by_chip.push_back(configuration);
  for (const OpAttrDef& attribute : attributes_) declaration.attributes.push_back(attribute.declared);
}

}  // namespace ops
