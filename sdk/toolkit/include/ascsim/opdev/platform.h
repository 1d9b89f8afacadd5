// What a hand-written aclnn layer asks about the chip.
#pragma once

#include <cstdint>
#include <string>

#include "ascsim/toolkit/graph_engine.h"
#include "ascsim/toolkit/platform_infos.h"

namespace op {

// Layers compare these by their order, which differs from that of tiling's.
// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND910_93, ASCEND910_95, ASCEND950 = ASCEND910_95, ASCEND910E, ASCEND310, ASCEND310P,
  ASCEND310B, ASCEND310C, ASCEND610LITE, KIRINX90, KIRIN9030, ASCEND350, RESERVED_VERSION = 99999,
};
// clang-format on

class PlatformInfo {
 public:
  SocVersion GetSocVersion() const;
  std::string GetSocLongVersion() const { return ascsim::abi::platform_part().name; }
  NpuArch GetCurNpuArch() const { return ascsim::host_chip().arch; }
  uint32_t GetCubeCoreNum() const { return platform_ascendc::PlatformAscendC().GetCoreNumAic(); }
  uint32_t GetVectorCoreNum() const { return platform_ascendc::PlatformAscendC().GetCoreNumAiv(); }
  int64_t GetBlockSize() const { return 32; }
  bool Valid() const { return true; }
  fe::PlatFormInfos* GetPlatformInfos() const;
};

const PlatformInfo& GetCurrentPlatformInfo();
ge::AscendString ToString(SocVersion version);

}  // namespace op

// The sections and keys are those of PlatFormInfos.
extern "C" int32_t rtGetSocSpec(const char* section, const char* key, char* value, uint32_t capacity);
