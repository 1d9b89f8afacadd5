#include "ascsim/toolkit/platform_infos.h"

namespace fe {
namespace {

using platform_ascendc::CoreMemType;
using platform_ascendc::PlatformAscendC;

constexpr uint64_t kBlockBytes = 32;

uint64_t size_of(CoreMemType memory) { return PlatformAscendC::whole_size_of(memory); }

std::map<std::string, std::string> section_named(const std::string& name) {
  using std::to_string;
  const PlatformAscendC chip;
  if (name == "version") {
    return {{"SoC_version", ascsim::abi::platform_part().name},
            {"Short_SoC_version", ascsim::abi::platform_part().series},
            {"NpuArch", to_string(static_cast<uint32_t>(chip.GetCurNpuArch()))}};
  }
  if (name == "SoCInfo") {
    return {{"ai_core_cnt", to_string(chip.GetCoreNumAic())},
            {"cube_core_cnt", to_string(chip.GetCoreNumAic())},
            {"vector_core_cnt", to_string(chip.GetCoreNumAiv())},
            {"core_type_list", "CubeCore,VectorCore"},
            {"l2_size", to_string(size_of(CoreMemType::L2))}};
  }
  if (name != "AICoreSpec") return {};
  return {{"ub_size", to_string(size_of(CoreMemType::UB))},
          {"l0_a_size", to_string(size_of(CoreMemType::L0_A))},
          {"l0_b_size", to_string(size_of(CoreMemType::L0_B))},
          {"l0_c_size", to_string(size_of(CoreMemType::L0_C))},
          {"l1_size", to_string(size_of(CoreMemType::L1))},
          {"bt_size", to_string(size_of(CoreMemType::BT))},
          {"cube_freq", to_string(ascsim::abi::platform_part().clock_mhz)},
          {"ubblock_size", to_string(kBlockBytes)},
          {"vector_reg_width", to_string(chip.GetVecRegLen())}};
}

}  // namespace

uint32_t PlatFormInfos::GetCoreNumByType(const std::string& type) const {
  return type == "VectorCore" ? PlatformAscendC().GetCoreNumAiv() : PlatformAscendC().GetCoreNumAic();
}

void PlatFormInfos::GetLocalMemSize(LocalMemType memory, uint64_t& size) const {
  size = size_of(static_cast<CoreMemType>(memory));
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, std::map<std::string, std::string>& values) const {
  values = section_named(section);
  return !values.empty();
}

bool PlatFormInfos::GetPlatformRes(const std::string& section, const std::string& key, std::string& value) const {
  const std::map<std::string, std::string> values = section_named(section);
  const auto found = values.find(key);
  if (found != values.end()) value = found->second;
  return found != values.end();
}

PlatformInfoManager& PlatformInfoManager::Instance() {
  static PlatformInfoManager manager;
  return manager;
}

uint32_t PlatformInfoManager::GetPlatformInfoWithOutSocVersion(PlatformInfo& info, OptionalInfo& optional) const {
  const PlatformAscendC chip;
  info.str_info.short_soc_version = ascsim::abi::platform_part().series;
  info.soc_info = {chip.GetCoreNumAic(), chip.GetCoreNumAiv(), size_of(CoreMemType::L2)};
  info.ai_core_spec = {size_of(CoreMemType::L0_A), size_of(CoreMemType::L0_B), size_of(CoreMemType::L0_C),
                       size_of(CoreMemType::L1),   size_of(CoreMemType::UB),   kBlockBytes};
  optional.soc_version = ascsim::abi::platform_part().name;
  return 0;
}

}  // namespace fe
