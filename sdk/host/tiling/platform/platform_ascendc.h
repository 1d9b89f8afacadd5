// What host tiling asks about the chip.
#pragma once

#include <cstdint>

#include "ascsim/host_platform.h"

namespace fe {
class PlatFormInfos;
}

enum class NpuArch : uint32_t {
  DAV_1001 = 1001,
  DAV_1002 = 1002,
  DAV_2002 = 2002,
  DAV_2102 = 2102,
  DAV_2201 = 2201,
  DAV_3002 = 3002,
  DAV_3003 = 3003,
  DAV_3004 = 3004,
  DAV_3102 = 3102,
  DAV_3113 = 3113,
  DAV_3505 = 3505,
  DAV_3510 = 3510,
  DAV_5102 = 5102,
  DAV_RESV = 0xFFFF,
};

namespace platform_ascendc {

enum class CoreMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, FB, BT, RESERVED };
enum class ReservedSize { RESERVED_SIZE_8K, RESERVED_SIZE_16K, RESERVED_SIZE_32K };

// clang-format off
enum class SocVersion {
  ASCEND910, ASCEND910B, ASCEND310P, ASCEND310B, ASCEND950, ASCEND910_55, AS31XM1, ASCEND031, ASCEND035, ASCEND310,
  ASCEND610, ASCEND610Lite, ASCEND910_93, BS9SX1A, BS9SX2A, HI3796CV300CS, HI3796CV300ES, MC61AM21A, MC62, SD3403,
  KIRINX90, KIRIN9030, MC32DM11A, ASCEND350, ASCEND910_95 = ASCEND950, MC62CM12A = MC62, RESERVED_VERSION = 99999,
};
// clang-format on

}  // namespace platform_ascendc

namespace ascsim {

// What only host code knows of a chip. Sizes are in bytes.
struct HostChip {
  NpuArch arch;
  platform_ascendc::SocVersion soc;
  uint32_t vector_register;
  uint32_t l0c;
  uint32_t bias_table;
  uint32_t fixpipe_scales;  // the part of FB that holds the scales of quantisation
  uint32_t l2_rate;         // bytes in a cycle, for one core
  uint32_t memory_rate;
  uint32_t kept_at_end;  // of UB and of L1, for the vendor's own use
  uint32_t cube_group_workspace;
};

inline const HostChip& host_chip() {
  using platform_ascendc::SocVersion;
  static constexpr HostChip kChips[] = {
      {NpuArch::DAV_2201, SocVersion::ASCEND910B, 0, 128 << 10, 1 << 10, 2 << 10, 110, 32, 256, 1 << 20},
      {NpuArch::DAV_3510, SocVersion::ASCEND950, 256, 256 << 10, 4 << 10, 4 << 10, 100, 31, 0, UINT32_MAX},
  };
  for (const HostChip& chip : kChips) {
    if (static_cast<uint32_t>(chip.arch) == abi::platform().npu_arch) return chip;
  }
  abi::unsupported("host code for this chip");
}

}  // namespace ascsim

namespace platform_ascendc {

// Describes the simulated chip, whatever it is made from.
class PlatformAscendC {
 public:
  PlatformAscendC() = default;
  explicit PlatformAscendC(fe::PlatFormInfos* /*infos*/) {}

  uint32_t GetCoreNumAiv() const { return ascsim::abi::platform().vector_cores; }
  // Both chips have one cube core to two vector cores.
  uint32_t GetCoreNumAic() const { return (GetCoreNumAiv() + 1) / 2; }
  uint32_t GetCoreNum() const { return GetCoreNumAiv(); }
  // Counts a kind of core that neither chip has.
  uint32_t GetCoreNumVector() const { return 0; }

  // The blocks that give each slice a vector core, or 0 if the chip has too few.
  uint32_t CalcTschNumBlocks(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    if (cube_cores == 0 || cube_cores > vector_cores) return slices;
    const uint32_t per_block = vector_cores / cube_cores;
    const uint32_t blocks = (slices + per_block - 1) / per_block;
    return per_block == 2 && blocks > cube_cores ? 0 : blocks;
  }
  uint32_t CalcTschBlockDim(uint32_t slices, uint32_t cube_cores, uint32_t vector_cores) const {
    return CalcTschNumBlocks(slices, cube_cores, vector_cores);
  }

  uint32_t GetLibApiWorkSpaceSize() const { return 16 << 20; }
  uint32_t GetResCubeGroupWorkSpaceSize() const { return ascsim::host_chip().cube_group_workspace; }
  uint32_t GetResGroupBarrierWorkSpaceSize() const { return GetResCubeGroupWorkSpaceSize(); }

  SocVersion GetSocVersion() const { return ascsim::host_chip().soc; }
  NpuArch GetCurNpuArch() const { return ascsim::host_chip().arch; }
  uint32_t GetVecRegLen() const { return ascsim::host_chip().vector_register; }

  void ReserveLocalMemory(ReservedSize size) { reserved_ub_ = 8192U << static_cast<int>(size); }

  void GetCoreMemSize(CoreMemType memory, uint64_t& size) const {
    size = whole_size_of(memory);
    if (memory == CoreMemType::UB || memory == CoreMemType::L1) size -= ascsim::host_chip().kept_at_end;
    if (memory == CoreMemType::UB) size -= reserved_ub_;
  }
  // The vendor states none for the other memories.
  void GetCoreMemBw(CoreMemType memory, uint64_t& bandwidth) const {
    bandwidth = 0;
    if (memory == CoreMemType::L2) bandwidth = ascsim::host_chip().l2_rate;
    if (memory == CoreMemType::HBM) bandwidth = ascsim::host_chip().memory_rate;
  }

  // Not the vendor's.
  static uint64_t whole_size_of(CoreMemType memory) {
    switch (memory) {
      case CoreMemType::UB: return ascsim::abi::platform().ub_bytes;
      case CoreMemType::L0_A:
      case CoreMemType::L0_B: return 64 << 10;
      case CoreMemType::L0_C: return ascsim::host_chip().l0c;
      case CoreMemType::L1: return 512 << 10;
      case CoreMemType::L2: return ascsim::abi::platform_part().l2_bytes;
      case CoreMemType::BT: return ascsim::host_chip().bias_table;
      case CoreMemType::FB: return ascsim::host_chip().fixpipe_scales;
      case CoreMemType::HBM:
        if (const uint64_t bytes = ascsim::abi::platform_part().memory_bytes) return bytes;
        ascsim::abi::unsupported("the size of this part's HBM");
      default: ascsim::abi::unsupported("GetCoreMemSize of a reserved type");
    }
  }

 private:
  uint32_t reserved_ub_ = 0;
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
