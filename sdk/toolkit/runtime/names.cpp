// The names and sizes of element types and formats.
#include "ascsim/toolkit/c_types.h"
#include "ascsim/toolkit/graph_engine.h"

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
