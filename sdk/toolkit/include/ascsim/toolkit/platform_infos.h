// The older ways to ask about the chip. They give the same answers as PlatformAscendC.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "tiling/platform/platform_ascendc.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

class PlatFormInfos {
 public:
  bool Init() { return true; }
  uint32_t GetCoreNum() const { return platform_ascendc::PlatformAscendC().GetCoreNum(); }
  uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
  // "VectorCore", or else the cube cores.
  uint32_t GetCoreNumByType(const std::string& type) const;
  void GetLocalMemSize(LocalMemType memory, uint64_t& size) const;
  void GetLocalMemBw(LocalMemType memory, uint64_t& bandwidth) const;

  // The sections and keys of the vendor's description of a chip. False for those that ascsim does not hold.
  bool GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const;
  bool GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const;
  template <class... Arguments>
  bool GetPlatformResWithLock(Arguments&&... arguments) const {
    return GetPlatformRes(arguments...);
  }

  // Not modelled, so nothing defines it, and a call is reported by name.
  void SetCoreNumByCoreType(const std::string& type);
};

struct PlatformInfo {
  struct {
    std::string short_soc_version;
  } str_info;
  struct {
    uint32_t ai_core_cnt;
    uint32_t vector_core_cnt;
    uint64_t l2_size;
  } soc_info{};
  struct {
    uint64_t l0_a_size;
    uint64_t l0_b_size;
    uint64_t l0_c_size;
    uint64_t l1_size;
    uint64_t ub_size;
    uint64_t ubblock_size;
  } ai_core_spec{};
  std::map<std::string, std::vector<std::string>> ai_core_intrinsic_dtype_map;
};

struct OptionalInfo {
  std::string soc_version;
};

class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance();
  uint32_t InitializePlatformInfo() { return 0; }
  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const;
};

}  // namespace fe
