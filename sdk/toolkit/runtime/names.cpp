// The names and sizes of element types and formats.
#include <cctype>

#include "ascsim/toolkit/c_types.h"
#include "runtime.h"

namespace ge {
namespace {

#define ASCSIM_FORMAT_NAME(name) #name,
constexpr const char* kFormatNames[] = {ASCSIM_EACH_FORMAT(ASCSIM_FORMAT_NAME)};
#undef ASCSIM_FORMAT_NAME

}  // namespace

__attribute__((init_priority(102))) const std::vector<int64_t> UNKNOWN_SHAPE = {UNKNOWN_DIM};
__attribute__((init_priority(102))) const std::vector<int64_t> UNKNOWN_RANK = {UNKNOWN_DIM_NUM};

int64_t GetSizeInBytes(int64_t elements, DataType type) {
  const int size = GetSizeByDataType(type);
  const bool is_in_bits = size > kDataTypeSizeBitOffset;
  int64_t total = 0;
  if (elements < 0 || size < 0 || MulOverflow(elements, size % kDataTypeSizeBitOffset, total)) return -1;
  return is_in_bits ? total / 8 + (total % 8 != 0 ? 1 : 0) : total;
}

const char* GetFormatName(Format format) {
  const int32_t primary = GetPrimaryFormat(format);
  return primary < FORMAT_END ? kFormatNames[primary] : "RESERVED";
}

std::string TypeUtils::DataTypeToSerialString(DataType type) {
  if (type == DT_BF16) return "DT_BFLOAT16";
#define ASCSIM_DTYPE_NAME(name) \
  case DT_##name: return "DT_" #name;
  switch (type) {
    ASCSIM_EACH_DTYPE(ASCSIM_DTYPE_NAME)
    default: return "UNDEFINED";
  }
#undef ASCSIM_DTYPE_NAME
}

DataType TypeUtils::SerialStringToDataType(const std::string& name) {
  for (int id = 0; id < DT_MAX; ++id) {
    if (DataTypeToSerialString(static_cast<DataType>(id)) == name) return static_cast<DataType>(id);
  }
  return DT_UNDEFINED;
}

Format TypeUtils::SerialStringToFormat(const std::string& name) {
  for (int id = 0; id < FORMAT_END; ++id) {
    if (kFormatNames[id] == name) return static_cast<Format>(id);
  }
  return FORMAT_RESERVED;
}

bool TypeUtils::GetDataTypeLength(DataType type, uint32_t& length) {
  const int64_t bytes = GetSizeInBytes(1, type);
  if (bytes > 0) length = static_cast<uint32_t>(bytes);
  return bytes > 0;
}

}  // namespace ge

namespace ascsim::toolkit {

std::string name_of(ge::DataType type) {
  if (type == ge::DT_FLOAT) return "float32";
  if (type == ge::DT_DOUBLE) return "float64";
  std::string name = ge::TypeUtils::DataTypeToSerialString(type);
  if (name.find("UNDEFINED") != std::string::npos) return {};
  for (char& letter : name) letter = static_cast<char>(std::tolower(letter));
  return name.substr(name.find('_') + 1);
}

ge::DataType plain_dtype(const std::string& name) {
  if (name.empty()) return ge::DT_UNDEFINED;
  for (int id = 0; id < ge::DT_MAX; ++id) {
    if (name_of(static_cast<ge::DataType>(id)) == name) return static_cast<ge::DataType>(id);
  }
  finish(Reply::Outcome::BadInput, "cannot be given the unknown dtype '" + name + "'");
}

ge::Format format_named(const std::string& name) {
  const ge::Format format = ge::TypeUtils::SerialStringToFormat(name);
  if (format == ge::FORMAT_RESERVED)
    finish(Reply::Outcome::BadInput, "cannot be given the unknown format '" + name + "'");
  return format;
}

}  // namespace ascsim::toolkit
