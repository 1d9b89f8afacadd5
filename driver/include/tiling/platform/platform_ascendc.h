// What host tiling asks about the chip.
#pragma once

#include "ascsim/abi/core.h"
#include "ascsim/host_abi.h"

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class SocVersion { ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_95 = ASCEND950 };

class PlatformAscendC {
 public:
  uint32_t GetCoreNumAiv() const { return ascsim::abi::platform().vector_cores; }
  // Both chips have one cube core to two vector cores.
  uint32_t GetCoreNumAic() const { return GetCoreNumAiv() / 2; }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
  SocVersion GetSocVersion() const {
    return ascsim::abi::platform().is_950 ? SocVersion::ASCEND950 : SocVersion::ASCEND910B;
  }
  void GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
    if (memory != CoreMemType::UB) ascsim::abi::unsupported("GetCoreMemSize of a memory other than UB");
    size = ascsim::abi::platform().ub_bytes;
  }
};

class PlatformAscendCManager {
 public:
  // Describes the simulated chip, whichever is named.
  static PlatformAscendC* GetInstance(const char* /*soc_version*/ = nullptr) {
    static PlatformAscendC platform;
    return &platform;
  }
};

}  // namespace platform_ascendc
